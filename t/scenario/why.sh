# shellcheck shell=bash
# qosprof why, and the observations that it reads, on programs whose answers are known

# record [RECORD-OPTION]... <SOURCE: leaves p.json.
record() {
    {
        echo '#include <qosprof.h>'
        echo 'static volatile int sink;'
        echo '#define SPIN(n) for (int i = 0; i < (n); i++) sink += i'
        cat
    } >program.c
    qcc "${level--O2}" program.c -o program -pthread
    qosprof record "$@" -o p.json ./program
}

# explain FUNCTION [ARGUMENT]...: leaves its record in result. The shares must make a whole.
explain() {
    expect_status 0 qosprof why --json --function "$@" p.json
    jq '.functions[0]' out >result
    expect_json result '[.causes[].share] | add * 1000 | round' 1000
}

# expect_causes 'KIND NAME PERCENT, ...': those of half a percent or more.
expect_causes() {
    expect_json result '[.causes[] | "\(.kind) \(.name) \(.share * 100 | round)"
        | select(test(" -?0$") | not)] | join(", ")' "$1"
}

# Two independent loops, one with three times the other's deviation, deep under a costlier one.
two_loops() {
    cat <<END
static void steady(void) { SPIN($2 * 20); }
static void major(int n) { SPIN(n & 1 ? $2 * 3 : 0); }
static void minor(int n) { SPIN(n & 2 ? $2 : 0); }
QOSPROF_CONTEXT static void stage(int n) { steady(); major(n); }
QOSPROF_CONTEXT static void frame(int n) { stage(n); minor(n); }
int main(void) { for (int n = 0; n < $1; n++) frame(n); }
END
}

test_the_cause_is_ranked_and_its_ancestors_are_not() {
    for level in -O0 -O2 -O3; do
        two_loops 200 1000 | record
        explain frame
        expect_causes 'iterations major@1 90, iterations minor@1 10'
        expect_json result '[.count, .observed, .causes[0].file, .causes[0].line]' \
            '[200,200,"program.c",5]'
        expect_json result '[.parts[] | select(.share > 0.5) | .name]' \
            '["frame","stage","major","major@1"]'
        expect_json result '.parts[.causes[0].part].times' 1500
    done
}

test_a_sample_gives_the_same_answer() {
    two_loops 200000 20 | record
    explain frame
    expect_json result '.observed < .count / 20' true
    local sampled
    sampled=$(jq '.causes[0].share' result)
    qosprof record --observe all -o p.json ./program
    explain frame
    expect_json result '[.observed, .causes[0].name]' '[200000,"major@1"]'
    expect_json result ".causes[0].share - $sampled | fabs < 0.03" true
}

test_an_outer_count_is_not_blamed_on_what_it_repeats() {
    record <<'END'
static void block(void) { SPIN(100); }
static void key_frame(void) { SPIN(5000); }
static void rows(int n) { for (int row = 0; row < n; row++) block(); }
QOSPROF_CONTEXT static void frame(int n) {
    if (n % 10 == 0)
        key_frame();
    rows(3);
}
int main(void) { for (int n = 0; n < 100; n++) frame(n), rows(n); }
END
    explain 'main > rows'
    expect_causes 'iterations rows@1 100'
    explain frame
    expect_causes 'calls key_frame 100'
    expect_json result '.causes[0].line' 9
}

test_a_branch_is_the_own_code_of_its_loop() {
    record <<'END'
#define TEN(x) x; x; x; x; x; x; x; x; x; x
static void scan(int n) { for (int i = 0; i < 100; i++) if (i < n) { TEN(sink++); } }
QOSPROF_CONTEXT static void plain(int n) { if (n & 1) { TEN(sink--); } }
int main(void) { for (int n = 0; n < 100; n++) scan(n), plain(n); }
END
    explain scan
    expect_causes 'own scan@1 100'
    explain plain
    expect_causes 'own plain 100'
}

test_steady_contexts_that_differ_are_the_callers_doing() {
    record <<'END'
static void fill(int n) { SPIN(n); }
int main(void) { for (int n = 0; n < 50; n++) { fill(100); fill(1000); } }
END
    explain fill
    expect_causes 'caller fill 100'
    expect_json result '[.contexts[].chain]' '["main > fill #2","main > fill #1"]'
    expect_status 0 qosprof why -f 'main > fill #2' p.json
    expect_text out 'Every call cost the same.'
}

test_a_part_that_offsets_another_has_a_negative_share() {
    record <<'END'
static void grow(int n) { SPIN(300 * n); }
static void shrink(int n) { SPIN(100 * (10 - n)); }
QOSPROF_CONTEXT static void frame(int n) { grow(n); shrink(n); }
int main(void) { for (int n = 0; n < 100; n++) frame(1 + n % 9); }
END
    explain frame
    expect_causes 'iterations grow@1 150, iterations shrink@1 -50'
}

test_a_place_is_one_cause_by_whatever_path() {
    record <<'END'
static void copy(int n) { SPIN(n); }
QOSPROF_CONTEXT static void luma(int n) { copy(300 * n); }
QOSPROF_CONTEXT static void chroma(int n) { copy(100 * n); }
QOSPROF_CONTEXT static void frame(int n) { chroma(n); luma(n); }
int main(void) { for (int n = 0; n < 100; n++) frame(n % 7); }
END
    explain frame
    expect_causes 'iterations copy@1 100'
    # shellcheck disable=SC2016
    expect_json result '.parts as $p | $p[$p[$p[.causes[0].part].parent].parent].name' luma
    explain frame --hide copy
    expect_causes 'own luma 75, own chroma 25'
}

test_own_code_is_one_cause_from_any_site() {
    record <<'END'
QOSPROF_CONTEXT static void clip(int n) { if (n & 1) sink += sink + sink + sink; }
QOSPROF_CONTEXT static void frame(int n) { clip(n); clip(n + 2); }
int main(void) { for (int n = 0; n < 100; n++) frame(n); }
END
    explain frame
    expect_causes 'own clip 100'
}

test_recursion_is_explained_by_its_outermost_calls() {
    record <<'END'
static void visit(void) { SPIN(1000); }
static void descend(int depth) { visit(); if (depth) descend(depth - 1); sink++; }
int main(void) { for (int n = 0; n < 60; n++) descend(n % 6); }
END
    explain descend
    expect_json result '[.count, .recursive]' '[60,true]'
    expect_causes 'calls visit 100'
}

test_inner_calls_never_count_where_there_are_no_parts() {
    cat >recursive <<'END'
static void rare(void) { SPIN(1000); }
static void bare(int depth) { if (depth) bare(depth - 1); sink++; }
static void late(int depth, int n) { if (depth) late(depth - 1, n); if (n == 90) rare(); sink++; }
int main(void) { for (int n = 0; n < 100; n++) bare(n < 40 ? 0 : 3), late(5, n); }
END
    level=-O0 record <recursive
    explain bare
    expect_json result '[.count, .observed]' '[100,100]'
    expect_causes 'own bare 100'
    explain late
    expect_json result '[.count, .observed, .parts[1].times]' '[100,100,0.06]'

    level=-O0 record --observe none <recursive
    explain bare
    expect_causes 'unobserved bare 100'
    qosprof why -f bare p.json >out
    expect_text out 'inner calls count too'
}

test_parts_that_overlap_are_pointed_out() {
    level=-O0 record <<'END'
static void list(int depth);
static void item(int depth) { SPIN(100); if (depth) list(depth - 1); }
static void list(int depth) { item(depth), item(depth); }
static void frame(int n) { item(n % 4); }
int main(void) { for (int n = 0; n < 100; n++) frame(n); }
END
    qosprof why -f frame p.json >out
    expect_text out 'some parts hold the same work'
    qosprof why -f list p.json >out
    expect_equal "$(grep -c 'same work' out)" 0
}

test_calls_before_the_first_part_count_after_a_reset() {
    record <<'END'
__attribute__((noinline)) static void rare(void) { SPIN(1000); }
__attribute__((noinline)) static void frame(int n) { if (!n) qosprof_reset(0); if (n == 91) rare(); sink++; }
int main(void) { for (int n = 0; n <= 100; n++) frame(n); }
END
    explain frame
    expect_json result '[.count, .observed, .parts[1].times]' '[100,100,0.01]'
}

test_own_code_that_hides_deeper_parts_says_so() {
    {
        echo 'static void f0(int n) { SPIN(n); }'
        for n in {1..14}; do echo "static void f$n(int n) { f$((n - 1))(n); }"; done
        echo 'int main(void) { for (int n = 0; n < 100; n++) f14(n); }'
    } | level=-O0 record
    explain f14
    expect_json result '[.parts[] | select(.cut_off) | .name]' '["f2"]'
    qosprof why -f f14 p.json >out
    expect_text out 'The own code of f2 takes in calls'
    explain f2
    expect_json result '[.causes[0].name, any(.parts[]; .cut_off)]' '["f0@1",false]'
}

test_the_outermost_call_finds_room_though_it_ends_last() {
    {
        echo 'static void f0(void) { sink++; }'
        for n in {1..12}; do echo "static void f$n(void) { f$((n - 1))(); f$((n - 1))(); }"; done
        echo 'static void extra(int n) { SPIN(n * 1000); }'
        echo 'static void frame(int n) { f12(); extra(n); }'
        echo 'int main(void) { for (int n = 0; n < 10; n++) frame(n); }'
    } | QOSPROF_MEMORY_MIB=16 level=-O0 record
    explain frame
    expect_json result '[.observed, .causes[0].name]' '[10,"extra@1"]'
}

test_threads_and_profiles_pool() {
    {
        two_loops 100 1000 | grep -v main
        cat <<'END'
#include <pthread.h>
static void *run(void *first) { for (int n = 0; n < 100; n++) frame((n & 2) + !!first); return 0; }
int main(void) {
    pthread_t a, b;
    pthread_create(&a, 0, run, &a), pthread_create(&b, 0, run, 0);
    pthread_join(a, 0), pthread_join(b, 0);
}
END
    } | record
    explain frame p.json
    expect_json result '[.count, .observed]' '[400,400]'
    expect_causes 'iterations major@1 90, iterations minor@1 10'
}

test_a_spike_that_the_sample_missed_is_not_blamed_on_the_rest() {
    record <<'END'
static void jitter(int n) { SPIN(n & 3); }
static void rehash(void) { SPIN(1000000); }
QOSPROF_CONTEXT static void insert(int n) { jitter(n); if (n == 777777) rehash(); }
int main(void) { for (int n = 0; n < 1000000; n++) insert(n); }
END
    explain insert
    expect_causes 'unobserved insert 100'
    qosprof why -f insert p.json >out
    expect_text out '--observe all'
    qosprof record --observe all -o p.json ./program
    explain insert
    expect_causes 'calls rehash 100'
}

test_a_profile_without_observations_says_so() {
    two_loops 20 100 | record --observe none
    expect_json p.json 'has("observations")' false
    explain frame
    expect_causes 'unobserved frame 100'
    expect_json out '.cautions | any(test("no observations"))' true
}

test_a_wait_is_found_on_the_wall_clock() {
    record --clock wall <<'END'
#include <unistd.h>
static void compute(int n) { SPIN(100 * (n % 5)); }
QOSPROF_CONTEXT static void fetch(int n) { if (n % 4 == 0) usleep(100000); }
QOSPROF_CONTEXT static void frame(int n) { compute(n); fetch(n); }
int main(void) { for (int n = 0; n < 12; n++) frame(n); }
END
    explain frame
    expect_json result '.causes[0] | [.kind, .name]' '["own","fetch"]'
    expect_json out '.cautions | any(test("lost its core"))' true
}

test_observations_count_what_was_reached_and_how_soon() {
    record <<'END'
QOSPROF_CONTEXT static void rare(void) { sink++; }
static void before(void) { SPIN(500); }
QOSPROF_CONTEXT static void frame(int n) { before(); for (int k = 0; k < 3; k++) if (n % 4 == 0) rare(); }
int main(void) { for (int n = 0; n < 100; n++) frame(n); }
END
    # shellcheck disable=SC2016
    jq '. as $p | def at($name): $p.contexts | map($p.functions[.function].name) | index($name);
        .observations[] | select(.context == at("frame"))
        | {whole: ., frame: $p.contexts[at("frame")], before: $p.contexts[at("before")].max,
           rare: .parts[] | select(.context == at("rare"))}' p.json >result
    expect_json result '[.whole.observed, .whole.weight, .rare.reached, .rare.times]' \
        '[100,100,25,"75"]'
    expect_json result '[.whole.cost == .frame.sum, .whole.squares == .frame.squares]' '[true,true]'
    expect_json result '(.rare.lead | tonumber) / 25 - .before | . >= 0 and . < 20' true
}

test_the_list_has_the_erratic_functions_only() {
    two_loops 200 1000 | record
    qosprof why --json p.json >out
    expect_json out '[.functions[] | [.name, .causes[0].name]]' \
        '[["major","major@1"],["minor","minor@1"]]'
    qosprof why --top 1 - <p.json >out
    expect_text out 'iterations of major@1'
    expect_text out 'and 1 more'
    qosprof why --hide 'm*or' p.json >out
    expect_text out 'No function is erratic'
    qosprof why --hide minor p.json >out
    expect_text out 'qosprof why --function major --hide minor p.json'
}

test_long_names_stay_within_100_columns() {
    local long
    long=$(printf 'x%.0s' {1..150})
    two_loops 200 1000 | sed -E "s/major|frame/&_$long/g" | record
    qosprof why p.json | grep -v 'qosprof why' >out
    qosprof why -f "frame_$long" p.json >>out
    expect_text out 'iterations of major'
    expect_equal "$(awk 'length > 100' out)" ''
}

test_mistakes_are_named() {
    two_loops 20 10 | record
    expect_status 2 qosprof why -f fraem p.json
    expect_text err "did you mean 'frame'?"
    expect_empty out
    expect_status 2 qosprof why
    expect_text err 'name a profile'
    expect_status 2 qosprof why frame
    expect_text err 'give --function'
    expect_status 0 qosprof why -f main p.json
    expect_text out 'One call has no variance'
    expect_status 125 qosprof record --observe some ./program
    expect_text err 'expected none, sample or all'
}

# Each such part would take a walk through all the loops of all the contexts around it.
test_a_part_nested_beyond_belief_is_passed_over() {
    two_loops 20 1000 | record
    # shellcheck disable=SC2016
    jq '.loops[0] as $loop | .loops += [range((.loops | length) + 1; 400) as $id
            | $loop + {id: $id, name: "more@\($id)", parent: ($id - 1)}]
        | (.functions | map(.name) | index("minor")) as $minor
        | (.contexts[] | select(.function == $minor) | .site.loop) = 399' p.json >deep.json
    mv deep.json p.json
    explain frame
    expect_causes 'iterations major@1 90, own frame 10'
}

test_the_samples_keep_their_meaning() {
    qosprof why --json -f frame "$ROOT/t/samples/profile-1-observed.json" >now.json
    # shellcheck disable=SC2016
    jq -e --slurpfile old "$ROOT/t/samples/why-1.json" 'contains($old[0])' now.json
}

test_the_manual_s_commands_run() {
    run_documented "$ROOT/docs/why.md"
    expect_documented_output "$ROOT/docs/why.md"
    expect_text out 'iterations of'
}
