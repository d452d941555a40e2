# shellcheck shell=bash
# What a program built with --qosprof-bake does. The differential test bakes generated loops too.

# shellcheck source=t/scenario/bake-lib.sh
source "$ROOT/t/scenario/bake-lib.sh"

test_a_baked_program_has_no_runtime_and_heeds_no_variable() {
    plan_for_sum
    cat >>main.c <<'EOF'
#include <qosprof.h>
QOSPROF_EXACT __attribute__((constructor)) static void steer(void)
{
    struct qosprof_problem problem;
    QOSPROF_REGION("steering");
    if (qosprof_perforate("", &problem) == -1 && qosprof_loop_count() == 0)
        puts(problem.text);
}
EOF
    bake -Wall -Wextra -Werror -o baked main.c sum.c
    QOSPROF_PERFORATE=loop:sum@1:1 QOSPROF_PROFILE=written QOSPROF_STRICT=1 expect_status 0 ./baked
    expect_equal "$(cat out)" $'the program was built with a baked plan, and has no runtime\n20'
    expect_empty err
    [[ ! -e written ]] || fail "it wrote a profile"
    expect_equal "$({ readelf -dW baked && nm baked; } | grep -c 'libqosprof\|__qosprof')" 0
    bake -static -o baked main.c sum.c
    expect_equal "$(./baked | tail -n 1)" 20
}

test_code_that_the_plan_does_not_touch_is_what_gcc_makes() {
    local level source=$ROOT/t/perf/programs/sad.c
    for level in -O0 -O3; do
        gcc "$level" -c -o plain.o "$source"
        qcc "$level" "--qosprof-bake=$halved" -c -o baked.o "$source"
        cmp plain.o baked.o
    done
    write_sum_function
    cat sum.c "$ROOT/t/perf/programs/blend.c" >both.c
    gcc -O3 -ffunction-sections -I"$ROOT/t/perf/programs" -c -o plain.o both.c
    qcc -O3 -ffunction-sections -I"$ROOT/t/perf/programs" "--qosprof-bake=$halved" -c -o baked.o both.c
    objcopy -O binary -j .text.startup.main plain.o plain.code
    objcopy -O binary -j .text.startup.main baked.o baked.code
    [[ -s plain.code ]] && cmp plain.code baked.code
}

write_edge_loops() {
    cat >edges.c <<'EOF'
#include <limits.h>
#include <stdio.h>
struct image { int width; long stride; };
static int cells[1000];
#define LOOP(name, ...) __attribute__((noipa)) static long name(int n, struct image *image) \
    { unsigned long sum = 0; __VA_ARGS__; return sum; }
LOOP(to_the_top, int i; for (i = INT_MAX - n; i < INT_MAX; i++) sum = sum * 3 + i; sum += i)
LOOP(from_the_bottom, int i; for (i = INT_MIN + (n & 1); i < INT_MIN + n; i++) sum = sum * 3 + i; sum += i)
LOOP(from_the_top, int i; for (i = INT_MAX; i > INT_MAX - n; i--) sum = sum * 3 + i; sum += i)
LOOP(by_threes, int i; for (i = 1; i <= n; i += 3) sum = sum * 3 + i; sum += i)
LOOP(wraps, unsigned char i; for (i = 250; i != (n & 255); i++) sum = sum * 3 + i; sum += i)
LOOP(steps_over, for (int i = 0; i != n; i += 2) { sum = sum * 3 + i; if (i > 400) break; })
LOOP(never_ends, for (unsigned i = -n; i <= UINT_MAX; i++) { sum = sum * 3 + i; if (i / 99 == 1) break; })
LOOP(bound_shrinks, image->width = n; int *p = &image->width; for (int i = 0; i < image->width; i++) { sum = sum * 3 + i; if (i == 8) *p -= 5; })
LOOP(loads_its_step, int *p = cells; for (int i = 0; i < n; i++) { sum = sum * 3 + *p; p += image->stride; } sum += p - cells)
LOOP(tests_last, int i = 0; do sum = sum * 3 + i; while (++i < n))
LOOP(uncounted, for (int *p = cells; *p < n; p++) sum = sum * 3 + *p)
LOOP(nest, for (int y = 0; y < n; y++) for (int x = y; x < 9; x++) sum = sum * 3 + x + y)
LOOP(sums, int count = 0; for (int i = 0; i < n; i++) { sum += cells[i]; count++; } sum = sum * 999 + count)
LOOP(stores, int out[200] = {0}; for (int i = 0; i < n; i++) out[i] = cells[i] + 1; sum = out[0] + 7 * out[n / 2] + 99 * out[n - !!n])
int main(void)
{
    long (*loops[])(int, struct image *) = {to_the_top, from_the_bottom, from_the_top, by_threes, wraps,
        steps_over, never_ends, bound_shrinks, loads_its_step, tests_last, uncounted, nest, sums, stores};
    for (int i = 0; i < 1000; i++)
        cells[i] = i;
    for (int i = 0; i < sizeof loops / sizeof *loops; i++)
        for (int n = 0; n < 200; n += 1 + n / 20)
            printf("%d %d %ld\n", i, n, loops[i](n, &(struct image){0, 2}));
}
EOF
}

test_loops_at_the_edges_of_their_types_run_as_when_perforated() {
    local setting level
    write_edge_loops
    qcc -o instrumented edges.c
    for setting in 0.5:sample 0.8:sample 0.3:sample 0.9999:sample 0.5:truncate 0.3:truncate-start 0.4:random; do
        expect_baked_alike qcc "$(for_all_loops "$setting")" -O3 edges.c
    done
    for level in -O0 -Og -O1 -Os '-O2 -g -flto' '-O2 -fwrapv' '-O2 -fPIC'; do
        for setting in 0.75:sample 0.7:truncate 0.6:random; do
            # shellcheck disable=SC2086
            expect_baked_alike qcc "$(for_all_loops "$setting")" $level edges.c
        done
    done
}

test_repairs_are_baked_as_the_runtime_makes_them() {
    local setting level
    write_edge_loops
    qcc -o instrumented edges.c
    for level in -O0 '-O3 -flto'; do
        for setting in {0.75:sample,0.3:truncate,0.3:truncate-start,0.5:random}:{scale,fill}; do
            # shellcheck disable=SC2086
            expect_baked_alike qcc "$(for_all_loops "$setting")" $level edges.c
            ! QOSPROF_PERFORATE=$(for_all_loops "$setting" | sed -E 's/:(scale|fill)//g') ./instrumented |
                cmp -s - found || fail "$setting repairs nothing"
            expect_equal "$(nm -u baked | grep -c qosprof)" 0
        done
    done
}

test_the_rates_0_and_1_and_the_last_entry_hold() {
    write_sum
    qcc -O2 --qosprof-bake=loop:sum@1:1:truncate -o baked main.c sum.c
    expect_equal "$(./baked)" 0
    qcc -O2 "--qosprof-bake=$halved,loop:sum.c:4:0" -o baked main.c sum.c
    expect_equal "$(./baked)" 45
}

test_a_baked_loop_leaps_and_is_vectorised() {
    local strategy programs=$ROOT/t/perf/programs
    for strategy in sample truncate truncate-start; do
        expect_status 0 qcc -O3 -fopt-info-loop-optimized-note -c "$programs/blend.c" \
            "--qosprof-bake=loop:blend@1:0.5:$strategy"
        expect_text err 'leaps over skipped iterations'
        grep -q 'blend.c:1[23]:.*loop vectorized' err || fail "$strategy is not vectorised"
    done
}

test_the_part_of_a_baked_loop_that_never_runs_gives_no_warning() {
    cat >bits.c <<'EOF'
static int reversed(int code, int bits)
{
    int result = 0;
    while (bits--) {
        result = result << 1 | (code & 1);
        code >>= 1;
    }
    return result;
}
int five(int code) { return reversed(code, 5); }
EOF
    qcc -O3 -Wall -Wextra -Werror --qosprof-bake=loop:reversed@1:0.5 -c bits.c
}

test_a_short_baked_loop_takes_no_more_code_than_its_edit() {
    local programs=$ROOT/t/perf/programs
    sed 's/row++/row += 2/; s/+= stride/+= 2 * stride/' "$programs/sad.c" >edited.c
    gcc -O3 -I"$programs" -S edited.c
    qcc -O3 --qosprof-bake=loop:sad@1:0.5 -S "$programs/sad.c"
    local baked edited
    baked=$(grep -c $'^\t[a-z]' sad.s) edited=$(grep -c $'^\t[a-z]' edited.s)
    ((baked * 100 <= edited * 105)) || fail "$baked instructions, against $edited for the edit"
}

test_templates_lambdas_and_headers_are_baked_in_every_unit() {
    cat >total.h <<'EOF'
#include <string>
#include <vector>
namespace stats {
template <typename T> T total(const std::vector<T> &items)
{
    T sum{};
    for (const T &item : items)
        sum += item;
    return sum;
}
inline auto last = [](int n) { int found = 0; for (int i = 0; i < n; i++) found = found * 3 + i; return found; };
}
EOF
    cat >one.cc <<'EOF'
#include "total.h"
#include <cstdio>
int other(int);
int main(int n, char **)
{
    std::vector<std::string> words{"a", "b", "c", "d", "e", "f", "g"};
    printf("%s %d %d\n", stats::total(words).c_str(), stats::last(14 + n), other(n));
}
EOF
    printf '#include "total.h"\nint other(int n) { return stats::total<int>({1, 2, 4, 8, 16}) + stats::last(8 + n); }' >two.cc
    q++ -std=c++17 -o instrumented one.cc two.cc
    expect_baked_alike q++ "$(for_all_loops 0.5:sample)" -std=c++17 -O2 -flto one.cc two.cc
    expect_baked_alike q++ "$(for_all_loops 0.5:random)" -std=c++17 -O1 one.cc two.cc
}

test_loops_that_throw_or_catch_are_baked() {
    cat >throws.cc <<'EOF'
#include <cstdio>
#include <string>
[[gnu::noipa]] static int check(int i) { if (i % 6 == 4) throw i; return i; }
int catches(int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        try { sum += check(i); } catch (int thrown) { sum *= thrown; }
    return sum;
}
int throws(int n)
{
    int i = 0, sum = 0;
    try {
        for (; i < n; i++) { std::string text(i, 'x'); sum += check(text.size()); }
    } catch (int) { sum = sum * 100 + i; }
    return sum;
}
int main(int n, char **) { printf("%d %d\n", catches(20 * n), throws(20 * n)); }
EOF
    q++ -o instrumented throws.cc
    expect_baked_alike q++ "$(for_all_loops 0.5:sample)" -O2 throws.cc
    expect_baked_alike q++ "$(for_all_loops 0.3:truncate-start)" -O2 -fnon-call-exceptions throws.cc
}

test_fortran_and_openmp_loops_are_baked() {
    local setting
    write_fortran
    qfortran -fopenmp -o instrumented total.f90
    for setting in 0.5:sample 0.3:truncate 0.3:truncate-start 0.5:random; do
        expect_baked_alike qfortran "$(for_all_loops "$setting")" -fopenmp -O2 total.f90
    done
    expect_baked_alike qfortran "$(for_all_loops 0.25:sample)" -fopenmp -O0 -flto total.f90
    printf '%s\n' 'subroutine both(n, a, s)' 'real :: a(n)' 'do i = 1, n' 'a(i) = i * i' 's = s + i' 'end do' \
        end 'real :: a(11) = 0, s = 1' 'call both(11, a, s)' 'print *, a, s' end >both.f90
    qfortran -o instrumented both.f90
    expect_baked_alike qfortran loop:both@1:0.5:scale -O3 both.f90
    expect_baked_alike qfortran loop:both@1:0.5:truncate-start:fill -O3 both.f90
}

test_random_has_the_seed_of_the_plan_unless_it_is_given_another() {
    write_sum
    sed -i 's/sum(10)/sum(1000)/' main.c
    qcc -o instrumented main.c sum.c
    write_plan ./instrumented "$halved:random"
    edit_plan '.seed = "18446744073709551615"'
    local seeded
    seeded=$(QOSPROF_SEED=18446744073709551615 QOSPROF_PERFORATE=$halved:random ./instrumented)
    [[ $seeded != $(QOSPROF_PERFORATE=$halved:random ./instrumented) ]] || fail "the seed does nothing"
    expect_equal "$(QOSPROF_PLAN=plan.json ./instrumented)" "$seeded"
    bake -o baked main.c sum.c
    expect_equal "$(./baked)" "$seeded"
    bake --qosprof-bake-seed=7 -o baked main.c sum.c
    expect_equal "$(./baked)" "$(QOSPROF_SEED=7 QOSPROF_PLAN=plan.json ./instrumented)"
}
