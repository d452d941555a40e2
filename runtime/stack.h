/* A shadow stack of active calls, with the tree that they count in. */
#ifndef QOSPROF_STACK_H
#define QOSPROF_STACK_H

#include "runtime/guest.h"
#include "runtime/tree.h"

#include <stdatomic.h>

/* Frames are made once for each depth and used again, so their addresses stay valid. */
struct frame {
    struct qosprof_frame visible;
    uint64_t start;
    uint64_t callee_work;
    const struct edge *edge;
    const struct edge **last_calls; /* the edge's, as context is */
    struct context *context;        /* NULL in the bottom frame */
    struct context **marks;         /* the function's mark, in its outermost call; otherwise NULL */
    bool is_call; /* false for a split-off piece, and for a call that a fork's parent counts */
    struct frame *caller;
    struct frame *callee;
    struct stack *stack;
    size_t depth;
};

struct stack {
    struct frame *top;
    /* Set while a probe changes the stack. A signal handler that finds it set uses the next stack,
     * where its calls start a root of their own. */
    volatile bool busy;
    struct tree tree;
    struct stack *for_handlers;
    struct frame bottom;
    bool out_of_memory;
};

/* NULL if there is no memory. */
struct stack *stack_new(struct arena *arena, uint64_t work_limit);

/* Makes sure that a call from the top frame has a frame, and returns its edge. NULL if there is no
 * memory. Call it in a visit. */
const struct edge *stack_prepare(struct stack *stack, const struct qosprof_function *descriptor);

/* As stack_pop, and also closes the loops that an exception or a longjmp left open, and hands a
 * folded call's work to its caller. */
void stack_pop_carefully(struct stack *stack, uint64_t now);

/* Ends every call above the frame, at the top frame's reading, and those of any signal handler that
 * jumped out. */
void stack_unwind(struct stack *stack, struct frame *frame);

/* After a fork: forgets all that happened so far, which the parent reports. */
void stack_restart(struct stack *stack);

/* A coroutine that resumes may write its site to a frame that is another function's by then. */
static inline uint64_t frame_site(const struct frame *frame)
{
    uint64_t site = frame->visible.site;
    if (UNLIKELY(site >= frame->edge->site_numbers))
        return QOSPROF_SITE_UNKNOWN;
    return site;
}

static inline void stack_set_busy(struct stack *stack, bool busy)
{
    atomic_signal_fence(memory_order_seq_cst);
    stack->busy = busy;
    atomic_signal_fence(memory_order_seq_cst);
}

/* A handler may jump out between any two stores here. So a function is marked active only while a
 * frame is on the stack whose end will unmark it. */
static inline struct frame *stack_push(struct stack *stack, struct frame *top,
                                       const struct edge *edge)
{
    struct frame *frame = top->callee;
    struct context *context = edge->to;
    struct context **active = edge->active;

    frame->start = frame->visible.now = top->visible.now;
    frame->visible.site = QOSPROF_SITE_UNKNOWN;
    frame->visible.counters = edge->counters;
    frame->callee_work = 0;
    frame->edge = edge;
    frame->last_calls = edge->last_calls;
    frame->context = context;
    frame->marks = edge->folds_into ? NULL : active;
    frame->is_call = edge->is_call;
    atomic_signal_fence(memory_order_seq_cst);
    stack->top = frame;
    atomic_signal_fence(memory_order_seq_cst);
    *active = context;
    return frame;
}

/* Adds a call that ends now to totals, and returns its work. The reading misses a signal handler
 * that ran while the clock was in a register, but a call never counts less than its callees. */
static inline uint64_t frame_count(const struct frame *frame, uint64_t now, struct totals *totals)
{
    uint64_t work = now - frame->start;

    if (UNLIKELY((int64_t)work < (int64_t)frame->callee_work))
        work = frame->callee_work;
    totals->self += work - frame->callee_work;
    if (frame->marks)
        totals->total += work;
    if (frame->is_call)
        moments_add(&totals->calls, work);
    return work;
}

/* The frame must be the top one. */
static inline void stack_pop(struct stack *stack, struct frame *frame, uint64_t now)
{
    struct frame *caller = frame->caller;
    struct context *context = frame->context;
    struct context **marks = frame->marks;
    uint64_t start = frame->start;
    uint64_t work = frame_count(frame, now, &context->totals);

    if (marks)
        *marks = NULL;
    caller->callee_work += work;
    caller->visible.now = start + work;
    atomic_signal_fence(memory_order_seq_cst);
    stack->top = caller;
}

#endif
