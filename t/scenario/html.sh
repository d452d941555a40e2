# shellcheck shell=bash
# --html: the file, and through t/page/ what a browser makes of it

# shellcheck source=t/scenario/explore-lib.sh
source "$ROOT/t/scenario/explore-lib.sh"

record_player() {
    [[ -e player.c ]] || cp "$ROOT/t/page/player.c" .
    qcc -O1 -w player.c -o player
    qosprof record -o player.json -- ./player >/dev/null
}

# page FILE COMMAND ARGUMENT...
page() {
    qosprof "$2" --html "$1" "${@:3}" >/dev/null
}

# rows PAGE PATH: prints a table of the page's data as an array of records.
rows() {
    sed -n '/^<script type="application\/json"/{n;p;q}' "$1" |
        jq "$2"' | .keys as $keys | [.rows[] | [$keys, .] | transpose | map({(.[0]): .[1]}) | add]'
}

# states PAGE: prints "LOOP STATE LINE" for each loop, by name.
states() {
    rows "$1" '.parts[0].loops' | jq -r 'sort_by(.name)[] | "\(.name) \(.source.state) \(.source.first)"'
}

# search_mean [ARGUMENT]...: a loss that grows with the rate, up to 22%.
search_mean() {
    build mean <<'C'
static double mean(void) {
    double sum = 0;
    int count = 0;
    for (int i = 0; i < N; i++) { sum += value(i) + 2.0 * i / N; count++; }
    return sum / count;
}
int main(void) { printf("%.3f\n", mean()); }
C
    qosprof explore --memcheck none --timed-pairs 0 --no-repairs --strategy truncate \
        --strategy truncate-start --rate 0.1 --rate 0.2 --rate 0.5 -o search.json \
        --html search.html -- ./mean "$@" >out 2>err
}

in_browser() {
    node "$ROOT/t/page/$1.mjs" >browser.log 2>&1 || fail "$(grep -A 14 -E 'not ok|✖|Error:' browser.log)"
    expect_equal "$(grep -cE '^(#|ℹ) pass [1-9]' browser.log)" 1 "counts of passes"
}

test_a_browser_shows_profiles_and_signatures() {
    need_browser
    record_player
    qosprof report --all --json --html player.html player.json >report.json
    page signatures.html signatures -o signatures.json player.json
    qosprof record -o longer.json -- ./player 40 2000 >/dev/null
    expect_status 1 qosprof signatures --check signatures.json --fail --html check.html longer.json
    sed -i '1i/* A new line. */
        s/i < samples/i <= samples/' player.c
    page changed.html report player.json
    rm player.c
    page missing.html report player.json

    qcc -O1 "$ROOT/t/perf/programs/call-tree.c" -o tree
    qosprof record -o tree.json -- ./tree 12 8 >/dev/null
    page tree.html report tree.json
    page tree-signatures.html signatures --min-share 0 tree.json
    build threads -pthread <<'C'
#include <pthread.h>
static void *work(void *data) { for (int i = 0; i < N; i++) sink += i; return data; }
int main(void) { pthread_t one; pthread_create(&one, NULL, work, NULL); pthread_join(one, NULL); }
C
    qosprof record -o threads.json -- ./threads
    page threads.html report --by-thread threads.json
    in_browser profile
}

test_a_browser_shows_searches() {
    need_browser
    search_mean
    page picked.html pick --max-loss 0 search.json
    in_browser search
}

test_a_browser_shows_diffs() {
    need_browser
    record_player
    qosprof report --all --json player.json >report.json
    qosprof record -o longer.json -- ./player 40 2000 >/dev/null
    expect_status 1 qosprof diff --fail-over 1 --json --html diff.html report.json longer.json
    mv out diff.json
    page back.html diff longer.json player.json
    page same.html diff report.json player.json
    in_browser diff
}

test_a_browser_keeps_names_as_text_and_the_page_off_the_network() {
    need_browser
    local odd=$'</script><!--<script><img src=x onerror="alert(\'1\')">&amp;' profile=$'a\xff<b>.json'
    printf %s "$odd" >odd
    ODD=$odd$' \xff\xe2\x80\xae\e' awk '/mix\(samples\)/ { $0 = $0 " /* " ENVIRON["ODD"] " */" } 1' \
        "$ROOT/t/page/player.c" >player.c
    record_player
    # shellcheck disable=SC2016
    local rename='(.functions[], .loops[], .regions[]).name |= $odd + "\u202e" + .'
    jq --arg odd "$odd" "$rename" player.json >"$profile"
    page odd-report.html report "$profile"
    page odd-signatures.html signatures "$profile"
    qosprof record -o longer.json -- ./player 50 >/dev/null
    jq --arg odd "$odd" "$rename" longer.json >odd-longer.json
    page odd-diff.html diff "$profile" odd-longer.json
    search_mean "$odd" $'\xff'
    jq --arg odd "$odd" 'walk(if type == "string" then sub("mean@"; $odd + "@") else . end)' search.json \
        >odd-search.json
    page odd-search.html pick odd-search.json
    iconv -f UTF-8 -t UTF-8 odd-*.html search.html >/dev/null
    in_browser safety
}

test_a_page_is_the_same_for_the_same_input_and_names_no_folder() {
    cp "$ROOT/t/page/player.c" .
    qcc -O1 "$PWD/player.c" -o player
    mkdir again
    qosprof record -o player.json -- ./player >/dev/null
    qosprof record -o again/player.json -- ./player >/dev/null
    page first.html report "$PWD/player.json"
    (cd again && TZ=Asia/Tokyo page ../second.html report player.json)
    cmp first.html second.html
    expect_text first.html 'sink += block'
    expect_equal "$(grep -cF "$PWD" first.html)" 0
    qosprof report --html first.html player.json | cmp - <(qosprof report player.json)
}

test_a_page_replaces_the_old_one_whole_or_not_at_all() {
    record_player
    mkdir pages
    echo old >pages/report.html
    ln pages/report.html old.html
    expect_status 2 bash -c "trap '' XFSZ; ulimit -f 20; qosprof report --html pages/report.html player.json"
    expect_text err 'pages/report.html'
    expect_equal "$(ls -A pages; cat pages/report.html)" $'report.html\nold'
    page pages/report.html report player.json
    expect_equal "$(cat old.html; tail -n 1 pages/report.html)" $'old\n</html>'
}

test_a_mistake_is_refused_before_any_work() {
    record_player
    cp player.json saved
    expect_status 2 qosprof report --html saved player.json
    expect_text err "--html: found 'saved', which is a JSON file, expected a page"
    cmp saved player.json
    expect_status 2 qosprof signatures --html new.json player.json
    expect_status 2 qosprof report --html - player.json
    expect_status 2 qosprof diff --html player.json saved
    expect_status 2 qosprof report --no-source player.json
    expect_text err 'found --no-source, but no --html'
    expect_status 2 qosprof report --html a.html --source-folder nowhere player.json
    expect_text err "--source-folder: found 'nowhere', expected a folder"
    expect_status 2 qosprof explore --html nowhere/a.html -- touch ran
    expect_text err nowhere/a.html
    [[ ! -e ran && ! -e a.html && ! -e new.json ]] || fail "something ran or was written"
}

test_a_damaged_search_is_refused_with_the_place() {
    search_mean
    jq '.individual[1].speedup = "fast"' search.json >damaged.json
    expect_status 2 qosprof pick --html a.html damaged.json
    expect_text err 'damaged.json: individual[1].speedup: found "fast", expected a number'
    [[ ! -e a.html ]] || fail "a page was written"
}

test_small_contexts_are_left_out_only_on_request() {
    record_player
    page all.html report player.json
    page some.html report --min-share 0.01 player.json
    expect_equal "$(rows all.html '.parts[0].contexts' | jq length)" 5
    expect_equal "$(rows some.html '.parts[0].contexts' | jq length)" 4
    page hidden.html signatures --hide play player.json
    expect_equal "$(rows hidden.html '.parts[0].functions' | jq -c 'map(.name) | sort')" \
        '["decode","main","mix","tick"]'
    expect_equal "$(rows hidden.html '.parts[0].contexts' | jq -r '.[1].causes[0].name')" decode@1
}

test_source_is_quoted_only_where_the_loop_still_is() {
    record_player
    local same=$'decode@1 same 10\nmix@1 same 16\nplay@1 same 28'
    mkdir -p elsewhere/deep
    { printf '\xef\xbb\xbf'; sed 's/^    /\t/; s/$/\r/' player.c; } >elsewhere/deep/player.c
    page withheld.html report --no-source player.json
    expect_equal "$(grep -c 'sink += block' withheld.html)" 0

    sed -i '1i\\
        s/sink ^= i/sink ^= SECRET/' player.c
    page changed.html report player.json
    expect_equal "$(states changed.html)" $'decode@1 moved 11\nmix@1 changed null\nplay@1 moved 29'
    expect_equal "$(grep -c SECRET changed.html)" 0

    rm player.c
    mkfifo player.c
    page below.html report player.json
    expect_equal "$(states below.html)" "$same"
    # Of two in the folders below, neither is taken.
    cp elsewhere/deep/player.c elsewhere
    page missing.html report player.json
    expect_equal "$(states missing.html | grep -c ' missing ')" 3
    page found.html report --source-folder elsewhere/deep player.json
    expect_equal "$(states found.html)" "$same"
    rm elsewhere/player.c
    jq '.loops[] |= (del(.fingerprint, .last_line) | .file = "/built/far/deep/player.c")' player.json >old.json
    page old.html report --source-folder elsewhere old.json
    expect_equal "$(states old.html)" "${same//same/unchecked}"
}

# A search that lists all of a program's loops, whether they run or not, has each looked for.
expect_every_loop_found() {
    jq '{format: "qosprof-explore", version: 1, max_loss: 0.1, front: [], front_reach: 0.25,
        candidates: [.loops[] | select(.fingerprint) | {loop: .name, file, line, fingerprint}]}' \
        "$1" >listed.json
    page listed.html pick listed.json
    sed -n '/^<script type="application\/json"/{n;p;q}' listed.html >data.json
    expect_json data.json ".search.candidates | length >= $2" true
    expect_json data.json '[.search.candidates[] | select(.source.state != "same").name]' '[]'
}

test_fingerprints_agree_with_the_plugin_in_c_and_cxx() {
    [[ -e /usr/include/stb/stb_image.h ]] || skip "there is no libstb-dev"
    cat >all.cc <<'C'
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#include <stb/stb_image.h>
#define TIMES(n) for (int k = 0; k < n; k++)
int main(int argc, char **argv) {
    int sum = 0, list[] = {1, 2};
    TIMES(argc) { sum += 1'000; }
    for (int one : list) { sum += R"x(})" /*)x"[one] + "a" /* } */ "b"[0] + '}'; }
    do {
#if 0
        it's {
#elif 1
        sum--;
#else
        {
#endif
    } while (sum > argc);
    return sum == 7 && argv;
}
C
    q++ -w all.cc -o all
    qosprof record -o all.json -- ./all
    expect_every_loop_found all.json 200
}

test_fingerprints_agree_with_the_plugin_in_fortran() {
    command -v gfortran >/dev/null || skip "there is no gfortran"
    cat >fixed.f <<'F'
      SUBROUTINE FILL(A, N)
      REAL A(N)
      DO 10 I = 1,
     &    N
C       A comment
        A(I) = LEN('it''s ! here')
   10 CONTINUE
      END
F
    cat >free.f90 <<'F'
program main
  real :: a(9)
  call fill(a, 9)
  rows: do i = 1, & ! a comment
      & 9
    do while (a(i) > 1); a(i) = a(i) / 2; end do
  END DO rows
end
F
    qfortran fixed.f free.f90 -o both
    qosprof record -o both.json -- ./both
    expect_every_loop_found both.json 3
    sed -i '1i! A new line
        s/9$/8/' free.f90
    page changed.html report both.json
    expect_equal "$(states changed.html | cut -d ' ' -f 2- | sort)" $'changed null\nmoved 7\nsame 3'
}

test_the_commands_of_the_manual_write_their_pages() {
    search_mean
    mv mean program
    qosprof record -o profile.json -- ./program >/dev/null
    rm search.html
    qosprof report --json profile.json >baseline.json
    run_documented "$ROOT/docs/html.md"
    expect_equal "$(tail -qn 1 ./*.html | grep -c '</html>')" 5
}
