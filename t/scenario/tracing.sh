# shellcheck shell=bash
# Recording traces, as seen through their import. hazards.sh traces its programs too.

# shellcheck source=t/scenario/tracing-lib.sh
source "$ROOT/t/scenario/tracing-lib.sh"

test_a_trace_has_calls_regions_marks_and_counters_in_order() {
    local level
    for level in -O0 -O2; do
        build "$level"
        trace ./subject events
        expect_nothing_amiss
        expect_equal "$(echo t.trace*)" t.trace
        expect_calls 'events 1 inner 3 leaf 6 main 1 outer 3'
        expect_answer "SELECT kind, name, depth, coalesce(value, '.') AS v FROM events
            WHERE kind != 'cpu-time' ORDER BY start LIMIT 12" \
            "call main 0 . call events 1 . region frame 0 . mark start 0 0 call outer 2 . call inner 3 . \
call leaf 4 . call leaf 4 . counter queue 0 -0.5 mark made a 0 . region frame 0 . mark start 0 1"
        expect_answer "SELECT name FROM events WHERE name LIKE 'made%' ORDER BY start" 'made a made b made c'
        expect_answer 'SELECT count(*) FROM events WHERE cpu IS NULL OR pid != tid OR flags' 0
    done
}

test_a_function_that_is_called_at_two_depths_keeps_both() {
    build
    trace ./subject zigzag 200
    expect_answer "SELECT depth, count(*) FROM events WHERE name = 'inner' GROUP BY 1" '2 200 3 200'
}

test_without_the_variable_nothing_is_written_and_the_macros_only_evaluate() {
    cat >m.c <<'EOF'
#include <qosprof.h>
int main(void)
{
    long n = 0;
    QOSPROF_MARK(n++ ? "a" : "b");
    QOSPROF_MARK_VALUE("a", n++);
    QOSPROF_COUNTER("c", n++);
    QOSPROF_COUNTER("d", 0.5);
    return (int)n;
}
EOF
    local compiler
    for compiler in gcc qcc 'q++ -xc++ -Wuseless-cast'; do
        $compiler -Wall -Wextra -Wconversion -Wpedantic -Werror -I"$BUILD/include" m.c -o m
        expect_status 3 ./m
    done
    expect_equal "$(echo ./* .[!.]*)" './err ./m ./m.c ./out .[!.]*'
}

test_tracing_changes_no_count_of_a_profile() {
    build -O2
    local chosen
    QOSPROF_PERFORATE=loop:leaf@1:0.5 QOSPROF_PROFILE=alone.json ./subject many 1000
    for chosen in '*' leaf; do
        trace QOSPROF_PERFORATE=loop:leaf@1:0.5 QOSPROF_PROFILE=both.json \
            "QOSPROF_TRACE_FUNCTIONS=$chosen" ./subject many 1000
        expect_equal "$(jq -c '.contexts, .observations' both.json)" \
            "$(jq -c '.contexts, .observations' alone.json)" "with $chosen"
    done
    expect_calls 'leaf 2000'
    trace QOSPROF_PROFILE=wall.json QOSPROF_CLOCK=wall ./subject many 1000
    expect_calls 'inner 1000 leaf 2000 main 1 many 1 outer 1000 repeat 1'
}

test_patterns_choose_functions() {
    build -O2
    local patterns calls
    while IFS='|' read -r patterns calls; do
        trace "QOSPROF_TRACE_FUNCTIONS=$patterns" ./subject events
        expect_nothing_amiss
        expect_calls "$calls"
        expect_answer "SELECT count(*) FROM events WHERE kind IN ('mark', 'region', 'counter')" 12
    done <<'EOF'
outer|outer 3
leaf|leaf 6
 *er , ma?n,|inner 3 main 1 outer 3
*er,-in*|outer 3
!leaf,-*n*|outer 3
-*|
EOF
    expect_status 125 env QOSPROF_STRICT=1 QOSPROF_TRACE=t.trace QOSPROF_TRACE_FUNCTIONS=outer,ooter ./subject events
    expect_text err "'ooter' matches no function"
}

test_functions_that_are_not_chosen_stay_asleep() {
    cat >where.c <<'EOF'
#include <stdio.h>
__attribute__((noipa)) static void show(void) { printf("%p\n", __builtin_return_address(0)); }
__attribute__((noipa)) void chosen(void) { show(); show(); puts("c"); }
__attribute__((noipa)) void other(void) { show(); chosen(); puts("o"); }
int main(void) { other(); return 0; }
EOF
    qcc -O2 -no-pie where.c -o where
    ./where >asleep
    trace QOSPROF_TRACE_FUNCTIONS=chosen ./where
    expect_calls 'chosen 1'
    cmp out asleep
    trace ./where
    ! cmp -s out asleep || fail 'the addresses do not tell the bodies apart'
}

test_a_minimum_duration_keeps_long_calls_and_their_callers() {
    build
    trace QOSPROF_TRACE_MIN_DURATION='0.25 s' ./subject slow_and_quick
    expect_nothing_amiss
    expect_answer "SELECT name, depth FROM events WHERE kind != 'cpu-time' AND name != 'repeat' ORDER BY start" \
        'main 0 slow_and_quick 1 between 0 nap 2'
    (($(wc -c <t.trace) < 5000)) || fail 'short calls take room'
}

test_times_are_those_of_the_monotonic_clock() {
    local how
    for how in -pie -static; do
        build "$how"
        trace ./subject times
        expect_answer "SELECT count(*), sum(time < value - 2000 OR time > next + 2000) FROM (
            SELECT start - $(<out) AS time, value, lead(value) OVER (ORDER BY start) AS next
            FROM events WHERE name = 'now')" '20000 0'
    done
}

test_cpu_time_is_placed_where_the_thread_ran() {
    build
    trace QOSPROF_TRACE_MIN_DURATION=10ms ./subject load
    local worker="FROM events WHERE thread LIKE 'worker %' AND kind = 'cpu-time'"
    expect_answer "SELECT sum(value) BETWEEN 40e6 AND 45e6 $worker" 1
    expect_answer "SELECT sum(value) >= 39e6 $worker AND cpu = $(<out)" 1
    expect_answer "SELECT sum(1.0 * c.value * (min(c.end, n.end) - max(c.start, n.start)) / c.duration) < 1e6
        FROM (SELECT * $worker) c, events n WHERE n.name = 'nap' AND c.end > n.start AND c.start < n.end" 1
    expect_answer "SELECT DISTINCT cpu FROM events WHERE name IN ('spin', 'nap')" "$(<out)"
}

test_changes_of_perforation_are_events() {
    build
    local entries="SELECT '[' || replace(fields ->> 'entries', ':sample', '') || ']'
        FROM events WHERE kind = 'perforation' ORDER BY start"
    trace QOSPROF_PERFORATE=loop:leaf@1:0.5 ./subject steer
    expect_answer "$entries" '[loop:leaf@1:0.5] [loop:leaf@1:0.25] []'
    trace QOSPROF_PERFORATE=loop:leaf@1:0.5 QOSPROF_TRACE_KEEP_MIB=1 ./subject many 100000
    expect_answer "$entries" '[loop:leaf@1:0.5]'
    QOSPROF_PERFORATE=loop:leaf@1:0.5 qosprof record -o p.json --trace t.trace ./subject family
    load
    expect_answer "$entries" '[loop:leaf@1:0.5] [loop:leaf@1:0.5] [loop:leaf@1:0.5]'
}

test_each_process_has_a_file_and_record_joins_them() {
    build
    local calls="SELECT pid != (SELECT min(pid) FROM events WHERE name = 'family' AND NOT flags), count(*)
        FROM events WHERE name = 'outer' GROUP BY 1"
    QOSPROF_TRACE=t.trace ./subject family
    expect_equal "$(echo t.trace* | sed -E 's/\.[0-9]+/.PID/g')" 't.trace t.trace.PID t.trace.PID.earlier-1'
    load t.trace*
    expect_answer "$calls" '0 1 1 5'
    expect_cut_calls 'main 0 3 family 1 3'
    expect_answer "SELECT flags & 3 FROM events WHERE kind = 'region' ORDER BY 1" '0 3'

    mkdir out.d
    expect_status 0 qosprof record -o out.d/p.json --trace out.d/t.trace ./subject family
    expect_equal "$(find out.d -mindepth 1 | sort | xargs)" 'out.d/p.json out.d/t.trace'
    qosprof report --all --json out.d/p.json >report.json
    expect_json report.json '.functions[] | select(.name == "outer") | .count' 6
    load out.d/t.trace
    expect_nothing_amiss
    expect_answer "$calls" '0 1 1 5'
}

test_record_passes_on_its_options_and_keeps_the_trace_of_a_kill() {
    build
    qosprof record -o p.json --trace - --trace-functions 'l*' --trace-functions '-long*' --trace-keep 1 \
        --trace-min-duration 0 ./subject events | load -
    expect_calls 'leaf 6'
    expect_status 137 qosprof record -o p.json --trace t.trace --trace-min-duration 100s ./subject long_run 9
    load
    expect_calls 'die 1 long_run 1 main 1 wait_for_ever 1'

    local message options
    cp t.trace before
    while IFS='|' read -r message options; do
        # shellcheck disable=SC2086
        expect_status 125 qosprof record -o p.json $options
        expect_text err "$message"
    done <<'EOF'
expected --trace FILE too|--trace-keep 1 ./subject events
expected a time|--trace t.trace --trace-min-duration 1h ./subject events
whole number of MiB|--trace t.trace --trace-keep 0.5 ./subject events
would replace the profile|--trace ./p.json ./subject events
would replace the program|--trace subject ./subject events
No such file|--trace absent/t.trace ./subject events
no trace: nothing ran|--trace t.trace true
EOF
    cmp before t.trace
}

test_signal_handlers_in_the_recorder_lose_nothing_and_may_jump_out() {
    build -O2
    trace ./subject interrupted
    expect_nothing_amiss
    expect_answer "SELECT count(*) FROM events WHERE name IN ('count_signal', 'signal')" $((2 * $(<out)))
    expect_cut_calls ''

    trace ./subject interrupted 1
    expect_answer 'SELECT count(*) FROM problems' 0
    expect_answer "SELECT count(*) FROM events WHERE name = 'signal'" "$(<out)"
    expect_answer "SELECT name, depth, flags FROM events WHERE name IN ('main', 'interrupted', 'nap')
        ORDER BY start" 'main 0 0 interrupted 1 0 nap 2 0'
}

test_a_jump_ends_calls_and_a_fibre_runs_in_stretches() {
    build -O2
    local chosen
    for chosen in '' jump,outer; do
        trace "QOSPROF_TRACE_FUNCTIONS=$chosen" ./subject jumper
        expect_answer "SELECT j.end < m.start, j.depth = o.depth FROM events j, events m, events o
            WHERE j.name = 'jump' AND m.name = 'landed' AND o.name = 'outer'" '1 1'
    done
    trace ./subject fibres
    expect_nothing_amiss
    expect_cut_calls 'in_fibre 2 2 in_fibre 2 3 in_fibre 2 1'
    expect_answer "SELECT depth FROM events WHERE name = 'inner' ORDER BY start" '4 2 4 2 2'
}

test_an_exception_ends_the_chosen_calls_that_it_leaves() {
    cat >throw.cc <<'EOF'
#include <qosprof.h>
namespace codec {
__attribute__((noipa)) void fail() { throw 1; }
__attribute__((noipa)) void read() { QOSPROF_REGION("reading"); fail(); }
}
int main() { try { codec::read(); } catch (int) { QOSPROF_MARK("caught"); } }
EOF
    q++ -O2 throw.cc -o throw
    trace 'QOSPROF_TRACE_FUNCTIONS=codec::*' ./throw
    expect_nothing_amiss
    expect_answer "SELECT name FROM events WHERE flags = 0 AND kind != 'cpu-time'
        AND end < (SELECT start FROM events WHERE name = 'caught') ORDER BY start" 'codec::read reading codec::fail'
}

test_detection_finds_the_same_matches_while_other_functions_are_traced() {
    build -O2 "$ROOT/t/detect/listener.c"
    QOSPROF_PROFILE=p.json ./subject many 50
    jq -f "$ROOT/t/detect/every-function.jq" p.json | jq '(.functions | map({(.function): .name}) | add) as $name
        | .signatures = [.signatures[0] + (["outer", "inner", "leaf"], ["repeat", "inner"], ["main", "many"]
            | {chain: map($name[.])})]' >signatures.json
    local chosen
    for chosen in outer repeat,leaf ''; do
        trace MATCHES=matches QOSPROF_SIGNATURES=signatures.json "QOSPROF_TRACE_FUNCTIONS=$chosen" ./subject many 50
        expect_equal "$(<matches)" '100 0 1' "matches with '$chosen'"
        expect_answer "SELECT count(*) FROM events WHERE name = 'leaf'" "$([[ $chosen == outer ]] && echo 0 || echo 100)"
    done
}

test_an_object_of_the_first_release_is_traced_but_for_its_leaves() {
    [[ $(gcc -dumpmachine) == x86_64* ]] || skip 'the sample is for x86-64'
    echo 'void old(int); void fresh(int n) {} int main(void) { old(1); old(2); }' >main.c
    qcc -O2 main.c "$ROOT/t/samples/object-1-x86_64.s" -o program
    trace QOSPROF_TRACE_FUNCTIONS=old,spin ./program
    expect_empty err
    expect_calls 'old 2'
    expect_answer "SELECT count(*), count(value) FROM events WHERE kind = 'lost'" '1 0'
}

test_odd_names_and_values_are_kept_or_reported() {
    build
    trace ./subject oddities
    expect_answer "SELECT length(name) FROM events WHERE kind = 'mark' ORDER BY start" '4096 0 10 18'
    expect_answer 'SELECT kind FROM problems ORDER BY 1' 'unmatched unsupported'
    expect_answer "SELECT name, flags FROM events WHERE kind = 'region'" 'never ended 2'
    trace ./subject many_names 100010
    expect_text err "no room for the name 'name 100000'"
    expect_answer "SELECT count(*) FROM series WHERE kind = 'lost'" 1
}

test_a_full_tree_still_gives_each_call() {
    cat >wide.c <<'EOF'
static volatile int sink;
#define LEVEL(name, next) __attribute__((noipa)) static void name(void) { next(); next(); next(); next(); sink = 0; }
__attribute__((noipa)) static void last(void) { sink = 1; }
LEVEL(g, last) LEVEL(f, g) LEVEL(e, f) LEVEL(d, e) LEVEL(c, d) LEVEL(b, c) LEVEL(a, b)
int main(void) { a(); return 0; }
EOF
    qcc -O2 wide.c -o wide
    trace QOSPROF_MEMORY_MIB=1 QOSPROF_PROFILE=p.json ./wide
    expect_json p.json '.folded_calls > 0' true
    expect_answer "SELECT count(*), min(depth), max(depth) FROM events WHERE name = 'last'" '16384 8 8'
}

test_the_sample_still_reads_the_same() {
    load "$ROOT/t/samples/trace-1.trace"
    expect_answer "SELECT kind, count(*) FROM events WHERE kind != 'cpu-time' GROUP BY 1 ORDER BY 1" \
        'call 14 counter 3 mark 6 perforation 1 region 3'
}

test_the_manuals_example_shows_the_slow_frame() {
    run_documented "$ROOT/docs/tracing.md"
    cp player.db t.db
    expect_answer "SELECT name, count(*) FROM events WHERE kind != 'cpu-time' GROUP BY 1 ORDER BY 1" \
        'decode 100 frame 100 left 100 main 1 start 100'
}
