# shellcheck shell=bash
# A program built with a wrapper does what the plain build does.

# Entries that switch every loop on, at a rate too low to skip anything.
arm_all() {
    qosprof loops --json ./ours |
        jq -r '[.loops[] | "loop:\(.id):0.000000001:\(.strategies[:2][])"] | join(",")'
}

# Functions are compiled in another order.
warnings_in() {
    sed '/: In function/d' "$1" | sort
}

# expect_as_plain FILE [OPTION]...: the same warnings, and the same output and status whether the
# program is asleep, profiled or armed.
expect_as_plain() {
    local plain=gcc ours=qcc level setting status
    [[ $1 == *.c ]] || plain=g++ ours=q++
    for level in ${LEVELS:--O0 -O2}; do
        "$plain" "$level" -Wall -Wextra "$@" -o plain 2>plain.warnings
        expect_status 0 "$ours" "$level" -Wall -Wextra -fchecking=2 "$@" -o ours
        diff <(warnings_in plain.warnings) <(warnings_in err)
        status=0
        ./plain >plain.out || status=$?
        [[ -s plain.out ]] || fail "$1 prints nothing"
        expect_status "$status" ./ours
        expect_empty err
        diff plain.out out
        for setting in QOSPROF_PROFILE=profile.json "QOSPROF_PERFORATE=$(arm_all)"; do
            expect_status "$status" env "$setting" ./ours
            diff plain.out out
        done
    done
}

test_unusual_control_flow_in_c() {
    cat >flow.c <<'EOF'
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
static jmp_buf back;
int variadic(int n, ...)
{
    va_list list;
    int sum = 0;
    va_start(list, n);
    while (n--)
        sum += va_arg(list, int);
    va_end(list);
    return sum;
}
void dive(int n) { for (int i = 0; i < n; i++) if (i == 3) longjmp(back, i); }
int jumps(void)
{
    volatile int landings = 0;
    for (volatile int i = 0; i < 4; i++)
        if (setjmp(back)) landings++; else dive(2 * i);
    return landings;
}
int interpret(const char *code)
{
    static void *const table[] = {&&add, &&twice, &&stop};
    int value = 0;
    for (int i = 0; i < 9; i++) {
        goto *table[code[i] - '0'];
    add: value++; continue;
    twice: value *= 2;
    }
stop:
    return value;
}
int nested(int n)
{
    __label__ out;
    int sum = 0;
    void add(int k) { for (int i = 0; i < k; i++) if ((sum += i) > 20) goto out; }
    for (int i = 0; i < n; i++) add(i);
out:
    return sum;
}
static void tell(int *p) { printf("%d ", *p); }
void scopes(int n)
{
    for (int i = 0; i < n; i++) {
        int a[i + 1], j __attribute__((cleanup(tell))) = i;
        a[i] = ({ if (i == 1) continue; i; });
        if (a[i] == 3) goto out;
    }
out:;
}
int old_style(x, c) float x; char c; { int s = 0; while (c--) s += x; return s; }
int wide(__int128 n) { int s = 0; for (__int128 i = 0; i < n << 70; i += n << 68) s++; return s; }
int main(void)
{
    scopes(9);
    printf("%d %d %d %d %d %d\n", variadic(3, 1, 2, 3), jumps(), interpret("001102"), nested(9),
           old_style(2.5, 3), wide(5));
    return 3;
}
EOF
    LEVELS='-O0 -O1 -O2 -O3 -Os -Og' expect_as_plain flow.c
}

test_a_main_that_never_returns() {
    cat >exits.c <<'EOF'
#include <stdio.h>
#include <stdlib.h>
__attribute__((noreturn)) void finish(int n) { while (n--) printf("%d\n", n); exit(4); }
__attribute__((noreturn)) int main(void) { for (int i = 0; i < 3; i++) puts("on"); finish(2); }
EOF
    expect_as_plain exits.c
}

test_exceptions_and_objects_in_cxx() {
    cat >throws.cc <<'EOF'
#include <cstdio>
#include <string>
#include <vector>
struct Loud {
    int n;
    Loud(int n) : n(n) {}
    ~Loud() { printf("~%d ", n); }
    operator bool() { return n; }
};
void risky(int n) { for (int i = 0; i < n; i++) { Loud l(i); if (i == 2) throw i; } }
void passes_on(int n) { risky(n); }
std::string named_result(int n) { std::string s; while (n--) s += 'x'; return s; }
int by_value(std::vector<int> v)
{
    int s = 0;
    for (auto i = v.rbegin(); i != v.rend(); ++i)
        s += *i;
    return s;
}
constexpr int triangle(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }
static_assert(triangle(4) == 6);
int main()
{
    for (int n = 0; n < 5; n++)
        try { passes_on(n); } catch (int i) { printf("caught %d ", i); }
    int n = 4;
    while (Loud l{n--}) if (l.n == 2) goto out;
out:
    printf("%s %d %d\n", named_result(3).c_str(), by_value({1, 2}), triangle(n + 4));
}
EOF
    expect_as_plain throws.cc
}

test_a_callee_that_turns_out_not_to_throw() {
    cat >late.cc <<'EOF'
#include <cstdio>
struct Loud { ~Loud() { puts("done"); } };
int inner(int), outer(int);
int outer(int n) { return inner(n) + 1; }
int inner(int n) { return 2 * n; }
int main() { Loud loud; printf("%d\n", outer(5)); }
EOF
    expect_as_plain late.cc
}

test_a_bound_is_not_read_before_the_test_would_read_it() {
    cat >bound.c <<'EOF'
#include <stdio.h>
#include <stdlib.h>
struct list { int count; };
void check(const struct list *l) { if (!l) { puts("no list"); exit(0); } }
void walk(const struct list *l) { for (int i = 0; check(l), i < l->count; i++) puts("item"); }
int main(void) { struct list *volatile none = 0; walk(none); }
EOF
    for level in -O0 -O2; do
        qcc "$level" bound.c -o bound
        expect_status 0 ./bound
        expect_text out 'no list'
        QOSPROF_PROFILE=profile.json expect_status 0 ./bound
        expect_text out 'no list'
    done
}

test_warnings_are_those_of_plain_gcc() {
    cat >warns.c <<'EOF'
#include <stdio.h>
int a[4];
int sets_in_loop(void) { int last; for (int i = 0; i < 4; i++) last = a[i]; return last; }
int may_not_set(int n) { int x; if (n > 3) x = a[1]; while (n-- > 9) a[0]++; puts(""); return x; }
int no_return(int n) { while (n--) if (a[n]) return n; }
int endless(void) { for (;;) if (a[0]++) return 1; }
void overruns(void) { for (int i = 0; i <= 4; i++) a[i] = i; }
void falls(int n) { switch (n) { case 0: while (n < 3) n++; case 1: a[0] = n; } }
void unused(unsigned n) { int set; for (int i = 0; i < n; i++) set = i; }
int main(void) { printf("%d\n", sets_in_loop()); }
EOF
    expect_as_plain warns.c
    for warning in return-type aggressive-loop implicit-fallthrough sign-compare unused-but-set; do
        expect_text plain.warnings "[-W$warning"
    done
}

test_loops_in_a_switch_add_no_warnings() {
    cat >cases.c <<'EOF'
#include <stdio.h>
int g(int n) { return n & 1; }
#define CASES(name, ...) int name(int n) { switch (n) { __VA_ARGS__ } out: return 0; goto out; }
CASES(endless, case 0: for (;;) if (g(n++)) return 1; case 1: g(1);)
CASES(scoped, case 0: for (int i = 0;; i++) if (g(i)) goto out; case 1: g(1);)
CASES(breaks, case 0: while (1) if (g(n++)) break; case 1: g(1);)
CASES(into_loop, case 0: g(0); case 1: while (n--) g(n);)
CASES(into_goto, default: while (n--) switch (n) { case 0: g(0); case 1: goto out; })
CASES(duff, case 0: do { case 1: g(n); } while (n--);)
CASES(loop_first, do { case 1: g(n); } while (n--);)
int main(void) { printf("%d\n", endless(0) + scoped(0) + breaks(0) + into_goto(2) + duff(1)); }
EOF
    expect_as_plain cases.c -Werror
    cp cases.c cases.cc
    expect_as_plain cases.cc -Werror -g
}

test_checks_that_the_optimiser_removes_do_not_break_the_build() {
    cat >checks.c <<'EOF'
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
void wrong(void) __attribute__((error("wrong")));
void varies(void) __attribute__((error("varies"), noreturn));
void odd(void) __attribute__((warning("odd"), noinline));
void odd(void) { puts("odd"); }
#define FIVE(x) int x = 0; for (int i = 0; i < 1; i++) x += 5
int plain(void) { FIVE(x); if (x != 5) wrong(); if (x != 5) odd(); return x; }
int constant(void) { FIVE(x); if (!__builtin_constant_p(x)) varies(); return x; }
int variadic(int n, ...) { FIVE(x); if (x != 5) wrong(); if (x != 5) odd(); return x + n; }
int fortified(void)
{
    char text[8];
    int flags = O_CREAT, size = 99;
    for (int i = 0; i < 1; i++) flags = O_RDONLY, size = 4;
    memcpy(text, "abc", size);
    return read(open("checks.c", flags), text, size);
}
int main(void) { printf("%d %d %d %d\n", plain(), constant(), variadic(1), fortified()); }
EOF
    LEVELS='-O2 -Os' expect_as_plain checks.c -D_FORTIFY_SOURCE=2 -Werror
    echo 'void bad(int n) { while (n--) wrong(); }' >>checks.c
    expect_status 1 qcc -O2 -c checks.c
    expect_equal "$(grep -c 'declared with attribute error' err)" 1
}

test_the_same_loops_are_vectorised() {
    cat >vectors.c <<'EOF'
void add(float *restrict a, const float *b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }
int sum(const int *a, int n) { int s = 0; while (n--) s += *a++; return s; }
static inline int row(const unsigned char *a, const unsigned char *b)
{
    int s = 0;
    for (int x = 0; x < 64; x++)
        s += __builtin_abs(a[x] - b[x]);
    return s;
}
int sad(const unsigned char *a, const unsigned char *b, int stride, int h)
{
    int s = 0;
    for (int y = 0; y < h; y++, a += stride, b += stride)
        s += row(a, b);
    return s;
}
EOF
    for compiler in gcc qcc; do
        "$compiler" -O3 -c -fdump-tree-vect-optimized="$compiler.dump" vectors.c
        awk '/^;; Function/ { name = $3 } /loop vectorized/ && name !~ /\./ { print name, $0 }' \
            "$compiler.dump" | sort >"$compiler.loops"
    done
    expect_equal "$(cut -d' ' -f1 gcc.loops | uniq | xargs)" 'add sad sum'
    diff gcc.loops qcc.loops
}

# The functions grow by a statement each, so some lie just under each of the inliner's limits.
test_the_same_calls_are_inlined() {
    local size level steps=
    for size in {1..24}; do
        steps+="v = v * $((2 * size + 1)) ^ 5; "
        echo "static int f$size(const int *a, int n)
              { int sum = 0; for (int i = 0; i < n; i++) { unsigned v = a[i]; $steps sum += v; } return sum; }
              int g$size(const int *a, int n) { return f$size(a, n) - f$size(a + 1, n / 3); }"
    done >sizes.c
    for level in -O2 -O3; do
        gcc "$level" -fno-tree-vectorize -S sizes.c "-fopt-info-inline-optimized=plain$level"
        qcc "$level" -fno-tree-vectorize -S sizes.c "-fopt-info-inline-optimized=ours$level"
        grep -o 'Inlin[a-z]* f[0-9]*' "plain$level" | sort >expected
        grep -o 'Inlin[a-z]* f[0-9]*' "ours$level" | sort | diff expected -
        [[ -s expected && $(wc -l <expected) -lt 48 ]] || fail "no function is near a limit"
    done
}

# Plain gcc folds each function to an addition, but the markers of the loop would double each time.
test_a_chain_of_calls_that_fold_away_does_not_swell() {
    local i
    {
        echo 'static int spin(int x, int n) { while (n--) x += x >> 3; return x; }'
        echo 'static int f0(int x) { return spin(x, 0) + 1; }'
        for i in {1..10}; do
            echo "static int f$i(int x) { return f$((i - 1))(f$((i - 1))(x)); }"
        done
        echo 'int chain(int x) { return f10(x); }'
    } >chain.c
    qcc -O2 -c chain.c
    i=$(size chain.o | awk 'NR == 2 { print $1 }')
    ((i < 30000)) || fail "the object has $i bytes of text"
}

test_openmp_regions_with_loops() {
    cat >parallel.c <<'EOF'
#include <stdio.h>
int main(void)
{
    int sum = 0;
    for (int round = 0; round < 3; round++) {
#pragma omp parallel for reduction(+ : sum) num_threads(2)
        for (int y = 0; y < 8; y++)
            for (int x = 0; x < y; x++)
                sum += x;
#pragma omp simd reduction(+ : sum)
        for (int y = 0; y < 8; y++)
            for (int x = 0; x < 4; x++)
                sum += x * y;
    }
    printf("%d\n", sum);
}
EOF
    expect_as_plain parallel.c -fopenmp
}

# GCC inlines the recursion into a deep nest of loops that run twice.
test_a_deep_nest_of_short_loops_does_not_swell() {
    cat >walk.c <<'EOF'
static volatile int sink, one = 1;
static void spin(int n) { for (int i = 0; i < n; i++) sink = i; }
static void walk(int depth)
{
    spin(3);
    for (int i = 0; i < (depth ? 2 : 0); i++)
        walk(depth - 1);
}
int main(void) { walk(4 * one); }
EOF
    timeout 120 qcc -O3 -c walk.c
    (($(size walk.o | awk 'NR == 2 { print $1 }') < 100000)) || fail "too much code: $(size walk.o)"
}
