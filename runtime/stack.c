#include "runtime/stack.h"

#include "runtime/interruption.h"
#include "runtime/loops.h"
#include "runtime/meter/calls.h"
#include "runtime/observer.h"
#include "runtime/recording.h"
#include "runtime/trace-thread.h"
#include "runtime/untimed.h"

_Atomic uint64_t stacks_epoch = 1;

struct stack *stack_new(struct arena *arena, uint64_t work_limit)
{
    struct stack *stack = arena_allocate(arena, 1, sizeof *stack);
    if (!stack)
        return NULL;

    stack->top = &stack->bottom;
    stack->bottom.stack = stack;
    stack->bottom.edge = &stack->tree.outside;
    stack->bottom.last_calls = &stack->tree.last_root;
    stack->bottom.visible.limit = work_limit;
    stack->tree.arena = arena;
    stack->tree.stack = stack;
    stack->bottom.traits.site_numbers = 1;
    return tree_start(&stack->tree) ? stack : NULL;
}

static bool add_frame(struct frame *caller)
{
    struct frame *frame = arena_allocate(caller->stack->tree.arena, 1, sizeof *frame);
    if (!frame)
        return false;

    frame->visible.limit = caller->visible.limit;
    frame->caller = caller;
    frame->stack = caller->stack;
    frame->depth = caller->depth + 1;
    frame->tail.is_deep = frame->depth >= QOSPROF_DEEP_FRAME;
    frame->tail.hears_calls_out = samplers_take_calls();
    caller->callee = frame;
    return true;
}

const struct edge *stack_prepare(struct stack *stack, const struct qosprof_function *descriptor)
{
    struct frame *top = stack->top;
    const struct edge *edge = tree_find(&stack->tree, top->edge, frame_site(top), descriptor);

    if (!edge && tree_must_fold(&stack->tree, top->edge))
        edge = &stack->tree.folding;
    else if (!edge)
        edge = tree_add(&stack->tree, top->edge, frame_site(top), descriptor);
    if (edge && (top->callee || add_frame(top)))
        return edge;
    stack->out_of_memory = true;
    return NULL;
}

static COLD void tell_observers(const struct frame *frame, uint64_t cost)
{
    struct context *context = frame->context;
    struct activation activation = {context->activations - 1, frame->start, cost,
                                    frame->traits.is_call};

    observers_hear((struct place){.context = context}, &context->totals, activation, frame->stack);
}

void stack_pop_carefully(struct stack *stack, uint64_t now)
{
    struct frame *frame = stack->top;

    stack_catch_up(stack);
    interruption_forget(frame);
    struct instant end = {now, frame->timing == SAMPLED
                                   ? stopwatch_read(&stack->watch, SAMPLE_PROBE)
                                   : stack_read(stack, now)};
    if (frame->timing == UNTIMED)
        untimed_start_timing(stack, end);
    if (frame->traced)
        trace_return(frame);
    if (frame->is_metered)
        calls_end_frame(frame, now);
    if (frame->marks && frame->context->may_have_open_loops)
        loops_close(frame->context, end);

    struct frame *caller = frame->caller;
    uint64_t callee_work = caller->callee_work;
    bool is_folded = frame->edge == &stack->tree.folding;
    bool is_due = frame_is_due(frame);
    uint64_t work = frame_work(frame, now);
    uint64_t cost = stack_pop(stack, frame, end.reading);
    if (frame->traits.is_call)
        totals_add(&frame->context->totals, cost, stack);
    /* Frames that are there only for detection or a trace count in no profile. */
    if (is_due && (!calls_are_followed() || recording_is_on()))
        tell_observers(frame, cost);
    if (calls_may_detour())
        detect_return(frame);
    if (!clock_is_work())
        caller->visible.now = now;
    if (frame->traits.is_plain && samplers_take_calls() && stack_may_skip(stack))
        untimed_note_timed_call(frame, cost, work);
    if (!is_folded)
        return;
    stack->tree.folded.calls++;
    if (caller->edge != &stack->tree.folding)
        stack->tree.folded.work += caller->callee_work - callee_work;
    caller->callee_work = callee_work;
}

static void end_calls_above(struct stack *stack, struct frame *frame)
{
    while (stack->top != frame) {
        stack->top->context->may_have_open_loops = true;
        stack_pop_carefully(stack, stack->top->visible.now);
    }
    interruption_forget(frame);
}

/* A handler's stack that is idle is left so. A signal that found them all busy would add one more,
 * which would make this longer, and the next such signal likelier. */
void stack_unwind(struct stack *stack, struct frame *frame)
{
    stack_set_busy(stack, true);
    if (tracing_is_on())
        trace_thread_unwind(frame);
    end_calls_above(stack, frame);
    for (struct stack *next = stack->for_handlers; next; next = next->for_handlers) {
        if (!next->busy && next->top == &next->bottom)
            continue;
        stack_set_busy(next, true);
        end_calls_above(next, &next->bottom);
        stack_set_busy(next, false);
    }
    if (tracing_is_on())
        trace_thread_unwind(frame);
    stack_set_busy(stack, false);
}

void stack_restart(struct stack *stack)
{
    uint64_t epoch = present_epoch();
    uint64_t work = stack->top->visible.now;
    struct instant now = {work, clock_is_work() ? work : stopwatch_last(&stack->watch)};

    tree_clear(&stack->tree, now);
    regions_clear(&stack->regions);
    for (struct frame *frame = stack->top; frame; frame = frame->caller) {
        frame->start = now.reading;
        frame->callee_work = 0;
        frame->traits.is_call = frame->traits.is_plain = false;
        frame->timing = TIMED;
    }
    stopwatch_join_epoch(&stack->watch);
    stack_set_pace(stack, epoch);
    __atomic_store_n(&stack->epoch, epoch, __ATOMIC_RELEASE);
}
