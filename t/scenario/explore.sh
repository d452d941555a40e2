# shellcheck shell=bash disable=SC2016
# What qosprof explore finds and says. explore-trials.sh has programs that misbehave.

# shellcheck source=t/scenario/explore-lib.sh
source "$ROOT/t/scenario/explore-lib.sh"

# One loop for each verdict, each in a function named after its fate.
build_verdicts() {
    build verdicts <<'EOF'
static void good(void) {
    double sum = 0;
    int count = 0;
    for (int i = 0; i < 4 * N; i++) { sum += value(i); count++; }
    printf("mean %f\n", sum / count);
}
static void biased(void) {
    double sum = 0;
    for (int i = 0; i < N; i++) sum += value(i);
    printf("sum %f\n", sum);
}
static void crashes(void) {
    static int *volatile cells[N], cell;
    for (int i = 0; i < N; i++) cells[i] = value(i) > 0 ? &cell : NULL;
    *cells[N - 1] = 1;
}
static void hangs(void) {
    static volatile char ready[N];
    for (int i = 0; i < N; i++) ready[i] = value(i) > 0;
    while (!ready[N - 1]) {}
}
static void unwritten(void) {
    volatile long *errors = malloc(N * sizeof *errors);
    for (int i = 0; i < N; i++) errors[i] = value(i) < 0;
    puts(errors[N - 1] ? "errors" : "no errors");
}
static void endless(void) {
    for (int i = 0;; i++) { sink = value(i); if (i == N) break; }
}
static void once(int times) {
    for (int i = 0; i < times; i++) endless();
}
static void tiny(void) {
    for (int i = 0; i < 10; i++) sink = value(i);
}
int main(int argc, char **argv) {
    unwritten(); good(); biased(); crashes(); hangs(); once(argc); tiny();
}
EOF
}

test_each_loop_gets_the_verdict_it_deserves() {
    build_verdicts
    explore --json -- ./verdicts
    expect_json out '[.individual[] | "\(.loop) \(.verdict)"] | unique | join(", ")' \
        "biased@1 high-loss, crashes@1 crash, good@1 perforatable, hangs@1 hang, once@1 no-gain, unwritten@1 memory-error"
    expect_json out '[.individual[] | [.strategy, .rate, .repair]] | unique' \
        '[["sample",0.5,null],["truncate",0.5,null]]'
    expect_json out '[.individual[] | select(.speedup == null) | [.verdict, .loss, .bias, .detail]] | unique' \
        '[["crash",null,null,"died of SIGSEGV"],["hang",null,null,"ran past the work limit"]]'
    expect_json out '[.individual[] | select(.loop == "biased@1") | .loss, .bias | . * 100 | round] | unique' '[25]'
    expect_json out '[.candidates[] | select(.strategies == []) | [.loop, .reason]]' '[["endless@1","no-test"]]'
    expect_json out '.individual[0] | .speedup * (1 - .share / 2) * 10 | round' 10
    expect_json out '[.outcome, (.best.perforate | startswith("loop:good@1:0.5:"))]' '["found",true]'
}

test_the_text_has_both_reports_and_ends_with_a_line_that_works() {
    build_verdicts
    explore -- ./verdicts
    expect_words err 'run many times, and most runs will give wrong results'
    grep -qE '^biased@1 +verdicts.c:[0-9]+ +[0-9.]+% +sample +0.5 +1\.[0-9]+x +2[45]\.[0-9]% +2[45]\.[0-9]% +high-loss' out
    grep -qE '^good@1 .* kept$' out
    grep -qE '^endless@1 .* has no test of its own' out
    bash -c "$(tail -n 1 out) qosprof record -o profile.json -- ./verdicts" >/dev/null
    qosprof report --json profile.json >report.json
    expect_json report.json '[.loops[] | select(.skipped > 0) | [.name, .skipped]]' '[["good@1",40000]]'
}

test_loops_are_combined_as_far_as_the_bound_allows() {
    build_pair
    explore --json --strategy sample -- ./pair
    expect_json out '[.cumulative[] | [.loop, .accepted, (.loss * 1000 | round)]]' \
        '[["main@1",true,60],["main@2",false,116]]'
    expect_json out .best.perforate loop:main@1:0.5:sample
    explore --json --strategy sample --max-loss 0.12 -- ./pair
    expect_json out '.best | [.perforate, .speedup > 1.7]' '["loop:main@1:0.5:sample,loop:main@2:0.5:sample",true]'
}

test_only_the_timing_differs_between_searches() {
    build_verdicts
    explore -j 1 --timed-pairs 2 -o first.json -- ./verdicts
    explore -j 4 --timed-pairs 2 -o second.json -- ./verdicts
    diff <(grep -v '^ *"timing"' first.json) <(grep -v '^ *"timing"' second.json)
    expect_json first.json '.timing | [.pairs, .low <= .speedup, .speedup <= .high, .baseline_ns > 0]' '[2,true,true,true]'
}

test_a_saved_report_is_a_plan() {
    build_pair
    explore --strategy sample -o plan.json -- ./pair
    expect_equal "$(QOSPROF_STRICT=1 QOSPROF_PLAN=plan.json ./pair | cut -d. -f1)" 9400
    explore --strategy sample --max-loss 0.01 -o nothing.json -- ./pair
    expect_equal "$(QOSPROF_STRICT=1 QOSPROF_PLAN=nothing.json ./pair | cut -d. -f1)" 10000
}

test_the_sample_report_is_still_a_plan_and_no_field_of_it_has_gone() {
    local sample=$ROOT/t/samples/explore-1.json fields='[paths | map(strings) | join(".")] | unique[]'
    build_pair
    expect_equal "$(QOSPROF_STRICT=1 QOSPROF_PLAN=$sample ./pair | cut -d. -f1)" 9400
    explore --json -- ./pair
    expect_equal "$(comm -23 <(jq -r "$fields" "$sample") <(jq -r "$fields" out))" ""
    jq -r 'del(.model, (.. | .criteria?[]?)) | [paths | map(strings) | last] | unique[]' out | while read -r field; do
        grep -qE "\`$field(\[\])?\`" "$ROOT/docs/explore-report.md" || fail "the manual lacks $field"
    done
}

test_a_loop_must_pass_on_every_input() {
    build_mean
    seq 1000000 1000999 >level
    seq 1000 >'steep; $(one)'
    explore --json --input level --input 'steep; $(one)' -- ./mean '{input}' '{output}'
    expect_json out '[.individual[] | select(.loop == "mean@1") | [.strategy, .verdict, .input]]' \
        '[["sample","perforatable",null],["truncate","high-loss","steep; $(one)"]]'
}

test_every_trial_reads_the_same_standard_input() {
    build_mean
    seq 1000 >numbers
    explore --json -o from-file.json -- ./mean <numbers
    seq 1000 | explore --json -- ./mean
    expect_json out '[.best.perforate, (.best.loss * 1e4 | round)]' '["loop:mean@1:0.5:sample",10]'
    expect_json from-file.json .best "$(jq -c .best out)"
}

test_rates_strategies_and_clocks_can_be_chosen() {
    build_pair
    explore --json --rate 0.25 --rate .75 --rate 0.750 --strategy random --strategy truncate-start -- ./pair
    expect_json out '[.individual[] | select(.loop == "main@1") | "\(.strategy) \(.rate)"] | sort' \
        '["random 0.25","random 0.75","truncate-start 0.25","truncate-start 0.75"]'
    explore --json --clock cpu --strategy sample -- ./pair
    expect_json out '[.clock, (.individual | map(.speedup > 0))]' '["cpu",[true,true]]'
}

test_output_without_numbers_is_compared_exactly_and_says_so() {
    build_pair
    explore --strategy sample -- sh -c './pair | tr 0-9 q-z'
    expect_words out 'the output has no numbers, so it is compared exactly'
    expect_words out 'no loop passed (2 high-loss)'
    explore --json --strategy sample --metric size --max-loss 0.09 -- ./pair
    expect_json out '[.metric, (.best.loss * 13 * 100 | round)]' '["size",100]'
}

test_a_gain_in_work_that_saves_no_time_is_said_not_to_be_real() {
    build_pair
    explore --strategy sample --timed-pairs 2 -o report.json -- \
        sh -c './pair; [ -z "$QOSPROF_PERFORATE" ] || [ -n "$QOSPROF_PROFILE" ] || sleep 1'
    expect_json report.json '[.best.speedup > 1.3, .timing.verdict != "real"]' '[true,true]'
    expect_words out 'The gain is not real'
}

# Timed runs sleep: long unperforated, not at all with the first loop, and longest with both.
test_fewer_loops_are_timed_when_the_result_is_slower() {
    build_pair
    explore --strategy sample --max-loss 0.2 --timed-pairs 6 -o report.json -- sh -c './pair
        case $QOSPROF_PROFILE/$QOSPROF_PERFORATE in /) sleep 0.25 ;; /*,*) sleep 0.6 ;; esac'
    expect_json report.json .timing.fewer.perforate loop:main@1:0.5:sample
    [[ $(jq -r .timing.verdict report.json) != slower ]] || expect_words out 'time a build with --qosprof-bake'
    expect_words out 'Better loop:main@1:0.5:sample is really faster'
    expect_equal "$(tail -n 1 out)" "QOSPROF_PERFORATE=$(jq -r .best.perforate report.json)"
}

test_a_result_that_fails_without_probes_is_not_to_be_relied_on() {
    build_pair
    explore --strategy sample --timed-pairs 2 -- \
        sh -c './pair; [ -z "$QOSPROF_PERFORATE" ] || [ -n "$QOSPROF_PROFILE" ]'
    expect_words out 'a perforated run ended with status 1. Do not rely on this result.'
}

test_a_command_unfit_for_a_search_is_refused_with_the_cause() {
    build_pair
    gcc pair.c -o plain
    expect_refusal 'it is not built with qcc' -- ./plain
    expect_text err 'in a new build folder'
    expect_refusal 'cannot run ./absent: No such file' -- ./absent
    expect_refusal 'cannot run pair: it is not in PATH; try ./pair' -- pair
    expect_refusal 'the output differs from run to run' -- sh -c './pair; od -An -N16 -td4 /dev/urandom'
    expect_refusal 'ended with status 3; a search needs a run that succeeds Its standard error ends: no such file' \
        -- sh -c 'echo no such file >&2; exit 3'
    expect_refusal 'output is empty' -- sh -c './pair >/dev/null'
    expect_refusal 'wrote no {output} file' -- ./pair '{output}'
}

test_the_report_never_replaces_the_program_or_an_input() {
    cp /bin/true program
    touch a b
    expect_refusal 'program: the output would replace the program' -o program -- ./program
    PATH=$PWD:$PATH expect_refusal 'would replace the program' --html ./program -- program
    expect_refusal 'a: the output would replace this input' -o a --input a -- ./program '{input}'
    expect_refusal 'b: the output would replace this input' -o b --input a --held-out b -- ./program '{input}'
}

test_finding_nothing_is_an_answer_with_its_cause() {
    build flat <<<'int main(void) { printf("%f\n", value(1)); }'
    explore -o report.json -- ./flat
    expect_words out 'no loop does more than 1% of the work'
    expect_json report.json '[.outcome, .best.perforate, .best.speedup, .best.loss]' '["no-candidate","",1,0]'
    build walk <<<'int main(void) { for (int i = 0;; i++) if ((sink = value(i)) < 0 || i == N) break; puts("1"); }'
    explore -- ./walk
    expect_words out 'none of the loops that do the work allows the strategies'
    build_pair
    explore --strategy sample --max-loss 0.05 -- ./pair
    expect_words out 'no loop passed (2 high-loss). The nearest was loop:main@'
    expect_equal "$(grep -c QOSPROF_PERFORATE out)" 0
}

test_binary_output_is_told_of_the_metrics_that_read_it() {
    build pixel <<<'int main(void) { int s = 0; for (int i = 0; i < N; i++) s += value(i); printf("P5 1 1 255 %c", s == N ? 0 : 1); }'
    explore --strategy sample -- ./pixel
    expect_words out 'since the output is binary. To allow some, give --metric psnr or ssim for a picture'
}

# As a recursive make does, the compiler runs in the source's own folder.
test_a_source_is_found_in_a_folder_below_but_a_namesake_is_not_shown() {
    mkdir -p src/lib
    (cd src/lib && build_pair && mv pair ../..)
    explore --strategy sample --html page.html -- ./pair
    expect_text out '| for (int i = 0; i < 2 * N; i++)'
    expect_text page.html 'a += odd_ones_larger(i)'
    sed -i 's/2 \* N/3 * N/' src/lib/pair.c
    explore --strategy sample -- ./pair
    expect_words out 'its source has changed, or was not found from here'
}

test_time_spent_outside_the_instrumented_code_is_named() {
    echo '#include <time.h>
          void library(void) { while (clock() < CLOCKS_PER_SEC / 4) {} }' >library.c
    gcc -c library.c
    build caller library.o <<<'void library(void); int main(void) { library(); puts("1"); }'
    explore -- ./caller
    expect_words out 'most of the CPU time goes to code that was not built with qcc'
}

test_bad_usage_is_refused_before_anything_runs() {
    expect_refusal 'expected a command'
    expect_refusal "the rate '50%'" --rate 50% -- touch ran
    expect_refusal "found 'half', expected sample, truncate" --strategy half -- touch ran
    expect_refusal "found 'db', expected numbers, exact, size" --metric db -- touch ran
    expect_refusal "found 'sun', expected work, wall, cpu or papi:EVENT" --clock sun -- touch ran
    expect_refusal 'max-loss' --max-loss -1 -- touch ran
    expect_refusal 'found 9999, expected at most 512' -j 9999 -- touch ran
    expect_refusal 'found 1, expected 0, or from 2' --timed-pairs 1 -- touch ran
    expect_refusal '--input needs {input}' --input x -- touch ran
    expect_refusal 'there is no --input' -- touch ran '{input}'
    expect_refusal "found 'mean', expected harmonic" --order mean -- touch ran
    expect_refusal 'found 2, expected from 0 to 1' --speed-weight 2 -- touch ran
    expect_refusal "found 'yes', expected front" --memcheck yes -- touch ran
    expect_refusal 'seconds above 0' --time-budget 0 -- touch ran
    expect_refusal "'x' is also an --input" --input x --held-out x -- touch ran '{input}'
    expect_refusal '--held-out needs {input}' --held-out x -- touch ran
    expect_refusal "--baseline: found '|'" --baseline './plain | cat' -- touch ran
    expect_refusal "--baseline: a ' is not closed" --baseline "./plain 'a" -- touch ran
    expect_refusal 'is also the report' -o r.json --journal r.json -- touch ran
    expect_refusal 'absent/report.json' -o absent/report.json -- touch ran
    [[ ! -e ran ]] || fail "the command ran"
}

test_the_commands_of_the_manual_work() {
    run_documented "$ROOT/docs/explore.md"
    expect_documented_output "$ROOT/docs/explore.md"
    expect_text out 'QOSPROF_PERFORATE=loop:main@1:0.9:sample'
    expect_json plan.json '[.inputs, .best.speedup > 5, .best.held_out.verdict, .timing.plain.pairs > 0]' \
        '[["200000","300000"],true,"perforatable",true]'
}
