#include "runtime/thread.h"

#include "runtime/fatal.h"
#include "runtime/meter/calls.h"
#include "runtime/peek.h"
#include "runtime/recording.h"
#include "runtime/trace-thread.h"

#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The length is with the counts, so that a signal handler replaces both at once. */
struct executions {
    size_t length;
    uint64_t counts[];
};

static struct stack no_stack = {.busy = true};

THREAD_LOCAL struct stack *thread_stack = &no_stack;
static THREAD_LOCAL struct thread *self;
static THREAD_LOCAL struct thread *running; /* self, a fibre, or NULL just after a switch */
static THREAD_LOCAL struct thread *kept;    /* self, from before the thread seemed to end */
static THREAD_LOCAL bool is_counted;

static struct thread *_Atomic newest;
static struct thread *first_free;
static pthread_mutex_t free_lock = PTHREAD_MUTEX_INITIALIZER; /* held only in a visit */
static void *spare_handler_stacks[SEPARATE_THREADS + 1];      /* under free_lock too */
static size_t spare_handler_stack_count;
static _Atomic uint64_t has_main_record;
static _Atomic uint64_t separate_count;
static _Atomic uint64_t thread_count;
static _Atomic uint64_t running_count;
static uint64_t thread_work_limit = UINT64_MAX;
static pthread_key_t exit_key;
static bool has_exit_key;

static void run(struct thread *record)
{
    running = record;
    atomic_signal_fence(memory_order_seq_cst);
    thread_stack = record ? record->stack : &no_stack;
}

/* Ends the calls of the record that is running, and frees it for the next thread or fibre. */
static void give_up(struct thread *record)
{
    for (struct stack *stack = record->stack; stack; stack = stack->for_handlers) {
        stack_unwind(stack, &stack->bottom);
        stack->bottom.visible.now = 0;
        stack->tenancy++;
        regions_abandon(&stack->regions);
    }
    if (record->executions)
        memset(record->executions->counts, 0, record->executions->length * sizeof(uint64_t));
    record->is_parked = false;
    run(NULL);
    pthread_mutex_lock(&free_lock);
    if (record->kind == OTHER_THREADS) {
        record->next_free = first_free;
        first_free = record;
    } else if (record->handler_stack && spare_handler_stack_count <= SEPARATE_THREADS) {
        spare_handler_stacks[spare_handler_stack_count++] = record->handler_stack;
        record->handler_stack = NULL;
    }
    pthread_mutex_unlock(&free_lock);
}

/* If a later destructor runs instrumented code, the thread takes a record again, and libc then
 * calls this again. */
static void release(void *record)
{
    struct guest_visit visit;

    guest_begin(&visit);
    if (running && running != self)
        give_up(running);
    fatal_take_stack_back(self->handler_stack);
    if (self->kind != OTHER_THREADS) {
        prctl(PR_GET_NAME, self->name);
        self->id = 0;
        kept = self;
    }
    run(self);
    give_up(record);
    running_count--;
    self = NULL;
    clock_end_thread();
    if (tracing_is_on())
        trace_thread_end();
    guest_end(&visit);
}

void threads_start(uint64_t work_limit)
{
    thread_work_limit = work_limit;
    has_exit_key = pthread_key_create(&exit_key, release) == 0;
}

static struct thread *take_over_record(void)
{
    pthread_mutex_lock(&free_lock);
    struct thread *record = first_free;
    if (record)
        first_free = record->next_free;
    pthread_mutex_unlock(&free_lock);
    return record;
}

static struct thread *add_record(enum thread_kind kind)
{
    struct arena arena = GUEST_ARENA;
    struct thread *thread = arena_allocate(&arena, 1, sizeof *thread);
    if (!thread)
        return NULL;

    thread->arena = arena;
    thread->kind = kind;
    thread->stack = stack_new(&thread->arena, thread_work_limit);
    if (!thread->stack) {
        arena = thread->arena;
        arena_release(&arena);
        return NULL;
    }
    thread->older = newest;
    while (!atomic_compare_exchange_weak(&newest, &thread->older, thread))
        continue;
    return thread;
}

static pid_t own_id(void)
{
    return (pid_t)syscall(SYS_gettid);
}

static struct thread *find_own_record(void)
{
    if (kept)
        return kept;
    if (own_id() == getpid() && !is_counted && !has_main_record++)
        return add_record(MAIN_THREAD);
    if (!is_counted && trees_are_small() && separate_count++ < SEPARATE_THREADS)
        return add_record(SEPARATE_THREAD);

    struct thread *record = take_over_record();
    return record ? record : add_record(OTHER_THREADS);
}

static void lend_handler_stack(void)
{
    pthread_mutex_lock(&free_lock);
    if (!self->handler_stack && spare_handler_stack_count)
        self->handler_stack = spare_handler_stacks[--spare_handler_stack_count];
    pthread_mutex_unlock(&free_lock);
    fatal_lend_stack(&self->handler_stack);
}

/* The record's clocks were another thread's, or have stood still. */
static void resume_clock(struct thread *record)
{
    if (record && !clock_is_work())
        stopwatch_resume(&record->stack->watch);
}

static void switch_to(struct thread *record)
{
    resume_clock(record);
    run(record);
}

static struct thread *acquire_own_record(void)
{
    if (self)
        return self;
    /* Generated code reads its gate with a plain load. This orders the set-up before what follows.
     */
    (void)recording_is_on();
    if (!(self = find_own_record()))
        return NULL;

    self->id = own_id();
    switch_to(self);
    lend_handler_stack();
    thread_count += !is_counted;
    running_count++;
    self->is_forgotten = false;
    is_counted = true;
    if (has_exit_key)
        pthread_setspecific(exit_key, self);
    return self;
}

/* A fibre that is never resumed keeps its record, so the trees' limit holds for fibres too. */
struct thread *thread_acquire(void)
{
    if (!self)
        return acquire_own_record();
    if (!running) {
        struct thread *record = take_over_record();
        switch_to(record || trees_are_full() ? record : add_record(OTHER_THREADS));
    }
    return running;
}

struct stack *thread_free_stack(void)
{
    struct thread *thread = thread_acquire();
    struct stack *stack = thread ? thread->stack : NULL;

    for (; stack && stack->busy; stack = stack->for_handlers)
        if (!stack->for_handlers)
            __atomic_store_n(&stack->for_handlers,
                             stack_new(&thread->arena, stack->bottom.visible.limit),
                             __ATOMIC_RELEASE);
    if (stack && stack != thread->stack && stack->top == &stack->bottom)
        stopwatch_resume(&stack->watch);
    return stack;
}

struct stack *thread_take_stack(void)
{
    struct stack *stack = thread_stack;

    if (stack->busy) {
        struct guest_visit visit;
        guest_begin(&visit);
        stack = thread_free_stack();
        guest_end(&visit);
    }
    if (stack)
        stack_set_busy(stack, true);
    return stack;
}

bool thread_record_has_stack(const struct stack *stack)
{
    const struct stack *own = running ? running->stack : NULL;

    while (own && own != stack)
        own = own->for_handlers;
    return own != NULL;
}

bool thread_is_running(const struct thread *record)
{
    return record == running;
}

void thread_catch_up(void)
{
    if (running && !running->stack->busy)
        stack_catch_up(running->stack);
}

const char *thread_name(const struct thread *record, struct arena *arena)
{
    char name[THREAD_NAME_BYTES] = "";
    pid_t id = record->id;

    if (record->kind == OTHER_THREADS)
        return "";
    if (id)
        kernel_thread_name(id, name);
    else
        peek_bytes(name, record->name, sizeof name);
    return arena_copy(arena, name, strnlen(name, sizeof name));
}

EXPORTED void *__qosprof_park(void)
{
    struct thread *record = running;
    if (record && !record->stack->busy) {
        stack_set_busy(record->stack, true);
        stack_read(record->stack, 0);
        stack_set_busy(record->stack, false);
    }
    if (tracing_is_on() && record && record != self)
        trace_fibre(record->stack, false);
    if (record)
        record->is_parked = true;
    thread_stack = &no_stack;
    atomic_signal_fence(memory_order_seq_cst);
    running = NULL;
    uintptr_t detection = detection_has_begun() ? detect_park() : 0;
    if (record)
        record->detection = detection;
    if (meter_is_on())
        calls_park(record);
    return record;
}

/* A fibre that ended did not park, nor did one that went back to its own saved context. A thread
 * gets its own record first, if it has none yet. */
static COLD void unpark_slowly(struct thread *record)
{
    struct guest_visit visit;

    guest_begin(&visit);
    acquire_own_record();
    if (running && running != self && running != record)
        give_up(running);
    switch_to(record);
    guest_end(&visit);
}

/* Up to the last moment, a signal handler may take a record, which must then be given up. */
EXPORTED void __qosprof_unpark(void *token)
{
    struct thread *record = token;
    struct thread *none = NULL;

    if (meter_is_on())
        calls_unpark(record);
    resume_clock(record);
    if (!self || !__atomic_compare_exchange_n(&running, &none, record, false, __ATOMIC_ACQUIRE,
                                              __ATOMIC_ACQUIRE))
        unpark_slowly(record);
    else if (record)
        thread_stack = record->stack;
    if (tracing_is_on() && record && record != self && record->is_parked)
        trace_fibre(record->stack, true);
    if (record)
        record->is_parked = false;
    if (detection_has_begun())
        detect_unpark(record ? record->stack->top : NULL, record ? record->detection : 0);
}

void thread_mute(void)
{
    thread_stack = &no_stack;
}

void thread_unmute(void)
{
    run(running);
}

struct stack *thread_silence(void)
{
    struct stack *stack = thread_stack;
    thread_mute();
    return stack;
}

void thread_restore(struct stack *stack)
{
    thread_stack = stack;
}

static struct executions *grow_executions(struct thread *thread, size_t index)
{
    const struct executions *old = thread->executions;
    if (old && index < old->length)
        return thread->executions;

    size_t length = 2 * index + 8;
    struct executions *larger = arena_allocate(&thread->arena, 1 + length, sizeof(uint64_t));
    if (!larger)
        return NULL;
    larger->length = length;
    if (old)
        memcpy(larger->counts, old->counts, old->length * sizeof(uint64_t));
    return thread->executions = larger;
}

static COLD uint64_t count_first_execution(size_t index)
{
    struct guest_visit visit;
    if (guest_is_visiting())
        return 0;

    guest_begin(&visit);
    struct thread *thread = acquire_own_record();
    struct executions *executions = thread ? grow_executions(thread, index) : NULL;
    uint64_t count = executions ? executions->counts[index]++ : 0;
    guest_end(&visit);
    return count;
}

uint64_t thread_count_execution(size_t index)
{
    struct executions *executions = self ? self->executions : NULL;
    if (UNLIKELY(!executions || index >= executions->length))
        return count_first_execution(index);
    return executions->counts[index]++;
}

const struct thread *threads_newest(void)
{
    return newest;
}

uint64_t threads_count(void)
{
    return thread_count;
}

void threads_forget_ended(void)
{
    thread_count = running_count;
    for (struct thread *record = newest; record; record = record->older)
        record->is_forgotten = record->kind != OTHER_THREADS && !record->id;
}

void threads_restart(void)
{
    struct thread *survivors = NULL;

    for (struct thread *record = newest, *older; record; record = older) {
        older = record->older;
        if (record != self && record != running && !record->is_parked)
            continue;
        record->kind = record == self ? MAIN_THREAD : OTHER_THREADS;
        record->id = own_id();
        record->older = survivors;
        survivors = record;
        for (struct stack *stack = record->stack; stack; stack = stack->for_handlers)
            stack_restart(stack);
    }
    newest = survivors;
    first_free = NULL;
    free_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    kept = NULL;
    spare_handler_stack_count = 0;
    separate_count = 0;
    has_main_record = is_counted = self != NULL;
    thread_count = is_counted;
    running_count = is_counted;
}
