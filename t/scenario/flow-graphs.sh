# shellcheck shell=bash disable=SC2016
# qosprof flow. t/unit/analysis/sdf.c tests the mathematics.

readonly json=$ROOT/t/samples/graph-1.json xml=$ROOT/t/samples/graph.xml

need_dot() {
    command -v dot >/dev/null || skip "Graphviz is not installed"
}

# expect_refusals FILE EDITOR...: each line of standard input is CHANGE@MESSAGE.
expect_refusals() {
    local change message
    while IFS=@ read -r change message; do
        "${@:2}" "$change" "$1" >input
        expect_status 2 qosprof flow input
        expect_empty out
        expect_text err "$message"
    done
}

test_the_manual_shows_what_is_printed() {
    need_dot
    run_documented "$ROOT/docs/flow-graphs.md"
    diff out <(sed -n '/^4 actors and/,/^```/p' "$ROOT/docs/flow-graphs.md" | sed '$d')
    expect_text player.svg 'decode ×6'
}

test_json_is_the_sample() {
    qosprof flow --json "$json" | diff - "$ROOT/t/samples/schedule-1.json"
}

test_a_graph_needs_only_its_channels() {
    echo '{"channels": [{"from": "A", "to": "B"}, {"from": "A", "to": "C"},
        {"from": "B", "to": "D", "produce": 3}, {"from": "C", "to": "E", "produce": 4},
        {"from": "D", "to": "F", "consume": 3}, {"from": "E", "to": "F", "consume": 4},
        {"from": "A", "to": "B", "initial": 2}]}' >toy
    expect_status 0 qosprof flow - <toy
    expect_text out 'Schedule: A B C D^3 E^4 F'
    qosprof flow --json -r 'D->F=75' toy >out
    expect_json out .repetitions '{"A":1,"B":1,"C":1,"D":3,"E":4,"F":1}'
    expect_json out '[.actors[].frequency_hz]' '[25,25,25,75,100,25]'
    expect_json out '.channels[-1] | [.name, .buffer_tokens]' '["A->B#7",3]'
}

test_the_command_line_replaces_the_requirements() {
    local requirement
    for requirement in 50 50/s blocks=0.6kHz show=50 slices=300/s actor:read=200 channel:blocks=6e2; do
        expect_status 1 qosprof flow --check --json --require $requirement "$json"
        expect_json out '[.actors[] | select(.is_over_budget) | .name, .load]' '["decode",1.2]'
    done
    expect_status 0 qosprof flow --check "$json"
    expect_status 2 qosprof flow -r frames=25 -r slices=100 "$json"
    expect_text err "channel 'slices' requires 100 tokens a second, but the 25 tokens a second of channel 'frames' make it 150"
    expect_status 2 qosprof flow -r frame=25 "$json"
    expect_text err "--require: found the name 'frame' (did you mean 'frames'?)"
    expect_status 2 qosprof flow -r frames=fast "$json"
    expect_text err '--require: found "fast", expected a rate such as'
    expect_status 2 qosprof flow --require 5mHz "$json"
    jq '.channels[0].name = "read" | .actors[1:] |= map(.name)' "$json" >other
    expect_status 2 qosprof flow -r read=1 other
    expect_text err 'both an actor and a channel'
    expect_status 2 qosprof flow --check other
    expect_text err 'found no actor that has both a time and a required rate'
}

test_each_part_has_a_rate_of_its_own() {
    jq '.actors += [{name: "log", require: 2}, "idle"]' "$json" | qosprof flow --json - >out
    expect_json out '[.parts[].iterations_per_second]' '[25,2,null]'
}

test_mistakes_in_json_are_named() {
    expect_refusals "$json" jq <<'END'
.channels[2].initial = 0@which holds 0, so its cycle needs more initial tokens; the cycle is
.channels += [{name: "x", from: "show", to: "show"}]@deadlock: 'show' waits to consume 1 from channel 'x'
.channels[2].produce = 2@inconsistent rates: on channel 'history'
.channels[0,3].consume = 1e10 | .channels[3].consume += 1@overflow: with the rates of channel
.channels[4].require = 30@conflicting requirements: channel 'frames'
.channels[1].prodcue = 2@channels[1].prodcue: found the unknown field 'prodcue' (did you mean 'produce'?)
.channels[1].to = "predikt"@channels[1].to: found the actor 'predikt' (did you mean 'predict'?)
.channels[0].produce = 0@channels[0].produce: found 0, expected a whole number, 1 or more
.channels[0].produce = null@channels[0].produce: found null
del(.channels[0].to)@channels[0].to: found nothing, expected the actor that is to consume
.actors += ["read"]@actors[4].name: found a second actor 'read'
.channels[1].name = "blocks"@found a second channel 'blocks'
.actors[1].time = 4@actors[1].time: found 4, expected a time such as
{edges: []}@A graph looks like {"channels": [{"from": "A"
.channels@expected SDF3 XML, or a graph such as {"channels"
{channels: []}@the graph has no actors
END
}

test_sdf3_gives_times_and_a_requirement() {
    qosprof flow --json --clock 2MHz "$xml" >out
    expect_json out '[.repetitions[], .parts[0].iterations_per_second]' '[2,3,2000]'
    expect_json out '[.actors[] | .time_ns, .load]' '[50000,0.2,125000,0.75]'
    expect_json out '[.is_single_appearance, .channels[].buffer_tokens]' '[false,4,4,2]'
}

test_sdf3_reads_the_same_however_it_was_saved() {
    local filter
    qosprof flow --json "$xml" >expected
    while read -r filter; do
        bash -c "$filter" <"$xml" | qosprof flow --json - | cmp - expected || fail "after $filter"
    done <<'END'
printf '\xef\xbb\xbf'; sed 's/$/\r/'
iconv -f UTF-8 -t UTF-16
sed s/UTF-8/UTF-16/ | iconv -f UTF-8 -t UTF-16
sed s/UTF-8/ISO-8859-1/ | iconv -f UTF-8 -t ISO-8859-1
echo; cat
sed 's/initialTokens/initialtokens/; s/"out"/"OUT"/; s/rate="3"/rate=" 3 "/; s/"up"/"\&#117;p"/'
END
}

test_mistakes_in_sdf3_are_named() {
    echo 3 >rate
    expect_refusals "$xml" sed <<'END'
s/type="sdf"/type="csdf"/@input:2: found a cyclo-static graph (CSDF)
s/rate="3"/rate="1,2"/@input:6: found a cyclo-static graph (CSDF)
s/type="sdf"/type="sadf"/@type: found 'sadf', expected 'sdf'
s/sdf3/svg/@found XML that begins with <svg>, expected <sdf3>
1a <!DOCTYPE sdf3 [<!ENTITY rate SYSTEM "rate">]>@input:2: found a DOCTYPE
$d@found XML that is not well-formed
s/rate="2"/rate="0"/@input:10: rate: found '0', expected a whole number
s/ rate="2"//@input:10: found <port> with no rate
s/srcPort="o"/srcPort="i"/@input:15: srcPort: found 'i', expected an 'out' port of actor 'up'
s/"state_out" dst/"o" dst/@that no other channel has
s/dstActor="up"/dstActor="Up"/@input:16: found the actor 'Up' (did you mean 'up'?)
s/0.001/0,001/@<throughput>: found '0,001
s/Tokens="4"/Tokens="3"/@deadlock
END
}

test_the_graphs_of_sdf3_have_their_known_repetitions() {
    local folder=${SDF3_GRAPHS:-$ROOT/../shared/data/sdf3} name expected
    [[ -d $folder ]] || skip "SDF3_GRAPHS names no folder of SDF3's graphs"
    while read -r name expected; do
        qosprof flow --json "$folder/$name.xml" >out
        expect_json out '.repetitions | map(tostring) | join(" ")' "$expected"
        expect_json out .is_single_appearance true
    done <<'END'
h263decoder 1 594 594 1
h263encoder 1 99 1 99 1
modem 1 1 1 1 1 2 1 1 16 16 2 1 1 1 1 1
mp3decoder_block_parallelism 1 2 2 2 2 2 64 192 192 2 64 192 192 2
mp3decoder_granule_parallelism 1 2 2 2 2 2 2 2 2 2 2 2 2 2
mp3playback 5 12 5292 5292
samplerate 147 147 98 28 32 160
satellite 1056 264 24 1056 264 24 24 24 24 240 24 24 24 240 240 1 1 240 240 240 1 240
END
}

test_a_picture_keeps_names_as_text() {
    need_dot
    local name='a"];x[label=<b>\N&amp;\n'
    jq -n --arg name "$name" '{channels: [{name: $name, from: $name, to: ("é" * 20000)}]}' >graph
    expect_status 0 qosprof flow --picture graph.SVG graph
    expect_empty err
    expect_equal "$(xmllint --xpath 'string(//*[local-name()="text"])' graph.SVG)" "$name ×1"
    expect_equal "$(grep -c 'class="node"' graph.SVG)" 2
}

test_a_picture_is_drawn_where_sigchld_is_ignored() {
    need_dot
    (trap '' CHLD && exec qosprof flow --picture graph.svg "$ROOT/t/samples/graph-1.json" >out)
    expect_text graph.svg '<svg'
}

test_a_graph_that_cannot_run_is_drawn_with_its_cycle_in_red() {
    jq '.channels[2].initial = 0' "$json" >graph
    expect_status 2 qosprof flow --dot graph
    expect_equal "$(awk '/penwidth/ { print $1, $3 }' out | xargs)" 'a1 a2 a2 a1'
}

test_a_picture_that_cannot_be_made_leaves_the_old_one() {
    echo old >graph.svg
    expect_status 2 env PATH=/nowhere "$BUILD/bin/qosprof" flow --picture graph.svg "$json"
    expect_text err "cannot run dot (Debian's graphviz)"
    expect_status 2 qosprof flow --picture graph.jpg "$json"
    expect_text err 'ends in .svg, .png or .pdf'
    expect_equal "$(cat graph.*)" old
}

test_a_long_ring_is_solved_up_to_the_limit() {
    ring() {
        seq "$1" | awk '{ printf "%s{\"from\": \"%d\", \"to\": \"%d\"}", (NR > 1 ? "," : "{\"channels\": ["), $1, $1 + 1 }
            END { printf ",{\"from\": \"%d\", \"to\": \"1\", \"initial\": 1}]}", NR + 1 }'
    }
    ring 99999 | qosprof flow - | grep '^Schedule' >out
    expect_text out '100000 steps, which --json lists'
    ring 100000 >graph
    expect_status 2 qosprof flow graph
    expect_text err 'found another actor, expected at most 100000'
}
