# shellcheck shell=bash disable=SC2016
# qosprof compose, on models whose answers can be worked out by hand

samples=$ROOT/t/samples

# write_model FUNCTIONS: a jq object of each function's figures, which are [min, avg, max] or one
# number. Times are in ms. Each function is a component, on a platform of 2 GHz.
write_model() {
    jq "($1)"' as $functions
        | def figure($unit; $source): if . then (arrays // [., ., .]) | map(. * $unit)
            | {min: .[0], avg: .[1], max: .[2], $source} else null end;
        .components[2].functions[0] as $template
        | .platforms |= [.[0] | .frequency_hz = 2e9]
        | .components = [$functions | to_entries[] | .key as $name | .value as $f | {$name, functions: [
            $template | .name = $name
            | .cpuUsage[0] += {saturated: true, cpu_time: ($f.cpu | figure(1e6; "timed")),
                time: ($f.time // $f.cpu | figure(1e6; "timed")), cycles: ($f.cycles | figure(1; "papi"))}
            | .cpuUsage[0].reasons += {time: "no clock", cpu_time: "no clock"}
            | .busUsage[0] += {bytes: ($f.bus | figure(1; "simulated")), reasons: {bytes: "no Valgrind"}}
            | .memoryUsage = {reasons: {}} + ({claimed: 0, released: 0, peak: 0} + ($f.memory // {})
                | map_values(figure(1; "counted")))]}]' "$samples/model-1.json" >model.json
}

# write_system FIELDS: a jq object, in which flow(NAME; PERIOD_MS; FUNCTIONS) makes a flow.
write_system() {
    jq -n 'def flow($name; $ms; $steps): {$name, period: "\($ms)ms",
            steps: ($steps | map(objects // {function: .}))};
        {format: "qosprof-system", version: 1, models: ["model.json"], processors: [{name: "p"}]}
        + '"$1" >system.json
}

# compose FIELDS [OPTION]...: leaves the JSON in `out`.
compose() {
    write_system "$1"
    expect_status 0 qosprof compose --json "${@:2}" system.json
}

# expect_cases FILTER EXPECTED [UNIT]
expect_cases() {
    expect_json out "[$1 | .best, .average, .worst | if . then . / ${3:-1} else . end]" "$2"
}

expect_latencies() {
    expect_json out '[.flows[].latency.worst | if . then . / 1e6 else . end]' "$1"
}

test_one_flow_adds_up_its_steps_in_each_case() {
    write_model '{a: {cpu: [1, 2, 4], bus: [10, 20, 30]}, b: {cpu: 1, time: [1, 2, 3], bus: 100}}'
    compose '{flows: [{name: "f", rate: "50 fps", deadline: "10ms",
        steps: [{function: "a"}, {function: "b", repeat: 2}]}]}' --check
    expect_cases '.flows[0].latency_alone' '[3,6,10]' 1e6
    expect_cases '.flows[0].latency' '[3,6,10]' 1e6
    expect_cases '.flows[0].throughput' '[333.333333,250,166.666667]'
    expect_cases '.processors[0].cpu' '[0.15,0.2,0.3]'
    expect_cases '.processors[0].bus' '[10500,11000,11500]'
    expect_json out '[.processors[0].bus.sources, .passed, .cautions]' '[["simulated"],true,[]]'
}

test_flows_on_one_core_have_the_response_times_of_the_textbook() {
    write_model '{a: {cpu: 1}, b: {cpu: 2}, c: {cpu: 3}, d: {cpu: 26}, e: {cpu: 62}}'
    local flows='[flow("c"; 12; ["c"]), flow("a"; 4; ["a"]), flow("b"; 6; ["b"])]'
    compose "{flows: $flows}"
    expect_latencies '[10,1,3]'
    expect_json out '[.flows[] | .rank]' '[3,1,2]'
    expect_json out '.flows[1].throughput.worst' 416.666667
    compose "{flows: ($flows | .[0].priority = 1)}"
    expect_latencies '[3,4,7]'
    compose "{flows: $flows, processors: [{name: \"p\", cores: 3}]}"
    expect_latencies '[3,1,2]'
    # Lehoczky's example, in which the fifth item of a busy period is the latest.
    compose '{flows: [flow("d"; 70; ["d"]), flow("e"; 100; ["e"])]}'
    expect_latencies '[26,118]'
}

test_a_pipeline_overlaps_its_items_and_pays_for_crossing() {
    write_model '{a: {cpu: 9, memory: {peak: 100}}, b: {cpu: 9}}'
    compose '{processors: [{name: "p"}, {name: "q"}], mapping: {a: "p", b: "q"},
        crossing: {latency: "1ms", bandwidth: "8Mbit/s"},
        flows: [flow("f"; 10; [{function: "a", output: "2kB"}, "b"])]}' --check
    expect_latencies '[21]'
    expect_json out '[.processors[] | .cpu.worst, .memory.worst]' '[0.9,300,0.9,0]'
    expect_json out .mappings_tried 1
}

test_overload_is_no_number_and_fails_only_a_check() {
    write_model '{a: {cpu: [1, 2, 11]}, b: {cpu: 1}}'
    compose '{flows: [flow("f"; 10; ["a"]), flow("g"; 5; ["b"])]}'
    expect_cases '.flows[0].latency' '[2,3,null]' 1e6
    expect_json out '[.flows[].verdict, .flows[0].latency.reason, .processors[0].cpu.worst]' \
        '["overloaded","ok","p is overloaded",1.3]'
    expect_status 1 qosprof compose --check system.json
    expect_text out 'no bound: p is overloaded'
    expect_status 0 qosprof compose --check --case average system.json
}

test_a_check_fails_on_each_broken_or_unknown_limit() {
    local change verdicts
    write_model '{a: {cpu: 2, bus: 1000, memory: {peak: 1024}}, b: {cpu: 2}, c: {}}'
    while IFS=';' read -r change verdicts; do
        write_system '{processors: [{name: "p", memory: "1KiB", bus: "100kB/s"}],
            flows: [flow("f"; 10; ["a"]) + {deadline: "2ms"}]} | '"$change"
        expect_status "$([[ $change == . ]] && echo 0 || echo 1)" qosprof compose --check --json system.json
        expect_json out '"\(.flows[0].verdict) \(.processors[0].verdict)"' "$verdicts"
    done <<'END'
.;ok ok
.flows[0].deadline = "1999us";late ok
.processors[0].memory = "1kB";ok overloaded
.processors[0].bus = "99kB/s";ok overloaded
.flows[0].steps[0].function = "c";unknown unknown
.flows[0].steps[0].function = "b";ok unknown
END
    expect_cases '.processors[0].bus' '[null,null,null]'
    expect_json out '.processors[0].bus.reason' 'b has no bus_bytes on desktop: no Valgrind'
}

test_memory_is_held_until_a_step_releases_it() {
    write_model '{a: {cpu: 1, memory: {claimed: 150, released: 50, peak: 150}},
        b: {cpu: 1, memory: {claimed: 80, released: 380, peak: 80}}, c: {cpu: 1, memory: {peak: 370}}}'
    compose '{flows: [flow("f"; 10; [{function: "a", repeat: 3}]), flow("g"; 10; ["a", "c"])]}'
    expect_json out '.processors[0].memory.worst' $((350 + 470))
    compose '{flows: [flow("f"; 10; [{function: "a", repeat: 3}, "b", "c"])]}'
    expect_json out '.processors[0].memory.worst' 380
}

test_another_frequency_scales_cycles_but_not_waiting() {
    write_model '{a: {cpu: 2, time: 5}, b: {cpu: 2, time: 5, cycles: 3e6}}'
    compose '{processors: [{name: "p", frequency: "500 MHz"}], flows: [flow("f"; 100; ["a", "b"])]}'
    expect_json out '[.flows[0].steps[] | .scaling, .cpu_time.worst / 1e6, .time.worst / 1e6]' \
        '["estimated-cycles",8,11,"measured-cycles",6,9]'
    jq '.platforms[0].frequency_hz = null' model.json >changed && mv changed model.json
    expect_status 2 qosprof compose system.json
    expect_text err "steps[0]: a on desktop: found neither measured cycles nor the platform's frequency"
}

# In the sample, a frame takes 200 + 24 pixels ns on average, and 0.9 to 1.2 times that.
test_a_parameter_picks_a_condition_or_follows_the_curve() {
    local pixels expected
    write_system '{processors: [{name: "p", platform: "desktop"}],
        flows: [flow("f"; 10; [{function: "decode_frame", parameter: {pixels: 1}}])]}'
    cp "$samples/model-1.json" model.json
    while read -r pixels expected; do
        expect_status 0 qosprof compose --json -p "pixels=$pixels" system.json
        expect_json out '.flows[0].steps[0] | [.basis, (.cpu_time | .best, .average, .worst | round)]' \
            "$expected"
    done <<'END'
4096 ["condition",88654,98504,118205]
10000 ["curve",216180,240200,288240]
1e5 ["extrapolated",2160180,2400200,2880240]
END
    expect_text out 'pixels = 100000 is extrapolated from 1024 to 16384'

    jq '.components[0].functions[0].Condition[1].intervalUpto = 4999' "$samples/model-1.json" >model.json
    expect_status 0 qosprof compose --json -p pixels=4500 system.json
    expect_json out '.flows[0].steps[0] | [.basis, (.cpu_time | .average, .worst | round)]' \
        '["condition",108200,118205]'

    jq '.components[0].functions[0].growth = []' "$samples/model-1.json" >model.json
    expect_status 0 qosprof compose --json -p pixels=10000 system.json
    expect_json out '.flows[0].steps[0] | [.basis, (.cpu_time.average | round)]' '["interpolated",240200]'
    expect_status 2 qosprof compose -p pixels=20000 system.json
    expect_text err 'found pixels = 20000, expected a value from 1024 to 16384'
}

test_the_front_trades_processors_for_load_and_skips_mirror_images() {
    local system='{processors: [{name: "p"}, {name: "q"}, {name: "r"}], crossing: {latency: "1ms"},
        flows: [flow("f"; 10; ["a", "b", "c"])]}'
    local front='[.mappings_tried, (.front[] | [(.mapping | add), .latency, .cpu, .cost])]'
    write_model '{a: {cpu: 1}, b: {cpu: 2}, c: {cpu: 3}}'
    compose "$system"
    expect_json out "$front" '[5,["ppp",0.6,0.6,1],["ppq",0.7,0.3,2]]'
    compose "$system" --objective cpu
    expect_json out '[.front[] | .cpu, .equals]' '[0.3,1]'
    compose "$system | .flows[0].period = \"5ms\""
    expect_json out "$front" '[5,["ppq",1.4,0.6,2]]'
    compose "$system + {mapping: {a: \"p\", b: [\"q\", \"r\"]}}" --map a=r --map c=p --map c=q
    expect_json out "$front" '[4,["rrp",0.7,0.3,2]]'
}

test_too_many_mappings_are_refused_unless_they_are_mirror_images() {
    write_model '[range(8) | {key: "f\(.)", value: {cpu: 1}}] | from_entries'
    compose '{processors: [range(64) | {name: "p\(.)"}], flows: [flow("f"; 10; [range(8) | "f\(.)"])]}'
    expect_json out .mappings_tried 4140 # the eighth Bell number
    jq '.processors |= [to_entries[] | .value + {cost: .key}]' system.json >costly.json
    expect_status 2 qosprof compose costly.json
    expect_text err 'found more than 200000 mappings of 8 components to 64 processors'
}

test_a_mistake_is_named_with_its_place() {
    local change message
    while IFS=';' read -r change message; do
        jq "$change" "$samples/system-1.json" >system.json
        expect_status 2 qosprof compose system.json "$samples/model-1.json"
        expect_text err "$message"
        expect_empty out
    done <<'END'
.flows[1].steps[0].function = "decode_fram";flows[1].steps[0]: found the function 'decode_fram' (did you mean 'decode_frame'?)
.flows[1].steps[0].function = "decoder_reset";found no measurement of 'decoder_reset'
.flows[0].steps[1].component = "filtre";found the component 'filtre' (did you mean 'filter'?)
.flows[0].steps[0].parameter = {pixel: 1};found the parameter 'pixel' (did you mean 'pixels'?)
.flows[0].steps[0].parameter.rows = 1;steps[0].parameter: found an object, expected one name
.processors[1].platform = "bord";processors[1].platform: found the platform 'bord' (did you mean 'board'?)
del(.processors[0].platform);the models have 2 platforms
del(.mapping.sender);'send_frame' on the platform 'board', expected a model made there, or a mapping that keeps 'sender' off 'left'
.mapping.sendr = "host";mapping: found the component 'sendr' (did you mean 'sender'?)
.mapping.sender = "hots";mapping.sender: found the processor 'hots' (did you mean 'host'?)
.mapping.sender = [];mapping.sender: found an array
.flows[0].dedline = "1ms";flows[0].dedline: found the unknown field 'dedline' (did you mean 'deadline'?)
.flows[0].deadline = 20;flows[0].deadline: found 20, expected a time such as
.flows[0].deadline = "0ms";expected a time above 0
.flows[0].period = "1ms";found it beside a rate
del(.flows[0].rate);flows[0].rate: found nothing
.flows[0].rate = "29,97/s";found "29,97/s", expected a rate
.flows[1].name = "video";expected a name that no other flow has
.flows[0].steps = [];flows[0].steps: found 0, expected from 1
.flows[0].steps |= [.[range(1000) * 0]];found 1001 in the flows so far
.processors[1].frequency = 800;found 800, expected a frequency
.crossing.bandwidth = "100Mb/s";found "100Mb/s", expected a bandwidth
.models = ["absent.json"];absent.json
END
    expect_status 2 qosprof compose "$samples/system-1.json"
    expect_text err 'found no model'
    expect_status 2 qosprof compose "$samples"/{model,system}-1.json
    expect_text err 'expected a description of a system'
    jq '.components[1].functions[0].name = "send_frame"' "$samples/model-1.json" >twice.json
    jq '.flows[0].steps |= .[2:]' "$samples/system-1.json" >system.json
    expect_status 2 qosprof compose system.json twice.json
    expect_text err "found the function 'send_frame' in both 'filter' and 'sender'"
}

test_the_manual_and_the_sample_are_true() {
    cp "$samples"/{model,system}-1.json .
    run_documented "$ROOT/docs/compose.md"
    expect_text out 'host: decoder, filter, sender'
    grep -qE 'decode_frame +left .* pixels=8192, curve; measured cycles' out
    expect_text out 'bus (simulated)'
    qosprof compose --json system-1.json model-1.json | cmp - "$samples/composition-1.json"

    mkdir -p project/models
    documented "$ROOT/docs/compose.md" json >project/system.json
    jq '.components |= .[:1]' model-1.json >project/models/decoder.json
    jq '.components |= .[1:]' model-1.json >project/models/filter.json
    expect_status 0 qosprof compose --check --json project/system.json
    expect_json out .mappings_tried 2
}

test_the_commands_of_the_pipeline_example_work() {
    cp "$ROOT/examples/pipeline"/{Makefile,system.json,*.[ch]} .
    cp "$("$ROOT/scripts/photo" "$BUILD")" parrot.ppm
    EDIT='s/qosprof model/& --no-simulation --max-rounds 2/; s/{output} 8/{output} 1/; s/jpg 50/jpg 1/' \
        CFLAGS='-O0 -Wall -Wextra -Werror' run_documented "$ROOT/examples/pipeline/README.md"
    expect_text out 'Of 41 mappings'
    grep -qE 'find_edges +here .* pixels=147456, curve$' out
    expect_text out 'a frame: '
    # The edges are one byte for each pixel of the halved photo.
    expect_json edges.json '.components[0].functions[0].memoryUsage.claimed | [.min, .max]' \
        "[$((64 * 64)),$((240 * 240))]"
    expect_status 0 qosprof compose --json --objective cost --case best system.json
    expect_json out '[.processors[] | select(.used) | .bus.worst] | unique' '[null]'
}
