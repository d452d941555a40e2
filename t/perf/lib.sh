# shellcheck shell=bash disable=SC2034,SC2154 # ./bench sets the variables
# What the sections of ./bench share. They run in one scratch folder, so a program is built once.

readonly programs=$root/t/perf/programs
readonly flags=(-O3 -I"$programs")
readonly stb_workloads=(jpeg-encode jpeg-decode png-encode resize dxt)

fail() {
    echo "bench: $*" >&2
    exit 2
}

# needs COMMAND...
needs() {
    local command
    for command; do
        command -v "$command" >/dev/null ||
            fail "the section '$section' needs $command: scripts/packages install bench node"
    done
}

# ---- Measuring ----

# run LABEL [VARIABLE=VALUE]... COMMAND...: adds to LABEL.figures; the output is in LABEL.out.
run() {
    "$measure" "$1.figures" "${@:2}" >"$1.out"
}

# least LABEL [COLUMN]: column 1 is CPU time in microseconds, and 2 is peak memory in KiB.
least() {
    cut -d ' ' -f "${2:-1}" "$1.figures" | sort -n | sed -n 1p
}

expect_same_output() {
    if [[ ! -s $1.out ]] || ! cmp -s "$1.out" "$2.out"; then
        fail "$1 and $2 give different output"
    fi
}

# expect_calls PROFILE FUNCTION COUNT
expect_calls() {
    local counted
    counted=$(qosprof report --all --json "$1" |
        jq --arg name "$2" '.functions[] | select(.name == $name) | .count')
    [[ $counted == "$3" ]] || fail "$1 has '$counted' calls of $2, not $3"
}

# ---- Programs ----

# build_as PROGRAM KIND gcc|qcc [FLAG]...: makes PROGRAM.KIND, of C or of C++, unless it is there.
build_as() {
    local source=$programs/$1.c compiler=$3
    [[ -e $source ]] || source=$programs/$1.cc compiler=${3/cc/++}
    [[ -e $1.$2 ]] || "$compiler" "${flags[@]}" "${@:4}" -o "$1.$2" "$source" -lm
}

# build_both PROGRAM: makes PROGRAM.gcc and PROGRAM.qcc.
build_both() {
    build_as "$1" gcc gcc
    build_as "$1" qcc qcc
}

# make_example FOLDER COMPILER [MAKE-ARGUMENT...]
make_example() {
    MAKEFLAGS='' make -s -j"$(nproc)" -C "$1" CC="$2" CXX="${2/cc/++}" C{,XX}FLAGS=-O3 "${@:3}"
}

make_picture() {
    [[ ! -e picture.jpg ]] || return 0
    gcc -O2 -o make-picture "$programs/make-picture.c" -lm
    ./make-picture
}

# ---- Printing ----

# add_row TITLE LABEL...
add_row() {
    local row=$1 label
    for label in "${@:2}"; do
        row+=" $(least "$label")"
    done
    echo "$row" >>rows
}

# table HEADING AWK_PROGRAM: prints the rows that are in the file `rows`. A verdict that is not met
# leaves the file `missed`.
table() {
    printf '\n%s\n' "$1"
    awk '
        function verdict(met) {
            if (!met)
                print "" >"missed"
            return met ? "met" : "MISSED"
        }
        function ratio(column, value) {
            logs[column] += log(value)
            return value
        }
        function mean(column) {
            return exp(logs[column] / NR)
        }'"$2" rows
    rm rows
}
