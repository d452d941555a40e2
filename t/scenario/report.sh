# shellcheck shell=bash
# qosprof report, on real programs and on the samples of the released formats

readonly samples=$ROOT/t/samples

write_rows() {
    cat >rows.c <<'EOF'
static volatile int sink;
static void row(int n) { for (int i = 0; i < n; i++) sink += i; }
static void tiny(void) { for (int i = 0; i < 2; i++) sink++; }
static void idle(void) { for (int i = 0; i < 2; i++) sink--; }
int main(int argc, char **argv) {
    for (int i = 0; i < 100; i++) {
        row(1000);
        row(i % 2 ? 3000 : 1000);
    }
    tiny();
    if (argc > 1) idle();
}
EOF
}

# profile COMPILER ARGUMENT...: leaves p.json, and all of its report in report.json.
profile() {
    "$@" -o program
    qosprof record -o p.json ./program
    qosprof report --json --all p.json >report.json
}

test_two_call_sites_are_two_contexts_with_their_own_statistics() {
    write_rows
    profile qcc -O2 rows.c
    expect_json report.json '[.contexts[] | [.path, .sites, .count]]' \
        '[[["main"],[1],1],[["main","row"],[1,1],100],[["main","row"],[1,2],100],[["main","tiny"],[1,1],1]]'
    expect_json report.json '.contexts[1] | [.stddev, .min == .max, .mean * 100 == .total]' '[0,true,true]'
    expect_json report.json '.contexts[2] | [.mean - .stddev == .min, .mean + .stddev == .max,
        (.max / .min | round)]' '[true,true,3]'
    expect_json report.json '([.functions[].self] | add) == .total' true
    expect_json report.json '[.loops[] | [.name, .invocations, .iterations]]' \
        '[["main@1",1,100],["row@1",200,300000],["tiny@1",1,2]]'
    expect_json report.json '[.nesting[] | [.outer, .inner, .via]]' \
        '[[null,"main@1",null],[null,"tiny@1",null],["main@1","row@1","call"]]'
    expect_json report.json '.loops[0].total > .loops[1].total' true
}

test_only_all_keeps_the_insignificant() {
    write_rows
    profile qcc -O2 rows.c
    expect_status 0 qosprof report --json p.json
    expect_json out '[.functions[].name, .contexts[].path[-1], .loops[].name] | join(" ")' \
        'main row main row row main@1 row@1'
    expect_status 0 qosprof report --json --min-share 0.5 p.json
    expect_json out '[.contexts[].sites]' '[[1],[1,2]]'
    expect_status 2 qosprof report --min-share 5 p.json
    expect_text err 'expected a fraction from 0 to 1'
}

test_a_new_run_folder_or_comment_changes_no_byte() {
    write_rows
    profile qcc -O2 rows.c
    mv report.json first.json
    mkdir elsewhere
    sed 's|^|/* A comment. */\n    |' rows.c >elsewhere/rows.c
    profile qcc -O2 "$PWD/elsewhere/rows.c"
    cmp first.json report.json

    expect_status 0 qosprof report --json --locations p.json
    expect_json out '[.functions[1], .loops[0] | "\(.file):\(.line)"]' '["rows.c:4","rows.c:12"]'
    expect_json out '[.contexts[].line]' '[null,14,16]'
}

test_threads_give_the_same_bytes_whichever_ends_first() {
    cat >threads.c <<'EOF'
#include <pthread.h>
#include <stdlib.h>
static void *left(void *p) { for (volatile int i = 0; i < 1000; i++) {} return p; }
static void *right(void *p) { for (volatile int i = 0; i < 1000; i++) {} return p; }
int main(void) {
    void *(*starts[])(void *) = {left, right};
    for (int i = 0, first = atoi(getenv("FIRST")); i < 4; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, starts[(first + i) & 1], NULL);
        pthread_join(thread, NULL);
    }
}
EOF
    FIRST=0 profile qcc -O1 -pthread threads.c
    expect_json report.json '[.contexts[] | .path[], .count] | join(" ")' 'left 2 main 1 right 2'
    FIRST=1 qosprof record -o q.json ./program
    qosprof report --json --all q.json | cmp - report.json
}

test_recursion_is_counted_once_and_shows_in_the_nesting() {
    cat >tree.c <<'EOF'
static volatile int two = 2;
static void walk(int depth) { for (int i = 0; i < two; i++) if (depth) walk(depth - 1); }
int main(void) { walk(9); }
EOF
    profile qcc -O1 tree.c
    expect_json report.json '[.functions[].count, .loops[0].iterations]' '[1,1023,2046]'
    expect_json report.json '.total >= .functions[1].total and .functions[1].total >= .loops[0].total' true
    expect_status 0 qosprof report p.json
    expect_text out 'walk (recursive)'
    expect_text out 'walk@1 (recurs into walk@1)'
}

test_overloads_are_told_apart() {
    cat >codec.cc <<'EOF'
static volatile int sink;
namespace codec {
void put(int n) { for (int i = 0; i < n; i++) sink = i; }
void put(double n) { for (int i = 0; i < n; i++) sink = i; }
}
int main() { codec::put(5); codec::put(7.0); codec::put(7.0); }
EOF
    profile q++ -O1 codec.cc
    expect_json report.json '[.functions[] | select(.name | test("^codec::put~codec.cc-[0-9a-f]{6}$"))
        | .count] | sort' '[1,2]'
    expect_json report.json '[(.functions, .loops) | map(.name | sub(".*~"; "") | select(. != "main"))]
        | .[0] == .[1]' true
}

test_time_that_the_clock_cannot_see_is_pointed_out() {
    cat >hidden.c <<'EOF'
#include <time.h>
void burn(void) { while (clock() < CLOCKS_PER_SEC / 5) {} }
EOF
    gcc -c hidden.c
    echo 'void burn(void); int main(void) { burn(); }' >main.c
    profile qcc main.c hidden.o
    expect_status 0 qosprof report p.json
    expect_text out 'Caution: the run took 0.2'
}

# A profile of the first release has no histogram and no region, and its reports said less.
without_later_fields() {
    sed 's/, "p50": null, "p95": null, "p99": null//; /^  "regions": \[\],$/d' |
         without_diff_s_fields
}

without_diff_s_fields() {
    sed -E '/^  "(least_total|cpu_ns)"/d; s/, "strategies": [^}]*//'
}

test_the_sample_profile_gives_the_sample_reports() {
    qosprof report --json "$samples/profile-1.json" | without_later_fields | diff - "$samples/report-1.json"
    qosprof report "$samples/profile-1.json" | diff - "$samples/report-1.txt"
}

test_the_sample_of_a_timed_run_gives_its_sample_reports() {
    local profile=$samples/profile-wall-1.json
    qosprof report --json --by-thread "$profile" | without_diff_s_fields |
        diff - "$samples/report-wall-1.json"
    qosprof report "$profile" | diff - "$samples/report-wall-1.txt"
    qosprof merge "$profile" | qosprof report --json --by-thread - | without_diff_s_fields |
        diff - "$samples/report-wall-1.json"
}

test_a_profile_that_does_not_list_its_threads_is_one_pool() {
    expect_status 0 qosprof report --json --by-thread "$samples/profile-1.json"
    expect_json out '[.by_thread[] | .kind, .threads, .total]' '["others",3,361531]'
    expect_json out '.by_thread[0].contexts == .contexts' true
}

test_a_profile_that_went_through_an_editor_reads_the_same() {
    { printf '\xef\xbb\xbf' && jq -S --tab . "$samples/profile-1.json" | sed 's/$/\r/'; } >edited.json
    qosprof report --json - <edited.json | without_later_fields | diff - "$samples/report-1.json"
}

expect_refusal() {
    expect_status 2 qosprof report --json "$1"
    expect_text err "$2"
    expect_empty out
}

test_a_file_that_is_no_profile_is_named_for_what_it_is() {
    head -c 500 "$samples/profile-1.json" >short.json
    gzip <"$samples/profile-1.json" >p.gz
    truncate -s 3G huge.json
    expect_refusal short.json 'found JSON that is cut short'
    expect_refusal p.gz 'p.gz: found gzip data'
    expect_refusal huge.json 'larger than the limit of 2,147,483,648 bytes'
    expect_refusal "$samples/report-1.json" 'found a report from'
    expect_refusal "$samples/loops-1.json" 'found a list from'
    expect_refusal "$BUILD/bin/qosprof" 'found a program'
    expect_refusal absent.json 'absent.json: No such file'
    expect_refusal . '.: Is a directory'
}

test_a_full_disk_is_a_failure() {
    # shellcheck disable=SC2016
    expect_status 2 sh -c 'qosprof report --json "$0" >/dev/full' "$samples/profile-1.json"
    expect_text err 'cannot write to standard output'
}

test_no_command_writes_over_its_own_input() {
    local command
    for command in 'profile-1 signatures' 'profile-1 export --to csv' 'explore-front-1 pick'; do
        cp "$ROOT/t/samples/${command%% *}.json" input.json
        # shellcheck disable=SC2086
        expect_status 2 qosprof ${command#* } -o ./input.json input.json
        expect_text err 'would replace this input'
        cmp input.json "$ROOT/t/samples/${command%% *}.json"
    done
}

test_an_inner_loop_that_outweighs_its_outer_one_is_explained() {
    cat >nest.c <<'END'
static volatile int sink;
static void square(void) { for (int y = 0; y < 50; y++) for (int x = 0; x < 500; x++) sink += x; }
int main(int argc, char **argv)
{
    for (int i = 0; i < 3; i++)
        square();
    for (int i = 1; i < argc; i++)
        square();
}
END
    qcc -O1 nest.c -o nest
    qosprof record -- ./nest
    expect_status 0 qosprof report
    [[ $(<out) != *'every way'* ]] || fail "a note with no cause: $(<out)"
    qosprof record -- ./nest again
    expect_status 0 qosprof report
    expect_text out 'covers every way that its outer loop is reached'
}
