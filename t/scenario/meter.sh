# shellcheck shell=bash
# What a process measures for `qosprof model`, on the terms of runtime/common/meter.h.

# shellcheck source=t/meter/lib.sh
source "$ROOT/t/meter/lib.sh"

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

# ---- Calls ----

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

test_each_fibres_calls_are_measured_without_what_the_others_do() {
    local mode
    write_fibres
    for mode in time work usage; do
        measure "$mode" ./program
        expect_json got.json '[.serve, .down, .rest | .calls, .lost_calls]' '[6,0,6,0,1,0]'
        expect_json got.json '.stuck | [.calls, .lost_calls]' '[0,1]'
        # `rest` sleeps while a call of `serve` is parked.
        [[ $mode != time ]] ||
            expect_json got.json '.serve.values[0][2] < .rest.values[0][2]' true
    done
    expect_json got.json '.serve.values[:3]' '[[1800,100,500],[1800,100,500],[1800,100,500]]'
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
