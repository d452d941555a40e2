# shellcheck shell=bash
# A signal may come between any two instructions of the runtime. See t/hazards/stepped.c.

# shellcheck source=t/scenario/tracing-lib.sh
source "$ROOT/t/scenario/tracing-lib.sh"
# shellcheck source=t/meter/lib.sh
source "$ROOT/t/meter/lib.sh"

build_stepped() {
    [[ $(gcc -dumpmachine) == x86_64* ]] || skip 'the trap flag is that of x86-64'
    qcc -O1 -D_GNU_SOURCE -DQOSPROF_LAZY -Wl,-z,now "$ROOT/t/hazards/stepped.c" -o stepped
}

# run_scene SCENE VARIABLE=VALUE: sets calls, ticks and matches.
run_scene() {
    expect_status 0 env "$2" ./stepped "$1"
    expect_empty err
    read -r calls ticks matches <out
    ((calls > 0)) || fail 'the scene made no call'
}

# write_signature FUNCTION...: signatures.json, with that one chain.
write_signature() {
    QOSPROF_PROFILE=profile.json ./stepped untimed
    jq -f "$ROOT/t/detect/every-function.jq" profile.json | jq --args '
        (.functions | map({(.function): .name}) | add) as $name
        | .signatures = [.signatures[0] + {chain: [$name[$ARGS.positional[]]]}]' "$@" >signatures.json
}

test_a_trace_is_whole_wherever_a_timer_switches_fibres() {
    build_stepped
    run_scene a_timer_switches_fibres QOSPROF_TRACE=t.trace
    load
    expect_nothing_amiss
    expect_answer "SELECT name, count(*) FROM events WHERE name IN ('preempt', 'worker')
        AND flags & 1 = 0 GROUP BY 1 ORDER BY 1" "preempt $ticks worker $calls"
    # A call that was resumed before it began, or after it ended, would hold the next.
    expect_answer "SELECT count(*) FROM (SELECT depth - lag(depth) OVER w AS rise,
        lag(end) OVER w > start AS is_inside FROM events WHERE name = 'worker'
        WINDOW w AS (ORDER BY start, ordinal)) WHERE rise = 1 AND is_inside" 0
}

# Each of the rival's calls had begun when it was switched out, and so is cut in two.
test_one_fibre_at_a_time_has_the_recorder() {
    build_stepped
    run_scene fibres_race_to_the_recorder QOSPROF_TRACE=t.trace
    load
    expect_nothing_amiss
    expect_answer "SELECT flags & 3, count(*) FROM events WHERE name = 'worker' GROUP BY 1 ORDER BY 1" \
        "0 $((calls / 2)) 1 $((calls / 2)) 2 $((calls / 2))"
}

test_each_call_matches_wherever_a_timer_switches_fibres() {
    build_stepped
    write_signature work_until_told worker
    run_scene a_timer_switches_fibres QOSPROF_SIGNATURES=signatures.json
    expect_equal "$matches" "$calls" matches
}

test_a_chain_of_one_matches_wherever_a_timer_switches_fibres() {
    build_stepped
    write_signature worker
    run_scene a_timer_switches_fibres QOSPROF_SIGNATURES=signatures.json
    expect_equal "$matches" "$calls" matches
}

test_a_frames_function_may_be_held_wherever_a_timer_switches_fibres() {
    slow
    build_stepped
    jq -n '{format: "qosprof-explore", version: 1, max_loss: 0.1, best: {perforate: ""}, front: []}' >plan.json
    expect_status 0 env QOSPROF_HOLD_PLAN=plan.json QOSPROF_HOLD_RATE=1 QOSPROF_HOLD_FUNCTION=worker \
        ./stepped a_timer_switches_fibres
    expect_equal "$(cut -d ' ' -f 2 out)" 4000 ticks
}

test_each_call_is_metered_or_told_as_lost_wherever_a_timer_switches_fibres() {
    local mode
    build_stepped
    choose '.name == "worker"' ./stepped untimed
    for mode in time work; do
        measure "$mode" ./stepped a_timer_switches_fibres
        read -r calls ticks matches <out
        expect_json got.json '.worker | .calls + .lost_calls' "$calls"
    done
    expect_json got.json '.worker | .calls > .lost_calls' true
}

test_the_meter_survives_switches_of_fibres_that_it_cannot_see() {
    build_stepped
    choose '.name == "worker"' ./stepped untimed
    measure time ./stepped a_timer_switches_fibres_unseen
    expect_json got.json '.worker.lost_calls > 0' true
}

test_a_handler_that_comes_as_fibres_take_turns_is_no_caller_of_theirs() {
    build_stepped
    run_scene fibres_take_turns_under_a_timer QOSPROF_PROFILE=profile.json
    qosprof report --all --json profile.json >report.json
    expect_json report.json '[.contexts[] | select(.path[-2:] == ["take_turns", "worker"]).count] | add' "$calls"
    expect_json report.json '.functions[] | select(.name == "tick").count' "$ticks"
}

test_handlers_that_come_as_fibres_take_turns_take_no_more_memory_as_they_go() {
    slow
    build_stepped
    expect_status 0 env QOSPROF_PROFILE=profile.json QOSPROF_OBSERVE=0 ./stepped memory_grows_by
    (($(<out) < 128)) || fail "memory grew by $(<out) KiB"
}
