/* Calls that take no reading, in the gaps that a context's sampler leaves.
 *
 * Such a call counts only its work, and a snapshot moves its likely time from its caller to it. All
 * that it calls is untimed too. Before it makes a timed call or one into code without probes, or if
 * its work turns out unusual, it becomes a timed one with an estimated start. So untimed frames are
 * the top ones of their stack, and no wait falls in one. */
#ifndef QOSPROF_UNTIMED_H
#define QOSPROF_UNTIMED_H

#include "runtime/stack.h"

static inline bool untimed_may_enter(const struct edge *edge)
{
    return edge->traits.is_plain && edge->to->activations < edge->to->sampler.resume;
}

static inline struct frame *untimed_push(struct stack *stack, const struct edge *edge)
{
    stack->top->callee->timing = UNTIMED;
    return stack_push(stack, stack->top, edge, 0);
}

/* The caller's clock has stood still since the call began. */
static inline uint64_t frame_work(const struct frame *frame, uint64_t now)
{
    return now - frame->caller->visible.now;
}

/* Ends the top frame's call. False, with nothing done, if that needs a reading. */
static inline bool untimed_try_to_pop(struct stack *stack, struct frame *frame, uint64_t now)
{
    struct context *context = frame->context;
    uint64_t work = frame_work(frame, now);

    if (UNLIKELY(frame->timing != UNTIMED || work > context->sampler.most_work ||
                 context->activations >= context->subject.due || context->may_have_open_loops))
        return false;
    *frame->marks = NULL;
    context->activations++;
    context->untimed.calls++;
    context->untimed.work += work;
    stack->watch.untimed_calls++;
    frame->caller->visible.now = now;
    atomic_signal_fence(memory_order_seq_cst);
    stack->top = frame->caller;
    return true;
}

/* From that instant, times all calls and loops that are under way. The stack is busy. */
void untimed_start_timing(struct stack *stack, struct instant now);

/* The last step of entering a timed call. In a sample the steps before are rare and so slow, and
 * each nanosecond of them would count many times over. */
void untimed_note_entered(struct frame *frame);

/* A call that was timed, or became so, has been counted and its caller's clock set. Decides about
 * the next ones. */
void untimed_note_timed_call(const struct frame *frame, uint64_t cost, uint64_t work);

#endif
