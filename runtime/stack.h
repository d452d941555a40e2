/* A shadow stack of active calls, with the tree that they count in. */
#ifndef QOSPROF_STACK_H
#define QOSPROF_STACK_H

#include "runtime/clock.h"
#include "runtime/detect-calls.h"
#include "runtime/hold/frame-function.h"
#include "runtime/meter/mode.h"
#include "runtime/regions.h"
#include "runtime/trace-probes.h"
#include "runtime/tree.h"

#include <stdatomic.h>

/* On any clock but work. See untimed.h. */
enum __attribute__((packed)) timing {
    TIMED,
    TIMED_ALONE, /* from its start, and no call inside it: it may serve as a sample */
    SAMPLED,     /* the same, after a gap */
    UNTIMED,
};

/* Frames are made once for each depth and used again, so their addresses stay valid. */
struct frame {
    struct qosprof_frame visible;
    struct qosprof_frame_tail tail;
    uint64_t start; /* these two are on the profile's clock */
    uint64_t callee_work;
    const struct edge *edge;
    const struct edge **last_calls; /* the edge's, as context is */
    struct context *context;        /* NULL in the bottom frame */
    struct context **marks;         /* the function's mark, in its outermost call; otherwise NULL */
    struct call_traits traits;
    bool is_interrupted; /* by a signal handler that has not returned */
    bool is_metered;
    bool is_recorded; /* a trace's recorder has had its beginning, and not yet its end */
    enum timing timing;
    struct frame *caller;
    struct frame *callee;
    struct stack *stack;
    size_t depth;
    struct frame_watch watch;
    const struct trace_name *traced; /* NULL unless a trace has the call */
};

struct stack {
    struct frame *top;
    /* Set while a probe changes the stack. A signal handler that finds it set uses the next stack,
     * where its calls start a root of their own. */
    volatile bool busy;
    uint64_t quick_epoch; /* epoch for the work clock's fast paths, ~epoch for the others', or 0 */
    uint64_t epoch;
    uint64_t tenancy; /* rises as a thread or a fibre gives the stack up */
    int interrupted_calls;
    uint64_t timed_calls; /* that have begun, those into unseen code included; for samplers */
    struct stopwatch watch;
    struct tree tree;
    struct regions regions;
    struct stack *for_handlers;
    struct frame bottom;
    struct table watches;     /* for detect-watch.h */
    struct table trace_names; /* of labels and of folded calls, for trace-probes.h */
    bool out_of_memory;
};

/* From 1. Only its own thread may change a stack, so to forget what all have counted, raise this. A
 * stack of an earlier epoch counts as empty, and its next probe clears it. */
extern INTERNAL _Atomic uint64_t stacks_epoch;

/* NULL if there is no memory. */
struct stack *stack_new(struct arena *arena, uint64_t work_limit);

/* Makes sure that a call from the top frame has a frame, and returns its edge. NULL if there is no
 * memory. Call it in a visit. */
const struct edge *stack_prepare(struct stack *stack, const struct qosprof_function *descriptor);

/* As stack_pop, on any clock. It also closes the loops that an exception or a longjmp left open,
 * tells observers, and hands a folded call's work to its caller. */
void stack_pop_carefully(struct stack *stack, uint64_t now);

/* Ends every call above the frame, at the top frame's reading, and those of any signal handler that
 * jumped out. */
void stack_unwind(struct stack *stack, struct frame *frame);

/* Forgets all that happened so far, and joins the present epoch. A call that is under way goes on
 * counting its work, but not as a call. The stack must be busy. */
void stack_restart(struct stack *stack);

static inline uint64_t present_epoch(void)
{
    return atomic_load_explicit(&stacks_epoch, memory_order_relaxed);
}

static inline void stack_catch_up(struct stack *stack)
{
    if (UNLIKELY(stack->epoch != present_epoch()))
        stack_restart(stack);
}

/* Detection, a trace, the meter or the controller must hear of each call, and there may be frames
 * without a profile. */
static inline bool calls_are_followed(void)
{
    return detection_has_begun() || tracing_is_on() || meter_is_on() || frame_function_is_named();
}

/* Only then may there be sleeping functions between two frames. */
static inline bool calls_may_detour(void)
{
    return detection_has_begun() || (tracing_is_on() && traced_functions->count) ||
           meter_takes_detours() || frame_function_is_named();
}

static inline void stack_set_pace(struct stack *stack, uint64_t epoch)
{
    bool is_plain = !stack->interrupted_calls && !calls_are_followed();
    stack->quick_epoch = !is_plain ? 0 : clock_is_work() ? epoch : ~epoch;
}

/* The work clock's fast paths may be used. */
static inline bool stack_is_quick(const struct stack *stack)
{
    return stack->quick_epoch == present_epoch();
}

/* Those of the other clocks may be used, and so calls may go untimed. */
static inline bool stack_may_skip(const struct stack *stack)
{
    return stack->quick_epoch == ~present_epoch();
}

/* The profile's clock, given the work clock. The stack must be busy. */
static inline uint64_t stack_read(struct stack *stack, uint64_t now)
{
    return clock_is_work() ? now : stopwatch_read(&stack->watch, CALL_PROBE);
}

/* The last reading, and the work clock as the top frame last stored it. Not on the work clock. */
static inline struct instant stack_last_instant(const struct stack *stack)
{
    return (struct instant){stack->top->visible.now, stopwatch_last(&stack->watch)};
}

/* It is a descriptor's, for a call that counts nowhere. */
static inline bool frame_is_spare(const struct qosprof_frame *frame)
{
    return __atomic_load_n(&frame->counters, __ATOMIC_RELAXED) == (const void *)(frame + 1);
}

/* A coroutine that resumes may write its site to a frame that is another function's by then. */
static inline uint64_t frame_site(const struct frame *frame)
{
    uint64_t site = frame->visible.site;
    if (UNLIKELY(site >= frame->traits.site_numbers))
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
                                       const struct edge *edge, uint64_t reading)
{
    struct frame *frame = top->callee;
    struct context *context = edge->to;
    struct context **active = edge->active;

    frame->visible.now = top->visible.now;
    frame->start = reading;
    frame->visible.site = QOSPROF_SITE_UNKNOWN;
    frame->visible.counters = edge->counters;
    frame->callee_work = 0;
    frame->edge = edge;
    frame->last_calls = edge->last_calls;
    frame->context = context;
    frame->marks = edge->marks;
    frame->traits = edge->traits;
    atomic_signal_fence(memory_order_seq_cst);
    stack->top = frame;
    atomic_signal_fence(memory_order_seq_cst);
    *active = context;
    return frame;
}

/* Adds the work of a call that ends now to totals, and returns it. The reading misses a signal
 * handler that ran while the clock was in a register, but a call never counts less than its
 * callees. */
static inline uint64_t frame_count(const struct frame *frame, uint64_t now, struct totals *totals)
{
    uint64_t work = now - frame->start;

    if (UNLIKELY((int64_t)work < (int64_t)frame->callee_work))
        work = frame->callee_work;
    totals->self += work - frame->callee_work;
    if (frame->marks)
        totals->total += work;
    return work;
}

/* Observers must hear of the call's end. */
static inline bool frame_is_due(const struct frame *frame)
{
    return frame->marks && frame->context->activations >= frame->context->subject.due;
}

/* The frame must be the top one. It ends at that reading, which its caller takes for work. Returns
 * what the call cost, for the caller to add to its context if it is a call. */
static inline uint64_t stack_pop(struct stack *stack, struct frame *frame, uint64_t now)
{
    struct frame *caller = frame->caller;
    uint64_t start = frame->start;
    uint64_t work = frame_count(frame, now, &frame->context->totals);

    if (frame->marks) {
        frame->context->activations++;
        *frame->marks = NULL;
    }
    caller->callee_work += work;
    caller->visible.now = start + work;
    atomic_signal_fence(memory_order_seq_cst);
    stack->top = caller;
    return work;
}

#endif
