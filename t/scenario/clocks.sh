# shellcheck shell=bash
# The wall and cpu clocks, percentiles and threads, from a program to its report. Times are held
# only to bounds that a loaded machine cannot break.

# record CLOCK: leaves CLOCK.json, and all of its report in CLOCK-report.json.
record() {
    qosprof record --clock "$1" -o "$1.json" ./program
    qosprof report --json --all --by-thread "$1.json" >"$1-report.json"
}

# expect_function CLOCK FUNCTION CONDITION
expect_function() {
    local found
    found=$(jq -c --arg name "$2" '.functions[] | select(.name == $name)' "$1-report.json")
    expect_equal "$(jq "$3" <<<"$found")" true "$3 on $1 for $found"
}

# spin is an inlined leaf. burn takes 30 ms of CPU time, and nap sleeps for 20 ms five times.
write_mixed() {
    cat >mixed.c <<'EOF'
#include <time.h>
#include <unistd.h>
static volatile int sink;
static inline void spin(int n) { for (int i = 0; i < n; i++) sink = sink * 3 + 1; }
static void __attribute__((noipa)) nap(void) { usleep(20000); }
static void __attribute__((noipa)) burn(void)
{
    for (clock_t end = clock() + CLOCKS_PER_SEC * 3 / 100; clock() < end;) continue;
}
int main(void)
{
    for (int i = 0; i < 5; i++) nap();
    for (int i = 0; i < 10; i++) spin(1000000 + sink % 2);
    burn();
}
EOF
}

test_sleep_is_wall_time_only_and_spinning_is_both() {
    local level clock
    write_mixed
    for level in -O0 -O2; do
        qcc $level mixed.c -o program
        for clock in wall cpu; do
            record $clock
            expect_json $clock-report.json '[.clock, ([.functions[].self] | add) == .total]' "[\"$clock\",true]"
            expect_function $clock spin '.count == 10 and .total > 2e6 and .p50 > 2e5'
            expect_function $clock burn '.total > 28e6'
        done
        expect_function wall nap '.total > 98e6 and .p50 > 19e6'
        expect_function cpu nap '.total < 20e6'
        expect_function cpu burn '.total < 60e6'
    done
}

test_wall_time_is_no_more_than_the_run_took() {
    local start elapsed_ns
    write_mixed
    qcc -O2 mixed.c -o program
    start=$(date +%s%N)
    record wall
    elapsed_ns=$(($(date +%s%N) - start))
    expect_json wall-report.json ".total + .probe_allowance < $elapsed_ns * 1.02" true
    expect_json wall-report.json '.clock_source | IN("tsc", "clock_gettime")' true
}

write_short_calls() {
    cat >short.c <<'EOF'
static volatile int sink, eight = 8;
static inline void leaf(void) { for (int i = 0; i < eight; i++) sink += i; }
static void __attribute__((noipa)) walk(int depth) { leaf(); if (depth) walk(depth - 1); sink++; }
static void __attribute__((noipa)) grid(void)
{
    for (int row = 0; row < 5000; row++)
        for (int i = 0; i < eight; i++) sink += i;
}
int main(void) { for (int i = 0; i < 300; i++) walk(i % 4); grid(); }
EOF
    qcc -O2 short.c -o program
}

test_every_clock_has_the_counts_of_the_work_clock() {
    local clock counts='[(.contexts[] | [.path, .count]), (.loops[] | [.name, .invocations, .iterations])]'
    write_short_calls
    record work
    expect_function work leaf '.count == 750'
    expect_json work-report.json '[has("probe_readings"), any(.loops[]; .estimated)]' '[false,false]'
    for clock in wall cpu; do
        record $clock
        expect_json $clock-report.json "$counts" "$(jq -c "$counts" work-report.json)"
        expect_json $clock-report.json 'all(.contexts[]; .min <= .p50 and .p50 <= .p99 and .p99 <= .max)' true
    done
}

test_the_report_states_the_probes_cost_and_marks_estimates() {
    write_short_calls
    record cpu
    expect_json cpu-report.json '[.probe_readings >= 3000, .probe_allowance > 0]' '[true,true]'
    expect_json cpu-report.json '.loops[] | select(.name == "grid@2") | .estimated' true
    expect_status 0 qosprof report --all cpu.json
    expect_text out 'CPU time: '
    expect_text out 'is already subtracted'
    grep -qE '~[0-9.]+[num]s .* grid@2 ' out || fail "grid@2 is not marked: $(cat out)"
    expect_equal "$(awk 'length > 100' out)" '' 'long lines'
}

# Short calls, which now and then wait in the C library, call a function that does, or work for long.
write_rare_events() {
    cat >rare.c <<'END'
#include <unistd.h>
#define CALLED static void __attribute__((noipa))
static volatile int sink, two = 2;
CALLED tick(void) { sink++; }
CALLED put(int i) { if (i % 100000 == 99999) usleep(10000); tick(); }
CALLED put_two(int i) { for (int k = 0; k < two; k++) put(k ? i : 0); }
CALLED nap(void) { usleep(10000); }
CALLED get(int i) { if (i % 150000 == 149999) nap(); }
CALLED scan(int n) { for (int k = 0; k < n; k++) sink = sink * 3 + 1; }
static inline void leaf(int n) { for (int k = 0; k < n; k++) sink = sink * 5 + 1; }
int main(void)
{
    for (int i = 0; i < 300000; i++) put_two(i);
    for (int i = 0; i < 300000; i++) get(i);
    for (int i = 0; i < 300000; i++) scan(i == 250000 ? 5000000 : two);
    for (int i = 0; i < 300000; i++) leaf(i == 250000 ? 5000000 : two);
}
END
    qcc -O2 rare.c -o program
}

test_short_calls_are_sampled_but_keep_their_counts_and_their_waits() {
    local clock counts='[(.contexts[] | [.path, .count]), (.loops[] | [.name, .invocations, .iterations])]'
    write_rare_events
    record work
    for clock in wall cpu; do
        QOSPROF_ESTIMATE=1 record $clock
        expect_json $clock-report.json "$counts" "$(jq -c "$counts" work-report.json)"
        expect_json $clock-report.json '([.functions[].self] | add) == .total' true
        expect_json $clock.json 'all(.contexts[]; (.sum | tonumber) == .total and
            ([.histogram[range(1; .histogram | length; 2)]] | add) == .count)' true
        expect_function $clock scan '.total > 5e5'
        expect_json $clock-report.json '[.contexts[] | select(.path[-1] | IN("scan", "leaf")) | .max > 5e5]' \
            '[true,true]'
    done
    expect_json cpu-report.json '[.functions[] | select(.estimated).name] | sort' \
        '["get","leaf","put","put_two","scan","tick"]'
    expect_json cpu-report.json '.probe_readings < 1000000' true
    expect_function wall put '.total > 29e6'
    expect_function wall put_two '.total > 29e6'
    expect_function wall get '.total > 19e6'
    expect_json wall-report.json '.loops[] | select(.name == "put_two@1") | .total > 29e6' true

    qosprof merge cpu.json cpu.json >twice.json
    expect_status 0 qosprof report --all twice.json
    grep -qE '~[0-9.]+ ?[num]?s .* put ' out || fail "put is not marked: $(cat out)"
    expect_equal "$(awk 'length > 100' out)" '' 'long lines'
    expect_status 0 qosprof signatures cpu.json
    expect_text out Sampled:
    expect_status 0 qosprof why --function scan cpu.json
    expect_text out --estimate
    expect_status 0 qosprof export --to folded cpu.json
    expect_text err --estimate
    expect_status 1 qosprof deadlines --strict cpu.json -r '50% of tick within 1s'
    expect_text out unproven
    expect_text out 'without --estimate'

    qosprof record --clock cpu --estimate -o sample.json ./program
    expect_json sample.json 'any(.contexts[]; .estimated)' true
    qosprof record --clock cpu -o every.json ./program
    expect_json every.json '[any(.contexts[]; .estimated), .probe_readings > 4800000]' '[false,true]'
    expect_status 0 qosprof deadlines --strict every.json -r '50% of tick within 1s'
}

test_a_wait_that_once_had_a_callback_and_a_call_of_slow_work_keep_their_time() {
    cat >library.c <<'END'
#include <time.h>
void spin_then(void (*callback)(void))
{
    for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 500;) {}
    callback();
}
END
    cat >slow.c <<'END'
#define CALLED static void __attribute__((noipa))
void spin_then(void (*callback)(void));
static volatile int sink;
static volatile double real = 3;
CALLED hear(void) { sink++; }
CALLED ask(int i) { if (i % 5000 == 4999) spin_then(hear); }
CALLED divide(int n) { for (int k = 0; k < n; k++) real = 7 / (7 / (7 / (7 / (7 / (7 / real))))); }
CALLED divide_often(void) { for (int i = 0; i < 20000; i++) divide(i == 19000 ? 2000000 : 1); }
int main(void)
{
    for (int i = 0; i < 50000; i++) ask(i);
    divide_often();
}
END
    gcc -O2 -c library.c
    qcc -O2 slow.c library.o -o program
    QOSPROF_ESTIMATE=1 record cpu
    expect_function cpu ask '.estimated and .total > 15e6'
    expect_json cpu-report.json '.functions | INDEX(.name) | .divide.total > 0.9 * .divide_often.total' true
}

test_a_short_function_that_hangs_has_its_time_in_a_snapshot() {
    cat >hang.c <<'END'
#include <pthread.h>
#include <unistd.h>
#include <stdlib.h>
static volatile int hangs;
static void __attribute__((noipa)) step(int last) { for (hangs = last; hangs;) continue; }
static void *give_up(void *unused)
{
    while (!hangs) usleep(1000);
    usleep(50000);
    exit(0);
}
int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, give_up, NULL);
    for (int i = 0;; i++) step(i == 100000);
}
END
    qcc -O2 -pthread hang.c -o program
    QOSPROF_ESTIMATE=1 record wall
    expect_function wall step '.total > 45e6'
}

test_percentiles_are_near_the_exact_ones_and_survive_a_merge() {
    cat >ramp.c <<'EOF'
#include <stdlib.h>
static volatile int sink;
static void __attribute__((noipa)) job(int n) { for (int i = 0; i < n; i++) sink += i; }
int main(int argc, char **argv) { for (int i = atoi(argv[1]); i <= atoi(argv[2]); i++) job(100 * i); }
EOF
    qcc -O1 ramp.c -o program
    qosprof record -o all.json ./program 1 200
    qosprof record -o low.json ./program 1 30
    qosprof record -o high.json ./program 31 200
    qosprof report --json all.json | jq -c '.contexts[1]' >job.json
    # shellcheck disable=SC2016
    expect_json job.json '. as $job | [[.p50, 100], [.p95, 190], [.p99, 198]]
        | map(.[0] / ($job.min + ($job.max - $job.min) * (.[1] - 1) / 199) - 1 | fabs <= 1 / 32)' \
        '[true,true,true]'
    qosprof merge low.json high.json | qosprof report --json - | jq -c '.contexts[1]' | cmp - job.json
}

test_profiles_of_two_clocks_are_not_merged() {
    write_short_calls
    record work
    record wall
    expect_status 2 qosprof merge work.json wall.json
    expect_text err "wall.json: found the clock 'wall', expected 'work'"
}

test_threads_are_reported_apart_whichever_starts_first() {
    cat >threads.c <<'EOF'
#define _GNU_SOURCE
#include <pthread.h>
#include <stdlib.h>
static void *work(void *n)
{
    pthread_setname_np(pthread_self(), (long)n < 3 ? "small\033" : "large");
    for (volatile long i = 0; i < 1000 * (long)n; i++) continue;
    return n;
}
int main(void)
{
    for (long i = 0, first = atoi(getenv("FIRST")); i < 4; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, work, (void *)(1 + (first + i) % 4));
        pthread_join(thread, NULL);
    }
}
EOF
    qcc -O1 -pthread threads.c -o program
    FIRST=2 record work
    mv work-report.json first.json
    FIRST=0 record work
    cmp first.json work-report.json
    expect_json first.json '[.by_thread[] | [.number, .kind, .name, .loops[0].iterations]]' \
        '[[1,"main","program",4],[2,"thread","large",4000],[3,"thread","large",3000],[4,"thread","small\u001b",2000],[5,"thread","small\u001b",1000]]'
    expect_json first.json '([.by_thread[].total] | add) == .total' true

    expect_status 0 qosprof report --json --thread large work.json
    expect_json out '[.threads, .functions[].count, .loops[].iterations]' '[2,2,7000]'
    expect_status 0 qosprof report --by-thread work.json
    expect_text out '==== Thread 5: small\x1b ===='
    expect_status 2 qosprof report --thread 6 work.json
    expect_text err "found no thread '6'"
    expect_status 2 qosprof report --thread 1 --by-thread work.json
}

test_the_commands_of_the_manual_tell_waiting_from_working() {
    run_documented "$ROOT/docs/clocks.md"
    expect_text out 'Wall time: '
    expect_text out 'CPU time: '
    qosprof report --json wall.json >wall-report.json
    expect_function wall nap '.total > 49e6'
}
