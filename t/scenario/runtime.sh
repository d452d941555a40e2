# shellcheck shell=bash
# The runtime as a guest: threads, processes, libraries and the program's own malloc.

# build NAME [OPTION...]: standard input is the source, less its headers and the function step,
# whose loop makes 10 iterations.
build() {
    cat - >"$1.c" <<'END'
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
static _Thread_local volatile int steps;
static void step(void) { for (int i = 0; i < 10; i++) steps = steps + 1; }
END
    cat >>"$1.c"
    qcc -O2 -pthread "$1.c" "${@:2}" -o "$1"
}

# calls FUNCTION PROFILE...
calls() {
    jq -s --arg name "$1" \
        '[.[] | .functions as $all | .contexts[] | select($all[.function].name == $name).count] | add' \
        "${@:2}"
}

test_the_libraries_show_only_the_abi_and_the_calls_that_they_stand_in_for() {
    local expected
    expected=$(grep -oh '__qosprof_[a-z_]*(' "$ROOT"/runtime/{include/qosprof{,-abi},hold/entries}.h |
        tr -d '(' | sort -u)
    expect_equal "$(nm -Dj --defined-only "$BUILD/lib/libqosprof.so" | xargs)" \
        "_Exit $(xargs <<<"$expected") __sysv_signal _exit daemon execl execle execlp execv execve\
 execveat execvp execvpe fexecve fork sigaction signal"
    expect_equal "$(nm -gj --defined-only "$BUILD/lib/libqosprof.a" | grep -v '^$\|:$')" "$expected"
}

test_threads_merge_into_the_same_profile_every_time() {
    build threads <<'END'
static void *even(void *n) { for (long i = 0; i < (long)n; i++) step(); return 0; }
static void *odd(void *n) { even(n); pthread_exit(0); }
int main(void)
{
    pthread_t threads[8];
    for (int round = 0; round < 20; round++) {
        for (long i = 0; i < 8; i++)
            pthread_create(&threads[i], 0, i % 2 ? odd : even, (void *)(100 * i));
        for (int i = 0; i < 8; i++)
            pthread_join(threads[i], 0);
    }
}
END
    QOSPROF_PROFILE=1.json ./threads
    QOSPROF_PROFILE=2.json ./threads
    expect_json 1.json .threads 161
    expect_equal "$(calls step 1.json)" 56000
    diff <(grep -v -e cpu_ns -e '"observed"' 1.json) <(grep -v -e cpu_ns -e '"observed"' 2.json)

    # Only a sample depends on which thread did what.
    QOSPROF_OBSERVE=all QOSPROF_PROFILE=1.json ./threads
    QOSPROF_OBSERVE=all QOSPROF_PROFILE=2.json ./threads
    expect_text 1.json '"observed"'
    diff <(grep -v cpu_ns 1.json) <(grep -v cpu_ns 2.json)
}

test_threads_that_still_run_at_exit_leave_a_profile_that_can_be_read() {
    build busy <<'END'
static _Atomic int started;
static void *spin(void *unused) { step(); started++; for (;;) step(); }
int main(void)
{
    pthread_t thread;
    for (int i = 0; i < 3; i++)
        pthread_create(&thread, 0, spin, 0);
    while (started < 3)
        usleep(100);
}
END
    local run
    for run in {1..5}; do
        QOSPROF_PROFILE=$run.json ./busy
        expect_status 0 qosprof report "$run.json"
        expect_equal "$(calls spin "$run.json")" 3
    done
}

test_descendants_write_profiles_that_add_up() {
    build family <<'END'
int main(int count, char **words)
{
    step();
    if (count > 1 || chdir("/") != 0)
        return 0;
    if (fork() == 0) {
        step();
        step();
        return 0;
    }
    if (fork() == 0)
        execl(words[0], words[0], "again", (char *)0);
    while (wait(0) > 0)
        continue;
    printf("%d", getpid());
}
END
    expect_status 0 env QOSPROF_PROFILE=p.json "$PWD/family"
    expect_equal "$(calls step p.json) $(calls step p.json.*) $(calls main p.json*)" '1 3 2'
    expect_equal "$(find . -regex './p\.json\.[0-9]+' | wc -l)" 2

    expect_status 0 env QOSPROF_PROFILE=%p.pid "$PWD/family"
    expect_equal "$(calls step "$(cat out).pid") $(calls step ./*.pid)" '1 4'
}

test_a_program_that_starts_itself_again_keeps_its_file() {
    build again -O0 <<'END'
int main(int count, char **words)
{
    if (count == 1)
        execl(words[0], words[0], "again", (char *)0);
    step();
}
END
    QOSPROF_PROFILE=p.json ./again
    expect_equal "$(calls step p.json)" 1
}

test_a_loop_that_runs_only_in_a_child_has_run() {
    build parent <<'END'
int main(void)
{
    if (fork() == 0) {
        step();
        printf("%d", steps);
    }
    wait(0);
}
END
    expect_status 0 env QOSPROF_PERFORATE=loop:step@1:0.5 ./parent
    expect_equal "$(cat out err)" 5
}

test_a_library_is_perforated_and_profiled_each_time_it_is_loaded() {
    build late.so -shared -fPIC <<<'int run(void) { step(); return steps; }'
    cat >host.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(void)
{
    for (int i = 0; i < 3; i++) {
        void *library = dlopen("./late.so", RTLD_NOW);
        printf("%d", ((int (*)(void))dlsym(library, "run"))());
        dlclose(library);
    }
}
END
    local compiler number
    while read -r compiler number; do
        "$compiler" -O2 host.c -o host -ldl
        expect_status 0 env QOSPROF_PROFILE=p.json "QOSPROF_PERFORATE=loop:$number:0.5" ./host
        expect_equal "$(cat out err)" 555 "output of $compiler's host"
        expect_equal "$(calls step p.json)" 3
        expect_json p.json .perforate loop:step@1:0.5:sample
    done <<<$'gcc 1\nqcc 2'
}

test_constructors_exit_handlers_and_destructors_are_counted() {
    local link
    for link in -pie -static; do
        build edges "$link" <<'END'
__attribute__((constructor(101))) static void before(void) { step(); }
__attribute__((destructor(101))) static void after(void) { step(); printf("%d", steps); }
int main(void) { atexit(step); step(); exit(7); }
END
        expect_status 7 env QOSPROF_PROFILE=p.json ./edges
        expect_equal "$(calls step p.json) $(calls main p.json)" '4 1' "calls with $link"
        expect_status 125 env QOSPROF_STRICT=1 QOSPROF_PERFORATE=loop:9:0.5 ./edges
        expect_equal "$(cat out)" 40 "buffered output with $link"
    done
}

test_the_programs_malloc_and_errno_are_left_alone() {
    build own <<'END'
void *malloc(size_t size) { _exit(9); }
void *calloc(size_t count, size_t size) { _exit(9); }
void *realloc(void *block, size_t size) { _exit(9); }
int main(void)
{
    if (errno)
        return 1;
    errno = EDOM;
    step();
    return errno == EDOM ? 0 : 2;
}
END
    echo '{"format":"qosprof-explore","version":1,"best":{"perforate":"loop:x@1:1"}}' >plan.json
    export QOSPROF_PLAN=plan.json QOSPROF_PERFORATE=loop:step@1:0.5:random
    expect_status 0 env QOSPROF_PROFILE=p.json ./own
    expect_equal "$(calls step p.json)" 1
    expect_status 0 env QOSPROF_PROFILE=absent/p.json ./own
    expect_text err 'cannot write'
}

test_the_programs_own_strlen_is_not_counted_when_the_runtime_calls_it() {
    build own -fno-builtin -fno-tree-loop-distribute-patterns <<'END'
#include <qosprof.h>
size_t strlen(const char *text) { size_t n = 0; while (text[n]) n++; return n; }
int main(int count, char **words)
{
    QOSPROF_REGION_BEGIN("all");
    while (count > 1) step();
    QOSPROF_REGION_END("all");
    return !strlen(words[0]);
}
END
    expect_status 0 env QOSPROF_PROFILE=p.json ./own
    expect_equal "$(calls strlen p.json)" 1
    expect_status 124 env QOSPROF_PROFILE=p.json QOSPROF_WORK_LIMIT=1000 ./own spin
    expect_json p.json .ended work-limit
}

# Each fibre steps, yields from inside a call, and steps again. The second half ends by setcontext.
write_fibres() {
    cat <<'END'
#include <ucontext.h>
enum { FIBRES = 40 };
static ucontext_t scheduler, fibres[FIBRES];
static char stacks[FIBRES][1 << 16];
static void yield(int self) { for (int i = 0; i < 2; i++) swapcontext(&fibres[self], &scheduler); }
static void __attribute__((noipa)) body(int self)
{
    step(), yield(self), step();
    if (self >= FIBRES / 2)
        setcontext(&scheduler);
}
static void *round_of(void *unused)
{
    for (int i = 0; i < FIBRES; i++)
        swapcontext(&scheduler, &fibres[i]), step();
    return unused;
}
int main(void)
{
    pthread_t thread;
    for (int i = 0; i < FIBRES; i++) {
        getcontext(&fibres[i]);
        fibres[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = sizeof stacks[i]};
        fibres[i].uc_link = &scheduler;
        makecontext(&fibres[i], (void (*)(void))body, 1, i);
    }
    round_of(0);
    pthread_create(&thread, 0, round_of, 0);
    pthread_join(thread, 0);
    if (fork())
        wait(0);
    round_of(0);
}
END
}

test_a_fibre_that_goes_back_to_its_saved_context_keeps_its_calls() {
    build again -O0 <<'END'
#include <ucontext.h>
static ucontext_t scheduler, fibre;
static char room[1 << 16];
static volatile int rounds;
static void outer(void) { step(); getpid(); }
static void body(void)
{
    swapcontext(&fibre, &scheduler);
    outer();
    if (++rounds < 3)
        setcontext(&fibre);
}
int main(void)
{
    getcontext(&fibre);
    fibre.uc_stack = (stack_t){.ss_sp = room, .ss_size = sizeof room};
    fibre.uc_link = &scheduler;
    makecontext(&fibre, body, 0);
    swapcontext(&scheduler, &fibre);
    swapcontext(&scheduler, &fibre);
}
END
    qosprof record -o profile.json -- ./again
    qosprof report --all --json profile.json >report.json
    expect_json report.json '[.contexts[] | "\(.path | join("/")) \(.count)"] | sort | join(", ")' \
        'body 1, body/outer 3, body/outer/step 3, main 1'
}

test_fibres_have_their_own_contexts_across_threads_and_forks() {
    local level contexts='[.contexts[] | "\(.path | join("/")) \(.count)"] | sort | join(", ")'
    for level in -O0 -O1 -O2 -O3 -Os; do
        write_fibres | build fibres "$level" -fchecking=2
        qosprof record -o profile.json -- ./fibres
        qosprof report --all --json profile.json >report.json
        expect_json report.json "$contexts" "body 40, body/step 40, body/step 80, body/yield 40,\
 main 1, main/round_of 1, main/round_of 2, main/round_of/step 40, main/round_of/step 80,\
 round_of 1, round_of/step 40"
    done
}
