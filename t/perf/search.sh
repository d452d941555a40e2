# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `search` of ./bench: `qosprof explore` against the method of the thesis, which
# rebuilds the program for each trial and times three runs. Both make the same trials.

readonly min_search_speedup=8

# clocked LABEL COMMAND...: adds its wall time and its CPU time, in seconds, to LABEL.seconds.
clocked() {
    local TIMEFORMAT='%R %U %S'
    { time "${@:2}" 2>&3; } 3>&2 2>>"$1.seconds"
}

# wall_and_cpu LABEL: the totals.
wall_and_cpu() {
    awk '{ wall += $1; cpu += $2 + $3 } END { print wall, cpu }' "$1.seconds"
}

# Prints each trial of a report: its setting, and the files that hold its loops.
list_trials() {
    jq -r '.candidates as $all | [.individual[], .cumulative[] | .perforate] | unique[] |
        . as $setting | [$all[] | select(.loop as $loop | $setting | contains("loop:\($loop):")).file] |
        "\($setting) \(unique | join(" "))"' "$1"
}

# rebuild_and_run SETTING FILE...: only those files are compiled, or the program's if one is a header.
# A run that crashes, or takes twice as long as the plain one, ends the trial.
rebuild_and_run() {
    local stale=("${@:2}")
    [[ ${stale[*]} != *.h* ]] || stale=("${sources[@]}")
    rm -rf trial
    cp -a plain trial
    make_example trial "qcc --qosprof-bake=$1" "${stale[@]/#/-W}" "$program"
    for _ in 1 2 3; do
        (timeout "$patience" "trial/$program" "$input" || exit) &>/dev/null || break
    done
}

three_plain_runs() {
    for _ in 1 2 3; do
        "plain/$program" "$input" >/dev/null
    done
}

search_as_the_thesis() {
    local patience setting files
    clocked thesis three_plain_runs
    patience=$(awk '{ print 2 * $1 / 3 }' thesis.seconds)
    while read -r -u 4 setting files; do
        # shellcheck disable=SC2086 # a list of names
        clocked thesis rebuild_and_run "$setting" $files
    done 4<trials
}

# compare_searches EXAMPLE PROGRAM INPUT SOURCE...: the sources are those that qcc compiles.
compare_searches() (
    local program=$2 input=$PWD/$3 sources=("${@:4}")
    mkdir "search-$program"
    cd "search-$program" || exit
    cp -R "$root/examples/$1" plain
    make_example plain gcc clean
    cp -R plain wrapped
    make_example plain gcc "$program"
    clocked build make_example wrapped qcc "$program"
    clocked explore qosprof explore -o report.json --strategy sample --no-repairs --order harmonic \
        --memcheck none --timed-pairs 0 -- "wrapped/$program" "$input" </dev/null &>explore.log ||
        fail "the search of $program ends: $(tail -n 3 explore.log)"
    list_trials report.json >trials
    [[ -s trials ]] || fail "the search of $program made no trial"
    search_as_the_thesis
    echo "$program $(wc -l <trials) $(wall_and_cpu thesis) $(wall_and_cpu explore)" \
        "$(wall_and_cpu build)" >>../rows
)

section_search() {
    make_picture
    gcc -O2 -o make-clip "$root"/examples/encoder/{make-clip,picture,util,y4m}.c -lstb -lm
    ./make-clip picture.jpg clip.y4m 6
    g++ -O2 -o make-film "$root/examples/tracker/make-film.cc"
    ./make-film 1 film.pgm >/dev/null

    compare_searches stb png picture.jpg png.c
    compare_searches stb jpeg picture.jpg jpeg.c
    compare_searches encoder encode clip.y4m encode.c encoder.c motion.c
    compare_searches tracker tracker film.pgm tracker.cc

    # shellcheck disable=SC2016
    table "Wall time of a search: a rebuild and three runs a trial, and explore" '
        BEGIN {
            printf "  %-16s %7s %10s %10s %8s %12s %15s\n", "program", "trials", "thesis s",
                "explore s", "ratio", "in CPU time", "with qcc build"
        }
        {
            printf "  %-16s %7d %10.1f %10.1f %8.1f %12.1f %15.1f\n", $1, $2, $3, $5,
                ratio(1, $3 / $5), ratio(2, $4 / $6), ratio(3, ($3 + $7) / ($5 + $7))
        }
        END {
            printf "  %-46s %8.1f %12.1f %15.1f\n", "geometric mean", mean(1), mean(2), mean(3)
            printf "  %-46s %8d\n", "at least", least = '$min_search_speedup'
            printf "  %-46s %8s\n", "", verdict(mean(1) >= least)
        }'
}
