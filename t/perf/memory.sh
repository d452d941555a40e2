# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `memory` of ./bench: it must not grow with the number of calls, which is CALLS.

readonly max_growth_kib=512

section_memory() {
    local count round
    build_both calls
    for count in 100000 "${CALLS:-1000000000}"; do
        for ((round = 0; round < rounds && round < 3; round++)); do
            run "calls.$count" QOSPROF_PROFILE=calls.json ./calls.qcc "$count"
        done
        expect_calls calls.json leaf "$count"
        echo "$count $(least "calls.$count" 2) $(wc -c <calls.json)" >>rows
    done
    # shellcheck disable=SC2016
    table "Memory while profiling" '
        BEGIN { printf "  %-16s %10s %15s\n", "calls", "peak KiB", "profile bytes" }
        { printf "  %-16s %10d %15d\n", $1, $2, $3; peak[NR] = $2 }
        END {
            printf "  %-16s %10d\n", "growth", peak[2] - peak[1]
            printf "  %-16s %10d\n", "at most", most = '$max_growth_kib'
            printf "  %-16s %10s\n", "", verdict(peak[2] - peak[1] <= most)
        }'
}
