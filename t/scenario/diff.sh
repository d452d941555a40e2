# shellcheck shell=bash
# qosprof diff, on profiles and reports

# shellcheck source=t/diff/lib.sh
source "$ROOT/t/diff/lib.sh"

readonly samples=$ROOT/t/samples
readonly rows='[.findings, .functions, .contexts, .loops, .warnings] | flatten | length'

test_a_run_does_not_differ_from_itself_in_any_form() {
    variant a
    jq 'del(.least_total, .compilers, .options, .loops[].strategies) | .contexts |= reverse' \
        a.report >older.report
    for old in a.json a.report older.report; do
        for new in a.json a.report older.report; do
            compare 0 --fail-over 0 $old $new
            expect_json out "[.change, .passed, ($rows)]" '["none",true,0]'
        done
    done
    expect_json a.report '[.functions[].name] | index("tiny")' null
    expect_status 0 qosprof diff - <(cat a.json) <a.report
    expect_text out 'no change'
}

test_the_cause_comes_first_and_its_ancestors_are_none() {
    variant a
    variant b 's/taps = 20/taps = 30/'
    for old in a.json a.report; do
        compare 0 $old b.json
        expect_findings true own-work:tap
        expect_json out '.findings[0] | [.file, .line]' '["layers.c",2]'
        expect_json out '.findings[0].effect == .new.total - .old.total' true
        expect_json out '[.functions[] | select(.self_changed).name]' '["tap"]'
        expect_json out '.contexts | map(.path[-1])' '["main","frame","row","tap"]'
    done
    expect_status 0 qosprof diff a.report b.report
    expect_equal "$(grep -owE 'tap|row|frame|main' out | head -n 1)" tap
    expect_said out 'loop tap@1 runs 96,000 -> 144,000 iterations'
}

test_a_change_of_under_a_unit_a_call_shows_in_the_figures() {
    local extra
    cat >once.c <<'END'
static volatile int sink;
static void step(int count) { for (int i = 0; i < count; i++) sink += i; }
int main(int argc, char **argv) { for (int i = 0; i < 1000; i++) step(500 + (i ? 0 : argc)); }
END
    qcc -O1 once.c -o once
    for extra in '' more; do
        qosprof record -o "run$extra.json" -- ./once $extra
    done
    expect_status 0 qosprof diff run.json runmore.json
    [[ $(<out) =~ step:\ own\ work\ ([0-9.,]+)\ -\>\ ([0-9.,]+) ]] || fail "no cause in: $(<out)"
    [[ ${BASH_REMATCH[1]} != "${BASH_REMATCH[2]}" ]] || fail "no change shows in: ${BASH_REMATCH[0]}"
}

test_more_calls_are_blamed_on_the_outermost_call_that_changed() {
    variant a
    variant b 's/rows = 30/rows = 60/'
    compare 0 a.report b.json
    expect_findings true 'calls:row own-work:frame'
    expect_json out '.findings[0] | [.old, .new, .line]' '[300,600,4]'
    expect_json out '([.findings[].effect] | add) == .new.total - .old.total' true
    compare 0 --fail-over 0 b.json a.json
    expect_findings '.level == "better"' 'calls:row own-work:frame'
}

test_a_call_that_moves_under_a_wrapper_costs_only_the_wrapper() {
    variant a
    variant b 's/f++) frame()/f++) outer()/
        /^int main/i static void outer(void) { for (volatile int i = 0; i < 1; i++) frame(); }'
    compare 0 a.json b.json
    expect_findings '.effect | fabs > 1000' ''
    expect_json out '.findings[0].subject' outer
}

test_renames_and_shifted_numbers_are_noticed() {
    variant a
    variant b 's/\btap\b/kernel/g; s/\brow\b/line/g'
    compare 0 --budget tap=0% a.report b.json
    expect_findings true 'renamed:kernel renamed:line'
    expect_json out '[.loops[] | [.old_name, .name, .change]] | sort' \
        '[["row@1","line@1","none"],["tap@1","kernel@1","none"]]'

    variant c 's/\btap\b/kernel/g; s/taps = 20/taps = 25/'
    compare 1 --budget tap=5% a.report c.report
    expect_findings true 'budget:kernel own-work:kernel renamed:kernel'
    variant d 's/\btap\b/kernel/g; s/x < 16/x < 24/'
    compare 0 a.json d.json
    expect_findings '.subject == "kernel"' 'calls:kernel renamed:kernel'
    variant near 's/\btap\b/kernel/g; s/x < 16/x < 17/; s/taps = 20/taps = 21/'
    compare 0 a.json near.json
    expect_findings '.rule == "renamed"' renamed:kernel
    variant e 's/\btap\b/kernel/g; s/taps = 20/taps = 90/'
    compare 0 a.json e.json
    expect_findings '.rule == "renamed"' ''

    # A third call would change whether GCC inlines sum, and so the work of the other two.
    variant apart '' -fno-inline
    variant f 's/^    for (int f/    for (int k = 0; k < 500; k++) sink--;\n&/; s/^    sum(1000);/sum(70);&/' -fno-inline
    compare 0 apart.report f.report
    expect_json out '[.loops[] | select(.name | startswith("main")) | [.old_name, .name, .change]]' \
        '[[null,"main@1","grew"],["main@1","main@2","none"]]'
    expect_json out '[.contexts[] | select(.path[-1] == "sum").sites]' '[[1,1]]'
}

test_a_loop_is_known_again_inside_a_new_one() {
    variant a
    variant b 's/for (int x/for (int k = 0; k < 2; k++) &/'
    compare 0 a.report b.json
    expect_json out '[.loops[] | select(.name | startswith("row")) | [.old_name, .name]] | sort' \
        '[[null,"row@1"],["row@1","row@2"]]'
}

test_lambdas_that_change_places_have_not_changed() {
    local name
    cat >a.cc <<'EOF'
static volatile int sink;
int main() {
    auto add = [] { for (int i = 0; i < 100; i++) sink = sink + i; };
    auto mix = [] { for (int i = 0; i < 30; i++) sink = sink ^ i; };
    for (int i = 0; i < 20; i++) { add(); mix(); }
}
EOF
    sed '/auto add/{h;d}; /auto mix/G' a.cc >b.cc
    for name in a b; do
        q++ -O1 -fno-inline "$name.cc" -o "$name"
        qosprof record -o "$name.json" "./$name"
        qosprof report --json "$name.json" >"$name.report"
        qosprof signatures --json "$name.json" >"$name.signatures"
    done
    for name in json report signatures; do
        compare 0 --budget 'main::lambda#2=0%' "a.$name" "b.$name"
        expect_findings true 'renamed:main::lambda#1 renamed:main::lambda#2'
    done
}

test_what_a_report_omits_is_not_removed() {
    variant a
    variant b 's/frames = 10/frames = 9000/'
    expect_json b.report '[.functions[].name] | index("sum")' null
    compare 0 a.report b.report
    expect_json out '[.. | objects | select(.change | IN("added", "removed"))]' '[]'
    expect_findings '.subject == "sum"' ''
    compare 1 --budget sum=1% b.report a.json
    expect_findings '.level == "failure"' unchecked:sum
    compare 0 --budget sum=1M b.report a.json

    variant c 's/sum([13]000);//; s/^static void sum.*//'
    compare 0 a.report c.report
    expect_json out '.functions[] | select(.name == "sum") | [.change, .new]' '["shrank",null]'
    compare 0 a.report c.json
    expect_json out '.functions[] | select(.name == "sum").change' removed

    variant d 's/i < 2;/i < 9000;/'
    compare 1 --budget tiny=50% a.report d.report
    expect_findings '.subject != "main"' 'budget:tiny own-work:tiny'
}

test_a_budget_fails_when_its_function_is_gone() {
    local new limit
    variant a
    variant b 's/\btap\b/kernel/g; s/taps = 20/taps = 90/'
    for new in b.json b.report; do
        for limit in 5% 1M; do
            compare 1 --budget "tap=$limit" a.report "$new"
            expect_findings '.level == "failure"' unchecked:tap
        done
    done
}

test_a_run_that_did_less_than_its_job_fails_any_check() {
    variant a
    jq '.ended = "signal"' a.json >cut.json
    jq '.total = 0 | (.functions, .contexts, .loops) = []' a.report >nothing.report
    compare 1 --fail-over 5 a.report cut.json
    expect_findings true unchecked:total
    compare 1 --fail-on erratic a.report nothing.report
    expect_findings '.level == "failure"' unchecked:total
    compare 0 a.report cut.json
    compare 0 --fail-over 0 cut.json cut.json
}

test_calls_that_turn_erratic_are_named_without_their_callers() {
    variant a
    variant b 's/tap(taps)/tap(sink++, skew)/; s/tap(int n)/tap(int unused, int n)/
        s/y++) row()/y++) { skew = y % 10 ? 2 : 182; row(); }/; 1i static volatile int skew;'
    compare 1 --fail-on erratic a.report b.report
    expect_findings '.rule == "erratic"' erratic:tap
    compare 0 --fail-on erratic b.json a.json
    expect_findings '.rule == "erratic" and .level == "better"' erratic:tap
}

test_a_loop_that_loses_strategies_is_named() {
    variant a
    variant b 's/i < n; i++) sink += i/i < n \&\& sink != -1; i++) sink += i/'
    compare 1 --fail-on perforatable a.report b.report
    expect_findings '.level == "failure"' perforatable:tap@1
    expect_text out 'can no longer be perforated by truncate, truncate-start'
    expect_text out '(compound-test)'
}

test_limits_are_exact() {
    jq '.total = 1000000' "$samples/report-1.json" >a
    jq '.total = 1070000 | .functions[0].total += 1' a >b
    compare 0 --fail-over 7 a b
    compare 1 --fail-over 6.9999% a b
    compare 0 a b
    expect_json out .passed null
    compare 0 --budget 'checksum = 45,168' --budget quicksort=0% --budget main@1=0% a b
    compare 1 --budget checksum=45167 a b
    compare 1 --budget checksum=0% a b
    compare 1 --budgets "$samples/budgets-1.json" a b
    expect_findings '.level == "failure"' fail-over:total
    compare 0 --budgets "$samples/budgets-1.json" --fail-over 8 a b
}

test_a_report_keeps_the_warning_of_perforation() {
    variant a
    QOSPROF_PERFORATE=loop:tap@1:0.5:truncate variant b
    compare 0 a.report b.json
    expect_text err 'it was none, and is loop:tap@1:0.5:truncate'
    compare 0 b.report a.report
    expect_text err 'it was loop:tap@1:0.5:truncate, and is none'
    jq 'del(.perforate)' b.report >older.report
    compare 0 older.report b.json
    expect_json out .warnings '[]'
}

test_other_compilers_and_options_are_warned_of() {
    variant a
    variant b '' -O2 -march=native -DNDEBUG -DHOME="$PWD" -I"$PWD" -g -Wall -flto
    expect_json b.report '.options[] | sub(" -fasynchronous-unwind-tables"; "")' \
        '-O2 -march=native -DNDEBUG -flto'
    expect_json b.report '.compilers[]' "GCC $(qcc -dumpfullversion)"
    expect_status 0 qosprof diff a.report b.json
    expect_text err "warning: The compiler options differ"
    jq '.compilers = ["GCC 99.1.0"]' a.report >c.report
    compare 0 a.json c.report
    expect_json out '.warnings | map(contains("GCC 99.1.0"))' '[true]'
    expect_json <(qosprof merge a.json b.json a.json) '[.compilers, .options | length]' '[1,2]'
    QOSPROF_PERFORATE=loop:tap@1:0.5 qosprof record -o p.json a/program
    compare 0 a.json p.json
    expect_text err 'The perforation differs'
}

test_a_longer_sleep_is_significant_and_the_same_one_is_not() {
    cat >nap.c <<'EOF'
#include <stdlib.h>
#include <unistd.h>
static void nap(int us) { for (int i = 0; i < 2; i++) usleep(us); }
int main(int argc, char **argv) { nap(atoi(argv[1])); }
EOF
    qcc nap.c -o nap
    qosprof record --clock wall -o a.json ./nap 20000
    qosprof record --clock wall -o same.json ./nap 20000
    qosprof record --clock wall -o b.json ./nap 300000
    [[ $(jq .queued_ns a.json) != null ]] || skip "the kernel does not tell how long a thread waited"
    qosprof report --json a.json >a.report
    compare 0 --fail-over 0 a.report same.json
    expect_json out '[.exact, .findings]' '[false,[]]'
    compare 1 --fail-over 100 a.report b.json
    expect_findings true 'fail-over:total own-work:nap'
}

test_folders_are_repeated_runs() {
    local run
    mkdir old new same
    for run in 0 1 2 3; do
        for side in old:100 same:101 new:125; do
            jq --argjson scale "$((${side#*:} + run))" '.clock = "cpu" |
                (.total, .functions[].total, .functions[].self) *= 100 * $scale' \
                "$samples/report-1.json" >"${side%:*}/$run.json"
        done
    done
    compare 0 --fail-over 0 old same
    compare 1 --fail-over 20 old new/
    expect_json out '[.old.runs, .old.total / 361531, .change]' '[4,10150,"grew"]'
    compare 0 --fail-over 20 old/0.json new/0.json
    compare 1 --fail-over 20 --noise 5 old/0.json new/0.json
}

test_a_folder_whose_runs_are_not_alike_gets_a_warning() {
    local report=$samples/report-1.json
    mkdir alike perforated threads
    tee {alike,perforated,threads}/1.json <"$report" >alike/2.json
    jq '.perforate = "loop:1:0.25"' "$report" >perforated/2.json
    jq '.thread = "worker"' "$report" >threads/2.json
    compare 0 alike alike
    expect_json out '[.warnings[] | select(contains("passes for noise"))]' '[]'
    compare 0 perforated threads
    expect_json out '.warnings[] | select(contains("passes for noise")) | split(",")[0]' \
        $'The old runs differ in their perforation\nThe new runs are of different threads'
}

test_what_only_a_later_run_of_a_folder_has_keeps_its_place() {
    local order
    jq '.functions[.contexts[1].function].name = "newcomer"' "$samples/profile-1.json" >renamed.json
    for order in 12 21; do
        mkdir "$order"
        cp "$samples/profile-1.json" "$order/${order:0:1}.json"
        cp renamed.json "$order/${order:1}.json"
        compare 0 "$samples/profile-1.json" "$order"
        expect_json out '[.findings[] | select(.subject == "newcomer") | .line] | unique' \
            "$(jq -c '[.contexts[1].site.line]' renamed.json)"
    done
}

test_mistakes_get_status_2_and_their_cause() {
    local arguments message
    cp "$samples"/{report,profile,profile-wall,explore,why,budgets}-1.json .
    mkdir empty searches
    cp explore-1.json searches/a.json
    cp explore-1.json searches/b.json
    head -c 900 report-1.json >cut.json
    jq '.contexts[1].sites = [1]' report-1.json >sites.json
    jq '.functions += .functions[:1]' report-1.json >twice.json
    jq '.failover = 1' budgets-1.json >slip.json
    ln -s report-1.json r
    while IFS='|' read -r arguments message; do
        # shellcheck disable=SC2086
        expect_status 2 qosprof diff $arguments
        expect_text err "$message"
        expect_empty out
    done <<'EOF'
r|found 1 file, expected OLD and NEW
r missing|missing: No such file
r profile-wall-1.json|found the clock 'wall', expected 'work' as in r
r explore-1.json|found a search, which cannot be compared with a JSON report
why-1.json r|expected a profile, a JSON report, a search, signatures or a component model
r cut.json|cut short
r sites.json|sites.json: contexts[1].sites: found an array, expected an array as long
r twice.json|functions[4].name: found a second record
r empty|found a folder with no .json file
searches searches|found a search in a folder
r r --fail-over -1|--fail-over: found '-1', expected a percentage
r r --fail-over 1,5|expected a percentage
r r --budget main|expected NAME=LIMIT
r r --budget main=fast|expected a growth
r r --budget main=3ms|found a time as the budget for 'main', expected a count
r r --budget chekcsum=1%|did you mean 'checksum'?
r r --fail-on slow|expected one of own-work
r r --fail-on cost|'cost', which says nothing of a JSON report; expected one of own-work
explore-1.json explore-1.json --fail-on erratic|says nothing of a search
explore-1.json explore-1.json --budget main@1=1%|a search holds no totals
r r --format html|expected text, markdown, json or sarif
r r --format sarif --json|expected one of them
r r --budgets slip.json|slip.json: failover: found the unknown field 'failover' (did you mean 'fail_over'?)
EOF
}

test_the_samples_give_the_sample_diff() {
    qosprof merge "$samples/profile-1.json" "$samples/profile-1.json" >twice.json
    compare 1 --budgets "$samples/budgets-1.json" "$samples/report-1.json" twice.json
    diff out "$samples/diff-1.json"
}

test_the_manual_s_commands_work() {
    run_documented "$ROOT/docs/diff.md" 'A first comparison'
    expect_text out 'status 1'
    expect_documented_output "$ROOT/docs/diff.md"
    documented "$ROOT/docs/diff.md" json >budgets.json
    mv profile.json qosprof-profile.json
    compare 1 --budgets budgets.json work.json
    expect_findings '.level == "failure"' 'fail-over:total budget:tap'
}
