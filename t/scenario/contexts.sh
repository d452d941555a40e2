# shellcheck shell=bash
# What a profile says of calls and loops, at every optimisation level.
# shellcheck disable=SC2016

# at_each_level CHECK SOURCE [OPTION...]: builds ./program and calls CHECK, for each level.
at_each_level() {
    local level compiler=qcc
    [[ $2 == *.c ]] || compiler=q++
    for level in -O0 -O1 -O2 -O3 -Os; do
        echo "at $level" >&2
        "$compiler" "$level" -fchecking=2 "${@:2}" -o program
        "$1"
    done
}

# profile [STATUS]: runs ./program, and leaves raw.json and report.json.
profile() {
    expect_status "${1:-0}" env QOSPROF_PROFILE=raw.json ./program
    qosprof report --all --json raw.json >report.json
}

# A path is written as calls prints it: "main/f#2/g".
readonly definitions='
    def place: [.path, .sites] | transpose
        | map(.[0] + (if .[1] > 1 then "#\(.[1])" else "" end)) | join("/");
    def context($path): first(.contexts[] | select(place == $path)) // error($path);
    def loop($name): first(.loops[] | select(.name == $name)) // error($name);
    def calls: [.contexts[] | "\(place)=\(.count)"] | sort | join(" ");
    def trips: [.loops[] | "\(.name)=\(.invocations)x\(.iterations)"] | join(" ");
    def nesting: [.nesting[] | select(.outer) | "\(.outer)>\(.inner):\(.via)"] | sort | join(" ");'

# expect_report FILTER EXPECTED
expect_report() {
    expect_equal "$(jq -cr "$definitions $1" report.json)" "$2" "$1"
}

# Each context's total is its own work and its callees'. That holds unless recursion is mutual.
expect_work_to_add_up() {
    expect_json raw.json '.contexts as $all | [$all | keys[] as $i | $all[$i]
        | .total - .self - ([$all[] | select(.parent == $i).total] | add // 0)] | unique' '[0]'
    expect_report '.total == ([.functions[].self] | add)' true
}

# In a call of spin, the same work is done n times. FUNCTION decides whether it gets a frame.
write_spin() {
    cat >"$1" <<'END'
#include <setjmp.h>
#include <stdlib.h>
#ifndef FUNCTION
#define FUNCTION static
#endif
static volatile int sink, one = 1;
FUNCTION void spin(int n) { for (int i = 0; i < n; i++) sink = i; }
END
    cat >>"$1"
}

# both_ways CHECK SOURCE
both_ways() {
    at_each_level "$@" '-DFUNCTION=static inline __attribute__((always_inline))'
    at_each_level "$@" '-DFUNCTION=static __attribute__((noinline))'
}

check_statistics() {
    profile
    expect_work_to_add_up
    expect_report calls 'main/spin#2=1 main/spin#3=4 main/spin=1 main=1'
    # Calls of 100, 200, 300 and 400 iterations lie evenly between the least and the most.
    expect_report 'context("main/spin#3") | ((.max - .min) / 3) as $gap
        | [$gap >= 300, $gap % 100, .total == .self, .total == 2 * (.min + .max),
           .mean == .total / 4, (.stddev / $gap - (1.25 | sqrt) | fabs < 0.001)]' \
        '[true,0,true,true,true,true]'
    expect_report 'context("main/spin") | [.stddev, ([.min, .max, .mean, .total] | unique | length)]' \
        '[0,1]'
    expect_report '(context("main/spin#3") | (.max - .min) / 300) as $each
        | (context("main/spin#2").total - context("main/spin").total) / $each / 10 | round' 100
}

test_a_context_has_exact_statistics_with_or_without_a_frame() {
    write_spin statistics.c <<'END'
int main(void)
{
    spin(1000 * one);
    spin(2000 * one);
    for (int i = 0; i < 4; i++)
        spin(100 * (1 + (i + 2) % 4) * one);
}
END
    both_ways check_statistics statistics.c
}

test_squares_of_long_calls_do_not_overflow() {
    cat >long.c <<'END'
static volatile long length = 4400000000;
static inline long count(long n) { long sum = 0; for (long i = 0; i < n; i++) sum += 3; return sum; }
int main(void)
{
    long sum = 0;
    for (int i = 0; i < 7; i++)
        sum += count(length);
    return sum != 21 * length;
}
END
    qcc -O3 long.c -o program
    profile
    expect_report 'context("main/count") | [.count, .min > 4294967296, .min == .max, .stddev]' \
        '[7,true,true,0]'
    expect_json raw.json '.contexts[1] | (.squares | tonumber) / .min / .min * 1e9 | round' 7000000000
}

check_sites() {
    profile
    expect_work_to_add_up
    expect_report calls "main/rows#2/spin=5 main/rows#2=1 main/rows/spin=6 main/rows=2 \
main/spin#2=1 main/spin#3=1 main/spin#4=1 main/spin=1 main=1"
    expect_report trips 'main@1=1x2 rows@1=3x11 spin@1=15x54'
}

test_sites_within_a_helper_or_a_macro_keep_their_numbers_when_lines_move() {
    local padding
    write_spin sites.c <<'END'
#define BOTH(a, b) do { spin(a); /*PAD*/ spin(b); } while (0)
#define TWICE(call) do { call; call; } while (0)
static inline void three(void) {
    spin(10);
    /*PAD*/
    spin(20);
    spin(30);
}
int main(void) {
    three();
    BOTH(40, 50);
    TWICE(spin(60));
}
END
    for padding in {0..5}; do
        sed -i '1s|^|/* more */\n|; s|/\*PAD\*/|/* more */ \\\n&|' sites.c
        qcc -O2 sites.c -o program
        profile
        jq -c '[.contexts[1:] | sort_by(.sites)[] | .total]' report.json >"totals.$padding"
        cmp totals.0 "totals.$padding"
    done
    expect_json totals.0 '[length, .[0] < .[1] and .[1] < .[2]]' '[7,true]'
}

test_call_sites_are_told_apart_and_inlining_changes_no_count() {
    write_spin sites.c <<'END'
#define TWICE(n) (spin(n), spin(n + 1))
FUNCTION void rows(int n) { for (int i = 0; i < n; i++) spin(4); }
int main(void)
{
    for (int i = 0; i < 2; i++)
        rows(3);
    rows(5 * one);
    spin(1); spin(2);
    TWICE(3);
}
END
    both_ways check_sites sites.c
}

check_pointer_calls() {
    profile
    expect_work_to_add_up
    expect_report calls 'main/few/spin=4 main/few=4 main/many/spin=3 main/many=3 main=1'
}

test_a_call_through_a_pointer_has_a_context_for_each_callee() {
    write_spin pointer.c <<'END'
static void few(void) { spin(one); }
static void many(void) { spin(9 * one); }
static void (*volatile table[])(void) = {few, many};
int main(void) { for (int i = 0; i < 7; i++) table[i % 2](); }
END
    at_each_level check_pointer_calls pointer.c
}

check_nesting() {
    profile
    expect_report trips 'main@1=1x3 main@2=3x6 main@3=1x0 rows@1=6x24 spin@1=24x120'
    expect_report nesting 'main@1>main@2:source main@2>rows@1:call rows@1>spin@1:call'
    expect_report '[loop("spin@1"), context("main/rows/spin"), loop("rows@1"), context("main/rows"),
        loop("main@2"), loop("main@1"), context("main")] | map(.total) | [.[0] >= 120, . == sort]' \
        '[true,true]'

    QOSPROF_PERFORATE=loop:rows@1:0.5,loop:spin@1:0.4:truncate profile
    expect_report '[loop("rows@1", "spin@1") | .invocations, .iterations, .skipped]' \
        '[6,12,12,12,36,24]'
}

check_rate_0() {
    profile
    mv report.json off.json
    QOSPROF_PERFORATE=loop:main@1:0,loop:main@2:0,loop:rows@1:0,loop:spin@1:0 profile
    grep -v '^  "perforate"' report.json | diff off.json -
}

write_nest() {
    write_spin nest.c <<'END'
FUNCTION void rows(int n) { for (int i = 0; i < n; i++) spin(5); }
int main(void)
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 2 * one; j++)
            rows(4 * one);
    while (!one)
        sink = 0;
}
END
}

test_loops_count_their_iterations_skips_and_work_across_calls() {
    write_nest
    both_ways check_nesting nest.c
}

test_a_switch_at_rate_0_changes_no_work() {
    write_nest
    at_each_level check_rate_0 nest.c
}

check_early_exits() {
    profile 3
    expect_work_to_add_up
    expect_report calls 'main/find=2 main/jump/spin=3 main/jump=1 main/quit/spin=2 main/quit=1 main=1'
    expect_report trips \
        'find@1=2x6 find@2=6x52 jump@1=1x3 main@1=1x2 main@2=1x5 quit@1=1x2 spin@1=5x50'
    expect_report '[loop("jump@1").total >= context("main/jump/spin").total,
        loop("jump@1").total <= context("main/jump").total,
        loop("quit@1").total >= context("main/quit/spin").total,
        loop("quit@1").total <= context("main/quit").total] | all' true
}

test_return_break_goto_longjmp_and_exit_end_what_they_leave() {
    write_spin exits.c <<'END'
static jmp_buf back;
FUNCTION int find(int wanted)
{
    for (int i = 0; i < 10; i++)
        for (int j = 0; j < 10; j++)
            if (10 * i + j == wanted)
                return i;
    return -1;
}
static void jump(void) { for (int i = 0;; i++) { spin(10); if (i == 2 * one) longjmp(back, 1); } }
static void quit(void) { for (int i = 0;; i++) { spin(10); if (i == one) exit(3); } }
int main(void)
{
    for (int i = 0; i < 9; i++) {
        sink = find(25 * one);
        if (i == one)
            break;
    }
    for (int i = 0; i < 9; i++)
        if (i == 4 * one)
            goto out;
out:
    if (!setjmp(back))
        jump();
    quit();
}
END
    both_ways check_early_exits exits.c
}

check_exceptions() {
    profile
    expect_work_to_add_up
    expect_report '[.functions[] | select(.name | test("^(main|risk|spin)$")) | .count]' '[1,4,16]'
    expect_report 'context("main/spin").count' 2
    expect_report trips 'main@1=1x4 risk@1=4x14 spin@1=16x160'
    expect_report nesting 'main@1>risk@1:call main@1>spin@1:call risk@1>spin@1:call'
    expect_report '[context("main/risk/spin"), loop("risk@1"), context("main/risk")]
        | map(.total) | . == sort' true
}

test_an_exception_ends_the_calls_and_loops_that_it_leaves() {
    write_spin throw.cc <<'END'
FUNCTION void risk(int bad)
{
    for (int i = 0; i < 5; i++) {
        spin(10);
        if (i == bad)
            throw i;
    }
}
int main()
{
    for (int i = 0; i < 4; i++) {
        try {
            risk(i % 2 ? one : -1);
        } catch (int) {
            spin(10);
        }
    }
}
END
    both_ways check_exceptions throw.cc
}

check_recursion() {
    profile
    expect_work_to_add_up
    expect_report calls 'main/walk/spin=31 main/walk=31 main=1'
    expect_report trips 'spin@1=31x93 walk@1=31x30'
    expect_report 'context("main/walk") as $walk | [$walk.max == $walk.total,
        $walk.total < $walk.count * $walk.mean, loop("walk@1").total <= $walk.total] | all' true
    expect_report nesting 'walk@1>spin@1:recursion walk@1>walk@1:recursion'
}

test_recursion_counts_every_call_and_its_work_once() {
    write_spin walk.c <<'END'
static void walk(int depth)
{
    spin(3);
    for (int i = 0; i < (depth ? 2 * one : 0); i++)
        walk(depth - 1);
}
int main(void) { walk(4 * one); }
END
    at_each_level check_recursion walk.c
}

check_work_limit() {
    QOSPROF_WORK_LIMIT=100000 profile 124
    expect_work_to_add_up
    expect_report calls 'main/wait=3 main=1'
    expect_report '[loop("main@1") | .invocations, .iterations]' '[1,3]'
    expect_report 'loop("wait@1") | [.invocations, .iterations > 1000, .total > 99000]' \
        '[3,true,true]'
    expect_report 'context("main/wait").max > 99000' true
}

test_the_work_limit_keeps_the_counts_of_the_loops_that_it_stops() {
    write_spin stuck.c <<'END'
FUNCTION void wait(int n) { while (n == 2 * one) sink = n; }
int main(void) { for (int i = 0; i < 5; i++) wait(i); }
END
    both_ways check_work_limit stuck.c
}

# When the runtime calls the program's own memcpy, that call's counts go to spare memory.
test_calls_that_count_nowhere_have_room_for_all_their_loops() {
    cat >many.c <<'END'
#include <stddef.h>
#define X4(code) code code code code
static volatile int never;
extern int after[4096];
void *memcpy(void *to, const void *from, size_t length)
{
    X4(X4(X4(while (never) continue;)))
    for (size_t i = 0; i < length; i++)
        ((char *)to)[i] = ((const char *)from)[i];
    return to;
}
int main(void)
{
    int harm = 0;
    memcpy(&harm, after, sizeof harm);
    for (int i = 0; i < 4096; i++)
        harm |= after[i];
    return harm;
}
END
    echo 'int after[4096];' >after.c
    qcc -O0 -fno-builtin many.c after.c -o program
    profile
    expect_report '[loop("memcpy@64", "memcpy@65") | .invocations, .iterations]' '[1,0,1,4]'
}

# GCC computes the second product only where it lacks the first, and so cannot fuse it with the sum.
test_profiling_rounds_as_the_sleeping_program_does() {
    grep -qw fma /proc/cpuinfo || skip 'the processor is no x86 with fused multiply-add'
    cat >fused.c <<'END'
#include <stdio.h>
static volatile double tenth = 0.1, sink;
__attribute__((noipa)) double residue(double a, double b, int early)
{
    if (early)
        sink = a * b;
    else
        sink = 0;
    for (int i = 0; i < early; i++)
        sink = i;
    return a * b - 1;
}
int main(void) { printf("%a %a\n", residue(tenth, 10, 0), residue(tenth, 10, 1)); }
END
    local level flags=(-mfma)
    # Later versions move nothing that can trap across a loop, unless they can thread a jump past it.
    (($(gcc -dumpversion | cut -d. -f1) < 13)) || flags+=(-fno-trapping-math)
    for level in -O2 -O3; do
        qcc "$level" "${flags[@]}" fused.c -o program
        profile
        expect_equal "$(<out)" "$(./program)" "at $level"
    done
}

test_a_loop_counts_its_recursion_through_a_pointer_that_is_declared_const() {
    cat >deep.c <<'END'
static int walk(int depth);
static int (*volatile next)(int) __attribute__((const)) = walk;
static int walk(int depth)
{
    int sum = 1;
    for (int i = 0; i < 2 && depth; i++)
        sum += next(depth - 1 - i * (depth > 1));
    return sum;
}
int main(void) { return next(3) != 9; }
END
    qcc -O3 deep.c -o program
    profile
    expect_report trips 'walk@1=9x8'
}
