# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `compose` of ./bench: examples/pipeline, predicted from models of its components,
# against the same program built with plain gcc.

readonly max_compose_error=0.15 max_model_s=60 pipeline_frames=8

# build_pipeline COMPILER: in a folder of that name.
build_pipeline() {
    mkdir "$1"
    cp "$root"/examples/pipeline/{Makefile,*.[ch]} "$1"
    make -s -C "$1" CC="$1" CPPFLAGS="-idirafter $root/runtime/include" "${@:2}"
}

model_pipeline() {
    local part start
    for part in decode resize edges encode; do
        start=$EPOCHREALTIME
        qosprof model -o $part.json --component $part.c --input=parrot-{128,256,480}.jpg \
            -- qcc/pipeline '{input}' '{output}' $pipeline_frames >model.log 2>&1 ||
            fail "$(cat model.log)"
        echo "$part $start $EPOCHREALTIME" \
            "$(jq -r '.components[0].functions[0].cpuUsage[0] | "\(.rounds) \(.instructions.source)"' $part.json)" >>rows
    done
    # shellcheck disable=SC2016
    table "Modelling a component of examples/pipeline on three photos, on the wall clock" '
        BEGIN {
            printf "  %-10s %8s %7s %13s  at most %d s\n", "component", "seconds", "rounds",
                "instructions", most = '$max_model_s'
        }
        { printf "  %-10s %8.1f %7d %13s  %s\n", $1, $3 - $2, $4, $5, verdict($3 - $2 <= most) }'
}

# median_frame LABEL COLUMN
median_frame() {
    cut -d ' ' -f "$2" "$1.frames" | sort -n | sed -n "$(((rounds + 1) / 2))p"
}

section_compose() {
    local photo name round photos=(parrot-{128,256,480,192,384,495})
    photo=$("$root/scripts/photo" "$build")
    build_pipeline gcc
    build_pipeline qcc pipeline
    for name in "${photos[@]}"; do
        gcc/cut "$photo" "${name#*-}" "$name.jpg"
    done
    # Another subject, where the whole package is installed.
    if [[ -e ${photo%/*}/milla.bmp ]]; then
        gcc/cut "${photo%/*}/milla.bmp" 208 milla-208.jpg
        photos+=(milla-208)
    fi
    model_pipeline
    for ((round = 0; round < rounds; round++)); do
        for name in "${photos[@]}"; do
            gcc/pipeline "$name.jpg" plain.jpg $pipeline_frames >>"$name.frames"
        done
    done
    qcc/pipeline "$name.jpg" asleep.jpg >/dev/null
    cmp plain.jpg asleep.jpg
    jq '.processors |= .[:1]' "$root/examples/pipeline/system.json" >system.json
    for name in "${photos[@]}"; do
        qosprof compose --json --parameter pixels=$((${name#*-} ** 2)) system.json >predicted.json
        echo "$name $(jq -r '.flows[0] | "\(.steps[0].basis) \(.cpu_time.average) \(.latency_alone.average)"' \
            predicted.json) $(median_frame "$name" 5) $(median_frame "$name" 3)" >>rows
    done
    # shellcheck disable=SC2016
    table "A frame in ms: the average that compose predicts, and the median run of gcc -O2's build" '
        function off(predicted, measured) { return predicted / 1e6 / measured - 1 }
        BEGIN {
            printf "  %-11s %-13s %8s %8s %7s %8s %8s %7s  within %d%%\n", "photo", "basis", "CPU time",
                "measured", "error", "latency", "measured", "error", 100 * (most = '$max_compose_error')
        }
        {
            printf "  %-11s %-13s %8.2f %8.2f %+6.1f%% %8.2f %8.2f %+6.1f%%  %s\n", $1, $2, $3 / 1e6, $5,
                100 * off($3, $5), $4 / 1e6, $6, 100 * off($4, $6),
                verdict(off($3, $5) ^ 2 <= most ^ 2 && off($4, $6) ^ 2 <= most ^ 2)
        }'
}
