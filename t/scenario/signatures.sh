# shellcheck shell=bash disable=SC2016 # jq and sed have their own $ and `
# qosprof signatures, on programs whose answers are known

readonly samples=$ROOT/t/samples

# build [COMPILER-ARGUMENT]... <SOURCE: leaves the program, and its profile in p.json.
build() {
    {
        echo '#include <qosprof.h>'
        echo 'static volatile int sink;'
        echo 'static void spin(int n) { for (int i = 0; i < n; i++) sink += i; }'
        cat
    } >program.c
    "${compiler-qcc}" -O2 "$@" program.c -o program -pthread
    qosprof record -o p.json ./program
}

# expect_signatures 'KIND NAME, ...' [ARGUMENT]...: those that end in spin. Leaves all in s.json.
expect_signatures() {
    qosprof signatures --json "${@:2}" p.json >s.json
    expect_json s.json '[.signatures[] | select(.chain[-1] == "spin") | "\(.kind) \(.name)"]
        | join(", ")' "$1"
}

# expect_of NAME FILTER EXPECTED
expect_of() {
    expect_json s.json ".signatures[] | select(.name == \"$1\") | $2" "$3"
}

test_a_chain_is_as_short_as_can_be_and_like_contexts_are_pooled() {
    local level
    for level in -O0 -O2 -O3; do
        build $level <<'END'
QOSPROF_CONTEXT static void pass(int n) { spin(n); }
QOSPROF_CONTEXT static void fixed(void) { spin(1000); }
QOSPROF_CONTEXT static void audio(void) { fixed(); pass(3000); }
QOSPROF_CONTEXT static void video(int n) { fixed(); pass(n % 2 ? 100 : 5000); }
int main(void) { for (int n = 0; n < 40; n++) { audio(); video(n); } }
END
        expect_signatures 'low audio > pass > spin, low fixed > spin, high video > pass > spin'
        expect_of 'fixed > spin' '[.chain, .count, .contexts, .stddev]' '[["fixed","spin"],80,2,0]'
        expect_of 'video > pass > spin' '.cov * 100 | round' 96
    done
}

test_two_sites_in_one_caller_are_told_apart_by_line_or_column() {
    build <<'END'
QOSPROF_CONTEXT static void lines(int n) {
    spin(1000);
    spin(n % 2 * 4000);
}
QOSPROF_CONTEXT static void columns(void) { spin(200); spin(700); }
QOSPROF_CONTEXT static void alike(void) { spin(300); spin(300); }
int main(void) { for (int n = 0; n < 40; n++) { lines(n); columns(); alike(); } }
END
    expect_signatures 'low alike > spin, low columns+0:45 > spin, low columns+0:56 > spin, low lines+1 > spin, high lines+2 > spin'
    expect_of 'alike > spin' '[.count, .predictions[0].ratio, .predictions[0].probability]' '[80,2,1]'

    { echo && echo && cat program.c; } >moved.c
    qcc -O2 moved.c -o moved
    qosprof record -o moved.json ./moved
    expect_status 0 qosprof signatures --check s.json --fail-missing moved.json

    sed 's/^    spin(1000)/\n\n&/; s/alike(); } }/} }/' program.c >moved.c
    qcc -O2 moved.c -o moved
    qosprof record -o moved.json ./moved
    expect_status 0 qosprof signatures --check s.json --json moved.json
    expect_json out '[.signatures[] | select(.verdict == "missing") | [.name, .displaced]]' \
        '[["alike",false],["alike > spin",false],["lines+1 > spin",true],["lines+2 > spin",true]]'
    expect_status 0 qosprof signatures --check s.json --fail moved.json
    expect_text out 'if the source was edited'
    expect_text out '4 could not be judged'
}

test_each_target_of_an_indirect_call_has_its_own_chain() {
    build <<'END'
static void steady(int n) { spin(1000); }
static void erratic(int n) { spin(n % 4 == 1 ? 9000 : 100); }
static void (*volatile handlers[])(int) = {steady, erratic};
int main(void) { for (int n = 0; n < 40; n++) handlers[n % 2](n); }
END
    expect_signatures 'high erratic > spin, low steady > spin'
    expect_of 'steady > spin' .count 20
}

test_recursion_counts_every_call_but_predicts_from_the_outermost() {
    build <<'END'
__attribute__((noipa)) static void descend(int depth, int spins) {
    if (depth > 0) descend(depth - 1, spins); else if (spins) spin(1000);
    sink++;
}
int main(void) { for (int n = 0; n < 40; n++) { descend(4, n % 4 == 0); spin(50); } }
END
    expect_signatures 'low descend > spin, low main > spin'
    expect_of descend '[.kind, .count, .recursive]' '["high",200,true]'
    expect_of 'descend > spin' '.predictions[0] | [.count, .ratio, .probability]' '[200,0.05,0.25]'
}

test_threads_are_pooled_and_a_chain_can_start_at_one() {
    build <<'END'
#include <pthread.h>
__attribute__((noipa)) static void *work(void *size) { spin((long)size); return 0; }
int main(void) {
    pthread_t threads[8];
    for (int n = 0; n < 8; n++) pthread_create(&threads[n], 0, work, (void *)4000);
    for (int n = 0; n < 8; n++) { pthread_join(threads[n], 0); work((void *)100); }
}
END
    expect_signatures 'low ^work > spin, low main > work > spin'
    expect_of '^work > spin' '[.root, .count, .predictions[0].probability]' '[true,8,1]'
}

test_thresholds_and_filters_choose_the_signatures() {
    build <<'END'
QOSPROF_CONTEXT static void big(int n) { spin(n % 2 ? 80000 : 120000); }
QOSPROF_CONTEXT static void few(void) { spin(20000); }
QOSPROF_CONTEXT static void tiny(void) { spin(5); }
int main(void) { for (int n = 0; n < 20; n++) { big(n); tiny(); if (n < 4) few(); } }
END
    expect_signatures ''
    expect_signatures 'low big > spin' --low 0.25
    expect_signatures 'high big > spin' --high 0.15
    expect_signatures 'low few > spin' --min-count 4
    expect_signatures 'low tiny > spin' --min-share 0
    expect_signatures 'low few > spin' p.json
    expect_of 'few > spin' .count 8
    expect_signatures '' --min-count 4 --max-length 1

    local all=(--high 0.15 --min-count 4 --min-share 0)
    expect_signatures 'high big > spin' "${all[@]}" --kind high
    expect_signatures 'high big > spin, low few > spin' "${all[@]}" --min-mean 1000
    expect_signatures 'high big > spin, low few > spin' "${all[@]}" --only 'sp*' --top 2
    expect_json s.json '[.functions[].name]' '["big","few","spin"]'

    qosprof signatures "${all[@]}" --kind high p.json | sed -n '/^Calling/,/^Signatures/p' >tree
    expect_equal "$(awk '/^ *[0-9.]+%/ { print $NF }' tree | xargs)" 'main big spin'
}

# A quarter of the frames draw, each three times, and only after the cost of `prepare`.
frames() {
    cat <<END
static void prepare(void) { for (int i = 0; i < $2; i++) sink += i; }
QOSPROF_CONTEXT static void draw(int size) { spin(size); }
QOSPROF_CONTEXT static void frame(int n) {
    prepare();
    for (int i = 0; i < (n % 4 ? 0 : 3); i++) draw($2);
}
int main(void) { for (int n = 0; n < $1; n++) { frame(n); draw($2 * 2); } }
END
}

test_a_prefix_has_the_papers_ratio_the_true_probability_and_the_lead() {
    frames 100 1000 | build
    expect_signatures 'low frame > draw > spin, low main > draw > spin'
    expect_of 'frame > draw > spin' '[.predictions[] | [.length, .count, .ratio, .probability, .sampled]]' \
        '[[1,100,0.75,0.25,false],[2,75,1,1,false]]'
    expect_of 'main > draw > spin' '.predictions[0] | [.ratio, .probability]' '[100,1]'
    expect_json s.json '.signatures | INDEX(.name) | .prepare.mean as $before
        | .["frame > draw > spin"].predictions
        | [.[0].lead >= $before, .[0].lead < $before + 20, .[1].lead < 5]' '[true,true,true]'

    qosprof record --observe none -o p.json ./program
    expect_signatures 'low frame > draw > spin, low main > draw > spin'
    expect_of 'frame > draw > spin' '.predictions[0] | [.ratio, .probability, .lead]' '[0.75,null,null]'
}

test_observations_of_a_few_calls_do_not_speak_for_all() {
    local again
    for again in 0 1; do
        build -DAGAIN=$again <<'END'
#include <stdlib.h>
__attribute__((noipa)) static void frame(int draws, int depth) {
    if (AGAIN && depth > 0) frame(0, depth - 1);
    for (int i = 0; i < draws; i++) spin(1000);
}
int main(int argc, char **argv) {
    for (int n = 0; n < (argc > 1 ? 400 : 10); n++) { frame(argc > 1 && n % 4 ? 0 : 3, 1); spin(50); }
}
END
        local figures='.predictions[0] | [.probability, .lead != null, .sampled]'
        qosprof record -o seen.json ./program long
        qosprof signatures --json p.json seen.json >s.json
        expect_of 'frame > spin' "$figures | .[0] |= (. * 410 | round)" '[110,true,false]'
        qosprof record --observe none -o unseen.json ./program long
        qosprof signatures --json p.json unseen.json >s.json
        expect_of 'frame > spin' "$figures" '[null,false,false]'
    done
}

test_a_sampled_probability_is_marked_and_near_the_truth() {
    frames 400000 20 | build
    qosprof signatures --json p.json >s.json
    expect_of 'frame > draw > spin' '.predictions[0] | [.ratio, .sampled, (.probability - 0.25 | fabs < 0.05)]' \
        '[0.75,true,true]'
    expect_json s.json 'all(.signatures[].predictions[]; .probability <= .ratio)' true
}

test_predictions_agree_with_a_replay_of_random_runs() {
    local seed
    qcc -O2 "$ROOT/t/signatures/wander.c" -o wander
    for seed in 1 2 3 4 5 6; do
        qosprof record --observe all -o p.json ./wander $seed >calls
        qosprof signatures --json --min-share 0 --low 0.3 --high 0.3 p.json >s.json
        jq -nc --slurpfile set s.json -f "$ROOT/t/signatures/replay.jq" calls >>pairs
    done
    jq -s . pairs >all
    expect_json all 'map(select(.found != .replayed and .found != .replayed[:2] + [null]))[:3]' '[]'
    expect_json all 'map(select(.found[2] == null) | .name | select(contains("+") | not))' '[]'
    # Calls and printing add a little to the turns of the loop.
    expect_json all 'map(select(.lead and (.lead - .replayed_lead | fabs) > 0.03 * .lead + 1000))[:3]' '[]'
    expect_json all 'map(select(.lead > 10000)) | length > 30' true
    expect_json all 'map(.found | select(.[2] and .[2] < .[1] and .[2] < 1e6)) | length > 50' true
}

test_a_check_names_what_changed_and_fails_only_when_asked() {
    build <<'END'
#include <stdlib.h>
QOSPROF_CONTEXT static void same(void) { spin(1000); }
QOSPROF_CONTEXT static void dearer(int later) { spin(2000 + later * 1000); }
QOSPROF_CONTEXT static void wilder(int swing) { spin(4000 + swing); }
QOSPROF_CONTEXT static void gone(void) { spin(500); }
QOSPROF_CONTEXT static void seldom(void) { spin(250); }
int main(void) {
    int later = getenv("LATER") != 0;
    for (int n = 0; n < 20; n++) {
        same(); dearer(later); wilder(later * (n % 2 ? 3000 : -3000));
        if (!later) gone();
        if (!later || n < 2) seldom();
    }
}
END
    qosprof signatures --only spin -o s.json p.json >/dev/null
    expect_status 0 qosprof signatures --check s.json --fail-missing p.json
    expect_text out '5 of 5 held, and 100% must: passed'

    LATER=1 qosprof record -o later.json ./program
    local check=(qosprof signatures --check s.json later.json)
    expect_status 0 "${check[@]}" --json
    expect_json out '[.signatures[] | [.chain[0], .verdict, (.kept // {} | to_entries[] | select(.value | not).key)]
        | join(" ")] | join(", ")' \
        'dearer changed mean, gone missing, same held, seldom rare, wilder changed class stddev'
    expect_json out '[.passed, .low.kept]' '[null,{"class":2,"mean":2,"stddev":2}]'
    expect_status 1 "${check[@]}" --fail
    expect_text out '1 of 3 held, and 100% must: FAILED'
    expect_status 0 "${check[@]}" --fail-under 0.3
    expect_status 1 "${check[@]}" --fail-under 0.3 --fail-missing
    expect_status 0 "${check[@]}" --fail-under 0.6 --tolerance 0.6
    expect_status 1 qosprof signatures --check s.json --fail "$samples/profile-1.json"
    expect_text out '0 of 0 held'
    expect_text out 'Caution: The run was perforated'

    expect_status 0 qosprof signatures --only nothing -o s.json p.json
    expect_text out 'none passes --only'
    expect_status 1 "${check[@]}" --fail
}

test_library_frames_are_hidden_on_request() {
    compiler=q++ build -O0 <<'END'
#include <algorithm>
#include <functional>
#include <vector>
static bool nearer(int a, int b) { spin(300); return a < b; }
static void mix() { spin(2000); }
static void draw(std::vector<int> depths) { std::sort(depths.begin(), depths.end(), nearer); }
static void play(std::function<void()> step) { step(); }
static void frame() { draw({5, 3, 4, 1, 2}); play(mix); spin(50); }
int main() { for (int n = 0; n < 20; n++) frame(); }
END
    expect_status 0 qosprof signatures p.json
    expect_text out 'std::'
    expect_equal "$(awk 'length > 100' out)" ''
    expect_status 0 qosprof signatures --hide-library p.json
    expect_equal "$(grep -c 'std::\|__gnu\|runs inside' out)" 0

    expect_signatures 'low draw > spin, low frame > spin, low play > spin' --hide-library \
        --hide nearer --hide 'm?x'
    expect_of 'play > spin' '[.gaps, .count, .predictions[0].probability]' '[[1],20,1]'
    expect_json s.json '[.functions[] | select(.hidden).name] | contains(["mix", "std::sort"])' true
    expect_status 0 qosprof signatures --check s.json --fail-missing p.json
}

test_hidden_code_that_runs_inside_itself_gets_a_caution() {
    build <<'END'
__attribute__((noipa)) static void call(void (*step)(void)) { step(); sink++; }
static void inner(void) { spin(500); }
static void outer(void) { call(inner); spin(100); }
int main(void) { for (int n = 0; n < 20; n++) call(outer); }
END
    expect_status 0 qosprof signatures --hide call p.json
    expect_text out 'hidden code, such as call, runs inside itself'
    expect_status 0 qosprof signatures --hide call --hide outer p.json
    expect_equal "$(grep -c Caution out)" 0
}

test_the_pointer_to_why_names_only_the_erratic_calls() {
    build <<'END'
QOSPROF_CONTEXT static void pass(int n) { spin(n); }
QOSPROF_CONTEXT static void frame(int n) {
    pass(9000);
    pass(n % 2 * 1000);
}
int main(void) { for (int n = 0; n < 40; n++) frame(n); }
END
    local hidden
    for hidden in nothing pass; do
        expect_status 0 qosprof signatures --only spin --hide $hidden p.json
        eval "$(grep '^  qosprof why' out) --json" >why
        expect_json why '.functions[0] | [.name, .count, (.cov * 10 | round)]' '["spin",40,10]'
    done
}

test_notes_on_a_deep_context_leave_its_name_readable() {
    local i
    {
        echo '__attribute__((noipa)) static void descend_into_the_tree(int n) {'
        echo '    if (n > 0) descend_into_the_tree(n - 1); spin(100); sink++; }'
        echo '#define TWICE() descend_into_the_tree(1); descend_into_the_tree(9)'
        echo 'QOSPROF_CONTEXT static void f0(void) { for (int n = 0; n < 9000; n++) { TWICE(); } }'
        for ((i = 1; i <= 12; i++)); do
            echo "QOSPROF_CONTEXT static void f$i(void) { f$((i - 1))(); }"
        done
        echo 'int main(void) { f12(); }'
    } | build
    expect_status 0 qosprof signatures p.json
    expect_text out '[14] descend_into_the_tree'
    expect_text out '(recursive)'
    expect_equal "$(awk 'length > 100' out)" ''
}

test_long_names_and_deep_trees_fit_100_columns() {
    local i long=a_function_with_a_name_that_goes_on_and_on_for_longer_than_any_column_could_possibly_hold
    {
        echo "QOSPROF_CONTEXT static void ${long}_0(int n) { spin(n); }"
        for ((i = 1; i <= 30; i++)); do
            echo "QOSPROF_CONTEXT static void ${long}_$i(int n) { ${long}_$((i - 1))(n); }"
        done
        echo "int main(void) { for (int n = 0; n < 9; n++) { ${long}_30(900); ${long}_3(99); } }"
    } | build
    expect_status 0 qosprof signatures -o s.json p.json
    expect_text out '[32] spin'
    expect_text out 'possibly_hold_30'
    qosprof signatures --check s.json p.json >>out
    expect_equal "$(awk 'length > 100' out)" ''
}

test_the_manual_shows_what_its_commands_print_and_its_pointer_works() {
    run_documented "$ROOT/docs/signatures.md"
    expect_documented_output "$ROOT/docs/signatures.md"
    eval "$(grep '^  qosprof why' out)" >why
    expect_text why 'calls of key_frame'
}

test_the_samples_read_as_they_did() {
    local check=(qosprof signatures --json --check)
    expect_status 0 qosprof signatures --json --min-count 1 "$samples/profile-1.json"
    diff "$samples/signatures-written-1.json" out
    expect_status 0 "${check[@]}" "$samples/signatures-written-1.json" "$samples/profile-1.json"
    diff "$samples/signatures-check-1.json" out
    sed '1s/^/\xef\xbb\xbf/; s/$/\r/' "$samples/signatures-written-1.json" >windows.json
    "${check[@]}" windows.json "$samples/profile-1.json" | cmp - out
    expect_status 0 "${check[@]}" "$samples/signatures-1.json" "$samples/profile-1.json"
    expect_json out '[.low.signatures, .high.signatures]' '[2,1]'
}

# refuse MESSAGE ARGUMENT...
refuse() {
    expect_status 2 qosprof signatures "${@:2}"
    expect_text err "$1"
    expect_empty out
}

# refuse_edit MESSAGE FILTER
refuse_edit() {
    jq "$2" "$samples/signatures-1.json" >bad.json
    refuse "bad.json: $1" --check bad.json "$samples/profile-1.json"
}

test_mistakes_are_named() {
    local profile=$samples/profile-1.json set=$samples/signatures-1.json
    refuse 'name a profile'
    refuse '--low: found 0.5, expected at most' --low 0.5 --high 0.2 "$profile"
    refuse '--min-share: found 2' --min-share 2 "$profile"
    refuse '--low' --low -1 "$profile"
    refuse "--kind: found 'middle'" --kind middle "$profile"
    refuse 'but no --check' --fail "$profile"
    refuse 'found --check and --top' --check "$set" --top 1 "$profile"
    refuse "found the clock 'wall', expected 'work'" --check "$set" "$samples/profile-wall-1.json"
    refuse 'expected signatures from `qosprof signatures -o`' --check "$profile" "$set"
    refuse 'nowhere/s.json' -o nowhere/s.json "$profile"
    cp "$profile" qosprof-profile.json
    refuse 'would replace this input' -o ./qosprof-profile.json
    cmp "$profile" qosprof-profile.json

    refuse_edit 'signatures[1].chain: found 0 functions' '.signatures[1].chain = []'
    refuse_edit 'signatures[1].chain' '.signatures[1].chain[0] = "stranger"'
    refuse_edit 'signatures[1].sites: found 1, expected 2' '.signatures[1].sites = [null]'
    refuse_edit 'signatures[1].predictions[0].length' '.signatures[1].predictions[0].length = 2'
    refuse_edit 'signatures[0].kind' '.signatures[0].kind = "middle"'
    refuse_edit 'signatures[3].name' '.signatures += .signatures'
    refuse_edit 'settings.low' '.settings.low = "0,1"'
}
