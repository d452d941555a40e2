# shellcheck shell=bash
# What counts as a loop, what it is called, and why it is refused. See docs/perforation.md.

readonly levels=(-O0 -O1 -O2 -O3 -Os -Og)

# list FORMAT COMPILER ARGUMENT...: builds a library, and prints each loop in jq's FORMAT.
list() {
    "${@:2}" -fchecking=2 -shared -fPIC -o listed.so &&
        qosprof loops --json ./listed.so | jq -r ".loops[] | \"$1\""
}

# expect_names EXPECTED COMPILER ARGUMENT...: a signature's hash is shown as #.
expect_names() {
    local level
    for level in -O0 -O2; do
        list '\(.name)' "${@:2}" "$level" >names
        expect_equal "$(sed -E 's/-[0-9a-f]{6}$/-#/' names | xargs)" "$(xargs <<<"$1")" "at $level"
    done
}

# expect_reasons COMPILER FILE: each loop has the reason that ends its line.
expect_reasons() {
    local level
    grep -n ' // ' "$2" | sed 's|:.* //||' >expected
    for level in "${levels[@]}"; do
        list '\(.line) \(.reason // "none")' "$1" "$level" "$2" | diff expected -
    done
}

write_project() {
    mkdir -p src
    cat >src/shared.h <<'EOF'
static inline int clear(int *a, int n) { for (int i = 0; i < n; i++) a[i] = 0; return n; }
EOF
    cat >src/a.c <<'EOF'
#include <stdlib.h>
#include <string.h>
#include "shared.h"
static int helper(int n) { int s = 0; while (n--) s += n; return s; }
int first(int *a) { for (int i = 0; i < 1; i++) clear(a, 4); return helper(*a) + clear(a, 8); }
EOF
    cat >src/b.c <<'EOF'
#include "shared.h"
static int helper(int n) { int s = 0; while (n--) s += n; return s; }
int second(int *a) { return helper(*a) + clear(a, *a); }
EOF
}

test_numbers_and_names_do_not_depend_on_how_the_program_is_built() {
    local level format='\(.id) \(.name) \(.line) \(.strategies)'
    write_project
    list "$format" qcc src/a.c src/b.c >expected
    expect_equal "$(cut -d' ' -f1,2 expected | xargs)" \
        '1 helper@1~a.c 2 first@1 3 helper@1~b.c 4 clear@1'
    for level in "${levels[@]}"; do
        list "$format" qcc "$level" src/b.c src/a.c | diff expected -
    done
    list "$format" qcc -O2 -flto -D_FORTIFY_SOURCE=2 src/a.c src/b.c | diff expected -
    mkdir -p deep/build
    (cd deep/build && list "$format" qcc -O2 ../../src/b.c "$OLDPWD/src/a.c") | diff expected -
}

test_a_name_survives_edits_elsewhere() {
    write_sum_function
    expect_names sum@1 qcc sum.c
    sed -i '1i void before(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }' sum.c
    expect_names 'before@1 sum@1' qcc sum.c
}

test_every_written_c_loop_is_listed_once_and_nothing_else_is() {
    cat >kinds.c <<'EOF'
#define ONCE(x) do { x; } while (0)
#define GRID(x) for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++) x
void use(int);
void kinds(int n) { for (; n > 9; n--) use(n); while (n--) use(n); do use(n); while (++n < 3); }
void macros(void) { ONCE(use(0)); GRID(use(i + j)); GRID(ONCE(use(i))); }
void jumps(int n) { again: use(n); if (n--) goto again; }
void dead(int n) { if (0) while (n--) use(n); return; for (;;) use(n); }
static inline void uncalled(int n) { while (n--) use(n); }
void outer(int n) { void inner(void) { while (n--) use(n); } inner(); }
EOF
    expect_names 'kinds@1 kinds@2 kinds@3 macros@1 macros@2 macros@3 macros@4 dead@1 dead@2
        uncalled@1 outer::inner@1' qcc kinds.c
}

test_cxx_names_are_qualified_and_free_of_arguments() {
    cat >names.cc <<'EOF'
void use(int);
#define LOOP for (int i = 0; i < 4; i++) use(i);
namespace codec { inline namespace v1 {
struct Block { Block(); ~Block(); void sad(); void operator()(); };
} }
codec::Block::Block() { LOOP }
codec::Block::~Block() { LOOP }
void codec::Block::sad() { LOOP LOOP }
void codec::Block::operator()() { LOOP }
namespace { void hidden() { LOOP } }
void overloaded(int) { LOOP }
void overloaded(double) { LOOP }
void host() { hidden(); [] { LOOP }(); [] { LOOP }(); LOOP }
EOF
    expect_names 'codec::Block::Block@1 codec::Block::~Block@1 codec::Block::sad@1
        codec::Block::sad@2 codec::Block::operator()@1 hidden@1 overloaded@1~names.cc-#
        overloaded@1~names.cc-# host::lambda#1@1 host::lambda#2@1 host@1' q++ names.cc
}

test_a_template_has_its_loops_once_however_it_is_instantiated() {
    cat >templates.cc <<'EOF'
void use(int);
#define LOOP for (int i = 0; i < 4; i++) use(i);
template <class T> void plain(T) { LOOP }
template <class T> struct Box { template <class U> void member(U) { LOOP } };
template <class T> void chosen(T) { if constexpr (sizeof(T) == 1) { LOOP } else { LOOP } }
template <class... T> void pack(T... x) { ([&] { use(x); LOOP }(), ...); }
template <class T> void generic(T) { auto f = [](auto) { LOOP }; f(1); f(1.0); }
template <class T> void late(T) { if constexpr (sizeof(T) == 1) [] {}(); [] { LOOP }(); }
void all()
{
    plain(1), plain('a'), Box<int>().member(1), Box<char>().member(1.0), chosen(1), pack(1, 2, 3);
    generic(1), generic('a'), late(1), late('a');
}
EOF
    expect_names 'plain@1 Box::member@1 chosen@1 chosen@2 pack::lambda#1@1 generic::lambda#1@1
        late::lambda#2@1' q++ -std=c++17 templates.cc
}

test_loops_of_the_standard_library_and_of_the_compiler_are_left_out() {
    mkdir system
    echo 'inline void theirs(int *a) { for (int i = 0; i < 9; i++) a[i] = i; }' >system/theirs.h
    cat >library.cc <<'EOF'
#include <algorithm>
#include <string>
#include <theirs.h>
struct Names { std::string all[4]; };
void copy(Names &to, const Names &from) { to = from; Names local(from); }
std::string *make(int n) { return new std::string[n]; }
void ours(int *a, int n) { std::reverse(a, a + n); while (n--) theirs(a); }
EOF
    expect_names 'ours@1 theirs@1' q++ -isystem system library.cc
}

test_each_c_refusal_has_its_reason() {
    cat >refused.c <<'EOF'
#include <string.h>
struct node { struct node *next; int n; };
int use(int);
void a(int n) { for (int i = 0; i < n; i++) use(i); } // none
void b(int n) { return; while (n--) use(n); } // unused
void c(int n) { for (;;) if (use(n)) break; } // no-test
void d(int n) { while (1) if (use(n)) break; } // no-test
void e(struct node *p) { while (p) p = p->next; } // no-progress
void f(int n) { while (n > 0) n -= use(n); } // no-progress
void g(int n) { while (n--) { use(n); break; } } // never-repeats
void h(int n) { goto in; while (n--) { use(0); in: use(1); } } // jump-into-body
void i(int n) { for (int i = 0; i < n && use(i); i++) use(i); } // compound-test
void j(int n) { for (int i = 0; i < use(n); i++) use(i); } // test-calls
void k(struct node *p) { for (; p; p = p->next) use(0); } // not-counted
void l(int n) { for (int i = 0; i < n; i++) n -= use(i); } // not-counted
void m(struct node *p) { for (int i = 0; i < p->n; i++) p->n = use(i); } // not-counted
void n(struct node *p) { for (int i = 0; i < p->n; i++) memset(p, 0, i); } // not-counted
static void shrink(struct node *p) { p->n--; }
static void parse(struct node *p) { use(0); shrink(p); }
static void unlink_next(struct node *p) { p->next = 0; }
void o(struct node *p) { for (int i = 0; i < p->n; i++) parse(p); } // not-counted
void p(struct node *p) { for (int i = 0; i < p->n; i++) unlink_next(p); } // none
void q(struct node r, int at) { while (at < 99) { parse(&r); at += r.n; } } // no-progress
EOF
    expect_reasons qcc refused.c
}

test_a_container_that_changes_is_not_counted() {
    cat >refused.cc <<'EOF'
#include <list>
#include <stddef.h>
#include <vector>
using V = std::vector<int>;
int use(int);
void skip(V::iterator &);
struct Own { int n; int size() const { return n; } int fresh() { return n++; } void pop(); };
struct Sum : Own { int total; void add(int x) { total += x; } };
void a(V &v) { for (int x : v) use(x); } // none
void b(V &v) { for (size_t i = 0; i < v.size(); i++) v.pop_back(); } // not-counted
void c(std::vector<V> &v) { for (size_t i = 0; i < v[1].size(); i++) v[1].clear(); } // not-counted
void d(V &v) { for (auto i = v.begin(); i != v.end(); ++i) skip(i); } // not-counted
void e(V &v) { for (auto i = v.begin(); i != v.end();) i = v.erase(i); } // no-progress
void f(std::list<int> &l) { for (int x : l) use(x); } // test-calls
void g(Own &o) { for (int i = 0; i < o.size(); i++) o.pop(); } // not-counted
void h(Own &o) { for (int i = 0; i < o.fresh(); i++) use(i); } // test-calls
void i(Own &o) { for (int i = 0; i < o.size(); i++) o.fresh(); } // not-counted
void j(Sum &s) { for (int i = 0; i < s.size(); i++) s.add(i); } // none
EOF
    expect_reasons q++ refused.cc
}

test_a_huge_loop_is_refused_rather_than_analysed() {
    {
        echo 'void huge(int n, int *a) { for (int i = 0; i < n; i++) {'
        seq 4000 | sed 's/.*/int v& = 0; if (a[&]) v& = i;/'
        echo '} }'
    } >huge.c
    expect_equal "$(list '\(.reason)' qcc huge.c)" too-large
}

test_a_loop_that_is_entered_from_the_side_is_still_profiled() {
    cat >duff.c <<'EOF'
volatile int port;
void send(int count)
{
    int n = (count + 3) / 4;
    switch (count % 4) {
    case 0: do { port = 0;
    case 3:      port = 3;
    case 2:      port = 2;
    case 1:      port = 1; } while (--n > 0);
    }
}
int main(void) { send(8); send(9); send(14); }
EOF
    for level in -O0 -O2; do
        qcc "$level" -fchecking=2 duff.c -o duff
        QOSPROF_PROFILE=profile.json ./duff
        qosprof report --all --json profile.json >report.json
        expect_json report.json '.loops[] | [.name, .invocations, .iterations]' '["send@1",3,9]'
    done
}

# shellcheck disable=SC2016 # Markdown's backticks
test_the_manual_explains_every_reason() {
    sed -n 's/^ *X([A-Z_]*, "\(.*\)",.*/\1/p' "$ROOT/runtime/include/qosprof-reasons.h" >reasons
    expect_text reasons no-progress
    sed -n '/^## Refusals/,/^## /s/^| `\([a-z-]*\)` |.*/\1/p' "$ROOT/docs/perforation.md" |
        diff reasons -
}
