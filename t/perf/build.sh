# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `build` of ./bench: compile time and code size.

readonly max_compile_time=2.5 max_size=2.5

code_bytes() {
    size "$1" | awk 'NR == 2 { print $1 }'
}

# A compilation is long and steady, so three rounds are enough.
section_build() {
    local name round compiler
    for name in "${stb_workloads[@]}"; do
        for ((round = 0; round < rounds && round < 3; round++)); do
            for compiler in gcc qcc; do
                run "$name.by-$compiler" "$compiler" "${flags[@]}" -c -o "$compiler.o" \
                    "$programs/$name.c"
            done
        done
        echo "$name $(least "$name.by-gcc") $(least "$name.by-qcc")" \
            "$(code_bytes gcc.o) $(code_bytes qcc.o)" >>rows
    done
    # shellcheck disable=SC2016
    table "Compile time and code size, as ratios to plain gcc" '
        BEGIN {
            printf "  %-16s %10s %10s %10s %10s\n", "workload", "plain ms", "time", "plain KiB",
                "size"
        }
        {
            printf "  %-16s %10.0f %10.2f %10.1f %10.2f\n", $1, $2 / 1e3, ratio(3, $3 / $2),
                $4 / 1024, ratio(5, $5 / $4)
        }
        END {
            printf "  %-27s %10.2f %21.2f\n", "geometric mean", mean(3), mean(5)
            printf "  %-27s %10s %21s\n", "at most", time = '$max_compile_time', size = '$max_size'
            printf "  %-27s %10s %21s\n", "", verdict(mean(3) <= time), verdict(mean(5) <= size)
        }'
}
