# shellcheck shell=bash
# The loops that lack a repair, and the reasons given.

# shellcheck disable=SC2016 # jq's variable
test_a_missing_repair_has_a_reason() {
    cat >refused.c <<'EOF'
#include <stdlib.h>
#define EACH for (int i = 0; i < n; i++)
struct node { struct node *next; int value; };
int scale_no_sum(int n, int *p) { int most = 0; EACH if (*p++ > most) most = p[-1]; return most; }
int scale_sum_is_read(int n, int *a) { int s = 0; EACH { s += a[i]; a[i] = s; } return s; }
void scale_sum_moves(int n, int *a, int *counts) { EACH counts[a[i]]++; }
__int128 scale_sum_type(int n) { __int128 s = 0; EACH s += i; return s; }
void scale_unsafe_exit(int n, struct node *p) { EACH if ((p->value += i) > 9) { free(p); break; } }
int scale_parallel(int n) {
    int s = 0;
#pragma omp simd reduction(+ : s)
    EACH s += i;
    return s;
}
void fill_no_store(int n, int *last) { EACH *last = i; }
void fill_conditional_store(int n, int *a) { EACH { if (a[i] < 0) break; a[i] = 1; } }
void fill_uneven_store(struct node *p) { for (; p; p = p->next) p->value = 1; }
void fill_stores_overlap(int n, int *a) { EACH { a[i] = i; a[i + 1] = 0; } }
int main(void) { return scale_sum_is_read(2, (int[]){1, 2}) - 3; }
EOF
    for level in -O0 -O2; do
        qcc "$level" -fopenmp-simd refused.c -o refused
        qosprof loops --json ./refused >loops.json
        expect_json loops.json '[.loops[] | (.function | split("_")) as $words
            | select(.repair_reasons[$words[0]] != ($words[1:] | join("-"))) | .name]' '[]'
        expect_json loops.json '.loops | length' 10
    done
    expect_status 0 qosprof loops ./refused
    expect_text out 'fill     scale: sum-is-read'
    expect_text out 'different iterations store to the same elements'
    QOSPROF_PERFORATE=loop:scale_sum_is_read@1:0.5:scale expect_status 0 ./refused
    expect_text err 'does not allow the repair scale: the loop uses what it adds to'
}

test_a_repair_is_refused_where_a_callee_interferes() {
    cat >callees.cc <<'END'
#include <cstdlib>
#include <mutex>
#define EACH for (int i = 0; i < n; i++)
static int pending, *out;
std::mutex guard;
struct Mutex { void take(), give(); } own;
static void flush() { pending = 0; }
static void grow(int i) { out = (int *)realloc(out, (i + 1) * sizeof *out); }
static void check(int i) { if (i > 4) throw i; }
void reset(int n) { EACH { pending++; if (i % 10 == 0) flush(); } }
void shared(int n, int *total) { EACH { std::lock_guard<std::mutex> held(guard); *total += 1; } }
void taken(int n, int *total) { EACH { own.take(); *total += 1; own.give(); } }
void moved(int n) { EACH { grow(i); out[i] = i; } }
void thrown(int n, int *a) { EACH { check(i); a[i] = 7; } }
void unharmed(int n) { EACH { pending += rand(); out[i] = rand(); } }
END
    q++ -O2 -flto -shared -fPIC callees.cc -o callees.so
    qosprof loops --json ./callees.so >loops.json
    expect_json loops.json '[.loops[] | select(any(.repair_reasons[]; . == "callee-interferes")).function]' \
        '["reset","shared","taken","moved","thrown"]'
    expect_json loops.json '.loops[-1].repairs' '["scale","fill"]'
}
