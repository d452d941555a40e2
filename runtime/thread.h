/* What the runtime keeps for each thread. No lock guards it, so a probe never waits.
 *
 * When a thread ends, the next new one takes over its record and adds to the same tree. Memory thus
 * grows with the threads that run at once, and the merged counts are the same either way.
 *
 * A fibre, which is a stack that swapcontext switches to, has a record too, for its calls alone. */
#ifndef QOSPROF_THREAD_H
#define QOSPROF_THREAD_H

#include "runtime/stack.h"

struct thread {
    struct arena arena;
    struct stack *stack;
    struct executions *executions;
    void *handler_stack;
    struct thread *older;
    struct thread *next_free;
    bool is_parked;
};

/* The first stack of the calling thread, or of its fibre. While it has none, this is one that is
 * always busy. */
extern THREAD_LOCAL struct stack *thread_stack;

/* Call it once, before any gate opens. */
void threads_start(uint64_t work_limit);

/* The record of the calling thread or of its fibre, which takes one now if it has none. NULL if
 * there is no memory. Call it in a visit. */
struct thread *thread_acquire(void);

/* Within a visit: from thread_mute to thread_unmute, the calling thread's probes count nothing. The
 * runtime reaches them if the program has its own version of a libc function. */
void thread_mute(void);
void thread_unmute(void);

/* How many times this thread has asked with this index before. */
uint64_t thread_count_execution(size_t index);

/* All records, from the newest. Any thread may walk them. */
const struct thread *threads_newest(void);

/* How many threads have had a record. */
uint64_t threads_count(void);

/* In the child of a fork: keeps only the calling thread and the fibres, with nothing counted yet.
 */
void threads_restart(void);

#endif
