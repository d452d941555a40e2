# shellcheck shell=bash
# Optimised code leaps over skipped iterations where it can. At -O0 each one is decided by itself, so
# that build says what the result must be.

# write_program: each line of standard input is a loop, which becomes a function of its own.
write_program() {
    cat >loops.c <<'EOF'
#include <limits.h>
#include <stdio.h>
#include <string.h>
static unsigned data[1024];
static unsigned char bytes[1024];
int taps = 11;
struct box { int length; long step; };
#define LOOP(name, ...)                                                                   \
    __attribute__((noipa)) static void name(unsigned *a, unsigned char *b, int n, int s,  \
                                            struct box *box)                              \
    {                                                                                     \
        unsigned sum = 0, u = 0, *p = a;                                                  \
        int i = 0, j = 0;                                                                 \
        size_t z = 0;                                                                     \
        __VA_ARGS__;                                                                      \
        for (int k = 0; k < 1024; k++)                                                    \
            sum = sum * 31 + a[k] + b[k];                                                 \
        printf(#name " %d %d: %u %u %d %d %zu %td\n", n, s, sum, u, i, j, z, p - a);      \
    }
EOF
    awk '{ print "LOOP(f" NR ", " $0 ")"; calls = calls " f" NR "," }
        END { print "static __typeof__(f1) *const all[] = {" calls "};" }' >>loops.c
    cat >>loops.c <<'EOF'
int main(void)
{
    static const int lengths[] = {0, 1, 2, 4, 9, 15, 16, 17, 31, 33, 62, 63, 64, 65, 127, 200};
    for (size_t f = 0; f < sizeof all / sizeof *all; f++)
        for (int n = 0; n < 16; n++)
            for (int s = 1; s <= 3; s += 2) {
                struct box box = {lengths[n], s};
                for (int k = 0; k < 1024; k++)
                    bytes[k] = data[k] = k * 2654435761U >> 20;
                all[f](data, bytes, lengths[n], s, &box);
            }
}
EOF
}

# expect_as_at_o0 LEAPING [SETTING...]: so many of the loops leap at -O3. `chosen` matches the
# numbers of the loops to perforate in each function, and is 1 by default.
expect_as_at_o0() {
    local level setting entries
    for level in O0 O2 O3; do
        qcc -"$level" -fchecking=2 -fopt-info-loop-note="$level.notes" -o "$level" loops.c
    done
    # Each function's second loop, the checksum, leaps too.
    expect_equal "$(grep -c 'leaps over' O3.notes)" $(($1 + $(grep -c ^LOOP loops.c) + 1)) 'leaps'
    ./O0 >whole
    for setting in 0.5 0.75 0.9 0.3 {0.1,0.5,0.99}:truncate{,-start} 0.5:random 0 "${@:2}"; do
        entries=$(qosprof loops --json O0 | jq -r --arg setting "$setting" --arg chosen "${chosen:-1}" '
            ($setting | split(":")[1] // "sample") as $strategy
            | [.loops[] | select((.name | test("^f.*@" + $chosen)) and (.strategies | index($strategy)))
               | "loop:\(.name):\($setting)"] | join(",")')
        for level in O0 O2 O3; do
            QOSPROF_STRICT=1 QOSPROF_PERFORATE=$entries timeout 20 ./"$level" >"$level.out"
            diff O0.out "$level.out" >differences || fail "$setting, -$level: $(head differences)"
        done
        [[ $setting == 0 ]] || ! cmp -s whole O0.out || fail "$setting changes nothing"
    done
}

test_counted_loops_leap_to_the_same_results() {
    write_program <<'EOF'
for (i = 0; i < n; i++) a[i] += b[i]
for (i = 0; i <= n; i++) sum += a[i]
for (i = n; i > 0; i--) a[i] ^= i
for (i = n - 1; i >= 0; i -= 2) sum += b[i]
for (i = 0; i < n; i += s) a[i] = i
for (i = 0; n > i; i += 3) a[j++] = i
for (u = 0; u != (unsigned)n; u++) sum += a[u] * u
for (z = 0; z < (size_t)n; z++) *p++ = b[z]
for (i = 0; i < (size_t)n; i++) b[i] = 7
for (; p != a + n; p++) *p *= 3
for (; p < a + n; p += s) *p = 1
for (i = 0; i + 4 <= n; i += 4) a[i] = a[i + 3]
i = n; while (i--) *p++ += 5
while (i < n) { sum += a[i]; i++; }
for (i = 0; i < 100; i++) a[i] += n
for (i = 0; i < n; i++) { if (b[i] > 250) break; sum += b[i]; }
for (i = 0; i < n; i++) { if (b[i] & 1) continue; sum += i; }
for (i = 0; i < box->length; i++) { sum += *p; p += box->step; }
for (i = INT_MAX - n; i < INT_MAX; i++) sum += i
for (i = INT_MIN + n; i > INT_MIN; i--) sum ^= i
for (u = UINT_MAX - n; u < UINT_MAX; u++) sum += u
for (u = n; u >= 1; u--) sum += a[u]
EOF
    expect_as_at_o0 22 1
}

test_a_short_loop_leaps_to_the_same_results_with_its_parent() {
    slow
    write_program <<'EOF'
for (j = 0; j < 5; j++) for (i = 0; i < n; i++) sum += a[i + j] * i
for (j = 0; j < n; j++) { for (i = 0; i < 8; i++) u += *p++; p -= 5; b[j] = u; }
for (j = 0; j < n; j++) for (i = 15; i >= 0; i -= 2) { if (b[i + j] > 200) break; sum += i; }
for (j = 0; j < n; j++) for (i = 0; i < taps; i++) sum += a[i] ^ j
for (j = 0; j < 3; j++) for (z = 0; z < (size_t)n; z++) a[z * s + j] = z
for (j = 0; j < n; j++) for (i = INT_MAX - 9; i < INT_MAX; i++) sum += i ^ j
for (j = 0; j < n; j++) for (i = 0; i < j; i++) sum += a[i]
taps = 11; for (j = 0; j < n; j++) { for (i = 0; i < taps; i++) sum += i; taps = j & 7; }
for (u = 0; u < 4; u++) for (j = 0; j < 3; j++) for (i = 0; i < n; i++) *a += i + j
n += 1 << 30; for (j = 0; j < 99; j++) if (n < 9) for (i = 0; i < n * 4; i++) sum++
EOF
    chosen=2 expect_as_at_o0 7
    expect_equal "$(grep -c 'ahead of its parent' O3.notes)" 7 'nests'
    local entries level
    for entries in 'f1@1:0.5,loop:f1@2:0.5' 'f1@2:0.5:scale' 'f9@1:0.5:scale,loop:f9@3:0.5' \
        'f5@2:0.5:fill' 'f2@1:0.5:fill,loop:f2@2:0.5:truncate'; do
        for level in O0 O3; do
            QOSPROF_STRICT=1 QOSPROF_PERFORATE=loop:$entries ./"$level" >"$level.out"
        done
        diff O0.out O3.out >differences || fail "$entries: $(head differences)"
    done
}

test_half_of_a_constant_count_runs_to_the_same_results() {
    slow
    write_program <<'EOF'
for (j = 0; j < n; j++) for (p = a + j, i = 0; i < 7; i++) sum = sum * 3 + *p++
for (j = 0; j < n; j++) { for (i = 4; i > 0; i--) { if (b[i + j] > 220) break; u += i; } a[j] = i; }
for (j = 0; j < n; j++) for (i = 0; i < 16; i++) for (z = 0; z < 16; z++) sum += b[j + i * 16 + z]
for (j = 0; j < n; j++) for (p = a, i = 0; i < 5; i++, p += s) for (z = 0; z < 3; z++) p[z] ^= j
for (j = 0; j < n; j++) for (i = 0; i < 9; i++) { if (b[i + j] < 30) break; for (z = 0; z < 4; z++) u += a[z] * i; }
for (j = 0; j < n; j++) for (i = 0; i < 8; i++) for (z = 0; z < (size_t)s; z++) sum += a[z + i] * j
for (j = 0; j < 3; j++) for (i = 0; i < n; i++) for (z = 0; z < 4; z++) sum = sum * 3 + a[z + i]
EOF
    chosen=2 expect_as_at_o0 1 0.45:truncate 0.55:truncate-start
    expect_equal "$(grep -c 'half of its iterations' O3.notes)" 5 'copies for half'
    local entries level
    for entries in 'f3@1:0.5,loop:f3@2:0.5' 'f3@2:0.5,loop:f3@3:0.5' 'f3@3:0.5' 'f3@2:0.5:scale' \
        'f3@1:0.5:scale,loop:f3@2:0.5' 'f3@2:0.5,loop:f3@3:0.5:scale'; do
        for level in O0 O3; do
            QOSPROF_STRICT=1 QOSPROF_PERFORATE=loop:$entries ./"$level" >"$level.out"
        done
        diff O0.out O3.out >differences || fail "$entries: $(head differences)"
    done
}

test_a_short_loop_has_run_once_its_parent_has_an_iteration() {
    cat >reach.c <<'EOF'
#include <stdlib.h>
volatile int sum;
int main(int argc, char **argv)
{
    int rows = atoi(argv[1]), from = atoi(argv[2]), last = atoi(argv[3]);
    for (int y = 0; y < rows; y++) {
        if (y >= from)
            for (int x = 0; x < 8; x++)
                sum += x;
        if (y == last)
            exit(0);
    }
}
EOF
    qcc -O3 -fchecking=2 -fopt-info-loop-note=notes reach.c -o reach
    grep -q 'ahead of its parent' notes
    local rate run
    for rate in 0.5 0.75; do
        for run in '0 0 9:1' '3 2 9:0' '3 1 1:0'; do
            # shellcheck disable=SC2086
            QOSPROF_PERFORATE=loop:main@2:$rate ./reach ${run%:*} 2>warnings
            expect_equal "$(grep -c 'never ran' warnings)" "${run#*:}" "warnings at $rate for $run"
        done
    done
}

test_a_loop_that_outlasts_its_trip_count_goes_on_by_the_same_rule() {
    write_program <<'EOF'
for (u = 0; u != 2U * n + s; u += 2) { if (u > 600) break; sum += a[u]; }
for (u = UINT_MAX - n; u <= UINT_MAX - s + 1; u += s) { if (u - 99 < 99) break; sum += u; }
EOF
    expect_as_at_o0 2
}

test_a_loop_that_outlasts_a_small_constant_count_goes_on_by_the_same_rule() {
    write_program <<'EOF'
for (unsigned char c = 0; c != 10; c += 3) sum = sum * 3 + c
for (unsigned char c = 250; c <= 254; c += 2) { sum = sum * 3 + c; if (c >= 160 && c < 248) break; }
for (i = 0; i != 10; i += 3) { if (i > 600) break; sum = sum * 3 + i; }
for (u = UINT_MAX - 5; u < UINT_MAX; u += 2) { sum = sum * 3 + u; if (u - 300 < 9999) break; }
for (p = a; p != a + 10; p += 3) { if (p > a + 600) break; sum = sum * 3 + *p; }
for (i = 0; i < n; i++) sum = sum * 3 + a[i]
EOF
    expect_as_at_o0 2
}

test_a_loop_does_not_leap_where_that_could_change_the_result() {
    write_program <<'EOF'
for (i = 0; i < box->length; i++) { sum += i; ((unsigned char *)box)[0] -= i == 4; }
for (z = n - 1; z < (size_t)n; z--) sum += a[z]
for (signed char c = 100; (unsigned)c < 100U + n; c++) sum += c
for (i = 0; i < n; i++, sum = sum * 3 + 1) a[i] = sum
for (i = 0; i < n; b[i++] = 1) sum += i
do sum += a[i]; while (++i < n)
EOF
    expect_as_at_o0 0
}

test_a_short_loop_may_take_its_bound_from_an_earlier_loop() {
    cat >bound.c <<'EOF'
#include <stdio.h>
int a[] = {3, 8, 5, 1};
int main(int argc, char **argv)
{
    int n = 0, sum = 0;
    for (int k = 0; k < argc + 3; k++)
        n = a[k] > n ? a[k] : n;
    for (int y = 0; y < argc + 2; y++)
        for (int x = 0; x < n; x++)
            sum += x;
    printf("%d\n", sum);
}
EOF
    qcc -O1 -fchecking=2 -fopt-info-loop-note=notes bound.c -o bound
    grep -q 'ahead of its parent' notes
    expect_equal "$(QOSPROF_PERFORATE=loop:main@3:0.5 ./bound)" 36 'after a whole loop'
    expect_equal "$(QOSPROF_PERFORATE=loop:main@1:0.5,loop:main@3:0.5 ./bound)" 18 'after a leap'
}

test_only_the_perforated_body_has_its_loops_aligned_further() {
    [[ $(gcc -dumpmachine) == x86_64* ]] || skip 'the default alignment is that of x86-64'
    (($(gcc -dumpversion | cut -d . -f 1) < 14)) || skip 'this GCC aligns short loops by itself'
    echo 'int sum(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s ^= a[i]; return s; }' >sum.c
    # shellcheck disable=SC2016
    local bodies='/^sum.*:$/ { body = $1 } /p2align 5/ { print body }'
    expect_equal "$(qcc -O2 -mtune=k8 -S -o - sum.c | awk "$bodies" | cut -d . -f 2 | uniq)" \
        perforated 'bodies with loops at 32 bytes'
    expect_equal "$(qcc -O2 -mtune=k8 -falign-loops=8 -S -o - sum.c | awk "$bodies")" '' \
        'with an alignment of the user'
}
