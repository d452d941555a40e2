# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `monitor` of ./bench: what the monitor of flows costs, and its paper's two experiments
# on examples/dataflow. It needs two CPUs that nothing else uses.

readonly max_global=1.01 max_timed=1.03 max_rebalance_ms=1 min_recovered=0.98 max_fixed=0.95
readonly xylophone=/usr/share/sounds/sound-icons/xylofon.wav

measure_monitoring() {
    local component_us
    for component_us in 10 100; do
        "$build/t/flow/monitor-cost" $component_us $((5 * rounds)) >>rows
    done
    # shellcheck disable=SC2016
    table "Monitoring a chain of 8 filters: CPU time over that of the 20 ms before, unmonitored; medians" '
        BEGIN {
            printf "  %-10s %12s %18s %14s  at most %.2f and %.2f\n", "component", "unmonitored",
                "global, at 10 ms", "timing actors", global = '$max_global', timed = '$max_timed'
        }
        {
            printf "  %7.0f us %12.4f %18.4f %14.4f  %s\n", $1, $2, $3, $4,
                verdict($3 <= global && $4 <= timed)
        }'
}

build_flow_examples() {
    mkdir -p flows/{dataflow,encoder}
    cp "$root"/examples/encoder/{Makefile,*.[ch]} flows/encoder
    cp "$root"/examples/dataflow/{Makefile,*.[ch]} flows/dataflow
    make -s -C flows/dataflow CC=qcc
    make -s -C flows/encoder CC=cc make-clip
    flows/encoder/make-clip "$("$root/scripts/photo" "$build")" flows/clip.y4m 4
}

# one_cpu_rate PROGRAM INPUT REPEATS: prints its tokens for each second of CPU time, and in a repeat.
one_cpu_rate() {
    run "$1" "flows/dataflow/$1" --workers 1 --repeat "$3" "$2" 2>/dev/null
    awk -v us="$(least "$1")" -v repeats="$3" 'NR == 1 { print $1 * 1e6 / us, $1 / repeats }' "$1.out"
}

# with_hog LABEL PROGRAM OPTION...: $hogs processes spin on the second CPU from 1 s to 4 s. Prints the
# mean rate in their last 1.5 s, from the trace.
with_hog() {
    local player hog
    QOSPROF_TRACE=$1.trace QOSPROF_TRACE_FUNCTIONS='-*' taskset -c "${cpus[0]},${cpus[1]}" \
        "flows/dataflow/$2" --pace --monitor "$1.jsonl" "${@:3}" >"$1.out" 2>"$1.err" &
    player=$!
    sleep 1
    for ((hog = 0; hog < hogs; hog++)); do
        taskset -c "${cpus[1]}" timeout 3 sh -c 'while :; do :; done' >/dev/null &
    done
    wait $player || fail "$(cat "$1.err")"
    wait
    qosprof import "$1.trace" -o "$1.db" >/dev/null 2>&1
    qosprof outline "$1.db" --event '*: rate' --fn avg --of value --from 2.5s --until 4s -n 1 --json |
        jq '.series[0].values[0]'
}

# try_hog PROGRAM INPUT REPEATS CPUS HOGS [OPTION]...: the required rate is that which so many CPUs give.
try_hog() {
    local most each rate repeats fixed adapted hogs=$5
    read -r most each < <(one_cpu_rate "$1" "$2" "$3")
    read -r rate repeats < <(awk "BEGIN { print $most * $4, int(5.5 * $most * $4 / $each) + 1 }")
    fixed=$(with_hog "$1-$4-fixed" "$1" --rate "$rate" --repeat "$repeats" --only-report "${@:6}" "$2")
    adapted=$(with_hog "$1-$4" "$1" --rate "$rate" --repeat "$repeats" "${@:6}" "$2")
    expect_same_output "$1-$4-fixed" "$1-$4"
    jq -rs --arg row "$1 $4/$5 $rate $fixed $adapted" --argjson cpu "${cpus[1]}" '
        def all_of($kind): map(select(.event == $kind));
        [$row, (all_of("contention") | any(.cpu == $cpu)),
         (all_of("recovered") | map(.time_ns / 1e9 - 1 | select(. > 0 and . < 3)) | last // -1),
         (all_of("rebalance") | length, (map(.cpu_ns) | max // 0) / 1e6,
          (map(.duration_ns) | max // 0) / 1e6),
         (all_of("reclaim") | length > 0), (all_of("contention") | any(.cpu != $cpu))] |
        join(" ")' "$1-$4.jsonl" >>rows
}

measure_hog() {
    # One hog leaves half a CPU, which is enough for half of a flow that fits on one.
    try_hog filterbank $xylophone 10 0.85 2
    try_hog filterbank $xylophone 10 1.2 1 --batch 4
    try_hog video flows/clip.y4m 10 0.85 2
    # shellcheck disable=SC2016
    table "Hogs on one of two CPUs: the share of the required rate; the longest rebalance, in ms" '
        BEGIN {
            printf "  %-11s %9s %6s %8s %10s %11s %11s %6s %6s %8s  %s\n",
                "program", "CPUs/hogs", "fixed", "adapted", "diagnosed", "recovered", "rebalances", "CPU",
                "wall", "reclaim", sprintf("fixed under %.2f, adapted over %.2f; at most %d ms of CPU",
                    broken = '$max_fixed', least = '$min_recovered', most = '$max_rebalance_ms')
        }
        {
            printf "  %-11s %9s %6.3f %8.3f %10s %11s %11d %6.3f %6.3f %8s  %s\n", $1, $2, $4 / $3,
                $5 / $3, $6, ($7 < 0 ? "-" : sprintf("%.1f s", $7)), $8, $9, $10, $11,
                verdict($4 / $3 < broken && $5 / $3 >= least && $6 == "true" && $9 <= most)
            if ($12 == "true")
                print "    Something else took the first CPU too, so that row proves nothing."
        }'
}

measure_bottleneck() {
    flows/dataflow/filterbank --rate 500000 --slow-combine 10000 --repeat 3 --monitor slow.jsonl \
        $xylophone >/dev/null 2>&1
    jq -rs 'map(select(.event == "bottleneck").actor) as $named |
        map(select(.event == "survey"))[0].actors[] | .actor as $actor |
        select(IN($actor; "fir_filter_a1", "down_sample_1", "combine", $named[])) |
        "\(.actor) \(.budget_ns) \(.cost_ns) \(IN($actor; $named[]))"' slow.jsonl >>rows
    # shellcheck disable=SC2016
    table "The filter bank with 10 ms added to combine: a firing, in us" '
        BEGIN { printf "  %-16s %9s %9s %11s\n", "actor", "budget", "measured", "bottleneck" }
        {
            printf "  %-16s %9.1f %9.1f %11s  %s\n", $1, $2 / 1e3, $3 / 1e3, $4,
                verdict(($1 == "combine") == ($4 == "true"))
        }'
}

section_monitor() {
    local cpus
    mapfile -t cpus < <(taskset -cp $$ | sed 's/.*: //' | tr , '\n' |
        awk -F - '{ for (cpu = $1; cpu <= $NF; cpu++) print cpu }')
    [[ -e $xylophone ]] || fail "$xylophone is missing: install sound-icons"
    measure_monitoring
    build_flow_examples
    if ((${#cpus[@]} > 1)); then
        measure_hog
    else
        printf '\nThe experiment with a hog needs two CPUs.\n'
    fi
    measure_bottleneck
}
