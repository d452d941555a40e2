# shellcheck shell=bash
# The monitor with real threads and a real kernel. Each run lasts until the event that it expects, and
# actors spend CPU time, so a busy machine changes no result. t/flow/monitor has the decisions.

readonly sources=$ROOT/t/flow/monitor
readonly with_flow=(-I"$BUILD/include" -L"$BUILD/lib" -lqosprof-flow "-Wl,-rpath,$BUILD/lib" -pthread)
export TSAN_OPTIONS=atexit_sleep_ms=0

# chain threads|sanitized ARGUMENT...
chain() {
    [[ -x $BUILD/t/flow/chain-$1 ]] || skip "there is no chain-$1; make check builds it"
    expect_status 0 timeout 100 "$BUILD/t/flow/chain-$1" log=log.jsonl "${@:2}"
    expect_empty err
}

# expect_event KIND FILTER EXPECTED: of the first such event in log.jsonl.
expect_event() {
    jq -s --arg kind "$1" 'map(select(.event == $kind))[0]' log.jsonl >event.json
    expect_json event.json "$2" "$3"
}

first_cpu() {
    taskset -cp $$ | sed 's/.*: //; s/[-,].*//'
}

test_a_slowed_actor_is_named_and_its_cause_is_undetermined_without_counters() {
    chain threads until=cannot-hold filter:0.01 combine:10 sample:0.1
    expect_event bottleneck '[.actor, .budget_ns, .cost_ns > 9.9e6]' '["combine",2000000,true]'
    expect_event undetermined .actor combine
    expect_text out 'bottleneck 1 -1 combine takes'
    expect_equal "$(jq -r .event log.jsonl)" "$(cut -d ' ' -f 1 out)" 'the log, against the handler'
    need_node
    node "$ROOT/t/schemas/validate.mjs" log.jsonl
}

test_misses_that_papi_counts_tell_what_bounds_an_actor() {
    cat >events.c <<'END'
#include <sde_lib.h>
static _Thread_local long long misses;
void miss(int count) { misses += count; }
static long long get(void *unused) { return misses; }
__attribute__((constructor)) static void start(void)
{
    papi_sde_register_counter_cb(papi_sde_init("Test"), "misses", PAPI_SDE_DELTA,
                                 PAPI_SDE_long_long, get, 0);
}
END
    gcc -O1 -I"$ROOT" "$sources/chain.c" events.c -o chain "${with_flow[@]}" -lsde
    expect_status 0 timeout 100 ./chain log=log.jsonl until=compute-bound event=sde:::Test::misses \
        period=80 walk:6:0:90000 sum:6:0:50
    expect_event memory-bound '[.actor, .misses]' '["walk",90000]'
    expect_event compute-bound '[.actor, .misses]' '["sum",50]'
}

test_another_process_on_the_flows_cpu_is_contention() {
    local cpu hog status=0
    cpu=$(first_cpu)
    taskset -cp "$cpu" $BASHPID >/dev/null
    timeout 100 sh -c 'while :; do :; done' &
    hog=$!
    (chain sanitized until=contention a:0.7 b:0.7) || status=$?
    kill $hog
    ((status == 0)) || exit $status
    expect_event contention '[.cpu, .foreign > 0.25, .capacity < 0.75]' "[$cpu,true,true]"
}

test_a_source_that_sleeps_is_waiting_for_input() {
    chain sanitized until=waiting camera:0.01:30 show:0.01
    expect_text out 'waiting 0 -1 camera waits for its input'
    expect_event bottleneck . null
}

test_a_suspended_flow_goes_on_whichever_is_destroyed_first() {
    taskset -cp "$(first_cpu)" $BASHPID >/dev/null
    chain threads until=suspend rival=1 a:0.8 b:0.8
    expect_event suspend '[.flow, .other_flow]' '["rival","chain"]'
    expect_event resume .flow rival
    chain sanitized until=suspend rival=1 early=1 a:0.8 b:0.8
}

test_fifos_are_offered_to_the_kernel_on_a_made_up_machine_of_two_nodes() {
    local cpus
    cpus=$(($(nproc --all) * 2))
    HWLOC_SYNTHETIC="package:2 [numa(indexes=700,701)] pu:$cpus" \
        chain threads until=cannot-hold a:0.01 b:10
    expect_event fifo-refused '[.channel, .node]' '["a->b",700]'
}

test_diagnoses_show_in_the_trace_and_its_outline() {
    documented "$ROOT/docs/flow-monitor.md" c >player.c
    run_documented "$ROOT/docs/flow-monitor.md"
    expect_text err 'bottleneck: filter takes'
    expect_text out 'player: rate'
    expect_text out 'player: bottleneck filter'
    expect_status 0 qosprof outline player.db --event 'player: stage' --fn max --of value -n 1 --json
    expect_json out '.series[0].values[0] >= 2' true
    jq -r '["player:", .event, .actor // .channel // (.cpu | values | "CPU \(.)")] | join(" ")' \
        player.jsonl | sort >expected
    qosprof query player.db --csv "SELECT name FROM events WHERE kind = 'mark'" | tr -d '\r"' |
        sed 1d | sort | diff expected -
}

# blur LOAD UNTIL
blur() {
    expect_status 0 timeout 100 ./blur plan.json "$@"
    mv out log.jsonl
    expect_event focus '[.actor, .function, .settings > 0]' '["middle","average_samples",true]'
    expect_equal "$(jq -s 'map(.loss // 0) | max | . > 0 and . <= 0.05' log.jsonl)" true 'the loss'
    expect_equal "$(jq -r .event log.jsonl | grep -x 'perforate\|exact' | tail -n 1)" exact
    (($(cat err) > 0)) || fail 'no iteration was skipped'
}

test_perforation_from_a_real_plan_is_the_last_resort_and_ends_with_the_pressure() {
    qcc -O2 "$sources/blur.c" -o blur
    qosprof explore --max-loss 0.05 --rate 0.5 --rate 0.75 --strategy sample --memcheck none \
        --timed-pairs 0 -o plan.json -- ./blur >explored
    blur 1.5 perforate
    expect_event perforate '.perforate | test("mean_slope")' true
    blur 3 stop
    expect_equal "$(jq -r .event log.jsonl | tail -n 2 | paste -sd ' ')" 'exact ended'
    blur 10 cannot-hold
    expect_event cannot-hold '[.max_loss, .level > 0]' '[0.05,true]'
    need_node
    node "$ROOT/t/schemas/validate.mjs" log.jsonl
}

test_a_log_that_cannot_be_written_is_reported_and_the_monitor_goes_on() {
    [[ -x $BUILD/t/flow/chain-sanitized ]] || skip "there is no chain-sanitized"
    expect_status 0 timeout 100 "$BUILD/t/flow/chain-sanitized" log=/dev/full until=short a:0 b:10
    expect_equal "$(grep -c '^warning.*No space left on device' out)" 1
}

test_a_handler_or_a_forked_child_is_refused_what_would_hang() {
    gcc "$sources/hangs.c" -o hangs "${with_flow[@]}"
    expect_status 0 timeout 60 ./hangs
    diff - out <<'END'
a monitor cannot be used in the child of a fork
a handler cannot call a monitor
qosprof_flow_start: a monitor's handler cannot start a flow
qosprof_flow_wait: a monitor's handler cannot wait for a flow
qosprof_flow_destroy: a monitor's handler cannot destroy a flow
END
}

test_a_wrong_call_says_what_was_found_and_expected() {
    gcc "$sources/calls.c" -o calls "${with_flow[@]}"
    ./calls >out
    diff - out <<'END'
-1 the monitor could not be made: memory or threads ran out
-1 QOSPROF_MONITOR_PERIOD_MS: found 1, expected a number from 10 to 3600000
-1 QOSPROF_MONITOR_MARGIN: found nan, expected a number from -0.9 to 10
-1 QOSPROF_MONITOR_SUSPEND: found 0.5, expected 0 or 1
-1 found setting 7, expected one from 0 to 6
-1 no/such.jsonl: cannot write the monitor's log: No such file or directory
-1 perforation needs a program that was compiled and linked with qcc or q++
-1 there is no flow to watch
-1 a monitor watches at most 64 flows at once
-1 the event must be named before any flow is watched
-1 flow 'one' has a monitor already; expected one
END
}
