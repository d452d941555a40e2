# shellcheck shell=bash
# What only some versions of GCC do. Each test holds for any GCC that can compile it.

needs_gcc() {
    (($(gcc -dumpversion | cut -d. -f1) >= $1)) || skip "needs GCC $1"
}

# profile PROGRAM: leaves its output in out, and report.json.
profile() {
    QOSPROF_PROFILE=raw.json expect_status 0 "$1"
    qosprof report --all --json raw.json >report.json
}

# This needs GCC to keep the block around each inlined call, even without -g.
test_call_sites_inside_inlined_helpers_are_told_apart() {
    cat >sites.c <<'EOF'
static volatile int sink, one = 1;
static inline void spin(int n) { for (int i = 0; i < n; i++) sink = i; }
__attribute__((noinline)) static void far(int n) { sink = n; }
__attribute__((always_inline)) static inline void helper(int n) { spin(n); far(n); }
int main(void)
{
    helper(one);
    helper(2 * one);
    helper(3 * one);
}
EOF
    for options in -O2 '-O2 -g' '-O3 -flto'; do
        # shellcheck disable=SC2086
        qcc $options -fchecking=2 sites.c -o sites
        profile ./sites
        expect_json report.json '[.contexts[] | "\(.path[-1])=\(.count)"] | sort | join(" ")' \
            'far=1 far=1 far=1 main=1 spin=1 spin=1 spin=1'
    done
}

# From GCC 14, a caller relies on the range that the last optimiser found for its callee's result.
test_a_caller_sees_the_result_of_a_perforated_callee() {
    cat >range.c <<'EOF'
#include <stdio.h>
__attribute__((noinline)) static int sum(void)
{
    int total = 0;
    for (int i = 0; i < 10; i++)
        total += i;
    return total;
}
__attribute__((noinline)) static int twice(void) { return 2 * sum(); }
int main(void) { printf("%d %d\n", sum(), twice()); }
EOF
    for options in -O2 -O3 -Os '-O2 -flto'; do
        # shellcheck disable=SC2086
        qcc $options -fchecking=2 range.c -o range
        expect_equal "$(./range)" '45 90' "$options"
        expect_equal "$(QOSPROF_PERFORATE=loop:sum@1:0.5 ./range)" '20 40' "$options"
        QOSPROF_PERFORATE=loop:sum@1:0.5 profile ./range
        expect_equal "$(cat out)" '20 40' "$options, profiled"
    done
}

test_an_assumption_may_hold_a_loop() {
    needs_gcc 13
    cat >assume.cc <<'EOF'
#include <cstdio>
static inline bool positive(const int *a, int n)
{
    for (int i = 0; i < n; i++)
        if (a[i] <= 0)
            return false;
    return true;
}
__attribute__((noinline)) int sum(const int *a, int n)
{
    int total = 0;
    for (int i = 0; i < n; i++) {
        [[assume(positive(a, n))]];
        total += a[i];
    }
    [[assume(({ int k = 0; while (k < n) k++; k; }) < 100)]];
    return total;
}
int main() { int a[] = {1, 2, 3, 4}; printf("%d\n", sum(a, 4)); }
EOF
    for options in -O0 -O2 '-O2 -flto'; do
        # shellcheck disable=SC2086
        q++ $options -fchecking=2 assume.cc -o assume
        expect_equal "$(./assume)" 10
        QOSPROF_PERFORATE=loop:sum@1:0.5 profile ./assume
        expect_equal "$(cat out)" 4
        expect_json report.json '[.loops[] | select(.invocations > 0).name]' '["sum@1"]'
    done
}

# Ten million calls deep: a frame for each would overflow the stack.
test_a_musttail_call_stays_a_jump() {
    needs_gcc 15
    cat >tail.c <<'EOF'
#include <stdio.h>
static inline long two(void) { long s = 0; for (int i = 0; i < 2; i++) s += 1; return s; }
long pong(long n, long total);
__attribute__((noinline)) long ping(long n, long total)
{
    for (int i = 0; i < 4; i++)
        total += 10;
    if (n == 0)
        return total;
    [[gnu::musttail]] return pong(n - 1, total);
}
__attribute__((noinline)) long pong(long n, long total)
{
    for (int i = 0; i < 9; i++)
        if (i > n % 2)
            [[gnu::musttail]] return ping(n, total + two());
    return -1;
}
long relay(long n, long total) { [[gnu::musttail]] return ping(n, total + two()); }
int main(void) { printf("%ld\n", relay(10000000, 0)); }
EOF
    ulimit -s 8192
    for options in -O0 -Og -O2 -O3 '-O2 -flto'; do
        # shellcheck disable=SC2086
        qcc $options -fchecking=2 tail.c -o tail
        expect_equal "$(./tail)" 420000042 "$options"
        expect_equal "$(QOSPROF_PERFORATE=loop:ping@1:0.5 ./tail)" 220000022 "$options"
        QOSPROF_PERFORATE=loop:ping@1:0.5 profile ./tail
        expect_equal "$(cat out)" 220000022 "$options, profiled"
    done
}

test_break_and_continue_may_name_their_loop() {
    needs_gcc 15
    cat >named.c <<'EOF'
#include <stdio.h>
void walk(int n)
{
rows:
    for (int y = 0; y < n; y++) {
    columns:
        for (int x = 0; x < n; x++) {
        cases:
            switch (x) {
            case 0: continue columns;
            case 1: while (n) break cases; return;
            case 2: if (y == 4) break rows; continue rows;
            }
            printf("%d%d ", y, x);
        }
        printf("never ");
    }
    puts("end");
}
int main(void) { walk(6); walk(6); }
EOF
    for level in -O0 -O2; do
        qcc -std=c2y "$level" -Wall -Werror -fchecking=2 named.c -o named
        profile ./named
        expect_equal "$(uniq out)" '01 11 21 31 41 end'
        expect_json report.json '[.loops[] | [.invocations, .iterations]]' '[[2,10],[10,30],[10,10]]'
        QOSPROF_STRICT=1 QOSPROF_PERFORATE=loop:walk@1:0.5 expect_status 0 ./named
        expect_equal "$(uniq out)" '01 21 41 end'
    done
}

test_hardened_control_flow_and_scrubbed_stacks() {
    needs_gcc 14
    write_sum_function
    echo 'int sum(int); int main(void) { return sum(10); }' >main.c
    for option in -fhardened -fharden-control-flow-redundancy -fstrub=all -fstrub=at-calls; do
        qcc -O2 "$option" -w -fchecking=2 main.c sum.c -o program
        expect_status 45 ./program
        QOSPROF_PERFORATE=loop:sum@1:0.5 expect_status 20 ./program
        QOSPROF_PROFILE=raw.json expect_status 45 ./program
    done
}

test_bit_precise_integers_count_and_step() {
    needs_gcc 14
    cat >bits.c <<'EOF'
#include <stdio.h>
#define F(name, T) __attribute__((noinline)) T name(T n, T step) \
    { T s = 0, p = 0; for (T i = 0; i < n; i++) { s += i + p; p += step; } return s; }
F(tiny, unsigned _BitInt(7)) F(wide, _BitInt(100)) F(huge, _BitInt(900))
volatile int ten = 10, one = 1;
int main(void) { printf("%d %d %d\n", (int)tiny(ten, one), (int)wide(ten, one), (int)huge(ten, one)); }
EOF
    for level in -O0 -O2; do
        qcc "$level" -fchecking=2 bits.c -o bits
        profile ./bits
        expect_equal "$(cat out)" '90 90 90'
        expect_equal "$(QOSPROF_PERFORATE=loop:tiny@1:0.5,loop:wide@1:0.2:truncate ./bits)" '40 56 90'
    done
}

test_openmp_may_tile_and_unroll() {
    needs_gcc 15
    cat >tiles.c <<'EOF'
#include <stdio.h>
int a[8][8];
int main(void)
{
    int s = 0;
#pragma omp tile sizes(2, 2)
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++)
            a[i][j] = i + j;
#pragma omp parallel for reduction(+ : s) num_threads(2)
#pragma omp unroll partial(2)
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++)
            s += a[i][j];
    printf("%d\n", s);
}
EOF
    for level in -O0 -O2; do
        qcc "$level" -fopenmp -fchecking=2 tiles.c -o tiles
        expect_equal "$(./tiles)" 448
        profile ./tiles
        expect_equal "$(cat out)" 448
    done
}
