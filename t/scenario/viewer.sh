# shellcheck shell=bash
# examples/viewer, judged on the work clock.

test_the_viewer_misses_fewer_deadlines_with_signatures() {
    cp "$ROOT"/examples/viewer/{Makefile,*.[ch]} .
    EDIT='s/ 200 / 120 /' CC=qcc CFLAGS='-O2 -Wall -Wextra -Werror' \
        run_documented "$ROOT/examples/viewer/README.md"
    expect_empty err
    expect_text out 'status 1'

    local redraws
    redraws=$(qosprof report --json before.json |
        jq '.contexts[] | select(.path[-2:] == ["view_zoom", "draw"]).count')
    ((redraws > 3)) || fail "the tour has only $redraws slow frames"
    expect_status 1 qosprof deadlines --json -r '95% of frame within 100M' before.json
    expect_json out '.requirements[0].too_long.least' "$redraws"
    expect_status 0 qosprof deadlines --json -r '95% of frame within 100M' after.json
    expect_json out '.requirements[0] | [.count, .too_long.most]' '[120,0]'

    # Only the zooms lost samples, and the picture changed by under 2 of its 255 levels on average.
    qosprof report --json after.json >report.json
    expect_json report.json '.loops[] | select(.name == "shade@samples").skipped' \
        $((redraws * 256 * 192 * 13))
    cmp -l before.pgm after.pgm | awk -v bytes="$(wc -c <before.pgm)" '
        function level(octal) { return 64 * int(octal / 100) + 8 * int(octal % 100 / 10) + octal % 10 }
        { error = level($2) - level($3); sum += error < 0 ? -error : error }
        END { print (sum > 0 && sum < 2 * bytes) }' >verdict || true
    expect_equal "$(cat verdict)" 1 'a small change in the picture'
}
