# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `tracing` of ./bench. Both tracers record each call of the same program.

readonly max_trace_time=0.5 max_trace_disk=1 max_import_time=2 max_import_mib=256

# expect_traced DATABASE CALLS
expect_traced() {
    local found
    found=$(qosprof query --json "$1" "SELECT sum(count) FROM series JOIN names ON names.id = series.name
        WHERE names.name = 'step'" | jq '.rows[0][]')
    [[ $found == "$2" ]] || fail "$1 has '$found' calls of step, not $2"
}

# record_with_both LABEL CALLS
record_with_both() {
    rm -rf uftrace.data calls.trace
    run "$1.ours" QOSPROF_TRACE=calls.trace ./empty-calls.qcc "$2" 1
    run "$1.uftrace" uftrace record --no-event -d uftrace.data ./empty-calls.pg "$2" 1
    expect_same_output "$1.ours" "$1.uftrace"
}

measure_recording() {
    local calls=5000000 round
    for ((round = 0; round < rounds; round++)); do
        run traced.plain ./empty-calls.gcc $calls 1
        run traced.chosen QOSPROF_TRACE=other.trace QOSPROF_TRACE_FUNCTIONS=main ./empty-calls.qcc $calls 1
        run traced.long QOSPROF_TRACE=other.trace QOSPROF_TRACE_MIN_DURATION=1ms ./empty-calls.qcc $calls 1
        run traced.flight QOSPROF_TRACE=other.trace QOSPROF_TRACE_KEEP_MIB=4 ./empty-calls.qcc $calls 1
        record_with_both traced $calls
    done
    add_row "$((2 * calls)) $(wc -c <calls.trace) $(cat uftrace.data/[0-9]*.dat | wc -c)" \
        traced.{plain,ours,uftrace,flight,long,chosen}
    # shellcheck disable=SC2016
    table "What tracing adds to an event, which is an entry or an exit" '
        function added(us) { return 1000 * (us - $4) / $1 }
        {
            row = "  %-30s %9.1f %9.1f %7.2f %9s %s\n"
            printf "  %-30s %9s %9s %7s %9s\n", "", "qosprof", "uftrace", "ratio", "at most"
            printf row, "time, ns", added($5), added($6), share = added($5) / added($6),
                most = '$max_trace_time', verdict(share <= most)
            printf row, "disk, bytes", $2 / $1, $3 / $1, $2 / $3, most = '$max_trace_disk',
                verdict($2 / $3 <= most)
            row = "  %-30s %9.1f\n"
            printf row, "in a flight recorder, ns", added($7)
            printf row, "under a minimum duration, ns", added($8)
            printf row, "if it is not chosen, ns", added($9)
        }'
}

# Each takes seconds, so two rounds are enough.
measure_import() {
    local calls=15000000 round
    record_with_both imported $calls
    for ((round = 0; round < rounds && round < 2; round++)); do
        run import.ours qosprof import calls.trace -o calls.db 2>/dev/null
        run import.uftrace uftrace report -d uftrace.data
    done
    expect_traced calls.db $calls
    grep -qE " $calls +step$" import.uftrace.out || fail "uftrace has not $calls calls of step"
    echo "$(least import.ours) $(least import.uftrace) $(least import.ours 2) $(wc -c <calls.db)" >rows
    rm -r uftrace.data calls.trace calls.db other.trace
    # shellcheck disable=SC2016
    table "Importing $((2 * calls / 1000000)) million events" '{
        row = "  %-30s %9.1f  %-40s %s\n"
        printf row, "time, s", $1 / 1e6, sprintf("%.2f of uftrace report, at most %s", $1 / $2,
            most = '$max_import_time'), verdict($1 / $2 <= most)
        printf row, "peak memory, MiB", $3 / 1024, "under " (most = '$max_import_mib'),
            verdict($3 / 1024 < most)
        printf "  %-30s %9.1f\n", "database, MiB", $4 / 1048576
    }'
}

section_tracing() {
    needs uftrace
    build_both empty-calls
    build_as empty-calls pg gcc -pg
    measure_recording
    measure_import
}
