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
static THREAD_LOCAL bool is_counted;

static struct thread *_Atomic newest;
static _Atomic uint64_t thread_count;
static uint64_t thread_work_limit = UINT64_MAX;
static pthread_key_t exit_key;
static bool has_exit_key;

/* If a later destructor runs instrumented code, the thread takes a record again, and libc then
 * calls this again. */
static void release(void *record)
{
    struct thread *thread = record;
    struct guest_visit visit;

    guest_begin(&visit);
    for (struct stack *stack = thread->stack; stack; stack = stack->for_handlers) {
        stack_unwind(stack, &stack->bottom);
        stack->bottom.visible.now = 0;
    }
    if (thread->executions)
        memset(thread->executions->counts, 0, thread->executions->length * sizeof(uint64_t));
    fatal_take_stack_back(thread->handler_stack);
    self = NULL;
    thread_stack = &no_stack;
    thread->in_use = false;
    guest_end(&visit);
}

void threads_start(uint64_t work_limit)
{
    thread_work_limit = work_limit;
    has_exit_key = pthread_key_create(&exit_key, release) == 0;
}

static struct thread *take_over_record(void)
{
    struct thread *thread = newest;
    while (thread && (thread->in_use || atomic_exchange(&thread->in_use, true)))
        thread = thread->older;
    return thread;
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
    thread->in_use = true;
    thread->older = newest;
    while (!atomic_compare_exchange_weak(&newest, &thread->older, thread))
        continue;
    return thread;
}

struct thread *thread_acquire(void)
{
    if (self)
        return self;
    if (!(self = take_over_record()) && !(self = add_record()))
        return NULL;

    thread_stack = self->stack;
    fatal_lend_stack(&self->handler_stack);
    thread_count += !is_counted;
    is_counted = true;
    if (has_exit_key)
        pthread_setspecific(exit_key, self);
    return self;
}

void thread_mute(void)
{
    thread_stack = &no_stack;
}

void thread_unmute(void)
{
    thread_stack = self ? self->stack : &no_stack;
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
    struct thread *thread = thread_acquire();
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
    newest = self;
    is_counted = self != NULL;
    thread_count = is_counted;
    if (!self)
        return;

    self->older = NULL;
    for (struct stack *stack = self->stack; stack; stack = stack->for_handlers)
        stack_restart(stack);
}
