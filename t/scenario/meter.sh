# shellcheck shell=bash
# What a process measures for `qosprof model`, on the terms of runtime/common/meter.h.

readonly fixtures=$ROOT/t/meter

# start MODE: the next command leaves its readings in an empty folder.
start() {
    rm -rf readings
    mkdir readings
    export QOSPROF_METER=$PWD/readings QOSPROF_METER_MODE=$1 QOSPROF_METER_CHOICE=$PWD/choice
}

# choose FILTER COMMAND...: lists all functions in listed.json, and chooses those that pass.
choose() {
    local filter=$1
    shift
    start list
    expect_status 0 "$@"
    jq -s '[.[].modules[] | .path as $path | .functions[] | .module = $path] | unique_by(.id)' \
        readings/*.json >listed.json
    jq -r ".[] | select($filter) | .id" listed.json >choice
}

# measure MODE COMMAND...: all.json has each process's readings, with functions by their names;
# got.json has the functions of the first.
measure() {
    local preload=${LD_PRELOAD-}
    [[ $1 != usage ]] || preload=$BUILD/lib/qosprof/libqosprof-usage.so
    start "$1"
    shift
    expect_status 0 env LD_PRELOAD="$preload" "$@"
    jq -s --slurpfile listed listed.json '
        ($listed[0] | map({key: .id, value: (.name + .parameters)}) | from_entries) as $names |
        map(.functions |= (map({key: $names[.id], value: .}) | from_entries))' \
        readings/*.json >all.json
    jq '.[0].functions' all.json >got.json
}

# expect_sums FUNCTION CALLS SUMS
expect_sums() {
    expect_json got.json ".\"$1\" | [.calls, [.values[][0]]]" "[$2,[$3]]"
}

# simulate COMMAND...: calls.json has an array of the simulated calls of each function.
simulate() {
    local options
    command -v valgrind >/dev/null || skip 'there is no valgrind'
    mapfile -t options < <("$BUILD/t/simulate" "$PWD/readings" --options)
    measure simulate valgrind "${options[@]}" --I1=32768,8,64 --D1=32768,8,64 \
        --LL=1048576,16,64 "$@"
    "$BUILD/t/simulate" readings | jq -s --slurpfile listed listed.json '
        ($listed[0] | map({key: .id, value: .name}) | from_entries) as $names |
        group_by(.id) | map({key: $names[.[0].id], value: .}) | from_entries' >calls.json
}

# ---- Listing ----

test_functions_are_listed_with_their_files_modules_and_linkage() {
    cat >shapes.cc <<'EOF'
#include <vector>
static int twice(int x) { return 2 * x; }
namespace { int unnamed() { return 1; } }
struct Shape {
    Shape();
    int area(int) const;
    int area(double);
private:
    int secret();
};
Shape::Shape() {}
int Shape::area(int x) const { return twice(x) + unnamed(); }
int Shape::area(double x) { return std::vector<int>(x).size() + secret(); }
int Shape::secret() { return 1; }
__attribute__((visibility("hidden"))) int inner() { return 1; }
template <class T> T same(T x) { return x; }
extern "C" int never_called() { return same(1) + same(1.5); }
EOF
    echo 'static int twice(int x) { return x + x; } int main(int c) { return twice(c - 1); }' >main.c
    q++ -O2 -shared -fPIC shapes.cc -o libshapes.so
    qcc -O2 -flto -s main.c -Wl,--no-as-needed "$PWD/libshapes.so" -o program
    choose true ./program
    expect_json listed.json '[.[] | select(.is_public) | .name + .parameters] | sort | join(" ")' \
        'Shape::Shape() Shape::area(double) Shape::area(int) const inner() never_called() same(T)'
    expect_json listed.json '[.[] | select(.is_public | not) | .name] | sort | join(" ")' \
        'Shape::secret main twice twice unnamed'
    expect_json listed.json '[.[] | select(.is_hidden or .is_inline) | .name] | sort' \
        '["inner","same"]'
    expect_json listed.json '[.[] | select(.name == "twice") |
        [.file, .line, .module, .has_unseen_calls]] | sort' \
        "[[\"main.c\",1,\"$PWD/program\",true],[\"shapes.cc\",2,\"$PWD/libshapes.so\",true]]"
}

test_a_library_in_a_system_header_is_listed() {
    mkdir include
    echo 'volatile int seen; int decode(int x) { return x + seen; }' >include/codec.h
    printf '#include <%s>\n' stdio.h codec.h >main.c
    echo 'int main(void) { return decode(putchar(10) - 10); }' >>main.c
    qcc -O2 -isystem include main.c -o program
    choose true ./program
    expect_json listed.json 'map([.name, .has_unseen_calls]) | sort' '[["decode",true],["main",null]]'
}

test_fortran_is_listed_and_its_allocations_are_counted() {
    cat >grid.f90 <<'EOF'
module grid
  private :: hidden
contains
  subroutine hidden(cells)
    real(8) :: cells(:)
    cells = 1
  end subroutine
  subroutine fill(n)
    real(8), allocatable :: cells(:)
    allocate(cells(n))
    call hidden(cells)
  end subroutine
end module
use grid
call fill(100)
end
EOF
    qfortran grid.f90 -o program
    choose .is_public ./program
    measure usage ./program
    expect_json listed.json '[.[] | select(.is_public) | .name]' '["fill"]'
    expect_sums fill 1 800,800,800,0,0
}

test_an_object_of_the_first_release_runs_and_counts_in_its_caller() {
    [[ $(uname -m) == x86_64 ]] || skip 'the sample is for x86-64'
    echo 'void old(int); void fresh(int n) {} void both(int n) { old(n); } int main() { both(2); }' >main.c
    qcc main.c "$ROOT/t/samples/object-1-x86_64.s" -o program
    choose .is_public ./program
    expect_json listed.json 'map(.name) | sort' '["both","fresh","main"]'
    measure time ./program
    expect_json got.json '.both | [.calls, .probed_calls]' '[1,0]'
    measure work ./program
    expect_json got.json '.both.values[0][0] > .fresh.values[0][0] + 20' true

    echo 'void old(int); void fresh(int n) {} int main() { old(2); }' >main.c
    gcc -c main.c
    qcc main.o "$ROOT/t/samples/object-1-x86_64.s" -o program
    measure list ./program
    expect_json all.json '.[0].modules | map([.is_old, .functions])' '[[true,[]]]'
}

# ---- Memory and traffic ----

test_memory_and_traffic_are_exact() {
    local page level
    page=$(getconf PAGESIZE)
    for level in -O0 '-O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 -no-pie'; do
        # shellcheck disable=SC2086
        qcc $level -pthread "$fixtures/usage.c" -o program
        choose '.name != "help" and .name != "keep"' ./program
        measure usage ./program
        expect_json all.json '[.[0].quantities[] | .problem // .name] | join(" ")' \
            'claimed released peak sent received'
        expect_sums heap 1 3296,3290,2060,0,0
        expect_sums drop 1 0,6,0,0,0
        expect_sums maps 1 $((5 * page + 100)),$((5 * page + 100)),$((3 * page + 100)),0,0
        expect_json got.json '.many.values[:3]' \
            '[[275055,55,275000],[275055,55,275000],[275055,55,275000]]'
        expect_sums outer 1 1048631,1048631,1048576,0,0
        expect_sums pool 1 5000,1000,5000,0,0
        expect_sums reuse 1 0,0,0,3,3
        expect_sums inlined 1 30,0,30,0,0
        expect_json got.json '[.talk, .hear] | map(.values[3:] | map(.[0]))' '[[189,0],[0,104]]'
        expect_json got.json '[.shares | .accompanied_calls, .values[0][0] < 10000]' '[1,true]'
        expect_json got.json .heap.accompanied_calls 0
    done
}

test_new_and_delete_are_exact_through_exceptions() {
    cat >main.cc <<'EOF'
#include <vector>
struct alignas(128) Wide { char bytes[256]; };
void *volatile kept;
__attribute__((noipa)) void grow(int n) { std::vector<int> v(n); kept = v.data(); }
__attribute__((noipa)) void grow(double) { Wide *w = new Wide; kept = w; delete w; }
__attribute__((noipa)) void fail(int n) { std::vector<char> v(n); kept = v.data(); throw 1; }
int main()
{
    grow(25);
    grow(1.0);
    for (int n : {1000, 3000})
        try { fail(n); } catch (int) { kept = new char[1 << 20]; }
}
EOF
    q++ -O2 -std=c++17 main.cc -o program
    choose .is_public ./program
    measure usage ./program
    expect_sums 'grow(int)' 1 100,100,100,0,0
    expect_sums 'grow(double)' 1 256,256,256,0,0
    expect_json got.json '."fail(int)" | [.calls, .values[1], .values[0][2] < 4000]' \
        '[2,[4000,1000,3000],true]'
}

# expect_problems MEMORY TRAFFIC: each is part of a problem, or "none".
expect_problems() {
    expect_json all.json "[.[0].quantities[0, 3] | .problem // \"none\"] |
        [(.[0] | contains(\"$1\")), (.[1] | contains(\"$2\"))]" '[true,true]'
}

test_what_cannot_be_counted_has_a_reason() {
    local sanitizer
    qcc -pthread "$fixtures/usage.c" -o program
    choose .is_public ./program
    measure usage ./program stream
    expect_problems none fdopen
    measure usage ./program standard stream
    expect_problems none 'standard streams'

    write_sum
    qcc -static main.c sum.c -o program
    choose .is_public ./program
    measure usage ./program
    expect_problems -static -static
    expect_json got.json .sum.calls 1

    for sanitizer in address thread; do
        qcc -fsanitize="$sanitizer" main.c sum.c -o program
        measure usage ./program
        expect_problems sanitizer none
    done

    cat >own.c <<'EOF'
void *__libc_malloc(unsigned long);
void *malloc(unsigned long bytes) { return __libc_malloc(bytes); }
EOF
    qcc main.c sum.c own.c -o program
    measure usage ./program
    expect_problems 'malloc of its own' none
    expect_text out 45
}

test_a_fork_waits_for_no_thread_that_is_allocating() {
    cat >lock.c <<'EOF'
#include <pthread.h>
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void take(void) { pthread_mutex_lock(&lock); }
static void give(void) { pthread_mutex_unlock(&lock); }
__attribute__((constructor)) static void start(void) { pthread_atfork(take, give, give); }
EOF
    cat >main.c <<'EOF'
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
extern pthread_mutex_t lock;
static void use(void) { free(malloc(10)); munmap(mmap(0, 1, 0, MAP_PRIVATE | MAP_ANON, -1, 0), 1); }
static void *run(void *locks)
{
    for (;; use())
        if (locks) { pthread_mutex_lock(&lock); use(); pthread_mutex_unlock(&lock); }
}
int main(void)
{
    pthread_t thread;
    pthread_create(&thread, 0, run, &lock);
    pthread_create(&thread, 0, run, 0);
    for (int i = 0; i < 50; i++, wait(0))
        if (!fork()) { use(); _exit(0); }
}
EOF
    gcc -shared -fPIC -pthread lock.c -o liblock.so
    gcc -pthread main.c "$PWD/liblock.so" -o program
    expect_status 0 timeout 30 env LD_PRELOAD="$BUILD/lib/qosprof/libqosprof-usage.so" ./program
}

test_no_other_run_has_anything_between_the_program_and_malloc() {
    nm -D --defined-only "$BUILD/lib/libqosprof.so" >symbols
    expect_text symbols __qosprof_parameter
    expect_equal "$(grep -cwE 'malloc|free|mmap|read|write|send' symbols)" 0
}

# ---- Calls ----

write_endings() {
    cat >main.c <<'EOF'
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#define APART __attribute__((noipa))
static jmp_buf back;
static volatile int seen;
APART void step(int n) { for (int i = 0; i < n; i++) seen++; }
APART int down(int n) { return n ? down(n - 1) + down(n - 1) : seen; }
APART void leap(int does) { if (does) longjmp(back, 1); }
APART static void deeper(void) { volatile char room[500] = {0}; leap(room[0]); seen++; }
APART void many(int n, ...) { va_list l; va_start(l, n); seen = va_arg(l, int); va_end(l); }
APART pid_t split(void) { return fork(); }
APART void quit(void) { step(1); exit(0); }
static void *run(void *unused) { for (int i = 0; i < 1000; i++) step(3); return unused; }
int main(int count, char **arguments)
{
    pthread_t threads[4];
    if (count > 1) { step(1); step(1); step(1); return 0; }
    down(5);
    down(6);
    if (!setjmp(back)) leap(1);
    deeper();
    if (!setjmp(back)) leap(1);
    leap(0);
    many(1, 2);
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, run, 0);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
    if (!split()) { step(1); step(1); execl(arguments[0], "again", "again", NULL); }
    wait(NULL);
    quit();
}
EOF
    qcc -O2 -pthread main.c -o program
    choose .is_public ./program
}

test_outermost_calls_are_counted_through_threads_jumps_forks_and_exits() {
    local mode
    write_endings
    for mode in time work usage; do
        measure "$mode" sh -c './program; true'
        expect_json all.json 'map(.functions.step.calls) | sort' '[2,3,4001]'
        jq '.[].functions | select(.quit)' all.json >got.json
        expect_json got.json '[.down, .split, .quit, .many | .calls]' '[2,1,1,1]'
        expect_json got.json '[.quit, .step | .height]' '[1,0]'
        if [[ $mode == time ]]; then
            expect_json got.json '.leap | [.calls, .lost_calls]' '[2,2]'
            expect_json got.json 'with_entries(select(.value.probed_calls > 0)) | keys' '["many"]'
        else
            expect_json got.json '[.leap.calls, (map(.lost_calls + .probed_calls) | add)]' '[4,0]'
        fi
    done
}

test_calls_are_still_measured_after_handlers_jump_out_of_the_meter() {
    local mode
    cat >main.c <<'EOF'
#include <qosprof.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#define APART __attribute__((noipa))
static sigjmp_buf back;
static volatile int jumps, seen;
static void jump(int number) { siglongjmp(back, 1); }
APART void spin(void) { QOSPROF_PARAMETER("n", seen++); }
APART void after(void) { seen++; }
int main(void)
{
    signal(SIGALRM, jump);
    sigsetjmp(back, 1);
    if (jumps++ < 50)
        for (setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200}, 0);;)
            spin();
    after();
}
EOF
    qcc -O2 main.c -o program
    choose .is_public ./program
    for mode in time work usage; do
        measure "$mode" ./program
        expect_json got.json .after.calls 1
    done
}

test_work_is_what_a_profile_gives() {
    qcc -O2 "$fixtures"/costs{,-main}.c -o program
    qosprof record -o p.json ./program
    qosprof report --json --all p.json >report.json
    choose true ./program
    measure work ./program
    expect_json got.json 'map_values(.values[0][0]) | to_entries | sort' \
        "$(jq -c '.functions | map({key: .name, value: .total}) | sort' report.json)"
}

test_work_that_openmp_shares_out_is_flagged() {
    cat >main.c <<'EOF'
static volatile int seen;
void alone(void) { seen++; }
void shared(void)
{
#pragma omp parallel num_threads(2)
    seen = 1;
}
int main(void) { shared(); alone(); }
EOF
    qcc -fopenmp main.c -o program
    choose .is_public ./program
    measure work ./program
    expect_json got.json '[.shared, .alone | .accompanied_calls]' '[1,0]'
}

test_inlined_calls_are_timed_only_on_request_and_are_flagged() {
    write_sum_function
    echo 'int main(int c) { return sum(c) + sum(c - 1); }' >>sum.c
    sed -i 's/^int sum/__attribute__((always_inline)) static inline &/' sum.c
    qcc -O2 sum.c -o program
    choose '.name == "sum"' ./program
    measure time ./program
    expect_json got.json keys '[]'
    sed -i 's/$/+/' choice
    measure time ./program
    expect_json got.json '.sum | [.calls, .probed_calls]' '[2,2]'
}

test_a_library_that_comes_and_goes_is_measured() {
    write_sum_function
    cat >main.c <<'EOF'
#include <dlfcn.h>
int main(void)
{
    for (int i = 0; i < 3; i++) {
        void *library = dlopen("./libsum.so", RTLD_NOW);
        ((int (*)(int))dlsym(library, "sum"))(10);
        dlclose(library);
    }
}
EOF
    qcc -O2 -shared -fPIC sum.c -o libsum.so
    gcc main.c -o program -ldl
    choose .is_public ./program
    measure time ./program
    expect_json got.json '.sum | [.calls, .probed_calls]' '[3,0]'
    measure usage ./program
    expect_sums sum 3 0,0,0,0,0
}

test_a_wait_is_wall_time_and_not_cpu_time() {
    printf '%s\n' '#include <unistd.h>' '__attribute__((noipa)) void nap(void) { usleep(50000); }' \
        'int main(void) { nap(); }' >main.c
    qcc -O2 main.c -o program
    choose .is_public ./program
    measure time ./program
    expect_json got.json '.nap.values | .[0][0] >= 49e6 and .[1][0] < .[0][0] / 2' true
}

test_bad_settings_are_told_in_the_readings_and_the_program_runs() {
    write_sum
    qcc main.c sum.c -o program
    choose true ./program
    measure sideways ./program
    expect_json all.json '.[0].problem | contains("expected list")' true
    measure simulate ./program
    expect_json all.json '.[0].problem | test("[vV]algrind")' true
    echo sum >choice
    measure time ./program
    expect_json all.json '.[0].problem | contains("id on each line")' true
    rm -r choice readings
    expect_status 0 ./program
    expect_text out 45
    expect_text err 'cannot write the readings: No such file'
}

# ---- Parameters ----

test_parameters_split_the_figures_in_bounded_memory() {
    cat >main.c <<'EOF'
#include <qosprof.h>
#include <stdlib.h>
#define APART __attribute__((noipa))
void *volatile kept;
APART void inside(int n) { QOSPROF_PARAMETER("n", n); free(kept = malloc(n)); if (n > 10) inside(1); }
APART void after(int n) { free(kept = malloc(n)); }
int main(void)
{
    inside(20); inside(5); inside(20);
    for (int i = 0; i < 10000; i++) {
        int n = 1 + i * 7 % 10000;
        QOSPROF_PARAMETER("size", n);
        after(n);
    }
    QOSPROF_PARAMETER("size", 0.0 / 0.0);
    for (char name[] = "a"; *name < 'j'; ++*name)
        QOSPROF_PARAMETER(name, -0.5);
    after(9994);
}
EOF
    gcc -I"$BUILD/include" main.c -o plain
    ./plain
    qcc -O2 main.c -o program
    expect_status 0 ./program
    expect_empty err
    choose .is_public ./program
    measure usage ./program
    expect_text err "'g' is ignored; a process may have 8 names"
    expect_json got.json '.inside.parameters | map([.name, (.intervals[] |
        [.from, .upto, .calls, .values[0][0]])])' '[["n",[5,5,1,5],[20,20,2,42]]]'
    jq '.after.parameters[] | select(.name == "size").intervals' got.json >sizes.json
    expect_json sizes.json '[length > 32, length <= 64, .[0].from, .[-1].upto, (map(.calls) | add)]' \
        '[true,true,1,10000,10001]'
    expect_json sizes.json '[.[].upto + 1][:-1] == [.[1:][].from]' true
    expect_json sizes.json '.[:-1] | all(.values[0] == [.mean * .calls, .from, .upto])' true
    expect_json got.json '.after.parameters[] | select(.name == "a").intervals[0].from' -0.5
}

# ---- PAPI ----

test_papi_events_are_exact_and_their_reading_is_taken_off() {
    cat >events.c <<'EOF'
#include <sde_lib.h>
static _Thread_local long long steps, cycles;
void tick(int s, int c) { steps += s; cycles += c; }
static long long get_steps(void *unused) { return steps += 7; } /* what a reading costs */
static long long get_cycles(void *unused) { return cycles; }
__attribute__((constructor)) static void start(void)
{
    papi_handle_t library = papi_sde_init("Test");
    papi_sde_register_counter_cb(library, "steps", PAPI_SDE_DELTA, PAPI_SDE_long_long, get_steps, 0);
    papi_sde_register_counter_cb(library, "cycles", PAPI_SDE_DELTA, PAPI_SDE_long_long, get_cycles, 0);
}
EOF
    cat >main.c <<'EOF'
#include <pthread.h>
#include <qosprof.h>
#include <sys/wait.h>
#include <unistd.h>
#define APART __attribute__((noipa))
void tick(int steps, int cycles);
APART void inner(int n) { QOSPROF_PARAMETER("n", n); tick(10 * n, 20); }
APART void outer(void) { tick(100, 90); inner(1); inner(4); }
static void *run(void *unused) { outer(); return unused; }
int main(void)
{
    pthread_t thread;
    outer();
    tick(1000, 1000);
    pthread_create(&thread, 0, run, 0);
    pthread_join(thread, 0);
    if (!fork()) { inner(2); return 0; }
    wait(0);
}
EOF
    gcc -shared -fPIC events.c -o libevents.so -lsde
    qcc -O2 -pthread main.c "$PWD/libevents.so" -o program
    choose .is_public ./program
    export QOSPROF_METER_EVENTS=$'sde:::Test::steps\nsde:::Test::cycles' QOSPROF_METER_RATIO=1/0
    measure papi ./program
    expect_json all.json 'map(.functions.inner.values) | sort' \
        '[[[20,20,20],[20,20,20],[1,1,1]],[[100,10,40],[80,20,20],[5,0.5,2]]]'
    expect_json all.json '.[].functions.outer.values // empty | .[:2]' '[[300,150,150],[260,130,130]]'
    QOSPROF_METER_EVENTS=$'sde:::Test::steps\nsde:::Test::absent' measure papi ./program
    expect_json all.json '.[0] | [(.problem | contains("cannot count")), .functions]' '[true,{}]'
}

# ---- Simulation ----

# plain_instructions FUNCTION: what callgrind counts in all its calls, in ./plain.
plain_instructions() {
    callgrind_annotate --inclusive=yes --threshold=100 --show-percs=no plain.out |
        awk -v name=":$1" 'substr($2, length($2) - length(name) + 1) == name { print $1 }' | tr -d ,
}

test_simulated_instructions_are_within_5_percent_of_the_plain_builds() {
    local name plain
    gcc -O2 -Wl,-z,now -I"$BUILD/include" "$fixtures"/costs{,-main}.c -o plain
    qcc -O2 -Wl,-z,now "$fixtures"/costs{,-main}.c -o program
    choose .is_public ./program
    simulate ./program
    valgrind -q --tool=callgrind --callgrind-out-file=plain.out ./plain
    for name in tiny sum leafy nested recursive spiky clear; do
        plain=$(plain_instructions "$name")
        jq -c ".$name | {name: \"$name\", plain: $plain, calls: map(.weight) | add,
            simulated: map(.weight * .instructions) | add, is_probed: any(.is_probed)}" calls.json |
            tee one.json
        expect_json one.json '(.simulated / .plain - 1 | fabs) < 0.05 and (.is_probed | not)' true
        expect_json one.json .calls "$(jq ".$name.calls" got.json)"
    done
    expect_json calls.json '.spiky | length < 1500' true
    # Each line that it writes is new to the cache, but for the first hundred of the second call.
    expect_json calls.json '.clear | map([.parameters.bytes, (.misses / 100 | round)])' \
        '[[6400,1],[1048576,163]]'
}

test_unoptimised_code_is_simulated_as_in_the_plain_build() {
    echo 'long sum(int n) { long s = 0; for (int i = 0; i < n; i++) s += i ^ n; return s; }
        int main(void) { return !sum(1000); }' >main.c
    gcc main.c -o plain
    qcc main.c -o program
    choose .is_public ./program
    simulate ./program
    valgrind -q --tool=callgrind --callgrind-out-file=plain.out ./plain
    expect_json calls.json ".sum[0].instructions / $(plain_instructions sum) - 1 | fabs < 0.01" true
}

test_a_simulation_follows_threads_forks_and_execs() {
    write_endings
    simulate ./program
    expect_json calls.json '.step | map(.weight) | add' 4006
    expect_json calls.json '.step | map(.instructions) | min > 4 and max < 40' true
    expect_json calls.json '[.leap, .quit, .down | length]' '[2,1,2]'
    expect_json calls.json '[.many, .step, .down | any(.is_probed)]' '[true,false,false]'
}

test_a_stripped_programs_simulation_is_flagged_where_it_is_unsure() {
    qcc -O2 -s "$fixtures"/costs{,-main}.c -o program
    choose '.name == "tiny" or .name == "clear"' ./program
    simulate ./program
    expect_json calls.json '[.tiny[0], .clear[1] | .is_probed]' '[true,false]'
}
