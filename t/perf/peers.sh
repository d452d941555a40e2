# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `peers` of ./bench: QoSProf beside gprof, uftrace, callgrind and perf.

readonly max_asleep=1.02 max_any_asleep=1.05 max_work=1.25 max_wall=1.4 max_of_uftrace=0.5

readonly workloads=("${stb_workloads[@]}" search-index interpreter ray-tracer)

# Each report must have this among its first functions. GCC does not inline it, so all can see it.
declare -rA hot_function=(
    [jpeg-encode]=stbiw__jpg_processDU
    [jpeg-decode]=stbi__jpeg_decode_block
    [png-encode]=stbi_zlib_compress
    [resize]=stbir__resample_horizontal_downsample
    [dxt]=stb__OptimizeColorsBlock
    [search-index]=__do_visit
    [interpreter]=call
    [ray-tracer]=trace
)
readonly first_functions=10

# The slow tools have fewer rounds. Their ratios are so large that noise hardly matters.
declare -rA most_rounds=([wall]=3 [uftrace]=2 [callgrind]=1)

# ---- The tools ----

# gprof and uftrace want -pg, callgrind wants -g, and perf's call graphs want frame pointers.
build_for_peers() {
    build_as "$1" pg gcc -pg
    build_as "$1" debug gcc -g -fno-omit-frame-pointer
}

# record_TOOL LABEL PROGRAM leaves what the tool writes in LABEL.data, and report_TOOL LABEL PROGRAM
# makes its usual report of that. functions_TOOL keeps that report's list of functions.

record_asleep() {
    run "$1" "./$2.qcc"
}

record_work() {
    run "$1" "QOSPROF_PROFILE=$1.data" "./$2.qcc"
}

report_work() {
    run "$1.report" qosprof report "$1.data"
}

functions_work() {
    sed -n '/^self%/,/^$/p' | sed 1d
}

record_wall() {
    run "$1" "QOSPROF_PROFILE=$1.data" QOSPROF_CLOCK=wall "./$2.qcc"
}

report_wall() {
    report_work "$@"
}

functions_wall() {
    functions_work
}

record_estimate() {
    run "$1" "QOSPROF_PROFILE=$1.data" QOSPROF_CLOCK=wall QOSPROF_ESTIMATE=1 "./$2.qcc"
}

report_estimate() {
    report_work "$@"
}

functions_estimate() {
    functions_work
}

record_gprof() {
    run "$1" "./$2.pg"
    mv gmon.out "$1.data"
}

report_gprof() {
    run "$1.report" gprof --brief "$2.pg" "$1.data"
}

functions_gprof() {
    sed -n '/^ time /,/Call graph/p' | sed 1d
}

# It is spared library calls and the scheduler's events, which QoSProf does not record either.
record_uftrace() {
    run "$1" uftrace record --no-libcall --no-event -d "$1.data" "./$2.pg"
}

report_uftrace() {
    run "$1.report" uftrace report --sort self -d "$1.data"
}

functions_uftrace() {
    sed '1,/=====/d'
}

record_callgrind() {
    run "$1" valgrind --quiet --tool=callgrind "--callgrind-out-file=$1.data" "./$2.debug"
}

report_callgrind() {
    run "$1.report" callgrind_annotate --auto=no "$1.data"
}

functions_callgrind() {
    sed '1,/file:function/d' | sed 1d
}

# perf takes as long to start and end as these programs run, which says nothing of a longer run. So
# the program is timed from inside, with the interrupts that sample it, and perf's own time apart.
record_perf() {
    run "$1.whole" perf record --quiet --no-buildid-cache --no-bpf-event -e cpu-clock -g \
        -o "$1.data" -- "$measure" "$1.figures" "./$2.debug" ||
        fail "perf cannot record: it needs root, or kernel.perf_event_paranoid at 2 or less"
    mv "$1.whole.out" "$1.out"
}

report_perf() {
    run "$1.report" perf report --stdio --no-children -i "$1.data"
}

functions_perf() {
    grep -E '^ +[0-9.]+% '
}

# ---- Measuring ----

expect_hot_function() {
    local name=$1 tool=$2 first
    first=$("functions_$tool" <"$name.$tool.report.out" | sed -n "1,${first_functions}p")
    grep -qw "${hot_function[$name]}" <<<"$first" ||
        fail "$tool does not find ${hot_function[$name]} hot in $name, but:"$'\n'"$first"
}

# use_tool PROGRAM TOOL ROUND: only the first round's recording is read.
use_tool() {
    local label=$1.$2
    "record_$2" "$label" "$1"
    expect_same_output "$1.plain" "$label"
    if [[ $2 != asleep ]] && (($3 == 0)); then
        "report_$2" "$label" "$1"
        expect_hot_function "$1" "$2"
        find "$label.data" -type f -printf '%s\n' |
            awk '{ sum += $1 } END { printf "%.0f\n", sum }' >"$label.bytes"
    fi
    rm -rf "$label.data"
}

# measure_workload PROGRAM TOOL...: adds a row of the plain time, then three figures a tool.
measure_workload() {
    local name=$1 round tool row
    for ((round = 0; round < rounds; round++)); do
        run "$name.plain" "./$name.gcc"
        for tool in "${@:2}"; do
            ((round >= ${most_rounds[$tool]:-$rounds})) || use_tool "$name" "$tool" $round
        done
    done
    row="$name $(least "$name.plain")"
    for tool in "${@:2}"; do
        row+=" $(least "$name.$tool")"
        if [[ $tool == asleep ]]; then
            row+=" - -"
        else
            row+=" $(<"$name.$tool.bytes") $(least "$name.$tool.report")"
        fi
    done
    echo "$row" >>rows
}

# compare_tools TOOL...: QoSProf's four come first.
compare_tools() {
    local name
    make_picture
    for name in "${workloads[@]}"; do
        build_both "$name"
        measure_workload "$name" "$@"
    done
    table "QoSProf asleep, on the work clock, on the wall clock and with --estimate${5:+, beside other profilers}" "
        BEGIN {
            tools = split(\"$*\", tool)
            stb = ${#stb_workloads[@]}
            max_asleep = $max_asleep; max_any_asleep = $max_any_asleep; max_work = $max_work
            max_wall = $max_wall; max_of_uftrace = $max_of_uftrace
        }
        $(<"$root/t/perf/peers.awk")"
}

print_time_of_perf_itself() {
    local name
    for name in "${workloads[@]}"; do
        paste -d ' ' "$name".perf{.whole,}.figures | awk '{ print $1 - $3 }' | sort -n | sed -n 1p
    done | sort -n | awk '
        NR == 1 { least = $1 }
        END { printf "\n  perf itself adds %.0f to %.0f ms to each run.\n", least / 1e3, $1 / 1e3 }'
}

# Nothing is being timed yet, so two compilers can run at once.
build_everything() {
    local name
    for name in "${workloads[@]}"; do
        build_as "$name" qcc qcc &
        build_as "$name" gcc gcc
        build_for_peers "$name"
        wait $!
    done
}

section_peers() {
    needs gprof uftrace valgrind callgrind_annotate perf
    build_everything
    compare_tools asleep work wall estimate gprof uftrace callgrind perf
    print_time_of_perf_itself
}
