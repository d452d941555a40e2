# shellcheck shell=bash
# What the scenarios of tracing share.
#
# In t/tracing/subject.c, a call of outer is 8 events: it calls inner, which has two inlined leaves.

# Without optimisation unless that is asked for, which is three times as quick.
# shellcheck disable=SC2120
build() {
    qcc -D_GNU_SOURCE -DQOSPROF_LAZY -pthread "$@" "$ROOT/t/tracing/subject.c" -o subject
}

# shellcheck disable=SC2120
load() {
    qosprof import "${@:-t.trace}" -o t.db >import.out 2>&1 || fail "$(cat import.out)"
}

# trace [VARIABLE=VALUE]... ./subject SCENE...: makes t.trace and t.db.
trace() {
    expect_status "${status:-0}" env QOSPROF_TRACE=t.trace "$@"
    load
}

# Prints all the cells on one line.
ask() {
    qosprof query --csv t.db "$1" 2>query.err | tail -n +2 | tr -d '"\r' | paste -sd , | tr , ' '
}

expect_answer() {
    expect_equal "$(ask "$1")" "$2" "$1"
}

expect_calls() {
    expect_answer "SELECT name, count(*) FROM events WHERE kind = 'call' GROUP BY 1 ORDER BY 1" "$1"
}

# The calls that lack a beginning (1), an end (2) or both, each with its depth and those flags.
expect_cut_calls() {
    expect_answer "SELECT name, depth, flags & 3 FROM events
        WHERE kind = 'call' AND flags & 3 ${2:+AND $2} ORDER BY tid, depth, start" "$1"
}

expect_nothing_amiss() {
    expect_answer "SELECT count(*) FROM events WHERE kind = 'lost'" 0
    expect_answer 'SELECT count(*) FROM problems' 0
    expect_empty err
}

# Each begin, end and mark was either kept or counted as lost.
expect_events_in_all() {
    expect_answer "SELECT CAST(sum(CASE
        WHEN kind IN ('call', 'region') THEN (flags & 1 = 0) + (flags & 2 = 0)
        WHEN kind = 'lost' THEN value ELSE kind != 'cpu-time' END) AS INTEGER) FROM events" "$1"
}
