# shellcheck shell=bash
# Users' names stay text in every output of every command, and real output fits the schemas

# shellcheck source=t/export/lib.sh
source "$ROOT/t/export/lib.sh"
# shellcheck source=t/scenario/live-lib.sh
source "$ROOT/t/scenario/live-lib.sh"

# shellcheck disable=SC2016
readonly odd=$'=x;"y" \'z\'|$(touch ran)\n\033[2J\xff'

# keep STATUS FILE COMMAND [ARGUMENT]...: runs qosprof, and keeps what it prints in kept/.
keep() {
    expect_status "$1" qosprof "${@:3}"
    mv out "kept/$2"
    cat err >>kept/messages.txt
    echo "$3" >>commands
}

# keep_both STATUS NAME COMMAND [ARGUMENT]...: as text and as JSON
keep_both() {
    keep "$1" "$2.txt" "${@:3}"
    keep "$1" "$2.json" "$3" --json "${@:4}"
}

record_hostile() {
    mkdir kept
    qcc -O1 -DOTHER -c -o other.o "$ROOT/t/names/hostile.c"
    qcc -O1 -pthread -o "$odd" "$ROOT/t/names/hostile.c" other.o
    ln -s "$odd" program
    keep 0 record.out record -o "$odd.json" -- "./$odd"
    cp "$odd.json" kept/profile.json
}

tour_profiles() {
    local table
    keep_both 0 loops loops "./$odd"
    keep_both 0 report report --all --by-thread --locations "$odd.json"
    keep_both 0 thread report --thread 2 "$odd.json"
    keep 0 record.out record --clock wall -o kept/wall.json -- "./$odd"
    keep_both 0 wall-report report --all kept/wall.json
    keep 0 merged.json merge "$odd.json" "$odd.json"
    keep_both 0 signatures signatures "$odd.json"
    keep_both 0 check signatures --check kept/signatures.json --fail "$odd.json"
    keep_both 0 why why "$odd.json"
    jq '.requirements = ["90% of mean within 5000"]' "$ROOT/t/samples/requirements-1.json" \
        >kept/requirements.json
    keep_both 1 deadlines deadlines --file kept/requirements.json "$odd.json"
    jq '.budgets = ["mean = 5%"]' "$ROOT/t/samples/budgets-1.json" >kept/budgets.json
    keep_both 1 diff diff --all --budgets kept/budgets.json kept/report.json kept/merged.json
    keep 0 page.out report --html kept/report.html "$odd.json"
    keep 0 page.out signatures --html kept/signatures.html "$odd.json"
    keep 0 folded.txt export --to folded --by-thread "$odd.json"
    keep 0 callgrind.txt export --to callgrind "$odd.json"
    keep 0 speedscope.txt export --to speedscope --by-thread "$odd.json"
    for table in functions contexts loops regions; do
        keep 0 "$table.csv" export --to csv --table $table --by-thread "$odd.json"
    done
    keep_both 0 model model --no-simulation --max-rounds 1 --all --function "*" \
        --platform "$odd" --html kept/model.html -- "./$odd"
    keep_both 0 doctor doctor --event "cycles=$odd"
    jq --arg odd "$odd" '.flows[0].name = $odd | .processors[1].name = $odd | del(.mapping.decoder)' \
        "$ROOT/t/samples/system-1.json" >kept/system.json
    keep_both 0 compose compose kept/system.json "$ROOT/t/samples/model-1.json"
    keep 2 mistake.out compose --map "$odd=host" kept/system.json "$ROOT/t/samples/model-1.json"
    jq -n --arg odd "$odd" '{format: "qosprof-graph", version: 1, name: $odd,
        channels: [{from: $odd, to: "b", require: 5}]}' >kept/graph.json
    keep_both 0 flow flow kept/graph.json
    keep 0 flow-dot.txt flow --dot kept/graph.json
    keep 2 mistake.out flow --require "x$odd=1" kept/graph.json
    keep 2 mistake.out report "$odd"
    keep 2 mistake.out why --function "$odd" "$odd.json"
    keep 2 mistake.out report --thread "$odd" "$odd.json"
}

tour_model_exports() {
    jq --arg odd "$odd" 'walk(if type == "string" and test("^(decode|board|pixels|no hardware)")
        then . + $odd else . end)' "$ROOT/t/samples/model-1.json" >"$odd.model"
    jq '.components[0].functions[0].cpuUsage[1].work[] |= (numbers * 2 // .)' "$odd.model" >heavier
    keep_both 0 model-report report --all --html kept/model-report.html "$odd.model"
    keep_both 1 model-diff diff --fail-over 1 "$odd.model" heavier
    keep 0 model-xml.txt export --to xml "$odd.model"
    keep 0 model-marte.txt export --to marte "$odd.model"
    keep 0 model-figures.csv export --to csv "$odd.model"
}

tour_outlines() {
    jq -n --arg odd "$odd" '[{ph: "M", name: "thread_name", tid: 1, args: {name: $odd}},
        {ph: "X", name: $odd, tid: 1, ts: 1, dur: 9, args: {key: $odd}}]' >outlined.json
    jq '. + [{ph: .[1].name}]' outlined.json >"$odd.trace"
    keep_both 0 import import "$odd.trace" -o "$odd-outlined.db"
    keep 0 chrome.out export "$odd-outlined.db" --to chrome
    expect_equal "$(jq '.traceEvents[-1].name' kept/chrome.out)" "$(jq '.[1].name' outlined.json)"
    keep_both 0 query query "$odd-outlined.db" --event '*'
    keep 0 query.csv query "$odd-outlined.db" --csv 'SELECT * FROM events'
    keep_both 0 outline outline "$odd-outlined.db" --event '*' --fn sum --by thread
    keep 0 outline-svg.txt outline "$odd-outlined.db" --event '*' --svg -
    keep_both 1 patterns patterns "$odd-outlined.db" --sequence '*,*:exit' --key key --deadline 1us
    # view.sh opens such names in a browser.
    keep 2 mistake.out view "$odd-outlined.db" --sequence "$odd,x$odd"
}

tour_search() {
    local search=(explore --rate 0.5 --strategy sample --memcheck none --timed-pairs 0 --all
        --input "1$odd" --held-out "2$odd" --journal kept/journal.jsonl)
    keep 0 explore.txt "${search[@]}" -o "$odd.plan" --html kept/explore.html -- \
        "./$odd" '{input}'
    cp "$odd.plan" kept/explore.json
    keep_both 0 pick pick "$odd.plan"
    keep 0 page.out pick --html kept/pick.html "$odd.plan"
    echo 1 >"$odd.1"
    printf '2 %s\n' "$odd" >"$odd.2"
    keep_both 1 judge judge --criterion "$(jq -cn --arg name "$odd" '{$name, metric: "exact"}')" \
        "$odd.1" "$odd.2"
    jq --arg release "$(qosprof --version | cut -d' ' -f2)" \
        '.release = $release | .command = ["./program"]' "$ROOT/t/samples/trial-1.json" >job
    keep 0 trial.out trial job
    cp job kept/job.json
    cp job.result/result.json kept/
}

tour_monitor() {
    qcc -I"$ROOT" "$ROOT/t/flow/monitor/chain.c" -o chain
    ./chain "name=$odd" log=kept/monitor.jsonl until=bottleneck a:0 b:10 >/dev/null
}

tour_hold() {
    QOSPROF_STRICT=1 QOSPROF_HOLD_PLAN=$odd.plan QOSPROF_HOLD_RATE=1 QOSPROF_HOLD_FUNCTION=frame \
        QOSPROF_HOLD_LOG=kept/hold.json ./program >/dev/null
}

tour_live() {
    # shellcheck disable=SC2016
    launch env QOSPROF_CONTROL=1 bash -c 'exec "./$0" wait' "$odd"
    keep 0 ctl.out ctl "$pid" start
    keep_both 0 status ctl "$pid" perforate loop:mean@1:0.5
    keep_both 0 live-loops ctl "$pid" loops
    keep 2 mistake.out ctl "$pid" perforate "loop:$odd:0.5"
    cat from >/dev/null 7>&- &
    yes >&7 &
    local feeder=$!
    keep_both 0 top top -n 1 -d 0.2 "$pid"
    kill $feeder
    keep 0 snapshot.json ctl "$pid" snapshot
    finish
}

# Well-formed UTF-8, with no control character but those that end lines, and no direction override.
# The names' newlines come before an escape, so one that got through would start a line with it.
expect_harmless() {
    iconv -f UTF-8 -t UTF-8 "$1" >/dev/null || fail "$1 is not UTF-8"
    sed 's/\r$//' "$1" >lines
    ! grep -aP '[\x00-\x09\x0b-\x1f\x7f]|\xe2\x80\xae|^\\x1b' lines | cat -v | grep . ||
        fail "$1 has the lines above"
}

test_every_command_keeps_names_as_text_and_fits_its_schema() {
    local file
    record_hostile
    tour_profiles
    tour_model_exports
    tour_outlines
    tour_search
    tour_monitor
    tour_hold
    tour_live
    expect_equal "$(sort -u commands | xargs)" \
        "$(qosprof --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' | sort | xargs)" \
        'the commands that this test runs'

    for file in kept/*.{txt,csv}; do
        expect_harmless "$file"
        grep -qE '\\(x1b|033)\[2J' "$file" || fail "$file shows none of the names"
    done
    # html.sh opens such pages in a browser.
    for file in kept/*.html; do
        iconv -f UTF-8 -t UTF-8 "$file" >/dev/null
        expect_text "$file" 'touch ran'
        ! grep -qF -e '</script>/' -e '</script><!--' -e '<b>&' "$file" ||
            fail "$file has a name as markup"
    done
    expect_json kept/report.json '.regions[0].name' \
        $'=1+2;"a",\'b\'|</script><!--&\n\r\t\033[2J\xef\xbf\xbd\xe2\x80\xae 符号 $(touch ran) 7'
    [[ ! -e ran ]] || fail "a name was run"

    need_node
    node "$ROOT/t/schemas/validate.mjs" kept/*.json{,l} >used
    expect_equal "$(xargs <used)" "$(basename -s .schema.json "$ROOT"/schemas/*.json | sort | xargs)" \
        'the schemas that real output was checked against'
}

test_what_is_printed_for_a_shell_selects_the_same_loops() {
    local expected file setting
    record_hostile
    tour_search
    expect_json kept/explore.json '.best.perforate | contains("mean@1~=a;")' true
    expected=$(QOSPROF_STRICT=1 QOSPROF_PLAN=$odd.plan ./program)
    [[ $expected != "$(./program)" ]] || fail "the plan changes nothing"
    for file in kept/{explore,pick}.txt; do
        setting=$(grep -o 'QOSPROF_PERFORATE=.*' "$file" | tail -n 1)
        expect_status 0 bash -c "QOSPROF_STRICT=1 $setting ./program"
        expect_equal "$(cat out)" "$expected" "$file"
    done
    expect_equal "$(bash -c "$(jq -r .best.replay kept/explore.json)")" "$expected" replay
    [[ ! -e ran ]] || fail "a name was run"
}

# A compiler would not give a function these names, but another language's or an editor could.
write_renamed_profile() {
    record_hostile
    jq 'def rename: {main: "# (1)", frame: " =cmd|\"/c calc\"!A0",
            other: "(2) a;b 3.5", worker: "@x\r\n"}[.] // .;
        (.functions, .by_thread[].functions)[].name |= rename' kept/profile.json >p.json
    qosprof report --all --json p.json >report.json
    total=$(jq .total report.json)
}

test_the_consumers_of_exports_take_each_name_as_one() {
    write_renamed_profile
    qosprof export p.json --to folded --by-thread >p.folded
    flame_graph p.folded
    expect_equal "$(flame_width all)" "$total"
    expect_equal "$(flame_width '(2) a\x3bb\x203.5')" \
        "$(jq '.functions[] | select(.name == "(2) a;b 3.5").total' report.json)"

    qosprof export p.json --to callgrind >callgrind.out
    annotated callgrind.out >seen
    diff <(jq '.functions[].self' report.json | sort) \
        <(grep -v 'TOTALS$\|(all threads)$' seen | cut -d' ' -f1 | sort)
    expect_text seen ':(2) a;b 3.5'

    qosprof export p.json --to csv --by-thread >p.csv
    expect_equal "$(query p.csv 'select sum(self) from t')" "$total"
    query p.csv 'select name from t union select file from t' >cells
    expect_text cells "' =cmd|\"/c calc\"!A0"
    expect_text cells "'-2+3,%s\\.c"
    expect_text cells "'@x\\x0d\\x0a"
    expect_equal "$(grep -c '^ *[-=+@]' cells)" 0 'cells that a spreadsheet would run'

    qosprof export p.json --to speedscope --by-thread >p.speedscope.json
    open_in_speedscope p.speedscope.json
    expect_json seen.json 'map(.total) | add' "$total"
    expect_json seen.json '[.[].stacks[].path[]] | unique | length' \
        "$(jq '.functions | length' report.json)"
    expect_json seen.json '.[1].name' 'thread 2 (@;"|\x0a\x1b[2J'$'\xef\xbf\xbd'' 7)'
}
