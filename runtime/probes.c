/* The calls that generated code makes as functions start and end. */
#include "runtime/probes.h"

#include "runtime/interruption.h"
#include "runtime/meter/calls.h"
#include "runtime/thread.h"
#include "runtime/untimed.h"

static _Atomic uint64_t dropped_calls;

uint64_t probes_take_dropped_calls(void)
{
    return atomic_exchange(&dropped_calls, 0);
}

/* For a call that counts nowhere. Any thread may scribble on it, and it is on no stack. */
static struct qosprof_frame *spare_frame(const struct qosprof_function *function)
{
    struct qosprof_frame *frame =
        (void *)((char *)&function->spare_offset + function->spare_offset);

    __atomic_store_n(&frame->limit, UINT64_MAX, __ATOMIC_RELAXED);
    __atomic_store_n(&frame->counters, (void *)(frame + 1), __ATOMIC_RELAXED);
    return frame;
}

static inline void note_start(const struct frame *frame, struct stack *stack)
{
    struct activity *activity = (struct activity *)frame->marks;

    if (clock_kind == COUNTS_WALL && activity && UNLIKELY(!activity->pace.is_too_quick))
        pace_note_call(&activity->pace, stack);
}

/* A folded call's loops count nowhere. */
static inline __attribute__((always_inline)) struct frame *
push_any_call(struct stack *stack, const struct edge *edge, const struct qosprof_function *function,
              uint64_t reading)
{
    if (samplers_take_calls()) {
        untimed_start_timing(stack, (struct instant){stack->top->visible.now, reading});
        stack->top->callee->timing = TIMED_ALONE;
    }
    struct frame *frame = stack_push(stack, stack->top, edge, reading);
    if (edge == &stack->tree.folding)
        frame->visible.counters = spare_frame(function)->counters;
    else
        note_start(frame, stack);
    if (UNLIKELY(stack->interrupted_calls))
        interruption_avoid(stack);
    return frame;
}

/* A handler of matches runs before the call, as far as a trace is concerned. */
static inline void follow_call(struct frame *frame, const struct qosprof_function *function)
{
    if (calls_may_detour())
        detect_call(frame);
    if (tracing_is_on())
        trace_call(frame, function);
    if (meter_is_on())
        calls_begin_frame(frame, function);
}

/* The stack is no longer busy, so a decision can go in the trace. */
static inline void follow_frame_rate(const struct frame *frame,
                                     const struct qosprof_function *function)
{
    if (frame_function_is_named() && frame->marks && frame->edge->traits.is_call)
        frame_function_note_call(function);
}

/* What it takes to make the context is the probes' cost. */
static struct frame *push_new_call(const struct qosprof_function *function)
{
    struct guest_visit visit;
    struct frame *frame = NULL;

    guest_begin(&visit);
    struct stack *stack = thread_free_stack();
    if (stack) {
        stack_set_busy(stack, true);
        stack_catch_up(stack);
        uint64_t reading = stack_read(stack, stack->top->visible.now);
        const struct edge *edge = stack_prepare(stack, function);
        frame = edge ? push_any_call(stack, edge, function, reading) : NULL;
        stopwatch_excuse(&stack->watch);
        stack_set_busy(stack, false);
    }
    guest_end(&visit);
    return frame;
}

static COLD struct qosprof_frame *enter_slowly(const struct qosprof_function *function)
{
    if (guest_is_visiting() || detect_is_in_handler())
        return spare_frame(function);

    struct frame *frame = thread_stack->out_of_memory ? NULL : push_new_call(function);
    if (frame) {
        stack_set_busy(frame->stack, true);
        follow_call(frame, function);
        stack_set_busy(frame->stack, false);
        follow_frame_rate(frame, function);
        return &frame->visible;
    }
    if (detection_has_begun())
        detect_dropped_call();
    if (tracing_is_on())
        trace_dropped_call(function);
    dropped_calls++;
    return spare_frame(function);
}

static inline bool is_past_limit(const struct frame *frame)
{
    return frame->visible.now > frame->visible.limit;
}

static inline struct qosprof_frame *finish_entering(struct stack *stack, struct frame *frame)
{
    stack_set_busy(stack, false);
    /* Generated code checks the limit only in loops, and a recursion can spin without one. */
    if (UNLIKELY(is_past_limit(frame)))
        __qosprof_overrun(&frame->visible, frame->visible.now);
    return &frame->visible;
}

/* The site led elsewhere the last time, as a call through a pointer may; or the stack is not quick.
 */
static __attribute__((noinline)) struct qosprof_frame *
enter_by_search(const struct qosprof_function *function, struct stack *stack)
{
    stack_catch_up(stack);
    struct frame *top = stack->top;
    const struct edge *edge = top->last_calls[frame_site(top)];
    if (!edge || !edge_applies(edge, function))
        edge = tree_find(&stack->tree, top->edge, frame_site(top), function);
    if (!edge && tree_must_fold(&stack->tree, top->edge))
        edge = &stack->tree.folding;
    if (!edge || !top->callee) {
        stack_set_busy(stack, false);
        return enter_slowly(function);
    }
    if (stack_may_skip(stack) && untimed_may_enter(edge))
        return finish_entering(stack, untimed_push(stack, edge));
    struct frame *frame = push_any_call(stack, edge, function, stack_read(stack, top->visible.now));
    follow_call(frame, function);
    if (samplers_take_calls() && stack_may_skip(stack))
        untimed_note_entered(frame);
    finish_entering(stack, frame);
    follow_frame_rate(frame, function);
    return &frame->visible;
}

static inline struct qosprof_frame *free_stack(struct stack *stack, struct frame *frame)
{
    stack_set_busy(stack, false);
    return &frame->visible;
}

static __attribute__((noinline)) struct qosprof_frame *enter_timed_call(struct stack *stack,
                                                                        const struct edge *edge)
{
    uint64_t reading = stopwatch_read(&stack->watch, QUICK_CALL_PROBE);
    struct frame *frame = stack_push(stack, stack->top, edge, reading);

    note_start(frame, stack);
    return free_stack(stack, frame);
}

EXPORTED struct qosprof_frame *__qosprof_enter(const struct qosprof_function *function)
{
    struct stack *stack = thread_stack;
    if (UNLIKELY(stack->busy))
        return enter_slowly(function);

    stack_set_busy(stack, true);
    struct frame *top = stack->top;
    uint64_t site = top->visible.site;
    if (UNLIKELY(site >= top->traits.site_numbers))
        return enter_by_search(function, stack);
    const struct edge *edge = top->last_calls[site];
    if (UNLIKELY(!edge) || UNLIKELY(!top->callee) || !edge_applies(edge, function) ||
        UNLIKELY(is_past_limit(top)))
        return enter_by_search(function, stack);
    if (__builtin_expect(stack_is_quick(stack), true))
        return free_stack(stack, stack_push(stack, top, edge, top->visible.now));
    if (UNLIKELY(!stack_may_skip(stack)))
        return enter_by_search(function, stack);
    if (!samplers_take_calls())
        return enter_timed_call(stack, edge);
    if (UNLIKELY(!untimed_may_enter(edge)))
        return enter_by_search(function, stack);
    return free_stack(stack, untimed_push(stack, edge));
}

/* False for a spare frame, for one that has ended, and for another thread's. */
static bool is_active(const struct frame *frame)
{
    return !frame_is_spare(&frame->visible) && thread_has_stack(frame->stack) &&
           frame->depth <= frame->stack->top->depth;
}

/* If deeper calls never said that they ended, the caller's reading lacks their work. */
static __attribute__((noinline)) void leave_slowly(struct frame *frame, uint64_t now)
{
    if (frame != thread_stack->top && !is_active(frame))
        return;

    uint64_t flushed = frame->visible.now;
    if (frame != frame->stack->top || frame->stack->for_handlers)
        stack_unwind(frame->stack, frame);
    stack_set_busy(frame->stack, true);
    stack_pop_carefully(frame->stack, now + (frame->visible.now - flushed));
    stack_set_busy(frame->stack, false);
}

/* These are apart, so that the fast path saves no register. */
static __attribute__((noinline)) void finish_leaving(struct totals *totals, uint64_t work,
                                                     struct stack *stack)
{
    totals_add(totals, work, stack);
    stack_set_busy(stack, false);
}

static __attribute__((noinline)) void count_untallied(struct totals *totals, uint64_t work,
                                                      struct stack *stack)
{
    if (totals_try_to_add(totals, work))
        stack_set_busy(stack, false);
    else
        finish_leaving(totals, work, stack);
}

static inline void count_call(struct totals *totals, uint64_t work, struct stack *stack)
{
    if (totals_try_to_tally(totals, work))
        stack_set_busy(stack, false);
    else
        count_untallied(totals, work, stack);
}

static __attribute__((noinline)) void leave_inner_call(struct frame *frame, uint64_t now,
                                                       struct stack *stack)
{
    if (UNLIKELY(frame->marks || frame->context->may_have_open_loops)) {
        leave_slowly(frame, now);
        return;
    }
    stack_set_busy(stack, true);
    uint64_t work = stack_pop(stack, frame, now);
    if (frame->traits.is_call)
        count_call(&frame->context->totals, work, stack);
    else
        stack_set_busy(stack, false);
}

static inline bool needs_care(const struct context *context)
{
    return UNLIKELY(context->may_have_open_loops) ||
           UNLIKELY(context->activations >= context->subject.due);
}

/* As stack_pop, for a plain call that cost no less than its callees. */
static inline void pop_plain_call(struct frame *frame, uint64_t now, uint64_t cost,
                                  struct stack *stack)
{
    struct context *context = frame->context;
    struct frame *caller = frame->caller;

    context->totals.self += cost - frame->callee_work;
    context->activations++;
    *frame->marks = NULL;
    context->totals.total += cost;
    caller->callee_work += cost;
    caller->visible.now = now;
    atomic_signal_fence(memory_order_seq_cst);
    stack->top = caller;
    count_call(&context->totals, cost, stack);
}

static inline void leave_plain_call(struct frame *frame, uint64_t now, struct stack *stack)
{
    stack_set_busy(stack, true);
    uint64_t work = now - frame->start;

    if (UNLIKELY((int64_t)(work - frame->callee_work) < 0) || needs_care(frame->context)) {
        stack_set_busy(stack, false);
        leave_slowly(frame, now);
        return;
    }
    pop_plain_call(frame, now, work, stack);
}

static __attribute__((noinline)) void leave_timed_call(struct frame *frame, uint64_t now,
                                                       struct stack *stack)
{
    stack_set_busy(stack, true);
    if (UNLIKELY(!stack_may_skip(stack)) || UNLIKELY(!frame->traits.is_plain) ||
        needs_care(frame->context)) {
        stack_set_busy(stack, false);
        leave_slowly(frame, now);
        return;
    }
    uint64_t reading = stopwatch_read(&stack->watch, QUICK_CALL_PROBE);
    pop_plain_call(frame, now, reading - frame->start, stack);
}

static inline void leave_on_other_clock(struct frame *frame, uint64_t now, struct stack *stack)
{
    if (!samplers_take_calls()) {
        leave_timed_call(frame, now, stack);
        return;
    }
    stack_set_busy(stack, true);
    bool has_left = stack_may_skip(stack) && untimed_try_to_pop(stack, frame, now);
    stack_set_busy(stack, false);
    if (UNLIKELY(!has_left))
        leave_slowly(frame, now);
}

EXPORTED void __qosprof_leave(struct qosprof_frame *frame, uint64_t now)
{
    struct frame *whole = (struct frame *)frame;
    struct stack *stack = thread_stack;

    if (UNLIKELY(whole != stack->top))
        leave_slowly(whole, now);
    else if (UNLIKELY(!stack_is_quick(stack)))
        leave_on_other_clock(whole, now, stack);
    else if (UNLIKELY(!whole->traits.is_plain))
        leave_inner_call(whole, now, stack);
    else
        leave_plain_call(whole, now, stack);
}

EXPORTED void __qosprof_resume(struct qosprof_frame *frame)
{
    struct frame *whole = (struct frame *)frame;

    if (is_active(whole)) {
        stack_unwind(whole->stack, whole);
        whole->context->may_have_open_loops = true;
        if (detection_has_begun())
            detect_resume(whole);
    }
}
