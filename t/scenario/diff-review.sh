# shellcheck shell=bash
# shellcheck disable=SC2016 # CMake's ${...} and Markdown's backticks are not the shell's
# qosprof diff in a review: Markdown, SARIF, git, CTest and the example workflow

# shellcheck source=t/diff/lib.sh
source "$ROOT/t/diff/lib.sh"

readonly names=('a|b' '`x`' 'a\|b`' '</details><script>1</script>' '**b** _i_ ~~s~~ $m$' '@user #1'
    '[a](http://b.example) www.c.example' '&amp; {0} \[' 'operator<<' ' lead')

# The sample profile against one in which each of those names is a caller with a new loop.
write_hostile_pair() {
    local name
    for name in "${!names[@]}"; do
        jq --arg name "${names[name]}" '(.functions[] | select(.name == "verify")) |= (.name = $name | .file = $name + ".c")
            | .perforate = $name' "$ROOT/t/samples/profile-1.json" >"old$name.json"
        jq '.contexts[] |= (.count *= 1 + (.parent // 0) | .self *= 2 | .total *= 2) | .perforate = ""
            | del(.contexts[].histogram)' "old$name.json" >"new$name.json"
    done
}

test_names_stay_text_in_markdown() {
    local name
    command -v cmark-gfm >/dev/null || skip "cmark-gfm is not installed"
    write_hostile_pair
    for name in "${!names[@]}"; do
        expect_status 1 qosprof diff --format markdown --fail-over 1 "old$name.json" "new$name.json"
        cmark-gfm --unsafe -e table -e autolink -e strikethrough out >page.html
        sed 's/&lt;/</g; s/&gt;/>/g; s/&quot;/"/g; s/&amp;/\&/g' page.html >decoded
        expect_text decoded "<td><code>${names[name]}</code></td>"
        expect_text decoded "calls under <code>${names[name]}</code>"
        expect_text decoded "it was <code>${names[name]}</code>"
        expect_equal "$(grep -oE '<[a-z0-9]+' page.html | sort -u | tr -d '<' | xargs)" \
            'blockquote code details h3 h4 li p strong summary table tbody td th thead tr ul'
    done
}

test_sarif_is_valid_and_points_at_the_cause() {
    local name
    need_node
    variant a
    variant b 's/taps = 20/taps = 30/' -O2
    jq --arg file "$PWD/src/my layers.c" '.functions[].file = $file' b.json >c.json
    expect_status 1 qosprof diff --format sarif --fail-over 1 a.report c.json
    mv out real.sarif
    expect_json real.sarif '.runs[0].results[0] | [.ruleId, .level, .locations[0].physicalLocation[][]]' \
        '["fail-over","error","src/my%20layers.c",2]'
    expect_json real.sarif '.runs[0] | .tool.driver.rules as $rules |
        [all(.results[]; $rules[.ruleIndex].id == .ruleId), (.invocations[].toolExecutionNotifications | length)]' \
        '[true,1]'
    qosprof diff --format sarif a.json a.json >empty.sarif
    write_hostile_pair
    for name in "${!names[@]}"; do
        qosprof diff --format sarif "old$name.json" "new$name.json" >"$name.sarif" 2>/dev/null
    done
    expect_text 7.sarif '&amp; {{0}} \\\\\\['
    expect_status 0 node "$ROOT/t/diff/sarif.mjs" ./*.sarif
    jq '.runs[0].results[0].level = "fatal"' real.sarif >wrong
    expect_status 1 node "$ROOT/t/diff/sarif.mjs" wrong
}

test_git_shows_causes_through_the_driver() {
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
    variant a
    variant b 's/taps = 20/taps = 30/'
    git init -q .
    git config user.name test
    git config user.email test@example.invalid
    run_documented "$ROOT/docs/diff.md" Git
    cp a.report work.json
    git add work.json .gitattributes
    git commit -qm first
    expect_status 0 git show --ext-diff
    expect_text out 'It is new.'

    cp b.report work.json
    expect_status 0 git diff
    expect_text out 'diff --qosprof a/work.json b/work.json'
    expect_said out 'tap: own work'
    mkdir moved
    git mv work.json moved/
    expect_status 0 git diff -M10% HEAD
    expect_text out 'a/work.json b/moved/work.json'
    expect_said out 'tap: own work'
    echo '<<<<<<< ours' >>moved/work.json
    expect_status 0 git diff
    expect_text out 'cannot be compared'
}

test_ctest_checks_a_baseline_and_updates_it_on_request() {
    mkdir 'my project'
    cd 'my project' || exit
    write_layers
    {
        printf '%s\n' 'cmake_minimum_required(VERSION 3.19)' 'project(Test C)' \
            'find_package(QoSProf REQUIRED)' 'add_executable(blur layers.c)'
        documented "$ROOT/docs/diff.md" cmake
        echo 'qosprof_add_baseline_test(tight COMMAND sh -c "test \"$1\" = \"a b\" && \"$0\"" $<TARGET_FILE:blur> "a b"
            BASELINE base/work-$<CONFIG>.json BUDGETS tap=50% "sum = 0%")'
        echo 'qosprof_add_baseline_test(small COMMAND blur BASELINE small.json BUDGETS tiny=0%)'
    } >CMakeLists.txt
    local ctest=(ctest --test-dir b --output-on-failure)
    cmake -B b -Werror=dev -DCMAKE_BUILD_TYPE=Debug >log
    cmake --build b >log
    expect_status 8 "${ctest[@]}"
    expect_text out 'There is no baseline'
    QOSPROF_UPDATE_BASELINES=1 expect_status 0 "${ctest[@]}" -L qosprof
    cmp work.json base/work-Debug.json
    expect_json work.json '[.functions[].name] | index("tiny")' null
    expect_json small.json .least_total 0
    expect_status 0 "${ctest[@]}"

    sed -i 's/taps = 20/taps = 22/' layers.c
    cmake --build b >log
    QOSPROF_UPDATE_BASELINES=0 expect_status 8 "${ctest[@]}"
    expect_said out 'the main cause is tap'
    expect_text out '1 tests failed out of 3'
    QOSPROF_UPDATE_BASELINES=1 expect_status 0 "${ctest[@]}" -R blur-work
    expect_status 0 "${ctest[@]}"

    sed -i 's/    tiny();/return 3;/' layers.c
    cmake --build b >log
    cp work.json kept.json
    QOSPROF_UPDATE_BASELINES=1 expect_status 8 "${ctest[@]}"
    expect_text out 'ended with status 3'
    cmp work.json kept.json
    cmake -B b -DQOSPROF_INSTRUMENT=OFF >log
    expect_status 0 "${ctest[@]}" -N
    expect_text out 'blur-work (Disabled)'
    echo 'qosprof_add_baseline_test(odd BASLINE x COMMAND blur)' >>CMakeLists.txt
    expect_status 1 cmake -B b
    expect_said err "found 'BASLINE', expected"
}

# run_workflow STATUS: runs the example's shell steps as GitHub does in a container.
run_workflow() {
    awk '/^        run: \|/ { on = 1; next } !/^          / { on = 0 } on' \
        "$ROOT/examples/ci/work.yml" >steps.sh
    : >summary.md
    WORKLOAD=./layers BASELINE=work.json GITHUB_STEP_SUMMARY=summary.md expect_status "$1" sh -e steps.sh
}

test_the_example_workflow_passes_and_fails() {
    write_layers
    echo 'layers:' >Makefile
    CC=qcc make -s
    qosprof record -o profile.json ./layers
    qosprof report --json profile.json >work.json
    run_workflow 0
    expect_text summary.md '### Passed.'
    sed -i 's/taps = 20/taps = 22/' layers.c
    rm layers
    run_workflow 1
    expect_text summary.md 'the main cause is `tap`'
    expect_json work.sarif '.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri' layers.c
}
