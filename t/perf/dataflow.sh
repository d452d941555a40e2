# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `dataflow` of ./bench: the executor's cost a firing, and its gain from a second core.

# Runs last a few milliseconds, so that some have both cores to themselves.
section_dataflow() {
    local batch steps iterations round workers
    gcc "${flags[@]}" -I"$build/include" -o flow-speed "$programs/flow-speed.c" \
        "$build/lib/libqosprof-flow.a" -ldl -pthread
    while read -r batch steps iterations; do
        rm -f flow-*.lines
        for ((round = 0; round < 20 * rounds; round++)); do
            for workers in 0 1 2; do
                ./flow-speed $workers "$batch" "$steps" "$iterations" >>flow-$workers.lines
            done
        done
        [[ $(cut -d ' ' -f 1 flow-*.lines | sort -u | wc -l) == 1 ]] ||
            fail "flow-speed's results differ"
        echo "$batch $(for workers in 0 1 2; do
            cut -d ' ' -f 2 flow-$workers.lines | sort -n | sed -n 1p
        done | xargs)" >>rows
    done <<'EOF'
1 0 1000
1024 0 100000
1 500 400
64 500 1000
1 5000 80
1 50000 16
EOF
    # shellcheck disable=SC2016
    table "A firing in a chain of four actors, in ns on the wall clock; best of $((20 * rounds)) short runs" '
        BEGIN { printf "  %6s %11s %11s %11s %9s\n", "batch", "plain loop", "1 worker", "2 workers", "speed-up" }
        { printf "  %6d %11.1f %11.1f %11.1f %9.2f\n", $1, $2, $3, $4, $3 / $4 }'
}
