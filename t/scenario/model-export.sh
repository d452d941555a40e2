# shellcheck shell=bash
# Component models through export, diff and report

# shellcheck disable=SC2016 # jq's variables
readonly sample=$ROOT/t/samples/model-1.json
readonly xsd=$BUILD/share/qosprof/schemas/qosprof-model-1.xsd
readonly decode='.components[0].functions[0]'

# edit FILE FILTER: the sample, changed.
edit() {
    jq 'def times($k): (.avg, .min, .max) *= $k; def decode: '"$decode; $2" "$sample" >"$1"
}

# Names that no format takes as they are, and numbers that printf would give an exponent.
write_odd_model() {
    edit odd.json '
        ["Vec::operator+", "Vec::operator-", "Vec::operator[]", "f<int>", "f<int*>", "f~a.c", "Foo",
         "foo", "FOO", "end", "System", "_x", "x_", "x__y", "x_y", "9lives", "符号", "名前", "\u0001",
         "\\x01", "a\"b'"'"'<&>]]>--\n\t\u202e\uffff", "%41", "A", "long" * 80] as $names
        | decode.cpuUsage[0].time += {min: 1e-7, max: 1e21}
        | decode.memoryUsage.platforms[0].peak.max = 1e10
        | decode.file = $names[20] | decode.cpuUsage[0].reasons.cycles = $names[20]
        | (decode | .Condition[], .growth[]).parameter = $names[20]
        | .components[0].functions = [.components[1].functions[0] + {name: $names[]}, decode]
        | .components[1].name = "QoSProf" | .components[2].name = "../lib x.so"
        | .components += [{name: "qosprof_platforms", functions: []}]
        | walk(if . == "desktop" then "Intel(R) \"i5\" @ 2.67GHz"
               elif . == "board" then "processor" else . end)'
}

# xpath FILE EXPRESSION
xpath() {
    xmllint --xpath "$2" "$1"
}

# values FILE ELEMENT_ID PROPERTY
values() {
    xpath "$1" "/*/*[@base_NamedElement='$2']/$3/text()" | xargs
}

parse_aadl() {
    node "$ROOT/t/export/aadl.mjs" "$@"
}

test_xml_loses_nothing() {
    local listed='del(.format, .version) | .components[].functions[] |= (.cpuUsage as $cpu
        | (.memoryUsage, .networkUsage) |= (.platforms // [. + ($cpu[] | {platform})])
        | .Condition[] |= (. + (.cpuUsage[0] | {platform, calls})
            | (.cpuUsage, .busUsage) |= (.[0] | del(.platform, .calls))))'
    qosprof export "$sample" --to xml >model.xml
    xmllint --noout --quiet --schema "$xsd" model.xml
    diff <(jq -S "$listed" "$sample") <(jq -SRn -f "$ROOT/t/export/model-xml.jq" model.xml)
    qosprof export - --to XML <"$sample" | cmp - model.xml
}

test_the_xsd_refuses_broken_documents() {
    local change
    qosprof export "$sample" --to xml >model.xml
    for change in 's/ avg="[^"]*"//' 's/min="/&-/' 's/"timed"/"guessed"/' 's/<work /<toil /' \
        's/cpu platform="board"/cpu platform="boat"/' 's/cpu platform="board"/cpu platform="desktop"/' \
        's/decoder_reset/decode_frame/' '/<unmeasured/s/ reason="[^"]*"//' 's/ intervalUpto="[^"]*"//'; do
        sed "$change" model.xml >broken.xml
        expect_status 3 xmllint --noout --schema "$xsd" broken.xml
    done
}

test_marte_has_a_package_a_component_and_a_realization_a_platform() {
    local function=_model.decoder.decode_frame
    qosprof export "$sample" --to marte >m.uml
    expect_equal "$(xpath m.uml '/*/*[1]/packagedElement/@name' | xargs)" \
        'name=QoSProf_Platforms name=decoder name=filter name=sender'
    expect_equal "$(xpath m.uml '//*[@name="decoder"]/*/@name' | xargs)" \
        'name=decode_frame name=decode_frame.desktop name=decode_frame.board name=decoder_reset'
    expect_equal "$(xpath m.uml "//*[@supplier='$function']/@client" | xargs)" \
        "client=$function.desktop client=$function.board"
    expect_equal "$(values m.uml $function.desktop execTime)" "$(printf '%s\n' \
        '(value=172.232,unit=us,statQ=mean,source=meas)' \
        '(value=22.144114,unit=us,statQ=min,source=meas)' \
        '(value=472.407771,unit=us,statQ=max,source=meas)' | xargs)"
    expect_equal "$(values m.uml $function.desktop 'allocatedMemory[1]')" \
        '(value=14400,unit=Byte,statQ=mean,source=meas)'
    expect_equal "$(values m.uml $function.desktop 'instructions_retired[1]')" \
        '(value=861160,statQ=mean,source=est)'
    expect_equal "$(values m.uml $function.board 'cycles_retired[1]')" \
        '(value=1291740,statQ=mean,source=meas)'
    expect_equal "$(xpath m.uml "count(/*/*[@base_NamedElement='$function.desktop']/cycles_retired)")" 0
    expect_equal "$(values m.uml $function.desktop 'reasons[1]')" \
        'cycles_retired: no hardware counter, and callgrind does not simulate cycles'
    expect_equal "$(values m.uml $function.desktop 'growth[1]')" \
        'wall_time: 0.2 + 0.024 * n; error 0; from 1024 to 16384; n is pixels'
    expect_equal "$(xpath m.uml "count(/*/*[@base_NamedElement='_model.decoder.decoder_reset']/*)")" 0
}

test_odd_names_stay_text_and_distinct_in_xml_and_marte() {
    local references='base_NamedElement|client|supplier|platform|references|appliedProfile'
    references+='|metaclassReference|memberEnd|association|type'
    write_odd_model
    qosprof export odd.json --to xml >odd.xml
    xmllint --noout --quiet --schema "$xsd" odd.xml
    expect_text odd.xml 'name="a&quot;b'"'"'&lt;&amp;&gt;]]&gt;--\x0a\x09\xe2\x80\xae\xef\xbf\xbf"'
    expect_text odd.xml 'name="\x5cx01"'
    expect_text odd.xml 'min="0.0000001" max="1000000000000000000000"'

    qosprof export odd.json --to marte >odd.uml
    expect_equal "$(xpath odd.uml 'count(//*[@source_name="符号" or @source_name="f<int*>"])')" 2
    grep -oP ' xmi:id="\K[^"]*' odd.uml | sort >ids
    expect_equal "$(sort -f ids | uniq -di)" '' 'ids that repeat'
    expect_equal "$(grep -vP '^_[\w.-]+$' ids)" '' 'ids that are no XML names'
    grep -oP " ($references)=\"\\K[^\"]*" odd.uml | tr ' ' '\n' | sort -u >used
    (($(wc -l <used) > 100)) || fail "only $(wc -l <used) ids are used"
    expect_equal "$(comm -13 ids used)" '' 'references to nothing'
    expect_equal "$(grep -oP ' name="\K[^"]*' odd.uml | grep -viP '^[a-z]([_.]?[a-z0-9])*$')" ''
    expect_equal "$(grep -F '(value=' odd.uml | grep -vP \
        '>\(value=\d+(\.\d+)?,(unit=(us|Byte),)?statQ=(mean|min|max),source=(meas|est|calc)\)<')" ''
}

test_emf_finds_the_profile_and_loads_its_stereotypes() {
    "$ROOT/scripts/packages" check emf 2>/dev/null || skip "run: scripts/packages install emf"
    local load=(java -XX:TieredStopAtLevel=1 -cp "$(printf %s: /usr/share/java/eclipse-emf-{common,ecore,ecore-xmi}.jar)"
        "$ROOT/t/export/LoadUml.java") class=decoder::decode_frame.board
    write_odd_model
    qosprof export "$sample" --to marte -o 'a model.uml'
    qosprof export odd.json --to marte -o odd.uml
    expect_status 0 "${load[@]}" 'a model.uml' odd.uml "$BUILD/share/qosprof/QoSProf.profile.uml"
    expect_text out "$class Measurement.platform QoSProf_Platforms::board"
    expect_text out "$class CounterUsage.cycles_retired [(value=1291740,statQ=mean,source=meas), ("
    expect_text out "$class ResourceUsage.execTime [(value=1076.45,unit=us,statQ=mean,source=meas), ("
    expect_text out "$class::condition_1 Condition.intervalUpto $(jq "$decode.Condition[0].intervalUpto" "$sample").0"

    sed 's/<cycles_retired>\(.*\)<.*/<cycles>\1<\/cycles>/' 'a model.uml' >broken.uml
    expect_status 1 "${load[@]}" broken.uml
    expect_text err "Feature 'cycles' not found"
}

test_aadl_parses_and_has_the_figures() {
    need_node
    local change desktop='.["decoder::decode_frame.desktop"]'
    qosprof export "$sample" --to aadl >m.aadl
    parse_aadl m.aadl >m.json
    expect_json m.json "$desktop | [.Reference_Processor, .Compute_Execution_Time, .Heap_Size / 8]" \
        '["QoSProf_Platforms::desktop",[22144000,472408000],32915]'
    expect_json m.json "$desktop"'["QoSProf::instructions_retired"] | [.Average, .Origin]' \
        '[861160,"simulated"]'
    expect_json m.json "$desktop"'["QoSProf::cycles_retired"] | keys' '["Reason"]'
    expect_json m.json "$desktop"'["QoSProf::Conditions"] | map([.Interval_From, .work_units.Maximum])' \
        "$(jq -c "$decode"'.Condition | map(select(.cpuUsage[0].platform == "desktop")
            | [.intervalFrom, .cpuUsage[0].work.max])' "$sample")"
    expect_json m.json '.["QoSProf_Platforms::board"] | [.Clock_Period, .["QoSProf::L3_cache_size"]]' \
        '[833,null]'
    for change in 's/decoder_reset/Decode_Frame/' 's/decoder_reset/data/' 's/decoder_reset/a__b/' \
        's/with QoSProf, /with /' 's/861160\.0/861160/' 's/Heap_Size/Clock_Period/'; do
        sed "$change" m.aadl >broken.aadl
        expect_status 1 parse_aadl broken.aadl
    done
}

test_aadl_takes_odd_names_and_can_be_a_file_a_package() {
    need_node
    write_odd_model
    qosprof export odd.json --to aadl >odd.aadl
    parse_aadl odd.aadl >parsed.json
    expect_equal "$(node -p 'JSON.stringify(Object.values(require("./parsed.json"))
        .flatMap((one) => one.Source_Name ?? [])
        .map((name) => decodeURIComponent(name.replace(/%(?![0-9A-F]{2})/g, "%25"))))' | jq -c sort)" \
        "$(jq -c '[.components[].functions[].name] | sort' odd.json)"

    qosprof export odd.json --to aadl -o parts/
    expect_equal "$(find . -name '*.aadl' | wc -l)" 7 'files'
    expect_equal "$(cat parts/* | sort | grep . | cksum)" "$(sort odd.aadl | grep . | cksum)"
    qosprof export "$sample" --to aadl -o parts
    parse_aadl parts/{QoSProf,QoSProf_Platforms,sender}.aadl >/dev/null
    expect_status 2 qosprof export odd.json --to aadl -o missing/parts/
    expect_text err 'missing/parts/: No such file'
}

test_csv_has_a_row_a_figure() {
    qosprof export "$sample" --to csv >m.csv
    sqlite3 :memory: '.import --csv m.csv m' "SELECT platform, avg, source, reason FROM m
        WHERE function = 'decode_frame' AND figure = 'l3_misses' AND parameter = '';
        SELECT calls, reason FROM m WHERE function = 'decoder_reset'" >rows 2>&1
    expect_equal "$(cat rows)" 'desktop|112|simulated|
board|||the CPU has no third level
0|it was never called'
}

test_the_wrong_kind_of_file_is_named() {
    local profile=$ROOT/t/samples/profile-1.json
    expect_status 2 qosprof export "$profile" --to marte -o m.uml
    expect_text err 'found a profile, but --to marte takes a component model from `qosprof model`'
    expect_status 2 qosprof export "$sample" --to folded
    expect_text err 'a component model goes to csv, xml, marte or aadl'
    expect_status 2 qosprof export "$sample" "$profile" --to xml
    expect_text err 'profile-1.json: found a profile'
    expect_status 2 qosprof export --to aadl
    expect_text err 'name a component model'
    expect_status 2 qosprof export "$sample" --to csv --table loops
    expect_text err 'are for profiles'
    expect_status 2 qosprof report "$sample" --by-thread
    expect_text err 'are for profiles'
    expect_status 2 qosprof diff "$sample" "$profile"
    expect_text err 'cannot be compared with a component model'
    expect_status 2 qosprof diff --budget decode_frame=5% "$sample" "$sample"
    expect_text err 'a model holds no totals'
    [[ ! -e m.uml ]] || fail 'a file was left'
    cp "$sample" m.json
    expect_status 2 qosprof export m.json --to xml -o m.json
    cmp "$sample" m.json
    expect_status 2 qosprof export m.json --to marte -o /dev/full
    expect_equal "$(wc -l <err)" 1 'lines of the message'
}

test_libxml2_is_loaded_only_for_xml() {
    LD_DEBUG=files qosprof export "$sample" --to aadl 2>plain >/dev/null
    LD_DEBUG=files qosprof export "$sample" --to xml 2>late >/dev/null
    expect_equal "$(grep -c libxml2 plain)" 0
    expect_text late libxml2
}

# changes [OPTION]... FILTER: prints the status, and the figures that the filter surely changed.
changes() {
    local status=0
    edit new.json "${*: -1}"
    qosprof diff --json "${@:1:$#-1}" "$sample" new.json >diff.json 2>err || status=$?
    jq -r --arg status $status '[$status, (.figures[] | "\(.platform)/\(.figure):\(.change)")] | join(" ")' diff.json
}

test_diff_compares_exact_figures_exactly() {
    local work='decode.cpuUsage[0].work' format
    expect_equal "$(changes --fail-over 0 .)" 0
    expect_json diff.json '[.kind, .exact, .old.total, .findings]' '["model",true,null,[]]'
    expect_equal "$(changes --fail-over 0 "$work.avg += 1")" '1 desktop/work:grew'
    expect_json diff.json '.findings[].message' \
        "a call's work 947276 -> 947277 (+0.0001%), over the limit of 0%"
    expect_equal "$(changes --fail-over 25 "$work |= times(1.25)")" '0 desktop/work:grew'
    expect_equal "$(changes --fail-on usage "$work |= times(1.25)")" '1 desktop/work:grew'
    expect_equal "$(changes --fail-over 0 --noise 30 "$work |= times(1.25)")" 0
    expect_equal "$(changes --fail-over 0 "$work |= times(0.5)")" '0 desktop/work:shrank'
    expect_equal "$(changes --fail-over 900 'decode.networkUsage.platforms[1].sent += {avg: 1, max: 1}')" \
        '1 board/sent:grew'
    expect_equal "$(changes --fail-over 5 'decode.memoryUsage.platforms[1].peak |= times(2)')" \
        '1 board/peak:grew'
    for format in text markdown sarif; do
        expect_status 1 qosprof diff --fail-over 5 --format $format "$sample" new.json
        expect_text out 'decoder: decode_frame on board'
        expect_text out 'peak 14.4kB -> 28.7kB'
        expect_text out '(+100.0%), over the limit of 5%'
    done
    need_node
    node "$ROOT/t/schemas/validate.mjs" diff.json >/dev/null
}

test_diff_finds_a_change_that_only_a_condition_shows() {
    local small='decode.Condition[0].cpuUsage[0]' all='decode.cpuUsage[0]'
    expect_equal "$(changes --fail-over 5 "$small.work |= times(2) | $all.work |= times(1.01)")" \
        '1 desktop/work:grew desktop/work:grew'
    expect_json diff.json '.figures[].condition' \
        "$(jq -c 'null, (.components[0].functions[0].Condition[0] | {parameter, intervalFrom, intervalUpto})' "$sample")"
    expect_json diff.json '.findings[0] | [.level, (.subject | test(" with .*="))]' '["failure",true]'
    expect_equal "$(changes --fail-over 5 "($small, $all).work |= times(2)")" '1 desktop/work:grew'
    expect_equal "$(changes --fail-over 5 "($small | .time, .cpu_time) |= times(9)")" 0
    expect_equal "$(changes --fail-over 5 "$small.instructions |= times(2)")" '1 desktop/instructions:grew'
    expect_equal "$(changes --fail-over 5 "$small.instructions |= times(2) | $all.reasons.instructions = \"a sample\"")" 0
    expect_equal "$(changes --fail-over 5 "$small.work |= times(2) | decode.Condition[0].intervalFrom -= 1")" 0
    expect_text err 'Conditions that the old file lacks were not compared: 1.'
}

test_diff_does_not_fail_through_noise() {
    local board='decode.cpuUsage[1]' both='decode.cpuUsage[1] | .time, .cpu_time'
    expect_equal "$(changes --fail-over 0 "($both, .cycles, .l1_misses) |= times(1.9)")" 0
    expect_json diff.json .exact false
    expect_equal "$(changes --fail-over 0 "($both) |= (.avg *= 50 | .max *= 900)")" 0 'a stall'
    expect_equal "$(changes --fail-over 0 "$board.time |= times(8)")" 0 'waiting'
    expect_equal "$(changes --fail-over 0 "$board.instructions |= times(1.02)")" 0
    expect_equal "$(changes --fail-over 0 "$board.instructions |= times(1.1)")" '1 board/instructions:grew'
    expect_equal "$(changes --fail-over 0 "$board.cpi |= times(3)")" '0 board/cpi:grew'
    expect_equal "$(changes --fail-over 0 "($both) |= times(3)")" '1 board/time:grew board/cpu_time:grew'
    expect_equal "$(changes --fail-over 0 --noise 20 "($both) |= times(1.5)")" \
        '1 board/time:grew board/cpu_time:grew'
}

test_diff_compares_only_like_with_like() {
    expect_equal "$(changes --fail-over 0 'decode.cpuUsage[0].instructions |= (times(3) | .source = "papi")')" 0
    expect_text err 'from another source: instructions.'
    expect_equal "$(changes '.platforms[1].cpu = "other" | (decode.cpuUsage[1] | .cycles, .work) |= times(3)')" \
        '0 board/work:grew'
    expect_text err "'board' has another CPU"
    expect_equal "$(changes --fail-over 0 '.platforms |= reverse')" 0
    expect_empty err
    expect_equal "$(changes --fail-over 50 'walk(if . == "desktop" or . == "board" then . + "2" else . end)')" 1
    expect_json diff.json '.findings[].rule' unchecked
    expect_text err "Only the old file has the platform 'board'"

    expect_equal "$(changes --fail-over 0 'decode.name = "decode"')" 0
    expect_json diff.json '[.findings[] | .subject + " " + .message]' \
        '["decoder: decode_frame was removed","decoder: decode was added"]'
    expect_equal "$(changes --fail-on interface 'decode = .components[0].functions[1] + (decode | {name})')" 1
    expect_json diff.json '.findings[0].message' 'is no longer called'
}

test_report_prints_a_model() {
    qosprof report --json - <"$sample" >again.json
    cmp again.json "$sample"
    expect_status 0 qosprof report "$sample"
    expect_text out decode_frame
    edit rare.json 'decode.cpuUsage[0].work |= (.avg = 0.0002 | .min = 0)'
    expect_status 0 qosprof report --all rare.json
    expect_text out ' 0.0002 '
}

test_a_browser_shows_models_and_their_diffs() {
    need_browser
    write_odd_model
    edit new.json 'decode.cpuUsage[0] |= (.work |= times(1.5) | .time |= times(1.1))'
    jq '.components = []' "$sample" >empty.json
    qosprof report "$sample" --html model.html >/dev/null
    qosprof report odd.json --html odd.html >/dev/null
    qosprof report empty.json --html empty.html >/dev/null
    qosprof diff "$sample" new.json --html diff.html >/dev/null
    node "$ROOT/t/page/model.mjs" >browser.log 2>&1 || fail "$(grep -A 14 -E 'not ok|✖|Error:' browser.log)"
}

test_the_manual_runs() {
    cp "$sample" model.json
    ln -s "$BUILD" prefix
    PREFIX=prefix run_documented "$ROOT/docs/model-export.md"
    expect_text err 'model.xml validates'
}
