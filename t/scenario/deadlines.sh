# shellcheck shell=bash
# qosprof deadlines, on programs whose answers are known

readonly samples=$ROOT/t/samples

# record COMPILER ARGUMENT...: leaves p.json, on the clock $clock.
record() {
    "$@" -o program
    qosprof record --clock "${clock-work}" -o p.json ./program
}

# Of 200 frames, every tenth is 100 times as costly. Light ones take under 2k, heavy ones over 10k.
record_frames() {
    cat >frames.c <<'END'
#include <qosprof.h>
#include <stdlib.h>
static volatile int sink;
static void draw(int n) { for (int i = 0; i < n; i++) sink += i; }
static void idle(void) { for (int i = 0; i < 9; i++) sink--; }
static int twice(int n) { return 2 * n; }
QOSPROF_CONTEXT static void menu(void) { draw(100); }
QOSPROF_CONTEXT static void frame(int n) { draw(n % 10 ? 100 : 10000); }
int main(int argc, char **argv) {
    for (int n = 0; n < twice(100); n++) {
        QOSPROF_REGION("whole scene");
        menu();
        if (n == 150 && getenv("CRASH")) abort();
        frame(n);
    }
    QOSPROF_REGION("menu");
    if (argc > 1) idle();
}
END
    record qcc -O2 frames.c
}

# check STATUS REQUIREMENT [ARGUMENT]...: leaves the requirement's record in result.
check() {
    expect_status "$1" qosprof deadlines --json -r "$2" "${@:3}" p.json
    jq '.requirements[0]' out >result
}

# refuse REQUIREMENT TEXT
refuse() {
    expect_status 2 qosprof deadlines -r "$1" p.json
    expect_text err "$2"
    expect_empty out
}

test_each_verdict_has_its_status() {
    record_frames
    check 0 '80% of frame within 5k' --strict
    expect_json result '[.verdict, .count, .within[], .observed.least]' '["met",200,180,180,0.9]'
    expect_json result '[.lower_bound, .upper_bound] | map(. * 1e6 | round)' '[858011,932739]'
    expect_json result '.slack.least <= 5000 - .min and .slack.most == 5000 - .min' true

    check 0 '88% of frame within 5k'
    expect_json result '[.verdict, .passed, .calls_needed > 200]' '["unproven",true,true]'
    check 1 '88% of frame within 5k' --strict
    check 0 '88% of frame within 5k' --strict --confidence 60%

    check 1 '95% of frame within 5k'
    expect_json result '[.verdict, .conclusive, .slack.least == 5000 - .max]' '["missed",true,true]'
    check 1 '91% of frame within 5k'
    expect_json result '[.verdict, .conclusive]' '["missed",false]'
}

test_one_unit_of_work_decides_at_the_extremes() {
    record_frames
    local cost
    cost=$(qosprof report --json --all p.json | jq '.contexts[] | select(.path[-1] == "menu") | .max')
    check 0 "95% of function menu within $cost" --strict
    expect_json result '[.slack[]]' '[0,0]'
    check 1 "95% of function menu within $((cost - 1))"
    expect_json result '[.within[], .slack[]]' '[0,0,-1,-1]'
}

test_a_miss_names_a_context_that_can_be_asked_for() {
    record_frames
    check 1 '99% of draw within 5k'
    expect_json result '[.count, (.contexts[] | .chain, .count, .too_long.least)]' \
        '[400,"main > frame > draw",200,20]'
    check 1 '99% of main > frame > draw within 5k'
    expect_json result '[.count, .within.most]' '[200,180]'
    check 0 '98% of menu>draw within 5k' --strict
    expect_status 1 qosprof deadlines -r '99% of draw within 5k' p.json
    expect_text out 'qosprof why --function draw p.json'
}

test_regions_count_and_profiles_pool() {
    record_frames
    check 0 '90% of whole scene within 5k' p.json p.json
    expect_json result '[.kind, .count, .within[]]' '["region",600,540,540]'
    qosprof merge p.json p.json p.json | qosprof deadlines --json -r '90% of whole scene within 5k' - |
        cmp - out
    expect_status 2 qosprof deadlines -r 'all of main within 5k' p.json "$samples/profile-wall-1.json"
    expect_text err clock
}

test_what_the_profile_cannot_answer_is_refused_with_the_remedy() {
    record_frames
    refuse '95% of frames within 5k' "did you mean 'frame'?"
    refuse '95% of region whole-scene within 5k' "did you mean 'whole scene'?"
    refuse '95% of idle within 5k' "'idle' is in the program, but no call"
    refuse '95% of twice within 5k' QOSPROF_CONTEXT
    refuse '95% of menu within 5k' "write 'function menu' or 'region menu'"
    refuse '95% of region frame within 5k' 'is a function, not a region'
    refuse '95% of whole scene > frame within 5k' 'is a region, not a function'
    refuse '95% of menu > frame within 5k' "as in 'main > frame'"
    refuse '95% of frame within 33ms' 'record --clock wall'
    refuse '95% of frame at 30/s +-5' 'a rate needs the wall clock'
    cp "$samples/profile-wall-1.json" p.json
    refuse '95% of decode within 33' 'give it a unit'
    refuse '95% of decode at 30/s' 'no time from one start to the next'

    expect_status 2 qosprof deadlines -r 'all of a within 1s' -r 'all of b within 1s' p.json
    expect_equal "$(wc -l <err)" 2 "messages"
    expect_status 2 qosprof deadlines p.json
    expect_text err 'found no requirement'
    expect_status 2 qosprof deadlines --file p.json p.json
    expect_text err 'expected a file of requirements'
    expect_status 2 qosprof deadlines --confidence 95 -r 'all of decode within 1s' p.json
    expect_text err "--confidence: found '95'"
}

test_a_crashed_run_is_judged_with_a_caution() {
    record_frames
    CRASH=1 expect_status 134 qosprof record -o p.json ./program
    check 0 '80% of frame within 5k'
    expect_json result '[.count, .within.least]' '[150,135]'
    expect_json out '.cautions[0] | startswith("The profile is partial (signal)")' true
}

test_overloads_pool_and_recursive_calls_count() {
    cat >shapes.cc <<'END'
static volatile int sink;
namespace shapes {
void fill(int n) { for (int i = 0; i < n; i++) sink = i; }
void fill(double n) { for (int i = 0; i < n; i++) sink = i; }
}
void split(int depth) { if (!depth) return shapes::fill(10); split(depth - 1); split(depth - 1); sink = 0; }
int main() { split(4); shapes::fill(9000.0); }
END
    record q++ -O1 shapes.cc
    check 1 '95% of shapes::fill within 1k'
    expect_json result '[.count, .within[]]' '[17,16,16]'
    expect_text result 'The calls of 2 functions are pooled'
    check 1 "95% of $(jq -r '.contexts[0].chain' result) within 1k"
    expect_json result '[.count, .cautions]' '[1,[]]'
    refuse '95% of fill within 1k' "did you mean 'shapes::fill'?"

    check 0 '90% of split within 1M'
    expect_json result .count 31
    expect_text result 'It is recursive'
    refuse '90% of split > split within 1M' 'that chain is recursive'
}

test_a_lambda_s_number_is_not_a_call_site() {
    cat >lambdas.cc <<'END'
static volatile int sink;
int main() {
    auto fill = [](int n) { for (int i = 0; i < n; i++) sink = i; };
    fill(10), fill(9000);
}
END
    record q++ -O1 lambdas.cc
    check 1 'all of main::lambda#1 within 1k'
    expect_json result '[.count, .contexts[0].chain]' '[2,"main > main::lambda#1 #2"]'
    check 0 'all of main > main::lambda#1 #1 within 1k'
    expect_status 1 qosprof deadlines -r 'all of main::lambda#1#2 within 1k' p.json
    expect_text out "qosprof why --function 'main::lambda#1#2'"
}

test_a_full_tree_proves_nothing_of_a_function() {
    {
        echo '#include <qosprof.h>'
        echo 'static volatile int sink;'
        echo 'static void frame(int n) { for (int i = 0; i < n; i++) sink += i; }'
        echo 'static void f0(void) { sink++; }'
        for n in {1..13}; do echo "static void f$n(void) { f$((n - 1))(); f$((n - 1))(); }"; done
        echo 'static void late(void) { frame(9000); }'
        echo 'int main(void) {'
        echo '    for (int n = 0; n < 100; n++) { QOSPROF_REGION("early"); frame(10); }'
        echo '    f13();'
        echo '    for (int n = 0; n < 100; n++) late();'
        echo '}'
    } >large.c
    QOSPROF_MEMORY_MIB=1 record qcc -O0 large.c
    check 1 '95% of frame within 1k' --strict
    expect_json result '[.verdict, .count, .calls_needed]' '["unproven",100,null]'
    check 0 '95% of early within 1k' --strict
    refuse '95% of late within 1k' 'the tree was full'
}

# Only what a sleep guarantees is asserted: it is never short.
test_a_time_is_held_against_the_wall_clock() {
    cat >paced.c <<'END'
#include <qosprof.h>
#include <unistd.h>
QOSPROF_CONTEXT static void tick(void) { usleep(2000); }
int main(void) { for (int i = 0; i < 61; i++) { QOSPROF_REGION("beat"); tick(); } }
END
    clock=wall record qcc -O2 paced.c
    check 0 '95% of tick within 1000s' --strict
    check 1 '5% of beat within 1ms'
    expect_json result '[.count, .within.most]' '[61,0]'
}

# A sleep is never short, so only limits on one side, or very wide ones, are sure.
test_a_rate_is_held_from_start_to_start() {
    cat >paced.c <<'END'
#include <qosprof.h>
#include <unistd.h>
static volatile int sink;
QOSPROF_CONTEXT static void frame(void) { QOSPROF_REGION("tick"); sink++; }
int main(void) { for (int n = 0; n < 21; n++) frame(), usleep(10000); }
END
    clock=wall record qcc -O2 paced.c
    check 1 '50% of frame at 200/s'
    expect_json result '[.count, .too_long[], .min >= 9.9e6]' '[20,20,20,true]'
    check 1 '50% of region tick at 200/s'
    expect_json result '[.count, .too_long[]]' '[20,20,20]'
    check 0 '50% of frame at 1/s'
    check 1 '50% of frame at 0.1/s +-0.05'
    expect_json result '[.too_short[]]' '[20,20]'
    qosprof merge -o twice.json p.json p.json
    expect_json twice.json '.functions[] | select(.name == "frame") | .periods.count' 40
}

test_a_recursive_function_s_rate_is_of_its_outermost_calls() {
    cat >nested.c <<'END'
#include <unistd.h>
static void descend(int depth) { depth ? descend(depth - 1) : (void)usleep(100); }
int main(void) { for (int n = 0; n < 21; n++) descend(3); }
END
    clock=wall record qcc -O0 nested.c
    check 0 '50% of descend at 1/s'
    expect_json result '[.count, .cautions[]]' \
        '[20,"It is recursive, and only its outermost calls start a period."]'
}

# The slow thread's periods alone would meet it.
test_a_rate_is_refused_if_a_thread_s_periods_were_dropped() {
    cat >burst.c <<'END'
#include <pthread.h>
#include <unistd.h>
static volatile int sink;
static void tick(void) { sink++; }
static void *race(void *none) { for (int n = 0; n < 1000000; n++) tick(); return none; }
int main(void) {
    pthread_t other;
    pthread_create(&other, 0, race, 0);
    for (int n = 0; n < 9; n++) tick(), usleep(1000);
    return pthread_join(other, 0);
}
END
    clock=wall record qcc -O0 burst.c -pthread
    jq -e '.functions[] | select(.name == "tick") | .too_quick or .periods.count > 1e6' p.json
    jq -e 'any(.functions[]; .too_quick)' p.json || skip 'this machine reads its clock too slowly'
    qosprof merge -o p.json p.json p.json
    refuse '50% of tick at 1000/s +-999' 'its periods were not kept'
}

test_the_samples_read_as_they_did() {
    local arguments=(--file "$samples/requirements-1.json" profile.json)
    cp "$samples/profile-wall-1.json" profile.json
    expect_status 1 qosprof deadlines --json "${arguments[@]}"
    diff "$samples/deadlines-1.json" out
    expect_json out '[.requirements[].verdict]' '["met","unproven","unresolved","missed"]'
    expect_status 1 qosprof deadlines "${arguments[@]}"
    diff "$samples/deadlines-1.txt" out

    sed '1s/^/\xef\xbb\xbf/; s/$/\r/' "$samples/requirements-1.json" >windows.json
    expect_status 1 qosprof deadlines --file windows.json profile.json
    diff "$samples/deadlines-1.txt" out
}

test_the_commands_of_the_manual_give_its_verdicts() {
    run_documented "$ROOT/docs/deadlines.md"
    expect_documented_output "$ROOT/docs/deadlines.md"
    expect_text out 'met         85% of frame within 20k'
    expect_text out 'missed      99% of draw within 20k'
    expect_text out 'main > frame > draw #2'
    expect_text out 'status 1'
    expect_text out 'Passed: 2 met.'
}
