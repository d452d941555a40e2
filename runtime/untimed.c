#include "runtime/untimed.h"

#include "runtime/amounts.h"
#include "runtime/loops.h"
#include "runtime/thread.h"

void untimed_start_timing(struct stack *stack, struct instant now)
{
    struct frame *timed = stack->top;
    while (timed->timing == UNTIMED)
        timed = timed->caller;
    uint64_t earliest = at_most(timed->start + timed->callee_work, now.reading);

    for (struct frame *frame = stack->top; frame->context; frame = frame->caller) {
        if (loops_have_untimed_open(frame->context))
            loops_time_open(frame->context, now);
        if (frame == timed)
            break;
        uint64_t so_far = sampler_estimate_one(&frame->context->sampler,
                                               frame_work(frame, now.work), now, &stack->watch);
        frame->start = now.reading - at_most(so_far, now.reading - earliest);
        now = (struct instant){frame->caller->visible.now, frame->start};
    }
    for (struct frame *frame = stack->top; frame != timed->caller; frame = frame->caller)
        frame->timing = TIMED;
    stack->timed_calls++;
}

void untimed_note_entered(struct frame *frame)
{
    if (!sampler_has_skipped(&frame->context->sampler))
        return;
    frame->timing = SAMPLED;
    stopwatch_excuse(&frame->stack->watch);
}

/* A site that has led to an untimed call is taken to do so again. One that led to any other may
 * have been a wait, with a signal handler or a callback inside it. */
EXPORTED void __qosprof_call_out(struct qosprof_frame *frame)
{
    struct frame *whole = (struct frame *)frame;
    struct stack *stack = thread_stack;

    if (stack->busy || whole != stack->top)
        return;
    const struct edge *last = whole->last_calls[frame_site(whole)];
    if (last && untimed_may_enter(last))
        return;
    stack_set_busy(stack, true);
    if (whole->timing == UNTIMED || loops_have_untimed_open(whole->context)) {
        stack_catch_up(stack);
        untimed_start_timing(stack, (struct instant){frame->now, stack_read(stack, 0)});
    }
    whole->timing = TIMED;
    stack->watch.has_called_out = true;
    stack->timed_calls++;
    stack_set_busy(stack, false);
}

static bool may_skip(const struct context *context, const struct stack *stack)
{
    return !context->subject.is_recursive && samplers_take_caller(context->activations) &&
           pace_allow_gaps(&context->function->activity->pace, &stack->watch);
}

void untimed_note_timed_call(const struct frame *frame, uint64_t cost, uint64_t work)
{
    struct context *context = frame->context;
    struct sampler *sampler = &context->sampler;

    if (frame->timing == TIMED && cost >= samplers_short_cost()) {
        sampler_doubt(sampler);
    } else if (frame->timing != TIMED && sampler_add(sampler, cost, work)) {
        if (may_skip(context, frame->stack))
            sampler_skip(sampler, context->activations, stack_last_instant(frame->stack));
        else
            sampler_doubt(sampler);
    }
}
