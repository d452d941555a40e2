# shellcheck shell=bash
# The controller of a frame rate. The player keeps a clock of its own, so nothing here is timed.

readonly holding=(QOSPROF_HOLD_PLAN=plan.json QOSPROF_HOLD_RATE=1/125 QOSPROF_STRICT=1)
readonly named=("${holding[@]}" QOSPROF_HOLD_FUNCTION=draw_frame)

# Skipping a quarter, a half and three quarters loses 1%, 5% and 20%; the bound is 10%.
write_plan() {
    jq -n '{format: "qosprof-explore", version: 1, max_loss: 0.1, best: {perforate: ""},
        front: [[0.25, 0.01], [0.5, 0.05], [0.75, 0.2]] |
            map({perforate: "loop:shade@1:\(.[0])", speedup: (1 / (1 - .[0])), loss: .[1]})}' >plan.json
}

build_player() {
    write_plan
    qcc -O2 "$@" "$ROOT/t/hold/player.c" -o player
}

# expect_run STATUS STORY COMMAND...: the story is the output without its repeats.
expect_run() {
    expect_status "$1" env "${@:3}"
    expect_equal "$(uniq out | paste -sd ' ')" "$2"
}

test_an_unchanged_program_takes_the_least_loss_and_gives_it_up() {
    build_player
    expect_run 0 '100 75 50 100' "${named[@]}" QOSPROF_HOLD_LOG=log.json ./player 20:1 40:1.5 40:2.2 40:1
    expect_empty err
    expect_json log.json '[.decisions[] | "\(.frame) \(.event) \(.level)"] | join(", ")' \
        '23 faster 1, 63 faster 2, 108 exact 0'
    expect_json log.json '[.levels[1:][].measured_speedup * 10 | round]' '[13,20]'
    expect_equal "$(jq -c '[paths] | map(map(strings)) | unique' log.json)" \
        "$(jq -c '[paths] | map(map(strings)) | unique' "$ROOT/t/samples/hold-1.json")"

    expect_run 0 '100 50 100' "${named[@]}" QOSPROF_PROFILE=profile.json ./player 20:1 40:2.2 40:1
    qosprof report --all --json profile.json >report.json
    expect_json report.json '.functions[] | select(.name == "draw_frame").count' 100

    sed 's/$/\r/; 1s/^/\xef\xbb\xbf/' plan.json >saved.json
    expect_run 0 '100 50' "${named[@]}" QOSPROF_HOLD_PLAN=saved.json QOSPROF_HOLD_RATE=' .008' ./player 20:2.2
}

test_the_bound_holds_and_each_episode_past_it_gets_one_line() {
    build_player -static
    expect_run 0 '100 50 100 50' "${named[@]}" ./player 100:4 60:1 100:4
    expect_equal "$(grep -c 'cannot be held: it is at 62% .* loss of 10%' err)/$(wc -l <err)" 2/2
    expect_run 0 '100 25' "${named[@]}" QOSPROF_HOLD_MAX_LOSS=0.2 ./player 100:4
    expect_empty err
    expect_run 0 100 "${named[@]}" QOSPROF_HOLD_MAX_LOSS=0.0004 ./player 100:4
    expect_text err 'the plan has no setting within a loss of 0.04%'
}

test_an_empty_front_or_a_function_that_is_no_frame_gets_a_line_before_any_pressure() {
    build_player
    jq '.front = []' plan.json >empty.json
    expect_run 0 100 "${named[@]}" QOSPROF_HOLD_PLAN=empty.json ./player 20:1
    expect_equal "$(grep -c 'front has no setting within a loss of 10%' err)/$(wc -l <err)" 1/1
    expect_run 0 100 "${named[@]}" QOSPROF_HOLD_FUNCTION=main ./player 20:2
    expect_equal "$(grep -c 'main: it was called only once' err)/$(wc -l <err)" 1/1
}

test_beats_steer_a_loop_in_main_that_sleeps_for_its_pace() {
    local story='100 faster@2 50 exact@0 100'
    build_player -DBEAT -DPACE -DIN_MAIN
    expect_run 0 100 ./player 20:1 40:2.2
    expect_empty err
    expect_run 0 "$story" "${holding[@]}" ./player 20:1 40:2.2 40:1
    build_player -DBEAT -DPACE -DIN_MAIN -DCALL
    expect_run 0 "$story" ./player 20:1 40:2.2 40:1
    expect_run 0 '100 faster@2 50 cannot-hold@2 50' ./player 40:9
    expect_empty err
    expect_status 0 env QOSPROF_PERFORATE=loop:shade@1:0.9 ./player 20:1
    expect_text out 'the perforation is fixed'
    gcc -O2 -DBEAT -DCALL -I"$BUILD/include" "$ROOT/t/hold/player.c" -o plain
    expect_run 0 'the program was not compiled and linked with qcc or q++ 100' ./plain 20:9
}

test_decisions_are_in_the_trace_and_a_traced_frame_counts_once() {
    build_player
    expect_run 0 '100 50 100' "${named[@]}" QOSPROF_TRACE=run.trace QOSPROF_TRACE_FUNCTIONS=draw_frame \
        ./player 20:1 40:2.2 40:1
    qosprof import run.trace -o run.db 2>/dev/null
    qosprof query --json run.db "SELECT names.name, sum(count) FROM series JOIN names ON names.id = series.name
        WHERE names.name LIKE 'hold.%' GROUP BY 1 ORDER BY 1" >rows.json
    expect_json rows.json '[.rows[][]] | join(" ")' \
        'hold.exact 1 hold.faster 1 hold.level 99 hold.load 99 hold.loss 99 hold.rate 99'
}

test_a_child_goes_on_and_other_steering_takes_over() {
    build_player -DSTEER
    expect_run 0 '100 50 100' "${named[@]}" QOSPROF_HOLD_LOG=log.json ./player 20:2.2 fork 40:1
    expect_json log.json '[.decisions[].event]' '["faster"]'
    expect_json log.json.[0-9]* '[.decisions[].event]' '["exact"]'
    expect_run 0 '100 50 10' "${named[@]}" ./player 20:2.2 loop:shade@1:0.9 40:1
    expect_text err 'the rate is held no longer'
}

test_threads_may_beat_at_once() {
    write_plan
    qcc -O2 -pthread "$ROOT/t/hold/threads.c" -o threads
    expect_run 0 'stopped 100' timeout 60 ./threads
}

test_beats_do_not_race() {
    [[ -e $BUILD/t/threads/libqosprof.so.1 ]] || skip "there is no $BUILD/t/threads; make check builds it"
    write_plan
    qcc -O2 -c "$ROOT/t/hold/threads.c"
    qcc -fsanitize=thread -pthread threads.o -o threads
    expect_run 0 'stopped 100' LD_LIBRARY_PATH="$BUILD/t/threads" QOSPROF_HOLD_LOG=log.json \
        TSAN_OPTIONS=atexit_sleep_ms=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0 timeout 60 ./threads
    expect_empty err
}

test_a_frame_is_an_outermost_call_however_it_ends() {
    cat >film.cc <<'END'
#include <time.h>
static volatile long seconds, sink;
extern "C" int clock_gettime(clockid_t, timespec *time) { *time = {seconds, 0}; return 0; }
void shade() { for (int i = 0; i < 100; i++) sink = i; }
namespace film {
[[gnu::noinline]] void plain(int n) { seconds = seconds + 1; if (n % 3 == 0) throw n; }
[[gnu::noinline]] void deep(int depth, int n) { depth ? deep(depth - 1, n) : plain(n); sink = depth; }
}
int main() { for (int n = 0; n < 30; n++) try { film::deep(3, n); } catch (int) {} }
END
    write_plan
    q++ -O1 film.cc -o film
    for name in film::plain film::deep; do
        env "${holding[@]}" QOSPROF_HOLD_FUNCTION=$name QOSPROF_HOLD_LOG=log.json ./film
        expect_json log.json .frames 29
    done
}

test_a_wrong_setting_gets_one_line_and_changes_nothing() {
    local setting text
    build_player
    sed s/shade@1/shade@7/ plan.json >other.json
    while IFS='|' read -r setting text; do
        expect_run 0 100 "${named[@]}" QOSPROF_STRICT=0 "$setting" ./player 20:2
        expect_equal "$(wc -l <err)" 1 "lines in '$(cat err)'"
        expect_text err "$text"
        expect_status 125 env "${named[@]}" "$setting" ./player 20:2
    done <<END
QOSPROF_HOLD_RATE=29,97|expected frames a second
QOSPROF_HOLD_RATE=30/0|expected frames a second
QOSPROF_HOLD_RATE=|QOSPROF_HOLD_RATE is not set
QOSPROF_HOLD_PLAN=|QOSPROF_HOLD_PLAN is not set
QOSPROF_HOLD_PLAN=none.json|No such file
QOSPROF_HOLD_PLAN=other.json|'loop:shade@7:0.25': the selector matched no loop
QOSPROF_HOLD_MAX_LOSS=5%|expected a fraction
QOSPROF_HOLD_FUNCTION=draw_fram|no such function (did you mean 'draw_frame'?)
QOSPROF_HOLD_FUNCTION=shade|it is inlined into draw_frame
QOSPROF_HOLD_FUNCTION=|never called qosprof_beat
QOSPROF_PERFORATE=loop:shade@1:0|fixes the perforation
END
}

test_every_released_report_opens() {
    local sample
    echo 'int main(int n, char **v) { volatile int x; for (int i = 0; i < n; i++) x = i; }' >pair.c
    qcc -O2 pair.c -o pair
    for sample in "$ROOT"/t/samples/explore-*.json; do
        env "${holding[@]}" "QOSPROF_HOLD_PLAN=$sample" QOSPROF_HOLD_MAX_LOSS=0.06 QOSPROF_STRICT=0 \
            QOSPROF_HOLD_LOG=log.json ./pair 2>err
        expect_json log.json '.levels | map(.perforate) | index("loop:main@1:0.5:sample") > 0' true
    done
}

test_the_manuals_commands_run() {
    run_documented "$ROOT/docs/holding-a-rate.md"
    expect_json plan.json '.candidates[] | select(.loop == "shade@1").callers' '["draw","main"]'
    expect_json hold.json '.frames > 0 and (.levels | length) > 1' true
}

test_the_named_function_and_its_callees_run_no_probes() {
    cat >spy.c <<'END'
#include <unistd.h>
__attribute__((visibility("hidden"))) void __qosprof_leave(void) { _exit(9); }
END
    cat >deep.c <<'END'
__attribute__((noinline)) int shade(int n) { int sum = 0; for (int i = 0; i < n; i++) sum += i * n; return sum; }
__attribute__((noinline)) int draw_frame(int n) { return shade(n) + shade(n + 1); }
int main(int argc, char **argv) { return !draw_frame(argc + 5); }
END
    write_plan
    gcc -O2 -fPIC -c spy.c
    qcc -O2 deep.c spy.o -o deep
    expect_status 0 env "${named[@]}" ./deep
    expect_status 9 env QOSPROF_PROFILE=profile.json ./deep
}
