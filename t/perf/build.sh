# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `build` of ./bench: compile time and code size.

readonly max_compile_time=2.5 max_size=2.5

code_bytes() {
    size "$1" | awk 'NR == 2 { print $1 }'
}

# Of the asleep, the perforated and the profiled bodies.
body_bytes() {
    nm -S -t d "$1" | awk '
        $3 ~ /^[tTW]$/ { bytes[$4 ~ /\.profiled/ ? 3 : $4 ~ /\.perforated/ ? 2 : 1] += $2 }
        END { print bytes[1] + 0, bytes[2] + 0, bytes[3] + 0 }'
}

# compile WORKLOAD WAY COMPILER...
compile() {
    run "$1.$2" "${@:3}" "${flags[@]}" -c -o "$2.o" "$programs/$1.c"
}

# A compilation is long and steady, so three rounds are enough.
section_build() {
    local name round way row
    for name in "${stb_workloads[@]}"; do
        for ((round = 0; round < rounds && round < 3; round++)); do
            compile "$name" by-gcc gcc
            compile "$name" by-qcc qcc
            compile "$name" only-profiling qcc --qosprof-only=profiling
            compile "$name" only-perforation qcc --qosprof-only=perforation
        done
        row=$name
        for way in by-gcc by-qcc only-profiling only-perforation; do
            row+=" $(least "$name.$way") $(code_bytes $way.o)"
        done
        echo "$row $(body_bytes by-qcc.o)" >>rows
    done
    # shellcheck disable=SC2016
    table "Compile time and code size, as ratios to plain gcc" '
        BEGIN {
            row = "  %-14s %8s %9s %6s %6s %7s %11s %9s %7s %10s %6s %12s %6s\n"
            printf "  %-47s %-37s %17s %19s\n", "", "  the size is made of", "only profiling",
                "only perforation"
            printf row, "workload", "plain ms", "plain KiB", "time", "size", "asleep", "perforated",
                "profiled", "tables", "time", "size", "time", "size"
        }
        function cell(column, value) { return sprintf("%.2f", ratio(column, value)) }
        function average(column) { return sprintf("%.2f", mean(column)) }
        {
            printf row, $1, int($2 / 1e3), int($3 / 1024), cell(1, $4 / $2), cell(2, $5 / $3),
                cell(3, $10 / $3), cell(4, $11 / $3), cell(5, $12 / $3),
                cell(6, ($5 - $10 - $11 - $12) / $3), cell(7, $6 / $2), cell(8, $7 / $3),
                cell(9, $8 / $2), cell(10, $9 / $3)
        }
        END {
            printf row, "geometric mean", "", "", average(1), average(2), average(3), average(4),
                average(5), average(6), average(7), average(8), average(9), average(10)
            printf "  %-33s %6s %6s\n", "at most", time = '$max_compile_time', size = '$max_size'
            printf "  %-33s %6s %6s\n", "", verdict(mean(1) <= time), verdict(mean(2) <= size)
        }'
}
