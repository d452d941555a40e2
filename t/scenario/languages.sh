# shellcheck shell=bash
# OpenMP, coroutines, precompiled headers, and objects that plain gcc links

# counts PROGRAM LOOP: its invocations and iterations.
counts() {
    qosprof record -o profile.json -- "$1" >/dev/null
    qosprof report --all --json profile.json |
        jq -r --arg name "$2" '.loops[] | select(.name == $name) | "\(.invocations) \(.iterations)"'
}

write_openmp() {
    cat >"$1" <<'EOF'
#include <stdio.h>
#include <string.h>
#define LOOP(name, directive, ...)                       \
    static void name(int n, int step)                    \
    {                                                    \
        char ran[13];                                    \
        strcpy(ran, "............");                     \
        _Pragma(directive) __VA_ARGS__;                  \
        printf("%s ", ran);                              \
    }
LOOP(fixed, "omp parallel for", for (int i = 0; i < n; i++) ran[i] = 'x')
LOOP(dynamic, "omp parallel for schedule(dynamic, 5)",
     for (long i = n - 1; i >= 0; i -= step) { if (i == 7) continue; ran[11 - i] = 'x'; })
LOOP(pointer, "omp parallel for schedule(static, 1) default(none) shared(ran, n)",
     for (char *p = ran; p != ran + n; p++) *p = 'x')
LOOP(simd, "omp simd", for (unsigned i = 0; i <= n - 1U; i++) ran[i] = 'x')
LOOP(both, "omp parallel for simd", for (int i = 0; i < n; i++) ran[i] = 'x')
LOOP(collapsed, "omp parallel for collapse(2)",
     for (int i = 0; i < 3; i++) for (int j = 0; j < 4; j++) ran[4 * i + j] = 'x')
LOOP(ordered, "omp parallel for ordered", for (int i = 0; i < n; i++) ran[i] = 'x')
LOOP(tasks, "omp taskloop shared(ran)", for (int i = 0; i < n; i++) ran[i] = 'x')
LOOP(teams, "omp teams distribute parallel for", for (int i = 0; i < n; i++) ran[i] = 'x')
LOOP(linear, "omp parallel for linear(step)", for (int i = 0; i < n; i++) ran[step++ - 1] = 'x')
int main(int argc, char **argv)
{
    int n = 11 + argc;
    fixed(n, argc), dynamic(n, argc), pointer(n, argc), simd(n, argc), both(n, argc);
    collapsed(n, argc);
    if (argv)
        puts("");
    ordered(n, argc), tasks(n, argc), teams(n, argc), linear(n, argc);
}
EOF
}

# skipping SETTING: the first line of output, with each loop that allows it so perforated.
skipping() {
    local entries
    entries=$(printf "loop:%s:$1," {fixed,dynamic,pointer,simd,both}@1 collapsed@2)
    QOSPROF_STRICT=1 QOSPROF_PERFORATE=${entries%,} ./program | sed -n 1p
}

test_openmp_loops_skip_the_same_iterations_on_any_threads() {
    local build threads drawn=
    write_openmp main.c
    write_openmp main.cc
    gcc -fopenmp main.c -o plain
    for build in 'qcc -O0 main.c' 'qcc -O3 -flto main.c' 'q++ -O2 main.cc'; do
        $build -fopenmp -fchecking=2 -Wall -Wextra -Wno-unused-parameter -Werror -o program
        expect_equal "$(loop_reasons ./program)" "fixed@1: dynamic@1: pointer@1: simd@1: both@1:\
 collapsed@1:openmp collapsed@2: ordered@1:openmp tasks@1:openmp teams@1:openmp linear@1:openmp"
        for threads in 1 5; do
            export OMP_NUM_THREADS=$threads
            expect_equal "$(./program)" "$(./plain)"
            expect_equal "$(skipping 0.5)" \
                'x.x.x.x.x.x. x.x...x.x.x. x.x.x.x.x.x. x.x.x.x.x.x. x.x.x.x.x.x. x.x.x.x.x.x. '
            expect_equal "$(skipping 0.25:truncate)" \
                'xxxxxxxxx... xxxx.xxxx... xxxxxxxxx... xxxxxxxxx... xxxxxxxxx... xxx.xxx.xxx. '
            drawn=${drawn:-$(skipping 0.5:random)}
            expect_equal "$(skipping 0.5:random)" "$drawn"
        done
        [[ ${drawn:0:12} == *x* && ${drawn:0:12} == *.* ]] || fail "random skipped $drawn"
        expect_equal "$(counts ./program dynamic@1)" '5 12'
        expect_equal "$(counts ./program ordered@1)" '5 12'
        expect_equal "$(counts ./program tasks@1 | cut -d ' ' -f 2)" 12
    done
    qcc -O2 main.c -o program
    expect_equal "$(skipping 0.5 | cut -c 1-25)" 'x.x.x.x.x.x. x.x...x.x.x.' 'without -fopenmp'
}

test_openmp_loops_over_containers_and_in_templates_are_perforated() {
    cat >main.cc <<'EOF'
#include <cstdio>
#include <vector>
template <typename T> T total(const std::vector<T> &values)
{
    T sum = 0, scanned = 0;
#pragma omp parallel for reduction(+ : sum)
    for (auto p = values.begin(); p < values.end(); ++p)
        sum += *p;
#pragma omp parallel for reduction(+ : sum)
    for (T value : values)
        for (int i = 0; i < 100; i++)
            sum += value;
#pragma omp simd reduction(inscan, + : scanned)
    for (int i = 0; i < 4; i++) {
        scanned += i;
#pragma omp scan inclusive(scanned)
        sum += 10000 * scanned;
    }
    return sum;
}
int main() { std::printf("%d %g\n", total<int>({1, 2, 4, 8}), total<double>({1, 2, 4, 8})); }
EOF
    q++ -O2 -fopenmp -fchecking=2 main.cc -o program
    expect_equal "$(loop_reasons ./program)" 'total@1: total@2: total@3: total@4:openmp'
    expect_equal "$(./program)" '101515 101515'
    expect_equal "$(QOSPROF_PERFORATE=loop:total@1:0.5,loop:total@2:0.5:truncate ./program)" \
        '100305 100305'
}

test_loops_in_coroutines_are_listed_and_counted() {
    local level
    cat >main.cc <<'EOF'
#include <coroutine>
#include <cstdio>
struct Generator {
    struct promise_type {
        int value;
        Generator get_return_object() { return {Handle::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(int next) { value = next; return {}; }
        void return_void() {}
        void unhandled_exception() { value = -1; }
    };
    using Handle = std::coroutine_handle<promise_type>;
    Handle handle;
};
template <typename T> Generator sums(T count)
{
    for (T round = 1; round <= count; round++) {
        int sum = 0;
        for (int i = 0; i < 10; i++)
            sum += i * round;
        co_yield sum;
    }
    throw count;
}
int main()
{
    Generator::Handle handle = sums(3).handle;
    do {
        handle.resume();
        std::printf("%d ", handle.promise().value);
    } while (!handle.done());
    handle.destroy();
}
EOF
    for level in -O0 -O2; do
        q++ -std=c++20 "$level" -fchecking=2 -Wall -Werror main.cc -o program
        expect_equal "$(loop_reasons ./program | sed 's/main@1:.*//')" 'sums@1:coroutine sums@2:coroutine '
        expect_equal "$(./program)" '45 90 135 -1 '
        expect_equal "$(counts ./program sums@2)" '3 30'
        expect_equal "$(counts ./program sums@1)" '4 3'
    done
}

test_a_precompiled_header_keeps_its_loops() {
    cat >all.h <<'EOF'
#include <qosprof.h>
inline int unused(int n) { while (n > 9) n--; return n; }
inline int sum(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }
template <typename T> T twice(T n) { T s = 0; while (n--) { QOSPROF_LOOP_NAME(down); s += 2; } return s; }
EOF
    printf '#include "all.h"\nint main() { return sum(10) + twice(10); }\n' >main.cc
    q++ -O2 main.cc -o parsed
    q++ -O2 -x c++-header all.h -o all.h.gch
    q++ -O2 -fchecking=2 -H main.cc -o program 2>used
    expect_text used '! all.h.gch'
    expect_equal "$(qosprof loops --json ./program)" "$(qosprof loops --json ./parsed)"
    expect_equal "$(loop_reasons ./program)" 'unused@1:unused sum@1: twice@down:'
    QOSPROF_PERFORATE=loop:sum@1:0.5,loop:twice@down:0.5 expect_status 30 ./program
    
    g++ -O2 -I"$ROOT/runtime/include" main.cc -o plain
    expect_status 65 ./plain
}

test_the_constructor_gets_along_with_those_of_coverage_under_lto() {
    write_sum_function
    echo 'int sum(int); int main(void) { for (int i = 0;; i++) if (i) return sum(10); }' >main.c
    qcc -O2 -flto --coverage main.c sum.c -o program
    QOSPROF_PERFORATE=loop:sum@1:0.5 expect_status 20 ./program
}

test_a_loop_at_the_start_of_a_switch_draws_no_warning() {
    echo 'void g(void); void f(int i) { switch (i) for (;;) g(); }
        void h(int i) { switch (i) do g(); while (i--); }' >switch.c
    qcc -Werror -c switch.c
}

test_a_program_linked_by_plain_gcc_says_why_it_ignores_the_variables() {
    local link name
    write_sum_function
    cat >main.c <<'EOF'
#include <stdio.h>
int sum(int);
int main(void) { printf("%d\n", sum(10)); }
EOF
    qcc -O2 -fchecking=2 -c sum.c main.c
    for link in -pie -no-pie -static -fuse-ld=gold; do
        gcc "$link" main.o sum.o -o program
        QOSPROF_CC=gcc expect_status 0 ./program
        expect_empty err
        QOSPROF_PERFORATE=loop:1:0.5 QOSPROF_PROFILE=profile.json expect_status 0 ./program
        expect_equal "$(cat out)" 45
        expect_equal "$(wc -l <err)" 1 "lines with $link"
        expect_text err 'qosprof: the QOSPROF_ variables are ignored, since this program was linked'
        QOSPROF_STRICT=1 expect_status 0 ./program
        QOSPROF_STRICT=1 QOSPROF_PERFORATE=loop:1:0.5 expect_status 125 ./program
    done
    for name in PLAN PROFILE TRACE HOLD_PLAN SIGNATURES CONTROL; do
        expect_status 125 env QOSPROF_STRICT=1 "QOSPROF_$name=1" ./program
    done
}
