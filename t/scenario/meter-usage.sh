# shellcheck shell=bash
# The memory and traffic that a process counts for `qosprof model`.

# shellcheck source=t/meter/lib.sh
source "$ROOT/t/meter/lib.sh"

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
