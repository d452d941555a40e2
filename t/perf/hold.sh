# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `hold` of ./bench: examples/encoder, unchanged, shares its processor for a while. The
# rate is taken from a trace of its calls, and the loss from the file that it wrote.

readonly rival_share=0.4 target_share=0.9 held_frames=630 held_max_loss=0.2

# encode_beside_rival LABEL [VARIABLE=VALUE]...: makes LABEL.qvid, and LABEL.rows for hold.awk.
encode_beside_rival() {
    local encoder rival
    env QOSPROF_STRICT=1 QOSPROF_TRACE="$1.trace" QOSPROF_TRACE_FUNCTIONS=encode_picture "${@:2}" \
        taskset -c "$processor" ./encode clip.y4m "$1.qvid" >/dev/null &
    encoder=$!
    sleep "$calm_s"
    taskset -c "$processor" ./rival $rival_share >"$1.rival" &
    rival=$!
    sleep "$pressed_s"
    kill "$rival"
    wait "$rival" "$encoder"
    qosprof import "$1.trace" -o "$1.db" >/dev/null
    {
        echo "$1 rival $(<"$1.rival")"
        qosprof query --json "$1.db" "SELECT name, start, value FROM events
            WHERE name IN ('encode_picture', 'hold.loss') ORDER BY start" |
            jq -r --arg run "$1" '.rows[] | "\($run) \([.[]] | join(" "))"'
    } >"$1.rows"
}

# In a clip of a few frames, the first would be most of the file, and hide what the others lose.
prepare_encoder() {
    make_picture
    cp -r "$root/examples/encoder" holding
    cd holding || exit
    make_example . qcc
    gcc -O2 -o rival "$programs/rival.c"
    ./make-clip ../picture.jpg training.y4m 24
    ./make-clip ../picture.jpg clip.y4m $held_frames
    qosprof explore -o plan.json --model model.json --max-loss $held_max_loss --input training.y4m \
        --memcheck none --timed-pairs 0 -- ./encode '{input}' '{output}' &>/dev/null
}

section_hold() {
    local processor target calm_s pressed_s plot
    plot=$(cd "$root" && realpath "${PLOT:-$build/holding.svg}")
    processor=$(taskset -cp $$ | grep -o '[0-9]*$')
    prepare_encoder
    run alone taskset -c "$processor" ./encode clip.y4m exact.qvid
    read -r target calm_s pressed_s < <(awk -v us="$(least alone)" -v frames=$held_frames \
        -v share=$target_share 'BEGIN { print share * frames / us * 1e6, us / 7.5e6, us / 3e6 }')
    encode_beside_rival free
    encode_beside_rival held QOSPROF_HOLD_PLAN=plan.json "QOSPROF_HOLD_RATE=$target" \
        QOSPROF_HOLD_FUNCTION=encode_picture
    cmp -s exact.qvid free.qvid || fail "the encoder's output varies"
    qosprof judge --json --model model.json --max-loss $held_max_loss --input clip.y4m \
        exact.qvid held.qvid >judged.json || (($? == 1))
    jq -r '"held judged \(.passes) \(.loss) \(.max_loss)"' judged.json >>held.rows
    awk -v target="$target" -v plot=plot.svg -v missed=../missed -f "$root/t/perf/hold.awk" \
        free.rows held.rows
    mv plot.svg "$plot"
    cd ..
    rm -r holding
}
