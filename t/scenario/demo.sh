# shellcheck shell=bash
# The demo and the READMEs of the examples. The search is told of no loop: the verdicts are known from
# making the same edits in the source of Debian 12's stb headers.

# expect_verdict REPORT FILE:LINE STRATEGY VERDICT
expect_verdict() {
    expect_json "$1.json" ".individual[] | select((.perforate | endswith(\":0.5:$3\")) and
        (\"\(.file):\(.line)\" | endswith(\"$2\"))) | .verdict" "$4"
}

expect_known_verdicts() {
    local strategy
    expect_verdict noise stb_perlin.h:302 truncate perforatable
    expect_verdict noise stb_perlin.h:302 sample high-loss
    expect_verdict png stb_image_write.h:918 sample crash
    expect_verdict png stb_image_write.h:918 truncate memory-error
    expect_verdict png stb_image_write.h:862 sample high-loss
    expect_verdict jpeg stb_image_write.h:1344 sample high-loss
    for strategy in sample truncate; do
        expect_verdict png stb_image_write.h:946 "$strategy" perforatable
        expect_verdict png stb_image_write.h:1067 "$strategy" high-loss
        expect_verdict jpeg stb_image_write.h:1537 "$strategy" hang
    done
    expect_verdict png stb_image_write.h:1153 truncate perforatable
}

expect_known_winners() {
    local kept='[.cumulative[] | select(.accepted)]'
    expect_json noise.json '.individual[] | select(.perforate | endswith("noise3@1:0.5:truncate")) |
        .speedup > 1.8 and .speedup < 2 and .loss < 0.02' true
    expect_json noise.json '.best | [(.perforate | test(":fill")), .speedup > 10, .loss < 0.1, .memcheck]' \
        '[true,true,true,"clean"]'
    expect_json png.json "[946, 1153] - ($kept | map(.line))" '[]'
    expect_json png.json '.best | .speedup > 1.2 and .loss < 0.06' true
    expect_json png.json '[.best.memcheck, (.front | length > 1)]' '["clean",true]'
    expect_json jpeg.json '[.outcome, .best.perforate]' '["none-passed",""]'
    expect_json video.json "$kept | map(.loop) | sort[:2]" '["block_difference@1","block_difference@2"]'
    expect_json video.json '.best | .speedup > 1.5 and .loss < 0.1' true
}

test_the_demo_rediscovers_the_good_crashing_and_hanging_loops() {
    slow
    expect_status 0 "$ROOT/scripts/demo" "$BUILD" .
    expect_known_verdicts
    expect_known_winners
    expect_equal "$(grep -c 'bytes, and it decodes to the same pixels' out)" 2
    grep -qE 'skip     an evenly spread [0-9]+% of main@. \(noise.c:[0-9]+\), and fill' out
    expect_text out "speedup  $(printf %.2f "$(jq .best.speedup noise.json)")x in work"
    expect_text out 'skip     nothing: no loop is worth it'
}

copy_example() {
    cp "$ROOT/examples/$1"/{Makefile,*.[ch]} .
    cp "$("$ROOT/scripts/photo" "$BUILD")" parrot.ppm
    export CFLAGS='-O2 -Wall -Wextra -Werror'
}

test_the_commands_of_the_stb_example_work() {
    copy_example stb
    run_documented "$ROOT/examples/stb/README.md"
    grep -q '^QOSPROF_PERFORATE=.*loop:stb_perlin_fbm_noise3@1:0.75:truncate' out
    expect_equal "$(grep 'decodes to the same pixels' out | sort -u | wc -l)" 2 "different sizes"
    expect_text out 'RMS error: 3.'
}

test_the_commands_of_the_encoder_example_work() {
    slow
    copy_example encoder
    run_documented "$ROOT/examples/encoder/README.md"
    expect_text out "size: $(wc -c <clip.qvid) bytes"
    expect_text out loop:block_difference@1:0.5:sample
}
