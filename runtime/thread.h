/* What the runtime keeps for each thread. No lock guards it, so a probe never waits.
 *
 * The first threads keep their records, so that a report can tell them apart. When any other ends,
 * the next new one takes over its record and adds to the same tree. Memory thus grows with the
 * threads that run at once, and the merged counts are the same either way.
 *
 * A fibre, which is a stack that swapcontext switches to, has a record too, for its calls alone. */
#ifndef QOSPROF_THREAD_H
#define QOSPROF_THREAD_H

#include "runtime/kernel-files.h"
#include "runtime/stack.h"

enum {
    SEPARATE_THREADS = 64 /* besides the main one */
};

enum thread_kind {
    MAIN_THREAD,
    SEPARATE_THREAD,
    OTHER_THREADS,
};

struct thread {
    enum thread_kind kind;
    _Atomic pid_t id;             /* 0 once a separate thread has ended */
    char name[THREAD_NAME_BYTES]; /* as it was then */
    struct arena arena;
    struct stack *stack;
    struct executions *executions;
    void *handler_stack;
    struct thread *older;
    struct thread *next_free;
    bool is_parked;
    uintptr_t detection;          /* from detect_park */
    struct parked_calls *metered; /* from calls_park */
    _Atomic bool is_forgotten;    /* a separate thread that had ended at threads_forget_ended */
};

/* The first stack of the calling thread, or of its fibre. While it has none, and for a moment as a
 * fibre comes or goes, this is one that is always busy. */
extern THREAD_LOCAL struct stack *thread_stack;

/* Call it once, before any gate opens. */
void threads_start(uint64_t work_limit);

/* The record of the calling thread or of its fibre, which takes one now if it has none. NULL if
 * there is no memory. Call it in a visit. */
struct thread *thread_acquire(void);

/* Its first stack that no interrupted probe is changing, or NULL. Call it in a visit. */
struct stack *thread_free_stack(void);

/* The same, from outside a visit. The stack is made busy. */
struct stack *thread_take_stack(void);

/* Whether it is one of the running record's, whatever `thread_stack` is. */
bool thread_record_has_stack(const struct stack *stack);

static inline bool thread_has_stack(const struct stack *stack)
{
    return stack == thread_stack || thread_record_has_stack(stack);
}

/* Whether that record is the one that the calling thread counts in, muted or not. */
bool thread_is_running(const struct thread *record);

/* Brings the calling thread into the present epoch at once. Call it in a visit. */
void thread_catch_up(void);

/* What the system calls the thread; "" for a shared record. NULL if there is no memory. */
const char *thread_name(const struct thread *record, struct arena *arena);

/* Within a visit: from thread_mute to thread_unmute, the calling thread's probes count nothing. The
 * runtime reaches them if the program has its own version of a libc function. */
void thread_mute(void);
void thread_unmute(void);

/* The same, where the thread may be muted already. */
struct stack *thread_silence(void);
void thread_restore(struct stack *stack);

/* How many times this thread has asked with this index before. */
uint64_t thread_count_execution(size_t index);

/* All records, from the newest. Any thread may walk them. */
const struct thread *threads_newest(void);

/* How many threads have had a record. */
uint64_t threads_count(void);

/* Those that have ended no longer count. */
void threads_forget_ended(void);

/* In the child of a fork: keeps only the calling thread and the fibres, with nothing counted yet.
 */
void threads_restart(void);

#endif
