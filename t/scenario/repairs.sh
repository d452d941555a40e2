# shellcheck shell=bash
# The repairs scale and fill. The differential test has them in generated nests.

builds=(-O0 -O2 '-O3 -flto')

# under SETTING PROGRAM: runs it with that setting for the first loop of each function but main
# and show, and leaves the output in the file out. The profiled bodies must print the same.
under() {
    local entries
    entries=$(qosprof loops --json "$2" | jq -r --arg setting "$1" \
        '[.loops[].name | select(test("@1$") and (test("^(main|show)@") | not))
          | "loop:\(.):\($setting)"] | join(",")')
    QOSPROF_STRICT=1 QOSPROF_PERFORATE=$entries QOSPROF_PROFILE=profile.json "$2" >profiled
    QOSPROF_STRICT=1 QOSPROF_PERFORATE=$entries expect_status 0 "$2"
    diff out profiled
}

# expect_each PROGRAM SETTING TEXT: every line is a case's name and then this text.
expect_each() {
    under "$2" "$1"
    [[ -s out ]] || fail "$1 printed nothing"
    ! grep -v "^[a-z_]* *$3\$" out || fail "under $2, expected $3"
}

# Every case adds 1, 2 ... 8 to a sum that starts as 100.
write_sums() {
    cat >sums.c <<'EOF'
#include <stdarg.h>
#include <stdio.h>
#define EACH for (int i = 1; i <= n; i++)
struct tally { int unused; long total; };
int global_sum = 100;

int local(int n) { int s = 100; EACH s += i; return s; }
int narrow(int n) { unsigned char s = 100; EACH s += i; return s; }
int real(int n) { float s = 100; EACH s = i + s; return s + 0.5; }
int extended(int n) { long double s = 100; EACH s += i; return s + 0.5; }
int taken_away(int n) { int s = 0; EACH s -= i; return 100 - s; }
int inner(int n) { int s = 100; EACH for (int j = 0; j < i; j++) s++; return s; }
int conditional(int n) { int s = 100; EACH if (i % 3) s += i; else s = s + i; return s; }
int compared(int n) { int s = 100; EACH { s += i; if (s > 999) break; } return s; }
int global(int n) { EACH global_sum += i; return global_sum; }
int pointed(int n, int *s) { EACH *s += i; return *s; }
int member(int n, struct tally *self) { EACH self->total += i; return self->total; }
int element(int n, int *all, int j) { EACH for (int k = 0; k < i; k++) all[j]++; return all[j]; }
int if_given(int n, int *s) { int t = 100; EACH { if (s) *s += i; t += i; } return t; }
int variadic(int n, ...) {
    va_list rest;
    va_start(rest, n);
    int *s = va_arg(rest, int *), t = 0;
    va_end(rest);
    EACH { *s += i; t += i; }
    return *s - t == 100 ? *s : -1;
}

#define SHOW(name, ...) printf(#name " %d\n", name(7 + argc, ##__VA_ARGS__))
int main(int argc, char **argv) {
    SHOW(local); SHOW(narrow); SHOW(real); SHOW(extended); SHOW(taken_away); SHOW(inner);
    SHOW(conditional); SHOW(compared); SHOW(global); SHOW(pointed, &(int){100});
    SHOW(member, &(struct tally){0, 100}); SHOW(element, (int[]){0, 100}, 1); SHOW(if_given, NULL);
    SHOW(variadic, &(int){100});
}
EOF
}

expect_scaled_sums() {
    expect_each "$1" 0.5 116
    expect_each "$1" 0:scale 136
    expect_each "$1" 0.5:scale 132                  # 1 + 3 + 5 + 7, twice
    expect_each "$1" 0.25:scale 132                 # 24 * 8 / 6
    expect_each "$1" 0.125:truncate-start:scale 140 # 35 * 8 / 7
    expect_each "$1" 0.375:truncate:scale 124       # 15 * 8 / 5
    expect_each "$1" 1:scale 100
}

test_scale_multiplies_what_the_loop_added_to_each_kind_of_sum() {
    write_sums
    for options in "${builds[@]}"; do
        # shellcheck disable=SC2086
        qcc $options -Wall -Werror -fchecking sums.c -o sums
        expect_scaled_sums ./sums
    done
}

test_scale_rounds_to_nearest_without_overflow_on_every_way_out() {
    cat >ways.c <<'EOF'
#include <math.h>
#include <stdio.h>
#define EACH for (int i = 0; i < n; i++)
long huge(int n) { long s = -1; EACH s += (1L << 59) + 1; return s; }
int up(int n) { int s = 0; EACH s += i == 0; return s; }
int down(int n) { int s = 0; EACH s -= i == 0; return s; }
double endless(int n) { double s = INFINITY; EACH s += i; return s; }
int broken(int n) { int s = 0; EACH { s += 10; if (i == 4) { s += 2; break; } } return s; }
int returned(int n) { int s = 0; EACH { s += i < 9 ? 10 : i; if (i == 4) return s; } return -1; }
int jumped(int n, int *s) { EACH { *s += 10; if (i == 4) goto end; } *s = -1; end: return *s; }
int mean(int n, int *p) {
    int s = 0, count = 0, *first = p;
    EACH { s += *p++; count++; }
    return 10000 * (p - first) + 100 * count + s / count;
}
int main(int argc, char **argv) {
    int n = 8 + argc;
    printf("%ld %d %d %g %d %d %d %d\n", huge(n), up(n), down(n), endless(n), broken(n),
           returned(n), jumped(n, &(int){0}), mean(n, (int[]){7, 7, 7, 7, 7, 7, 7, 7, 7}));
}
EOF
    for level in -O0 -O2; do
        qcc "$level" -fchecking ways.c -o ways
        under 0.5:scale ./ways
        expect_equal "$(cat out)" "$((9 * (2 ** 59 + 1) - 1)) 2 -2 inf 53 50 50 90907"
    done
}

test_scale_takes_a_monte_carlo_sum_from_half_lost_to_right_at_half_the_work() {
    cat >pi.c <<'EOF'
#include <stdio.h>
static unsigned long state = 1;
static double draw(void) { return ((state = state * 6364136223846793005 + 1) >> 11) * 0x1p-53; }
int main(void) {
    long hits = 0, n = 400000;
    for (long i = 0; i < n; i++) {
        double x = draw(), y = draw();
        if (x * x + y * y < 1) hits++;
    }
    printf("%f\n", 4.0 * hits / n);
}
EOF
    qcc -O2 pi.c -o pi
    for setting in 0 0.5 0.5:scale; do
        QOSPROF_PERFORATE=loop:main@1:$setting QOSPROF_PROFILE=profile.json ./pi
        qosprof report --json profile.json | jq .total
    done >found
    jq -se '. as [$exact, $work, $plain, $_, $scaled, $less] | $plain / $exact < 0.51
            and ($scaled / $exact - 1 | fabs) < 0.01 and $work / $less > 1.7' found ||
        fail "results and work: $(paste -s found)"
}

# Every case stores 1, 2 ... 8, each once or in a row, and shows them in that order.
write_stores() {
    cat >stores.c <<'EOF'
#include <stdio.h>
#include <string.h>
#define EACH for (int i = 0; i < n; i++)
struct pixel { char r, g, b; int count; };
static int all[64], hidden[8];
static struct pixel pixels[8];

void indexed(int n, int *out) { EACH out[i] = i + 1; }
void cursor(int n, int *out) { while (n--) *out++ = 8 - n; }
void downward(int n, int *out) { for (int i = n - 1; i >= 0; i--) out[i] = n - i; }
void strided(int n, int *out, int step) { EACH out[i * step] = i + 1; }
void channels(int n, int *out) { EACH out[3 * i + 2] = out[3 * i] = out[3 * i + 1] = i + 1; }
void both_arms(int n, int *out) { EACH if (i % 3) out[i] = i + 1; else out[i] = i + 1 + out[63]; }
void field(int n, struct pixel *out) { EACH out[i].count = i + 1; }
void whole(int n, struct pixel *out) { EACH out[i] = (struct pixel){.count = i + 1}; }
void in_static(int n) { EACH hidden[i] = i + 1; }
void rows(int n, int *out, int w) { EACH for (int x = 0; x < w; x++) out[i * w + x] = i + 1; }
void fixed_rows(int n, int *out) { EACH for (int c = 0; c < 3; c++) *out++ = i + 1; }
void columns(int n, int *out, int w) { EACH for (int x = 0; x < w; x++) out[x * n + i] = i + 1; }
void totals(int n, int *out) { EACH for (int k = 0; k <= n; k++) out[i] += k ? 0 : i + 1; }
void returned(int n, int *out) { EACH { out[i] = i + 1; if (i == n - 1) return; } }
struct image { int w, h, *data; };
void members(struct image *self) {
    for (int y = 0; y < self->h; y++) {
        int *row = &self->data[y * self->w];
        for (int x = self->w; x-- > 0;) row[x] = y + 1;
    }
}

/* An element that differs from its row shows as ?, and one out of place as !. */
void show(const char *name, int *first, int step, int width, int gap) {
    printf("%s ", name);
    for (int i = 0; i < 8; i++) {
        int value = first[i * step];
        for (int x = 0; x < width; x++) {
            value = first[i * step + x * gap] == value ? value : '?' - '0';
            first[i * step + x * gap] = 0;
        }
        putchar('0' + value);
    }
    puts(memcmp(all, all + 1, sizeof all - sizeof *all) ? "!" : "");
}

int main(int argc, char **argv) {
    int n = 7 + argc, *out = all + 1;
    indexed(n, out); show("indexed", out, 1, 1, 0);
    cursor(n, out); show("cursor", out, 1, 1, 0);
    downward(n, out); show("downward", out + 7, -1, 1, 0);
    strided(n, out + 40, -5 * argc); show("strided", out + 40, -5, 1, 0);
    channels(n, out); show("channels", out, 3, 3, 1);
    both_arms(n, all); show("both_arms", all, 1, 1, 0);
    field(n, pixels); show("field", &pixels->count, 2, 1, 0);
    whole(n, pixels); show("whole", &pixels->count, 2, 1, 0);
    rows(n, out, 4 + argc); show("rows", out, 5, 5, 1);
    fixed_rows(n, out); show("fixed_rows", out, 3, 3, 1);
    columns(n, out, 4 + argc); show("columns", out, 1, 5, 8);
    totals(n, out); show("totals", out, 1, 1, 0);
    returned(n, out); show("returned", out, 1, 1, 0);
    members(&(struct image){4 + argc, n, out}); show("members", out, 5, 5, 1);
    in_static(n);
    printf("in_static %d%d%d%d%d%d%d%d\n", hidden[0], hidden[1], hidden[2], hidden[3], hidden[4],
           hidden[5], hidden[6], hidden[7]);
}
EOF
}

expect_filled_elements() {
    expect_each "$1" 0.5 10305070
    expect_each "$1" 0:fill 12345678
    expect_each "$1" 0.5:fill 11335577
    expect_each "$1" 0.75:fill 11115555
    expect_each "$1" 0.5:truncate:fill 12344444
    expect_each "$1" 0.375:truncate-start:fill 44445678
    expect_each "$1" 1:fill 00000000
    expect_each "$1" 0.3:random:fill '[1-8]*'
}

test_fill_copies_the_nearest_iteration_that_ran_to_each_kind_of_store() {
    write_stores
    for options in "${builds[@]}"; do
        # shellcheck disable=SC2086
        qcc $options -Wall -Werror -fchecking stores.c -o stores
        expect_filled_elements ./stores
    done
}

test_repairs_know_references_members_and_containers() {
    cat >sums.cc <<'EOF'
#include <cstdio>
#include <vector>
#define EACH for (int i = 1; i <= n; i++)
using Ints = std::vector<int>;
struct Meter { int total = 100; int add(int n) { EACH total += i; return total; } };
int reference(int n, int &s) { EACH s += i; return s; }
int element(int n, Ints &all) { EACH all[1] += i; return all[1]; }
int ranged(const Ints &all) { double s = 100; for (int x : all) s += x; return s + 0.5; }
int scoped(int n) { int s = 100; EACH { Ints one(1, i); s += one[0]; if (i > n) return s; } return s; }
int main(int argc, char **) {
    int n = 7 + argc, s = 100, t = 100;
    Ints all = {0, 100};
    [&] { EACH t += i; }();
    printf("member %d\nreference %d\nelement %d\n", Meter().add(n), reference(n, s), element(n, all));
    printf("ranged %d\nscoped %d\ncaptured %d\n", ranged({1, 2, 3, 4, 5, 6, 7, 8}), scoped(n), t);
}
EOF
    cat >stores.cc <<'EOF'
#include <array>
#include <cstdio>
#include <vector>
using Ints = std::vector<int>;
void indexed(Ints &out) { for (size_t i = 0; i < out.size(); i++) out[i] = i + 1; }
void ranged(Ints &out) { int k = 0; for (int &x : out) x = ++k; }
void reversed(Ints &out) { int k = 0; for (auto at = out.rbegin(); at != out.rend(); ++at) *at = ++k; }
void fixed(std::array<int, 8> &out) { for (int i = 0; i < 8; i++) out[i] = i + 1; }
struct Image {
    int w, h;
    Ints data;
    void draw() { for (int y = 0; y < h; y++) for (int x = 0; x < w; x++) data[y * w + x] = y + 1; }
};
void show(const char *name, int *first, int step) {
    printf("%s ", name);
    for (int i = 0; i < 8; i++) printf("%d", first[i * step]), first[i * step] = 0;
    puts("");
}
int main() {
    Ints out(8);
    std::array<int, 8> eight = {};
    Image image{3, 8, Ints(24)};
    indexed(out); show("indexed", &out[0], 1);
    ranged(out); show("ranged", &out[0], 1);
    reversed(out); show("reversed", &out[7], -1);
    fixed(eight); show("fixed", &eight[0], 1);
    image.draw(); show("rows", &image.data[2], 3);
}
EOF
    for options in -O0 '-O2 -flto'; do
        q++ "${options% *}" -fchecking sums.cc -o sums
        expect_scaled_sums ./sums
        # shellcheck disable=SC2086
        q++ $options -fchecking stores.cc -o stores
        expect_filled_elements ./stores
    done
}

test_repairs_work_in_fortran() {
    cat >sums.f90 <<'EOF'
subroutine dummy(n, s)
  integer :: n, s, i
  do i = 1, n
    s = s + i
  end do
end
integer function local(n)
  integer :: n, i
  real(8) :: s
  s = 100
  do i = 1, 2 * n, 2
    s = s + (i + 1) / 2
  end do
  local = nint(s)
end
program main
  integer :: s = 100
  call dummy(8, s)
  print '(a, i0)', 'dummy ', s, 'local ', local(8)
end
EOF
    cat >stores.f90 <<'EOF'
module stores
contains
  subroutine explicit(n, a)
    integer :: n, a(n), i
    do i = 1, n
      a(i) = i
    end do
  end
  subroutine assumed(a)
    integer :: a(:, :), i, j
    do j = 1, size(a, 2)
      do i = 1, size(a, 1)
        a(i, j) = j
      end do
    end do
  end
  subroutine on_heap(a)
    integer, allocatable :: a(:)
    do i = 1, size(a)
      a(i) = i
    end do
  end
end
program main
  use stores
  integer :: a(8) = 0, b(5, 8) = 0
  integer, allocatable :: c(:)
  allocate(c(8), source=0)
  call explicit(8, a)
  call assumed(b(1:5:2, :))
  call on_heap(c)
  print '(a, 8i1)', 'explicit ', a, 'assumed ', b(5, :) + b(4, :), 'on_heap ', c
end
EOF
    for level in -O0 -O2; do
        qfortran "$level" -fchecking sums.f90 -o sums
        expect_scaled_sums ./sums
        qfortran "$level" -fchecking stores.f90 -o stores
        expect_filled_elements ./stores
    done
}

test_a_sum_in_memory_is_touched_only_where_the_source_does() {
    cat >dead.c <<'END'
extern int never_defined;
static inline int debugging(void) { return 0; }
int main(int argc, char **argv) {
    struct { int a, b; } s;
    s.b = 0;
    for (int i = 0; i < argc; i++) {
        if (debugging()) never_defined++;
        if (debugging()) s.a += i;
        s.b += i;
    }
    return s.b;
}
END
    qcc -O2 -Wall -Werror dead.c -o dead
    QOSPROF_PERFORATE=loop:main@1:0.5:scale expect_status 3 ./dead a b # (0 + 2) * 3 / 2
    echo 'int total; void add(int n) { for (int i = 0; i < n; i++) if (i > 9) total++; }' >add.c
    qcc -O0 -fdump-tree-optimized=code -c add.c
    expect_equal "$(sed -n '/^;; Function add (add,/,/^}/p' code | grep -c '= total;')" 1 loads
}

test_fill_computes_no_address_for_an_empty_row() {
    cat >empty.c <<'END'
struct image { int *data; };
void loaded(int n, int m, struct image *p) { for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) p->data[i * m + j] = i; }
void divided(int n, int m, int *a) { for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) a[i * m + j + 100 / m] = i; }
int main(int argc, char **argv) { loaded(8, argc - 1, 0); divided(8, argc - 1, 0); }
END
    for level in -O0 -O2; do
        qcc "$level" empty.c -o empty
        under 0.5:fill ./empty
    done
}

test_an_execution_keeps_its_repair_when_the_setting_changes() {
    cat >steer.c <<'EOF'
#include <qosprof.h>
#include <stdio.h>
int count(int n, const char *midway) {
    int s = 0;
    for (int i = 0; i < n; i++) {
        if (i == 100) qosprof_perforate(midway, NULL);
        s += 3;
    }
    return s;
}
int main(void) {
    char now[100];
    qosprof_perforate("loop:count@1:0.5", NULL);
    printf("%d ", count(1000, "loop:count@1:0.5:scale"));
    qosprof_perforation(now, sizeof now);
    printf("%s %d ", now, count(1000, ""));
    printf("%d\n", qosprof_perforate("loop:count@1:0.5:fill", NULL));
}
EOF
    qcc -O2 steer.c -o steer
    expect_equal "$(./steer)" '1500 loop:count@1:0.5:sample:scale 3000 -1'
}

test_only_a_repair_that_is_at_work_adds_work() {
    write_stores
    qcc -O2 -fno-inline stores.c -o stores
    for setting in 0 0:fill 0.5 0.5:fill; do
        QOSPROF_PERFORATE=loop:rows@1:$setting QOSPROF_PROFILE=profile.json ./stores >out
        qosprof report --all --json profile.json | jq '.functions[] | select(.name == "rows").total'
    done >work
    jq -se '.[0] == .[1] and .[2] < .[0] and .[3] > .[2]' work || fail "work: $(paste -s work)"
}

test_a_baked_repair_does_the_same() {
    write_sums
    write_stores
    for build in sums:scale:-O0 sums:scale:-O2 stores:fill:-O0 stores:fill:-O2; do
        IFS=: read -r name repair level <<<"$build"
        qcc "$name.c" -o "$name"
        for setting in 0.5 0.375:truncate-start; do
            under "$setting:$repair" "./$name"
            qcc "$level" -fchecking --qosprof-bake="$(jq -r .perforate profile.json)" "$name.c" -o baked
            ./baked | diff out -
        done
    done
}

test_plain_gcc_links_lto_objects_that_have_repairs() {
    write_sums
    write_stores
    qcc -O2 -flto -c sums.c stores.c
    gcc -O2 -flto sums.o -o sums
    gcc -O2 -flto stores.o -o stores
    expect_equal "$(./sums | cut -d ' ' -f 2 | sort -u)" 136
    expect_equal "$(./stores | cut -d ' ' -f 2 | sort -u)" 12345678
}

# Were the array's address taken, GCC would have to reload *factor after each store.
test_fill_leaves_a_static_array_private_to_the_code_that_runs_asleep() {
    cat >private.c <<'EOF'
static int table[64];
int first(int i) { return table[i]; }
void set(const int *factor) { for (int i = 0; i < 64; i++) table[i] = *factor; }
EOF
    qcc -O2 -fopt-info-loop-all=notes -fdump-tree-lim2-details=moved -c private.c
    expect_text notes 'fill copies 4 bytes'
    sed -n '/^;; Function set (set,/,/^;; Function/p' moved | grep -A1 '^Moving statement' >hoisted
    expect_text hoisted '= *factor'
}
