# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `probes` of ./bench: what profiling adds to a call that does almost nothing.

readonly max_call_ns=10 max_of_uftrace=0.5 max_two_threads=1.1

# added_ns LABEL CALLS: for each call, over the plain build.
added_ns() {
    awk -v us="$(least "$1")" -v calls="$2" -v plain_us="$(least calls.plain)" -v plain_calls="$many" \
        'BEGIN { print 1000 * (us / calls - plain_us / plain_calls) }'
}

# uftrace writes 32 bytes a call, so it gets fewer of them.
section_probes() {
    local many=100000000 few=10000000 round clock
    needs uftrace
    build_both empty-calls
    build_as empty-calls pg gcc -pg
    for ((round = 0; round < rounds; round++)); do
        run calls.plain ./empty-calls.gcc $many 1
        run calls.work QOSPROF_PROFILE=work.json ./empty-calls.qcc $many 1
        run calls.two QOSPROF_PROFILE=two.json ./empty-calls.qcc $many 2
        for clock in wall cpu; do
            run calls.$clock QOSPROF_PROFILE=$clock.json QOSPROF_CLOCK=$clock ./empty-calls.qcc $few 1
        done
        run calls.uftrace uftrace record --no-event -d uftrace.data ./empty-calls.pg $few 1
        rm -r uftrace.data
    done
    expect_same_output calls.plain calls.work
    expect_same_output calls.uftrace calls.wall
    expect_calls work.json step $many
    expect_calls two.json step $((2 * many))
    expect_calls wall.json step $few
    echo "$(added_ns calls.work $many) $(added_ns calls.two $((2 * many)))" \
        "$(added_ns calls.wall $few) $(added_ns calls.cpu $few) $(added_ns calls.uftrace $few)" >rows
    # shellcheck disable=SC2016
    table "What profiling adds to a call and its return" '{
        row = "  %-24s %6.1f ns  %-34s %s\n"
        printf row, "work", $1, "at most " (most = '$max_call_ns') " ns", verdict($1 <= most)
        printf row, "work, in two threads", $2, sprintf("%.2f of one, at most %s", $2 / $1,
            most = '$max_two_threads'), verdict($2 / $1 <= most)
        printf row, "wall", $3, sprintf("%.2f of uftrace, at most %s", $3 / $5,
            most = '$max_of_uftrace'), verdict($3 / $5 <= most)
        printf "  %-24s %6.1f ns\n  %-24s %6.1f ns\n", "cpu", $4, "uftrace record", $5
    }'
}
