#include "runtime/thread.h"

#include "runtime/fatal.h"

#include <pthread.h>
#include <string.h>

/* The length is with the counts, so that a signal handler replaces both at once. */
struct executions {
    size_t length;
    uint64_t counts[];
};

static struct stack no_stack = {.busy = true};

THREAD_LOCAL struct stack *thread_stack = &no_stack;
static THREAD_LOCAL struct thread *self;
static THREAD_LOCAL struct thread *running; /* self, a fibre, or NULL just after a switch */
static THREAD_LOCAL bool is_counted;

static struct thread *_Atomic newest;
static struct thread *first_free;
static pthread_mutex_t free_lock = PTHREAD_MUTEX_INITIALIZER; /* held only in a visit */
static _Atomic uint64_t thread_count;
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
    }
    if (record->executions)
        memset(record->executions->counts, 0, record->executions->length * sizeof(uint64_t));
    record->is_parked = false;
    run(NULL);
    pthread_mutex_lock(&free_lock);
    record->next_free = first_free;
    first_free = record;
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
    give_up(record);
    self = NULL;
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

static struct thread *add_record(void)
{
    struct arena arena = GUEST_ARENA;
    struct thread *thread = arena_allocate(&arena, 1, sizeof *thread);
    if (!thread)
        return NULL;

    thread->arena = arena;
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

static struct thread *acquire_own_record(void)
{
    if (self)
        return self;
    if (!(self = take_over_record()) && !(self = add_record()))
        return NULL;

    run(self);
    fatal_lend_stack(&self->handler_stack);
    thread_count += !is_counted;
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
        run(record || trees_are_full() ? record : add_record());
    }
    return running;
}

EXPORTED void *__qosprof_park(void)
{
    struct thread *record = running;
    if (record)
        record->is_parked = true;
    thread_stack = &no_stack;
    atomic_signal_fence(memory_order_seq_cst);
    running = NULL;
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
    run(record);
    guest_end(&visit);
}

EXPORTED void __qosprof_unpark(void *token)
{
    struct thread *record = token;
    if (UNLIKELY(running || !self))
        unpark_slowly(record);
    else
        run(record);
    if (record)
        record->is_parked = false;
}

void thread_mute(void)
{
    thread_stack = &no_stack;
}

void thread_unmute(void)
{
    run(running);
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

void threads_restart(void)
{
    struct thread *kept = NULL;

    for (struct thread *record = newest, *older; record; record = older) {
        older = record->older;
        if (record != self && record != running && !record->is_parked)
            continue;
        record->older = kept;
        kept = record;
        for (struct stack *stack = record->stack; stack; stack = stack->for_handlers)
            stack_restart(stack);
    }
    newest = kept;
    first_free = NULL;
    free_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    is_counted = self != NULL;
    thread_count = is_counted;
}
