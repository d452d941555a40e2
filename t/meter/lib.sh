# shellcheck shell=bash disable=SC2034
# What the scenarios of the meter share.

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

# Three fibres are in `serve` and a recursion of `down` at once. A fourth never comes back.
write_fibres() {
    cat >main.c <<'EOF'
#include <stdlib.h>
#include <ucontext.h>
#include <unistd.h>
#define APART __attribute__((noipa))
static ucontext_t scheduler, fibres[4];
static char rooms[4][1 << 17];
static volatile int current, seen;
APART static void yield(void) { swapcontext(&fibres[current], &scheduler); }
APART void down(int n) { n ? down(n - 1) : yield(); seen++; }
APART void serve(int bytes) { void *volatile block = malloc(bytes); down(2); free(block); }
APART void stuck(void) { for (;;) yield(); }
APART void rest(void) { usleep(200000); }
static void run(void) { for (int i = 0; i < 2; i++) serve(100 + 200 * current); }
int main(void)
{
    for (int i = 0; i < 4; i++) {
        getcontext(&fibres[i]);
        fibres[i].uc_stack = (stack_t){.ss_sp = rooms[i], .ss_size = sizeof rooms[i]};
        fibres[i].uc_link = &scheduler;
        makecontext(&fibres[i], i < 3 ? run : stuck, 0);
    }
    for (int turn = 0; turn < 12; turn++) {
        current = turn % 4;
        swapcontext(&scheduler, &fibres[current]);
        if (turn == 0)
            rest();
    }
}
EOF
    qcc -O2 main.c -o program
    choose .is_public ./program
}
