# shellcheck shell=bash
# examples/unbalanced and examples/decoder. They are judged by CPU time, which other work cannot change.

copy_example() {
    cp "$ROOT/examples/$1"/{Makefile,*.c} .
    export CFLAGS='-O2 -Wall -Wextra -Werror'
}

# imbalance DATABASE: the first CPU's load over the second's
imbalance() {
    qosprof outline "$1" --fn load --segments 1 --json | jq '.series[0].values[0] / .series[1].values[0]'
}

# ask_view URL REQUEST: the answer of a view that the test started
ask_view() {
    local place=${1#http://127.0.0.1:}
    {
        printf 'GET /%s HTTP/1.0\r\nHost: localhost\r\n\r\n' "${place#*/}$2" >&3
        sed '1,/^\r$/d' <&3
    } 3<>"/dev/tcp/127.0.0.1/${place%%/*}"
}

# What the README's three clicks ask for. t/page/view.mjs makes such clicks in a browser.
expect_three_clicks() {
    local url server pattern='sequence=received,shown&key=value'
    exec 4< <(exec timeout 60 qosprof view run.db)
    server=$!
    read -r url <&4
    ask_view "$url" overview >first.json
    ask_view "$url" "occurrence?$pattern&index=165" >second.json
    ask_view "$url" "longest?$(jq -r '"name=\(.during.functions[0].name)&from=\(.occurrence.from)" +
        "&to=\(.occurrence.to)"' second.json)" >third.json
    kill "$server"
    expect_json first.json .suggestions '[{"first":"received","last":"shown","key":"value"}]'
    expect_json third.json '[.label.name, .label.thread[:8], .depth]' '["sort","receiver",2]'
}

test_the_outline_shows_the_unbalanced_load_and_its_cure() {
    (($(nproc) >= 2)) || skip "this needs two CPUs"
    copy_example unbalanced
    run_documented "$ROOT/examples/unbalanced/README.md"
    expect_equal "$(grep checksum out | uniq -c | awk '{ print $1 }')" 2 'runs with the same picture'
    expect_equal "$(jq -n "$(imbalance halves.db) > 1.5 * $(imbalance interleaved.db)")" true \
        "an imbalance of $(imbalance halves.db) well above $(imbalance interleaved.db)"
    qosprof query halves.db --json "SELECT count(*) AS n FROM events WHERE name = 'render_row'
        GROUP BY cpu" >rows.json
    expect_json rows.json '[.rows[].n]' "[$((60 * 96)),$((60 * 96))]"
}

test_the_late_frames_of_the_decoder_are_found_with_their_cause() {
    copy_example decoder
    run_documented "$ROOT/examples/decoder/README.md"
    expect_text out 'status 1'
    expect_text out 'function sort, in receiver'
    expect_status 1 qosprof patterns run.db --sequence received,shown --key value --deadline 10ms --json
    expect_json out '[.occurrences[] | select(.complete)] | length' 240
    expect_json out '[82, 165] - [.occurrences[] | select(.duration > 1e7).key | tonumber]' '[]'
    expect_three_clicks
}
