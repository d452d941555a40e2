/* What the probes count in several threads, and in signal handlers. */
#include "program.h"

#include <pthread.h>
#include <setjmp.h>
#include <sys/time.h>

TestSuite(concurrency, .init = set_up_program, .timeout = 60);

/* Leaves a call under way, as pthread_exit does. */
static void *work(void *line)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 1);
    for (int i = 0; i < 100; i++)
        leave(call(root, (uintptr_t)line, &f, 2));
    return NULL;
}

Test(concurrency, threads_merge_and_hand_their_records_on)
{
    size_t records = 0;

    for (int round = 0; round < 25; round++) {
        pthread_t threads[4];
        for (uintptr_t i = 0; i < COUNT(threads); i++)
            cr_assert_eq(pthread_create(&threads[i], NULL, work, (void *)(2 - i % 2)), 0);
        for (size_t i = 0; i < COUNT(threads); i++)
            pthread_join(threads[i], NULL);
    }
    assert_outline("main:0 100/20100/100 .f:1 5000/10000/10000 .f:2 5000/10000/10000");
    for (const struct thread *thread = threads_newest(); thread; thread = thread->older)
        records++;
    cr_assert(threads_count() == 100 && records <= SEPARATE_THREADS + 4);
    cr_assert_eq(recording.thread_count, SEPARATE_THREADS + 1);
    cr_assert_eq(recording.threads[0].snapshot.contexts.count, 2);
    cr_assert_eq(recording.threads[SEPARATE_THREADS].threads, 100 - SEPARATE_THREADS);
}

static volatile sig_atomic_t signals;
static volatile sig_atomic_t signals_in_probes;
static volatile sig_atomic_t jumps_out;
static volatile sig_atomic_t is_unwinding;
static volatile sig_atomic_t signals_in_unwinding;
static sigjmp_buf target;

static void handle(int number)
{
    (void)number;
    signals++;
    signals_in_probes += thread_stack->busy;
    signals_in_unwinding += is_unwinding && thread_stack->busy;
    struct qosprof_frame *frame = call(NULL, 0, &g, 3);
    leave(call(frame, 9, &f, 3));
    if (jumps_out)
        siglongjmp(target, 1);
    leave(frame);
}

static void interrupt_every(suseconds_t microseconds)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = microseconds ? handle : SIG_IGN}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static uint64_t calls_of(const char *name)
{
    uint64_t count = 0;
    for (size_t i = 0; i < snapshot.contexts.count; i++)
        if (strcmp(context(i)->function->name, name) == 0)
            count += context(i)->totals.calls.count;
    return count;
}

Test(concurrency, a_handler_in_the_middle_of_a_probe_loses_no_call)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 0);
    uint64_t calls = 0;

    interrupt_every(200);
    for (; signals_in_probes < 200; calls++)
        leave(call(root, calls % 16, &f, 1));
    interrupt_every(0);
    take();
    cr_assert_eq(calls_of("g"), (uint64_t)signals);
    cr_assert_eq(calls_of("f"), calls + signals);
}

Test(concurrency, a_handler_that_jumps_out_of_a_probe_leaves_the_stack_sound)
{
    struct qosprof_frame *root = call(NULL, 0, &top, 0);

    jumps_out = true;
    if (sigsetjmp(target, 1)) {
        is_unwinding = true;
        __qosprof_resume(root);
        is_unwinding = false;
    } else {
        interrupt_every(200);
    }
    while (signals_in_probes < 200)
        leave(call(root, 1, &f, 1));
    interrupt_every(0);
    leave(call(root, 99, &f, 7));

    take();
    /* A jump may lose the one call that was being counted, and in unwinding that is a handler's. */
    cr_assert_leq(calls_of("g"), (uint64_t)signals);
    cr_assert_geq(calls_of("g"), (uint64_t)(signals - signals_in_unwinding));
    const struct merged_context *last = context(snapshot.contexts.count - 1);
    cr_assert(last->site.line == 99 && last->totals.total == 7 && !last->parent->parent);
}
