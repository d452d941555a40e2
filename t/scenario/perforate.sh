# shellcheck shell=bash
# Which iterations a perforated loop runs, at every optimisation level. See docs/perforation.md.

readonly levels=(-O0 -O1 -O2 -O3 -Os -Og)

# write_cases FILE: reads CASE(name, statements) lines. Each prints its name and what it SEEs.
write_cases() {
    cat >cases.txt
    {
        cat <<'EOF'
#include <stdio.h>
#define SEE(value) printf(" %d", (int)(value))
#define CASE(name, ...) void name(int n) { printf(#name ":"); { __VA_ARGS__; } puts(""); }
EOF
        cat cases.txt
        echo 'int main(void) { volatile int ten = 10;'
        sed -n 's/^CASE(\([a-z_]*\),.*/\1(ten);/p' cases.txt
        echo '}'
    } >"$1"
}

build() {
    "$@" -fchecking=2 -o program
    ids=$(qosprof loops --json ./program | jq '.loops[] | select(.name | endswith("@1")) | .id')
}

# perforate RATE[:STRATEGY]: runs the program with the first loop of each function perforated.
perforate() {
    local id entries=
    for id in $ids; do
        entries+=${entries:+,}loop:$id:$1
    done
    QOSPROF_STRICT=1 QOSPROF_PERFORATE=$entries expect_status 0 timeout 20 ./program
}

# expect_all RATE[:STRATEGY] ITERATIONS: each case sees the numbers of those that run, of ten.
expect_all() {
    perforate "$1"
    expect_equal "$(cat out)" "$(sed -n "s/^CASE(\([a-z_]*\),.*/\1:${2:+ $2}/p" cases.txt)" \
        "$1 at $level"
}

expect_random_half() {
    local seen all
    perforate 0.5:random
    [[ -e drawn ]] || cp out drawn
    expect_equal "$(cat out)" "$(cat drawn)" "random at $level"
    grep -vE ':( 0)?( 1)?( 2)?( 3)?( 4)?( 5)?( 6)?( 7)?( 8)?( 9)?$' out >disorderly || true
    expect_empty disorderly
    all=$((10 * $(wc -l <out)))
    seen=$(cut -d: -f2 out | wc -w)
    ((4 * seen > all && 4 * seen < 3 * all)) || fail "random ran $seen iterations of $all"
}

expect_sampling() {
    local strategy
    expect_all 0.5 '0 2 4 6 8'
    expect_all 0.75:sample '0 4 8'
    expect_all 0.25:sample '0 1 2 4 5 6 8 9'
    expect_random_half
    for strategy in sample random; do
        expect_all "0:$strategy" '0 1 2 3 4 5 6 7 8 9'
        expect_all "1:$strategy" ''
    done
}

expect_truncation() {
    local strategy
    expect_all 0.25:truncate '0 1 2 3 4 5 6 7'
    expect_all 0.7:truncate '0 1 2'
    expect_all 0.25:truncate-start '2 3 4 5 6 7 8 9'
    for strategy in truncate truncate-start; do
        expect_all "0:$strategy" '0 1 2 3 4 5 6 7 8 9'
        expect_all "1:$strategy" ''
    done
}

test_counted_c_loops_take_every_strategy() {
    write_cases shapes.c <<'EOF'
struct box { int count; int *data; };
char bytes[64];
static inline int count_of(const struct box *b) { return b->count; }
static inline int least(int a, int b) { return a < b ? a : b; }
static inline void walk(int n) { for (int i = 0; i < n; i++) SEE(i); }
#define EACH(i, n) for (int i = 0; i < (n); i++)
CASE(up, for (int i = 0; i < n; i++) SEE(i))
CASE(constant, for (int i = 0; i < 10; i++) SEE(i))
CASE(down, for (int i = n - 1; i >= 0; i--) SEE(9 - i))
CASE(by_four, for (int i = 0; i < 4 * n; i += 4) SEE(i / 4))
CASE(run_time_step, long step = n - 7; for (long i = 1; i <= 3 * n - 2; i += step) SEE(i / 3))
CASE(run_time_step_down, int step = 7 - n; for (int i = 30; i > 0; i += step) SEE(10 - i / 3))
CASE(unequal, for (unsigned i = 5; i != n + 5U; i++) SEE(i - 5))
CASE(narrow, for (unsigned char i = 250; i != n - 6; i++) SEE((unsigned char)(i + 6)))
CASE(wrapping, for (size_t i = n - 1; i < (size_t)n; i--) SEE(9 - i))
CASE(shifted, for (int i = 0; i << 1 < 2 * n; i++) SEE(i))
CASE(pointer, for (char *p = bytes; p < bytes + 2 * n; p += 2) SEE((p - bytes) / 2))
CASE(distance, int a[10]; for (int *p = a; p - a < n; p++) SEE(p - a))
CASE(two_ends, for (int i = 0, j = 2 * n - 1; i < j; i++, j--) SEE(i))
CASE(while_step, int i = 0; while (i < n) { SEE(i); i++; })
CASE(while_down, while (n--) SEE(9 - n))
CASE(do_while, int i = 0; do SEE(i); while (++i < n))
CASE(do_step, int i = 0; do { SEE(i); i++; } while (i < n))
CASE(early_exits, for (int i = 0; i < n; i++) { if (bytes[i]) break; if (*bytes) return; SEE(i); })
CASE(continues, for (int i = 0; i < n; i++) { SEE(i); if (i % 3) continue; bytes[63] = 0; })
CASE(member, struct box b = {n}, *p = &b; for (int i = 0; i < p->count; i++) SEE(i))
CASE(getter, struct box b = {n}; for (int i = 0; i < count_of(&b); i++) SEE(i))
CASE(smaller, for (int i = 0; i < least(n, 99); i++) SEE(i))
CASE(macro, EACH(i, n) SEE(i))
CASE(macro_nest, EACH(y, n) EACH(x, 1) SEE(y + x))
CASE(inlined, walk(n))
CASE(sized_array, for (int i = 0; i < n; i++) { int a[i + 1]; a[i] = i; SEE(a[i]); })
EOF
    for level in "${levels[@]}"; do
        build qcc "$level" shapes.c
        expect_sampling
        expect_truncation
    done
}

test_uncounted_c_loops_can_be_sampled() {
    write_cases shapes.c <<'EOF'
struct node { const struct node *next; int value; };
static const struct node list[10] = {{list + 1, 0}, {list + 2, 1}, {list + 3, 2}, {list + 4, 3},
    {list + 5, 4}, {list + 6, 5}, {list + 7, 6}, {list + 8, 7}, {list + 9, 8}, {0, 9}};
static int take(int *left) { return (*left)--; }
CASE(linked, for (const struct node *p = list; p; p = p->next) SEE(p->value))
CASE(text, for (const char *p = "0123456789"; *p; p++) SEE(*p - '0'))
CASE(call, while (take(&n)) SEE(9 - n))
CASE(doubling, for (int i = 1; i < 1 << n; i *= 2) SEE(__builtin_ctz(i)))
CASE(real, for (double x = 0; x < n / 2; x += 0.5) SEE(2 * x))
CASE(compound, for (int i = 0; i < n && list[i].value < 99; i++) SEE(i))
EOF
    for level in "${levels[@]}"; do
        build qcc "$level" shapes.c
        expect_sampling
    done
}

write_containers() {
    write_cases shapes.cc <<'EOF'
#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <vector>
#define DIGITS {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
struct Point { int x; double y = 0; Point(int x) : x(x) {} };
std::vector<int> v = DIGITS;
std::vector<Point> points = DIGITS;
std::vector<int> rows[2] = {{}, v};
std::array<int, 10> a = DIGITS;
std::string s = "0123456789";
struct Grid {
    int w, h;
    int area() const { return w * h; }
    std::vector<int> &row(int y) { return rows[y]; }
    void walk() { for (int i = 0; i < w; i++) SEE(i); }
};
template <class It> void visit(It first, It last) { for (; first != last; ++first) SEE(*first); }
CASE(range_vector, for (int x : v) SEE(x))
CASE(range_structs, for (const Point &p : points) SEE(p.x))
CASE(range_array, for (int x : a) SEE(x))
CASE(range_string, for (char c : s) SEE(c - '0'))
CASE(range_span, for (int x : std::span(v)) SEE(x))
CASE(range_plain, int plain[] = DIGITS; for (int x : plain) SEE(x))
CASE(iterator, for (auto i = v.begin(); i != v.end(); ++i) SEE(*i))
CASE(iterator_less, for (std::vector<int>::const_iterator i = v.begin(); i < v.end(); i++) SEE(*i))
CASE(iterator_down, for (auto i = v.end(); i - v.begin() > 0; i -= 1) SEE(9 - i[-1]))
CASE(iterator_while, auto i = s.begin(); while (i != s.end()) SEE(*i++ - '0'))
CASE(iterator_reverse, for (auto i = v.rbegin(); i != v.rend(); ++i) SEE(9 - *i))
CASE(iterator_pair, visit(v.begin(), v.end()))
CASE(iterator_position, auto i = v.begin(); while (n--) SEE(*i++))
CASE(size, for (size_t i = 0; i < v.size(); i++) SEE(v[i] |= 0))
CASE(row_size, Grid g{}; for (size_t i = 0; i < g.row(n - 9).size(); i++) SEE(g.row(1)[i] |= 0))
CASE(minimum, for (int i = 0; i < std::min(n + 5, std::max(n, 3)); i++) SEE(i))
CASE(getter, Grid g{n / 2, 2}; for (int i = 0; i < g.area(); i++) SEE(i))
CASE(member, Grid{n, 1}.walk())
EOF
}

test_loops_over_containers_take_every_strategy() {
    write_containers
    for level in "${levels[@]}"; do
        build q++ -std=c++20 "$level" shapes.cc
        expect_sampling
        expect_truncation
    done
}

test_containers_are_counted_in_older_cxx_under_lto_and_under_sanitizers() {
    write_containers
    sed -i '/span/d' shapes.cc cases.txt
    level=-O2
    build q++ -std=c++11 -O2 -flto shapes.cc
    expect_truncation
    sed -i '/row_size/d' shapes.cc cases.txt # the sanitizer keeps the row's address in a variable
    build q++ -std=c++11 -O0 -fsanitize=undefined shapes.cc
    expect_truncation
}

test_other_cxx_loops_can_be_sampled() {
    write_cases shapes.cc <<'EOF'
#include <list>
int alive;
struct Guard {
    int value;
    Guard(int value) : value(value) { alive++; }
    ~Guard() { alive--; }
    explicit operator bool() const { return value; }
};
CASE(linked, for (int x : std::list<int>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}) SEE(x))
CASE(lambda, auto more = [&] { return n-- > 0; }; while (more()) SEE(9 - n))
CASE(declared, while (Guard g{n--}) SEE(10 - g.value + alive - 1))
CASE(declared_goto, while (Guard g{n--}) { if (alive != 1) goto out; SEE(10 - g.value); } out:)
CASE(catching, for (int i = 0; i < n; i++) try { Guard g(i); throw i; } catch (int k) { SEE(k); })
EOF
    for level in "${levels[@]}"; do
        build q++ "$level" shapes.cc
        expect_sampling
    done
}

test_positions_advance_and_tallies_do_not() {
    write_cases moves.c <<'EOF'
static const int data[40] = {[0] = 1, [2] = 2, [4] = 3, [6] = 4, [8] = 5};
int shared;
CASE(post_increment, const int *p = data; for (int i = 0; i < n; i++) SEE(*p++); SEE(p - data))
CASE(subscript, int j = 0; for (int i = 0; i < n; i++) SEE(data[j++]); SEE(j))
CASE(strides, int stride = n - 7; const int *a = data, *b = data;
     for (int y = 0; y < n; y++) { SEE(a - b); a += stride; b += 1; })
CASE(inner_loop, int j = 0;
     for (int y = 0; y < n; y++) { SEE(j); for (int x = 0; x < 3; x++) j++; })
CASE(mean, int sum = 0, count = 0; for (int i = 0; i < n; i++) { sum += data[i]; count++; }
     SEE(sum); SEE(count))
CASE(sometimes, int j = 0; for (int i = 0; i < n; i++) if (i != 4) SEE(j++))
CASE(uneven, int j = 0; for (int i = 0; i < n; i++) { SEE(j); j += i; })
CASE(global, for (int i = 0; i < n; i++) SEE(shared++))
CASE(counter_after, int i; for (i = 0; i < n; i++) shared = i; SEE(i); SEE(shared))
CASE(increment_runs, for (int i = 0; i < 4; SEE(i), i++) SEE(-1))
EOF
    for level in "${levels[@]}"; do
        build qcc "$level" moves.c
        perforate 0.5
        expect_equal "$(cat out)" 'post_increment: 1 2 3 4 5 10
subscript: 1 2 3 4 5 10
strides: 0 4 8 12 16
inner_loop: 0 6 12 18 24
mean: 15 5
sometimes: 0 1 2 3
uneven: 0 0 2 6 12
global: 0 1 2 3 4
counter_after: 10 8
increment_runs: -1 0 1 -1 2 3' "at $level"
    done
}

test_truncation_takes_the_count_that_the_test_implies_on_entry() {
    write_cases counts.c <<'EOF'
CASE(breaks, for (int i = 0; i < n; i++) { if (i == 7) break; SEE(i); })
CASE(none, for (int i = n; i < 10; i++) SEE(i))
CASE(one, for (int i = 0; i < 4; i += 4) SEE(i))
CASE(two, for (int i = 0; i < 8; i += 4) SEE(i))
CASE(equal, for (int i = 10; i == n; i++) SEE(i))
CASE(below_one, for (unsigned i = 0; i < 1; i++) SEE(i))
CASE(at_least_once, int i = n; do SEE(i); while (++i < 5))
CASE(many, int runs = 0; for (int i = 0; i < 100 * n + 1; i++) runs++; SEE(runs))
EOF
    for level in "${levels[@]}"; do
        build qcc "$level" counts.c
        perforate 0.5:truncate-start
        expect_equal "$(xargs <out)" \
            'breaks: 5 6 none: one: 0 two: 4 equal: 10 below_one: 0 at_least_once: 10 many: 501'
        perforate 1:truncate
        expect_equal "$(xargs <out)" \
            'breaks: none: one: two: equal: below_one: at_least_once: many: 0'
    done
}

test_the_manuals_examples_print_what_it_says() {
    run_documented "$ROOT/docs/perforation.md"
    sed -n 's/.*  # //p' documented.sh >promised
    [[ -s promised ]] || fail "the manual promises no output"
    expect_equal "$(sed 's/ *$//' out | grep -xFf promised)" "$(cat promised)"
}
