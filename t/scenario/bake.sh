# shellcheck shell=bash
# --qosprof-bake. The differential test bakes generated loops too.

readonly halved=loop:sum@1:0.5

# write_plan PROGRAM ENTRIES: plan.json, with a row for each of the program's loops.
write_plan() {
    QOSPROF_PROFILE=profile.json "$1" >/dev/null
    jq --arg entries "$2" '{format: "qosprof-explore", version: 1, best: {perforate: $entries},
        candidates: [.loops[] | {loop: .name, file, line, fingerprint}]}' profile.json >plan.json
}

plan_for_sum() {
    write_sum
    qcc -o instrumented main.c sum.c
    write_plan ./instrumented "$halved"
}

edit_plan() {
    jq "$1" plan.json >edited.json
    mv edited.json plan.json
}

bake() {
    qcc --qosprof-bake=plan.json "$@"
}

# expect_baked_alike WRAPPER ENTRIES ARGUMENT...: as ./instrumented does under those entries.
expect_baked_alike() {
    "$1" -fchecking=2 "--qosprof-bake=$2" -o baked "${@:3}"
    QOSPROF_STRICT=1 QOSPROF_PERFORATE=$2 ./instrumented >expected
    ./baked >found
    cmp -s expected found || fail "$*: $(diff expected found | head -n 6)"
    ! ./instrumented | cmp -s - found || fail "$2 changes nothing"
}

# for_all_loops SETTING: entries for each loop of ./instrumented, outside main, that allows it.
for_all_loops() {
    qosprof loops --json ./instrumented | jq -r --arg setting "$1" '
        ($setting | split(":")) as [$rate, $strategy, $repair]
        | [.loops[] | select(.function | test("^(main|MAIN__)$") | not)
           | select(.strategies | index($strategy))
           | select($repair == null or (.repairs | index($repair))) | "loop:\(.name):\($setting)"]
        | join(",")'
}

# ---- The program ----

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

write_fortran() {
    cat >total.f90 <<'EOF'
subroutine total(n, s)
  integer :: n, s, i, j
  do i = 1, n  ! rows
    do j = n, 1, -2
      s = mod(s * 3 + i + j, 100003)
    end do
  end do
  !$omp parallel do reduction(+:s)
  do i = 1, 100
    s = s + i * i
  end do
end
integer :: s = 0
call total(21, s)
print *, s
end
EOF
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

# ---- Changed loops ----

test_comments_layout_and_edits_elsewhere_are_no_change() {
    plan_for_sum
    printf '\357\273\277' >sum.c
    sed 's/$/\r/' >>sum.c <<'EOF'
/* Don't { */
static int before(int n) { while (n > 9) n--; return n; }
int sum(int n) { int total = before(0); for (int i=0;  // }
         i<n;
         i ++)
    {
	total /* ; */ += \
i;
    }
    return total; }
EOF
    expect_status 0 bake -O3 -save-temps -o baked main.c sum.c
    expect_empty err
    expect_equal "$(./baked)" 20
    mv sum.c moved.c
    bake -o baked main.c moved.c
    expect_equal "$(./baked)" 20
}

test_a_changed_loop_is_refused_when_it_is_compiled() {
    local edit
    plan_for_sum
    cp sum.c original.c
    for edit in 's/+= i/+= 2 * i/' 's/i < n/i <= n/' 's/total += i;/{ & total++; }/' \
        's/^    for/    while (n > 99) n--;\n&/'; do
        sed "$edit" original.c >sum.c
        LC_ALL=C expect_status 1 bake -c sum.c
        expect_text err sum.c:4:
        expect_text err "error: cannot bake '$halved': the loop has changed since the plan"
    done
}

fingerprints() {
    "$1" -w "${@:2}" -o printed
    QOSPROF_PROFILE=profile.json ./printed >/dev/null
    jq -r '.loops[] | "\(.line)-\(.last_line) \(.fingerprint)"' profile.json
}

test_a_fingerprint_covers_the_loop_statement_and_no_more() {
    cat >loops.cc <<'EOF'
#include <cassert>
#define EACH(i, n) for (int i = 0; i < n; i++)
int main(int n, char **) {
    int all[] = {1'000, '}'};
    EACH(j, n) { assert(j < 9);
    }
    do n--;
    while (n > 5);
    for (int one :
         all)
        if (one) { n += sizeof R"x(}")x"; n++; }
        else n += sizeof "\"}";
#if 1
    while (n > 0) {
#else
    while (n < 0) {
#endif
#if 0
        it's {
#endif
        n--;
    }
#ifdef AFTER
#endif
}
EOF
    fingerprints q++ loops.cc >first
    expect_equal "$(cut -d ' ' -f 1 first | xargs)" '5-6 7-8 9-12 14-22'
    sed -i '1s/^/\n/' loops.cc
    fingerprints q++ -O3 -DNDEBUG loops.cc >second
    expect_equal "$(cut -d ' ' -f 2 second)" "$(cut -d ' ' -f 2 first)"
}

test_a_fortran_loop_has_one_fingerprint_in_either_form() {
    cat >free.f90 <<'EOF'
s = 0; do i = 1, 3; dot = 1; s = s + dot; end do
do 10 i = 1, & ! it's
  & 3
  do 10 j = 1, 2
10 s = s + j
print *, s
end
EOF
    cat >fixed.f <<'EOF'
      S = 0
      DO I = 1, 3
C     END DO
        DOT = 1
        S = S +
     &      DOT
      ENDDO
      DO 10 I=1,3
      DO 10 J=1,2
   10 S=S+J
      END
EOF
    fingerprints qfortran free.f90 >first
    fingerprints qfortran -O2 fixed.f >second
    expect_equal "$(cut -d ' ' -f 1 second | xargs)" '2-7 8-10 9-10'
    expect_equal "$(cut -d ' ' -f 2 first)" "$(cut -d ' ' -f 2 second)"
    write_plan ./printed "loop:$(jq -r '.loops[0].name' profile.json):0.5"
    sed -i 's/DOT = 1/DOT = 2/' fixed.f
    expect_status 1 qfortran -w --qosprof-bake=plan.json -c fixed.f
    expect_text err 'the loop has changed'
}

test_a_plan_of_the_first_release_is_checked_as_far_as_it_can_be() {
    local plan=--qosprof-bake=$ROOT/t/samples/explore-1.json
    printf 'int main(void) { int s = 0; for (int i = 0; i < 10; i++) s += i; return s; }' >pair.c
    expect_status 0 qcc "$plan" -Werror -o baked pair.c
    expect_text err 'whose loop was on line 17; the plan has no fingerprint'
    expect_status 20 ./baked
    mv pair.c other.c
    expect_status 1 qcc "$plan" -o baked other.c
    expect_text err "the loop (pair.c:17) has changed or gone; 'baked' has another of that name, at other.c:1"
}

# ---- What cannot be baked ----

test_what_a_loop_does_not_allow_is_refused_with_the_reason() {
    echo 'int length(char *p) { int n = 0; for (; *p; p++) n++; return n; }' >length.c
    LC_ALL=C expect_status 1 qcc --qosprof-bake=loop:length@1:0.5:truncate -c length.c
    expect_text err "cannot bake 'loop:length@1:0.5:truncate': the loop does not allow the strategy truncate: "
    expect_status 1 qcc --qosprof-bake=loop:length@1:0.5:fill -c length.c
    expect_text err 'does not allow the repair fill: '
    expect_status 1 qcc --qosprof-bake=loop:length@1:0.5 --qosprof-exclude-file='*' -c length.c
    expect_text err '(excluded)'
}

test_bad_plans_and_options_get_clear_errors() {
    local option message
    plan_for_sum
    echo '{"format": x}' >broken.json
    jq '.candidates[0].fingerprint = 7' plan.json >number.json
    jq '.seed = -1' plan.json >seed.json
    while IFS='|' read -r option message; do
        # shellcheck disable=SC2086
        expect_status 1 qcc $option -c sum.c
        expect_text err "$message"
    done <<'EOF'
--qosprof-bake=missing.json|--qosprof-bake=missing.json: No such file
--qosprof-bake=broken.json|line 1, column 12: found 'x', expected a JSON value
--qosprof-bake=profile.json|expected "qosprof-explore"
--qosprof-bake=number.json|the fingerprint of sum@1 is 7; expected 16 hexadecimal digits
--qosprof-bake=seed.json|its seed is -1; expected a whole number
--qosprof-bake|has no value
--qosprof-bake=loop:sum@1:1.5|'loop:sum@1:1.5': the rate '1.5' is above 1
--qosprof-bake=loop:1:0.5|'loop:1:0.5': a loop has no number until the program is linked
--qosprof-bake=loop:f@1~a.c-3fa2c1-2:0.5|only their order in the program
--qosprof-bake=plan.json --qosprof-bake-seed=x|is 'x'; expected a whole number
--qosprof-bake-seed=1|expected --qosprof-bake=PLAN too
--qosprof-bake=plan.json -m32|only for the compiler's default ABI
EOF
    { printf '\357\273\277' && sed 's/$/\r/' plan.json; } >'saved by hand.json'
    qcc '--qosprof-bake=saved by hand.json' -o baked main.c sum.c
    expect_equal "$(./baked)" 20
}

# ---- Links ----

expect_gone() {
    expect_status 1 bake -o refused "$@"
    expect_text err "cannot bake '$halved': 'refused' and its libraries hold no such loop (sum.c:4)"
    [[ ! -e refused ]] || fail "the refused program is still there"
}

test_a_loop_that_no_unit_holds_is_refused_by_the_link() {
    plan_for_sum
    gcc -c sum.c
    expect_gone main.c sum.o
    bake -c sum.c
    ar rc libsum.a sum.o
    echo 'int sum(int n) { return n * (n - 1) / 2; }' >formula.c
    expect_gone main.c formula.c libsum.a
    expect_gone -flto main.c formula.c
}

test_archives_partial_links_and_shared_libraries_may_hold_the_loops() {
    plan_for_sum
    mkdir lib
    bake -O2 -flto -c sum.c
    gcc -flto -o linked-by-gcc main.c sum.o
    bake -fPIC -c sum.c
    ar rc libsum.a sum.o
    echo 'main.c -L. -lsum' >arguments
    bake -s -Wl,--gc-sections -o archived @arguments
    bake -r -o part.o sum.o
    bake -o parted main.c part.o
    bake -shared -o lib/libinner.so sum.o
    echo 'int sum(int); int outer(int n) { return sum(n); }' >outer.c
    # shellcheck disable=SC2016
    bake -shared -fPIC -o lib/libouter.so outer.c -Llib -linner -Wl,-rpath,'$ORIGIN'
    bake -Dsum=outer -o indirect main.c lib/libouter.so
    expect_equal "$(./linked-by-gcc) $(./archived) $(./parted) $(./indirect)" '20 20 20 20'
    expect_status 1 bake --qosprof-bake-program='lib*.so' -shared -fPIC -o libempty.so outer.c
    expect_text err 'hold no such loop'
}

test_an_object_from_another_plan_is_refused_by_the_link() {
    plan_for_sum
    bake -c sum.c
    edit_plan '.best.perforate = ""'
    expect_status 1 bake main.c sum.o
    expect_text err "the loop at sum.c:4 was baked as '$halved', from another plan"
    bake main.c sum.c
    expect_equal "$(./a.out)" 45
}

test_a_link_that_lacks_the_option_says_so() {
    plan_for_sum
    bake -c main.c sum.c
    expect_status 0 qcc main.o sum.o
    expect_text err "'sum.o' has a baked plan, but this link lacks --qosprof-bake"
    expect_equal "$(./a.out) $(grep -c libtool err)" '20 0'
    mkdir .libs
    mv sum.o .libs
    expect_status 0 qcc main.o .libs/sum.o
    expect_text err 'libtool links with the CC that configure was given'
}

test_the_tools_name_baking_as_a_cause_of_no_profile() {
    write_sum
    qcc "--qosprof-bake=$halved" main.c sum.c
    expect_status 125 qosprof record ./a.out
    expect_text err './a.out has a baked plan, and so no probes'
    expect_status 125 qosprof record sh -c ./a.out
    expect_text err 'a baked program writes none'
    expect_status 0 qosprof loops ./a.out
    expect_text err 'built with --qosprof-bake lists no loops'
    expect_status 2 qosprof explore ./a.out
    expect_text err 'if it is baked'
}

test_a_mistyped_name_gets_the_nearest_of_all_units() {
    write_sum
    sed 's/sum/sums/' sum.c >sums.c
    expect_status 1 qcc --qosprof-bake=loop:sum@2:0.5 sums.c main.c sum.c
    expect_text err "hold no such loop (did you mean 'sum@1'?)"
    expect_status 1 qcc --qosprof-bake=loop:product@1:0.5 main.c sum.c
    expect_text err 'hold no such loop; it has gone'
    expect_status 0 qcc "--qosprof-bake=$halved" sums.c main.c sum.c
    expect_empty err
}

test_the_other_programs_of_a_build_are_left_alone() {
    mkdir one two
    echo 'int main(void) { int s = 0; for (int i = 0; i < 10; i++) s += i; return s; }' >one/main.c
    sed 's/10/5/' one/main.c >two/main.c
    qcc -o instrumented one/main.c
    printf '#!/bin/sh\n./instrumented\nexit 0\n' >run && chmod +x run
    write_plan ./run loop:main@1:0.5
    expect_status 1 bake -o second two/main.c
    expect_text err --qosprof-bake-program=NAME
    bake --qosprof-bake-program=first -o first one/main.c
    bake --qosprof-bake-program=first -o second two/main.c
    expect_status 20 ./first
    expect_status 10 ./second
}

# ---- Build systems ----

test_the_test_programs_of_build_systems_link() {
    plan_for_sum
    local compiler="qcc --qosprof-bake=$PWD/plan.json"
    printf '%s\n' 'AC_INIT([sum], [1])' AC_PROG_CC 'AC_CHECK_FUNCS([puts])' >configure.ac
    autoconf
    expect_status 0 ./configure "CC=$compiler"
    expect_text out 'checking for puts... yes'
    printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(Sum C)' \
        'add_executable(program main.c sum.c)' >CMakeLists.txt
    CC=$compiler cmake -B by-cmake && cmake --build by-cmake
    printf '%s\n' "project('sum', 'c')" "executable('program', 'main.c', 'sum.c')" >meson.build
    CC=$compiler meson setup by-meson && meson compile -C by-meson
    expect_equal "$(by-cmake/program) $(by-meson/program)" '20 20'
}

test_the_plan_is_a_prerequisite() {
    plan_for_sum
    bake -MMD -MP -c sum.c
    expect_equal "$(xargs <sum.d)" 'sum.o: sum.c plan.json plan.json:'
    expect_equal "$(bake -MM sum.c)" 'sum.o: sum.c plan.json'
    write_fortran
    qfortran --qosprof-bake=plan.json -cpp -MD -c total.f90
    expect_text total.d plan.json
}

test_ccache_and_precompiled_headers_notice_a_changed_plan() {
    local rate expected
    plan_for_sum
    export CCACHE_DIR=$PWD/cache
    cp sum.c sum.h
    echo '#include "sum.h"' >user.c
    qcc --qosprof-bake=loop:other@1:0.5 sum.h
    while read -r rate expected; do
        edit_plan ".best.perforate = \"loop:sum@1:$rate\""
        ccache qosprof-gcc --qosprof-bake=plan.json -c sum.c -o front.o
        QOSPROF_CC='ccache gcc' bake -c sum.c -o behind.o
        bake -o front main.c front.o
        bake -o behind main.c behind.o
        bake -o precompiled main.c user.c
        expect_equal "$(./front) $(./behind) $(./precompiled)" "$expected $expected $expected"
    done <<<$'0.5 20\n0.75 12\n0.5 20'
    bake sum.h
    expect_status 0 bake -H -o precompiled main.c user.c
    expect_text err '! sum.h.gch'
    expect_equal "$(./precompiled)" 20
}

write_cmake_project() {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(Sum C)' 'find_package(QoSProf REQUIRED)' \
        'add_library(sum sum.c)' 'add_executable(program main.c)' \
        'target_link_libraries(program sum)' "qosprof_instrument($1)" >CMakeLists.txt
}

test_cmake_builds_again_when_the_plan_changes_and_checks_its_links() {
    plan_for_sum
    write_cmake_project 'sum BAKE plan.json'
    cmake -G Ninja -B 'a build' -Werror=dev -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON \
        -DCMAKE_POLICY_DEFAULT_CMP0069=NEW
    cmake --build 'a build'
    expect_equal "$('a build/program')" 20
    expect_equal "$(readelf -d 'a build/program' | grep -c qosprof)" 0
    edit_plan '.best.perforate = "loop:sum@1:0.75"'
    cmake --build 'a build'
    expect_equal "$('a build/program')" 12
    edit_plan '.best.perforate = "loop:f::lambda#1::operator[]%2C@1:0.5"'
    expect_status 1 cmake --build 'a build'
    expect_text out "cannot bake 'loop:f::lambda#1::operator[]%2C@1:0.5': 'program' and"
    write_cmake_project 'sum BAKE plan.json BAKE_PROGRAMS other* BAKE_SEED 3'
    cmake --build 'a build'
    echo '[' >plan.json
    expect_status 1 cmake -B 'a build'
    expect_text err 'line 2, column 1: found the end of the file'
}

test_the_commands_in_the_manual_work() {
    write_sum
    sed -i 's/sum(10)/sum(300000)/' main.c
    sed -i 's/total += i;/total = (total + i) >> 1;/' sum.c
    echo 'int main(void) { return 0; }' >tool.c
    printf 'made: main.o sum.o\n\t%s\n' "\$(CC) -o \$@ \$^" >Makefile
    write_cmake_project 'sum program'
    run_documented "$ROOT/docs/shipping.md"
    local expected
    expected=$(QOSPROF_PLAN=plan.json ./program)
    [[ $expected != $(./program) ]] || fail "the plan changes nothing"
    expect_json plan.json '.candidates[0].fingerprint | length' 16
    expect_equal "$(./shipped) $(./made) $(release/program)" "$expected $expected $expected"
}
