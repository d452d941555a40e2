#include "runtime/loops.h"

#include "runtime/amounts.h"
#include "runtime/peek.h"
#include "runtime/untimed.h"

static void start_gauge(struct loop_gauge *gauge, uint64_t total, uint64_t reading, bool is_late)
{
    gauge->total_before = total;
    gauge->began = reading;
    gauge->is_late = is_late;
    gauge->is_running = true;
}

static struct slot_cost stop_gauge(struct loop_gauge *gauge, uint64_t total, uint64_t reading)
{
    struct slot_cost execution = {distance(gauge->began, reading), total - gauge->total_before,
                                  false};

    gauge->measured.cost += execution.cost;
    gauge->measured.work += execution.work;
    gauge->is_running = false;
    return execution;
}

/* A loop that is rare or long, unlike the call that it is in, has that call timed too. */
void loops_begin(const struct block *block, uint32_t slot)
{
    const struct qosprof_loop_counters *loop = slot_counters(block, slot);
    struct loop_gauge *gauge = slot_gauge(block, slot);
    struct stack *stack = block->stack;

    if (loop->open)
        return;
    uint64_t reading = stopwatch_read(&stack->watch, LOOP_PROBE);
    if (stack->top->timing == UNTIMED && !sampler_has_skipped(&gauge->sampler)) {
        untimed_start_timing(stack, stack_last_instant(stack));
        stopwatch_excuse(&stack->watch);
    }
    gauge->timed_calls_before = stack->timed_calls;
    start_gauge(gauge, loop->total, reading, false);
}

static bool allow_gap(const struct block *block, const struct qosprof_slot *loop,
                      uint64_t executions)
{
    struct context *context = block->stack->top->context;

    if (loop->source.signature != QOSPROF_LOOP_HAS_CALLS)
        return true;
    if (!context || !samplers_take_caller(executions) || !stack_may_skip(block->stack))
        return false;
    context->has_untimed_loops = true;
    return true;
}

void loops_end(const struct block *block, uint32_t slot)
{
    struct qosprof_loop_counters *loop = slot_counters(block, slot);
    struct loop_gauge *gauge = slot_gauge(block, slot);
    struct stack *stack = block->stack;

    if (loop->open)
        return;
    loop->due = 0;
    if (!gauge->is_running)
        return;

    struct slot_cost execution =
        stop_gauge(gauge, loop->total, stopwatch_read(&stack->watch, LOOP_PROBE));
    bool is_alone = !gauge->is_late && stack->timed_calls == gauge->timed_calls_before;
    if (is_alone && sampler_add(&gauge->sampler, execution.cost, execution.work)) {
        if (allow_gap(block, &block->function->slots[slot], loop->invocations))
            sampler_skip(&gauge->sampler, loop->invocations, stack_last_instant(stack));
        else
            sampler_doubt(&gauge->sampler);
    }
    if (loop->invocations < gauge->sampler.resume)
        loop->due = gauge->sampler.resume;
}

struct progress loops_progress(const struct block *block, uint32_t slot)
{
    const struct qosprof_loop_counters *loop = slot_counters(block, slot);
    const struct loop_gauge *gauge = slot_gauge(block, slot);
    uint64_t times = loop->iterations - loop->skipped;

    if (clock_is_work())
        return (struct progress){times, loop->total, 0};
    return (struct progress){times, gauge->measured.cost, loop->total - gauge->measured.work};
}

void loops_clear(const struct block *block, uint32_t slot, struct instant instant)
{
    struct qosprof_loop_counters *loop = slot_counters(block, slot);
    struct loop_gauge *gauge = slot_gauge(block, slot);

    *loop = (struct qosprof_loop_counters){.total = loop->open ? -instant.work : 0,
                                           .open = loop->open,
                                           .due = clock_is_work() ? UINT64_MAX : 0};
    if (!clock_is_work())
        *gauge = (struct loop_gauge){
            .began = instant.reading, .is_running = loop->open > 0, .is_late = true};
}

bool loops_have_untimed_open(const struct context *context)
{
    for (const struct block *block = context->has_untimed_loops ? context->blocks : NULL; block;
         block = block->next) {
        for (uint32_t i = 0; i < block->function->header.slot_count; i++) {
            const struct qosprof_loop_counters *loop = slot_counters(block, i);
            const struct loop_gauge *gauge = slot_gauge(block, i);
            if (slot_is_loop(&block->function->slots[i]) && loop->open && !gauge->is_running)
                return true;
        }
    }
    return false;
}

static void for_open_loops(const struct context *context, struct instant instant,
                           void (*act)(struct qosprof_loop_counters *, struct loop_gauge *,
                                       struct instant))
{
    for (const struct block *block = context->blocks; block; block = block->next) {
        for (uint32_t i = 0; i < block->function->header.slot_count; i++) {
            struct qosprof_loop_counters *loop = slot_counters(block, i);
            if (slot_is_loop(&block->function->slots[i]) && loop->open)
                act(loop, slot_gauge(block, i), instant);
        }
    }
}

/* The work so far stays unmeasured. */
static void time_loop(struct qosprof_loop_counters *loop, struct loop_gauge *gauge,
                      struct instant instant)
{
    if (gauge->is_running)
        return;
    start_gauge(gauge, loop->total + instant.work, instant.reading, true);
    loop->due = 0;
}

void loops_time_open(struct context *context, struct instant instant)
{
    for_open_loops(context, instant, time_loop);
}

static void close_loop(struct qosprof_loop_counters *loop, struct loop_gauge *gauge,
                       struct instant instant)
{
    loop->total += instant.work;
    loop->open = 0;
    if (!clock_is_work() && gauge->is_running)
        stop_gauge(gauge, loop->total, instant.reading);
}

void loops_close(struct context *context, struct instant instant)
{
    for_open_loops(context, instant, close_loop);
    context->may_have_open_loops = false;
}

struct slot_cost loops_read(const struct block *block, uint32_t slot, struct instant instant,
                            const struct slot_cost *around, struct qosprof_loop_counters *counters)
{
    peek_bytes(counters, slot_counters(block, slot), sizeof *counters);
    uint64_t work = counters->total + (counters->open ? instant.work : 0);
    if ((int64_t)work < 0)
        work = 0;
    if (clock_is_work())
        return (struct slot_cost){work, work, false};

    struct loop_gauge gauge;
    peek_bytes(&gauge, slot_gauge(block, slot), sizeof gauge);
    if (gauge.is_running && counters->open)
        stop_gauge(&gauge, work, instant.reading);
    uint64_t unmeasured = distance(gauge.measured.work, work);
    uint64_t cost = gauge.measured.cost;
    if (gauge.sampler.work)
        cost += sampler_estimate(&gauge.sampler, unmeasured);
    else if (around)
        cost += scale(unmeasured, around->cost, around->work);
    if (around && unmeasured)
        cap(&cost, around->cost);
    return (struct slot_cost){cost, work, unmeasured > 0};
}
