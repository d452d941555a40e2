#include "runtime/slots.h"

#include "runtime/meter/calls.h"
#include "runtime/observer.h"
#include "runtime/peek.h"
#include "runtime/thread.h"

#include <string.h>

enum {
    /* A loop is short if it takes less than this many readings. Those that it gets then take about
     * two parts in this many of its time. */
    SHORT_READINGS = 100,
};

struct leaf_gauge {
    struct totals totals;
    uint64_t collected; /* of the count */
    uint64_t work;
    uint64_t began;
    struct subject subject;
};

/* The work clock needs none. */
struct loop_gauge {
    struct slot_cost measured;
    uint64_t short_cost; /* these two are of the measured executions that were short */
    uint64_t short_work;
    uint64_t began;
    uint64_t total_before;
    bool is_running;
};

static size_t counter_bytes(const struct qosprof_slot *slot)
{
    if (slot_is_loop(slot))
        return sizeof(struct qosprof_loop_counters);
    return slot_has_due(slot) ? sizeof(struct qosprof_leaf_samples)
                              : sizeof(struct qosprof_leaf_counters);
}

static size_t gauge_bytes(const struct qosprof_slot *slot)
{
    if (slot_is_loop(slot))
        return clock_is_work() ? 0 : sizeof(struct loop_gauge);
    return sizeof(struct leaf_gauge);
}

size_t slots_lay_out(const struct function *function, struct slot_place *places)
{
    const size_t alignment = _Alignof(struct leaf_gauge);
    size_t bytes = 0;

    for (uint32_t i = 0; i < function->header.slot_count; i++) {
        places[i].counters = bytes;
        bytes += counter_bytes(&function->slots[i]);
        if (!slot_has_due(&function->slots[i]) && !clock_is_work())
            clock_fail("some of the program was built by an earlier QoSProf, and counts only work; "
                       "build it again");
    }
    for (uint32_t i = 0; i < function->header.slot_count; i++) {
        places[i].gauge = bytes;
        bytes += (gauge_bytes(&function->slots[i]) + alignment - 1) / alignment * alignment;
    }
    return bytes;
}

static void *counters_of(const struct block *block, uint32_t slot)
{
    return (char *)block->counters + block->function->places[slot].counters;
}

static void *gauge_of(const struct block *block, uint32_t slot)
{
    return (char *)block->counters + block->function->places[slot].gauge;
}

/* ---- Leaves ---- */

/* Samples that were overwritten, while the slot's code ran in a thread that did not own it, are
 * lost. */
static uint64_t first_sample(uint64_t collected, uint64_t count)
{
    if (count < collected)
        return count;
    return count - collected > QOSPROF_LEAF_SAMPLES ? count - QOSPROF_LEAF_SAMPLES : collected;
}

static void collect_samples(struct qosprof_leaf_samples *leaf, struct leaf_gauge *gauge,
                            struct stack *stack)
{
    uint64_t count = leaf->count;
    uint64_t n = first_sample(gauge->collected, count);

    gauge->collected = count;
    leaf->due = count + QOSPROF_LEAF_SAMPLES;
    if (count - n == QOSPROF_LEAF_SAMPLES && totals_add_batch(&gauge->totals, leaf->work))
        return;
    for (; n < count; n++)
        totals_add(&gauge->totals, leaf->work[n % QOSPROF_LEAF_SAMPLES], stack);
}

/* A signal handler is a callee of the leaf's host, and no part of the leaf. */
static uint64_t read_without_callees(struct stack *stack)
{
    return stopwatch_read(&stack->watch, SLOT_PROBE) - stack->top->callee_work;
}

static void begin_timed_leaf(const struct block *block, uint32_t slot)
{
    struct activity *activity = block->function->places[slot].activity;

    ((struct leaf_gauge *)gauge_of(block, slot))->began = read_without_callees(block->stack);
    if (activity && !activity->pace.is_too_quick && !activity->active)
        pace_note_call(&activity->pace, block->stack);
}

void slots_follow_subject(const struct block *block, uint32_t slot)
{
    struct qosprof_leaf_samples *leaf = counters_of(block, slot);
    uint64_t due = slots_subject(block, slot)->due;

    if (due < leaf->count)
        due = leaf->count;
    if (due < leaf->due)
        leaf->due = due + 1;
}

static void end_leaf(const struct block *block, uint32_t slot)
{
    struct qosprof_leaf_samples *leaf = counters_of(block, slot);
    struct leaf_gauge *gauge = gauge_of(block, slot);
    struct stack *stack = block->stack;
    uint64_t work = leaf->work[(leaf->count - 1) % QOSPROF_LEAF_SAMPLES];
    struct activation activation = {leaf->count - 1, stack->top->visible.now - work, work, true};

    if (clock_is_work()) {
        collect_samples(leaf, gauge, stack);
    } else {
        uint64_t cost = read_without_callees(stack) - gauge->began;
        activation.start = gauge->began + stack->top->callee_work;
        activation.cost = (int64_t)cost > 0 ? cost : 0;
        gauge->work += work;
        totals_add(&gauge->totals, activation.cost, stack);
    }
    if (activation.number >= gauge->subject.due)
        observers_hear((struct place){.block = block, .slot = slot}, &gauge->totals.calls,
                       activation, stack);
    slots_follow_subject(block, slot);
}

static struct progress leaf_progress(const struct qosprof_leaf_samples *leaf,
                                     const struct leaf_gauge *gauge)
{
    uint64_t count = clock_is_work() ? leaf->count : 0;
    uint64_t cost = (uint64_t)gauge->totals.calls.sum;

    for (uint64_t n = first_sample(gauge->collected, count); n < count; n++)
        cost += leaf->work[n % QOSPROF_LEAF_SAMPLES];
    return (struct progress){leaf->count, cost, 0};
}

struct subject *slots_subject(const struct block *block, uint32_t slot)
{
    if (slot_is_loop(&block->function->slots[slot]))
        return NULL;
    return &((struct leaf_gauge *)gauge_of(block, slot))->subject;
}

static struct totals old_leaf_totals(const struct qosprof_leaf_counters *leaf)
{
    return (struct totals){
        .calls = {.sum = leaf->sum,
                  .squares = (uint128)leaf->squares_high << 64 | leaf->squares_low,
                  .count = leaf->count,
                  .min = ~leaf->inverted_min,
                  .max = leaf->max},
        .histogram = &no_histogram};
}

struct slot_cost slots_read_leaf(const struct block *block, uint32_t slot, struct totals *totals,
                                 struct arena *arena)
{
    const struct leaf_gauge *gauge = gauge_of(block, slot);

    if (!slot_has_due(&block->function->slots[slot])) {
        struct qosprof_leaf_counters leaf;
        peek_bytes(&leaf, counters_of(block, slot), sizeof leaf);
        *totals = old_leaf_totals(&leaf);
    } else {
        const struct qosprof_leaf_samples *leaf = counters_of(block, slot);
        *totals = (struct totals){0};
        totals_merge(totals, &gauge->totals, arena);
        uint64_t count = clock_is_work() ? peek_count(&leaf->count) : 0;
        for (uint64_t n = first_sample(peek_count(&gauge->collected), count); n < count; n++)
            totals_merge_call(totals, peek_count(&leaf->work[n % QOSPROF_LEAF_SAMPLES]), arena);
    }
    return (struct slot_cost){(uint64_t)totals->calls.sum, peek_count(&gauge->work), false};
}

/* ---- Loops ---- */

static void begin_loop(const struct qosprof_loop_counters *loop, struct loop_gauge *gauge,
                       struct stack *stack)
{
    if (loop->open)
        return;
    gauge->total_before = loop->total;
    gauge->began = stopwatch_read(&stack->watch, SLOT_PROBE);
    gauge->is_running = true;
}

static struct slot_cost stop_gauge(struct loop_gauge *gauge, uint64_t total, uint64_t reading)
{
    struct slot_cost execution = {reading > gauge->began ? reading - gauge->began : 0,
                                  total - gauge->total_before, false};

    gauge->measured.cost += execution.cost;
    gauge->measured.work += execution.work;
    gauge->is_running = false;
    return execution;
}

/* The gap is random, so that it cannot keep step with a pattern in the program. */
static void end_loop(struct qosprof_loop_counters *loop, struct loop_gauge *gauge, bool may_skip,
                     struct stack *stack)
{
    if (loop->open)
        return;
    loop->due = 0;
    if (!gauge->is_running)
        return;

    struct slot_cost execution =
        stop_gauge(gauge, loop->total, stopwatch_read(&stack->watch, SLOT_PROBE));
    uint64_t reading_cost = clock_probe_cost(SLOT_PROBE);
    if (!may_skip || !execution.work || execution.cost >= SHORT_READINGS * reading_cost)
        return;
    gauge->short_cost += execution.cost;
    gauge->short_work += execution.work;
    uint64_t longest_gap = 2 * reading_cost * SHORT_READINGS / (execution.cost + reading_cost);
    if (loop->invocations >= SHORT_READINGS)
        loop->due = loop->invocations + 1 + hash_mix(loop->invocations) % longest_gap;
}

static uint64_t scale(uint64_t work, uint64_t cost, uint64_t its_work)
{
    return its_work ? (uint64_t)((uint128)work * cost / its_work) : 0;
}

struct slot_cost slots_read_loop(const struct block *block, uint32_t slot, struct instant instant,
                                 const struct slot_cost *around,
                                 struct qosprof_loop_counters *counters)
{
    peek_bytes(counters, counters_of(block, slot), sizeof *counters);
    uint64_t work = counters->total + (counters->open ? instant.work : 0);
    if ((int64_t)work < 0)
        work = 0;
    if (clock_is_work())
        return (struct slot_cost){work, work, false};

    struct loop_gauge gauge;
    peek_bytes(&gauge, gauge_of(block, slot), sizeof gauge);
    if (gauge.is_running && counters->open)
        stop_gauge(&gauge, work, instant.reading);
    uint64_t unmeasured = work > gauge.measured.work ? work - gauge.measured.work : 0;
    uint64_t cost = gauge.measured.cost;
    if (gauge.short_work)
        cost += scale(unmeasured, gauge.short_cost, gauge.short_work);
    else if (around)
        cost += scale(unmeasured, around->cost, around->work);
    if (around && unmeasured && cost > around->cost)
        cost = around->cost;
    return (struct slot_cost){cost, work, unmeasured > 0};
}

static struct progress loop_progress(const struct qosprof_loop_counters *loop,
                                     const struct loop_gauge *gauge)
{
    uint64_t times = loop->iterations - loop->skipped;

    if (clock_is_work())
        return (struct progress){times, loop->total, 0};
    return (struct progress){times, gauge->measured.cost, loop->total - gauge->measured.work};
}

/* A loop that was never measured goes at the speed of what is around it. */
uint64_t slots_estimate(const struct block *block, uint32_t slot, uint64_t work)
{
    for (;;) {
        const struct qosprof_slot *which = &block->function->slots[slot];
        if (!slot_is_loop(which)) {
            const struct leaf_gauge *gauge = gauge_of(block, slot);
            return scale(work, (uint64_t)gauge->totals.calls.sum, gauge->work);
        }
        const struct loop_gauge *gauge = gauge_of(block, slot);
        if (gauge->short_work)
            return scale(work, gauge->short_cost, gauge->short_work);
        if (gauge->measured.work || !which->source.line)
            return scale(work, gauge->measured.cost, gauge->measured.work);
        slot = which->source.line - 1;
    }
}

void slots_close_loops(struct context *context, struct instant instant)
{
    for (struct block *block = context->blocks; block; block = block->next) {
        for (uint32_t i = 0; i < block->function->header.slot_count; i++) {
            struct qosprof_loop_counters *loop = counters_of(block, i);
            if (!slot_is_loop(&block->function->slots[i]) || !loop->open)
                continue;
            loop->total += instant.work;
            loop->open = 0;
            struct loop_gauge *gauge = gauge_of(block, i);
            if (!clock_is_work() && gauge->is_running)
                stop_gauge(gauge, loop->total, instant.reading);
        }
    }
    context->may_have_open_loops = false;
}

/* ---- Either kind ---- */

struct progress slots_progress(const struct block *block, uint32_t slot)
{
    if (slot_is_loop(&block->function->slots[slot]))
        return loop_progress(counters_of(block, slot), gauge_of(block, slot));
    return leaf_progress(counters_of(block, slot), gauge_of(block, slot));
}

static void clear_loop(struct qosprof_loop_counters *loop, struct loop_gauge *gauge,
                       struct instant instant)
{
    *loop = (struct qosprof_loop_counters){.total = loop->open ? -instant.work : 0,
                                           .open = loop->open,
                                           .due = clock_is_work() ? UINT64_MAX : 0};
    if (!clock_is_work())
        *gauge = (struct loop_gauge){.began = instant.reading, .is_running = loop->open > 0};
}

void slots_clear(struct block *block, struct instant instant)
{
    for (uint32_t i = 0; i < block->function->header.slot_count; i++) {
        const struct qosprof_slot *slot = &block->function->slots[i];
        if (slot_is_loop(slot)) {
            clear_loop(counters_of(block, i), gauge_of(block, i), instant);
            continue;
        }
        struct leaf_gauge *gauge = gauge_of(block, i);
        totals_clear(&gauge->totals);
        observers_clear(&gauge->subject);
        gauge->collected = gauge->work = 0;
        gauge->began = instant.reading;
        memset(counters_of(block, i), 0, counter_bytes(slot));
        if (!slot_has_due(slot) && detection_has_begun())
            detect_old_leaf(block->function, i);
        if (slot_has_due(slot) && clock_is_work() && !detection_has_begun() &&
            !block->function->places[i].traced && !block->function->places[i].metered)
            ((struct qosprof_leaf_samples *)counters_of(block, i))->due = 1;
    }
}

static uint64_t *due_of(const struct block *block, uint32_t slot)
{
    if (slot_is_loop(&block->function->slots[slot]))
        return &((struct qosprof_loop_counters *)counters_of(block, slot))->due;
    return &((struct qosprof_leaf_samples *)counters_of(block, slot))->due;
}

void slots_alert(const struct block *block)
{
    for (uint32_t i = 0; i < block->function->header.slot_count; i++)
        if (slot_has_due(&block->function->slots[i]))
            poke_count(due_of(block, i), 0);
}

static void begin(const struct block *block, uint32_t slot)
{
    stack_catch_up(block->stack);
    if (clock_is_work())
        return;
    if (slot_is_loop(&block->function->slots[slot]))
        begin_loop(counters_of(block, slot), gauge_of(block, slot), block->stack);
    else
        begin_timed_leaf(block, slot);
}

/* An execution that began in an earlier epoch is forgotten with the rest. */
static void end(const struct block *block, uint32_t slot)
{
    const struct qosprof_slot *which = &block->function->slots[slot];
    bool may_skip = clock_kind != COUNTS_PAPI && which->source.signature != QOSPROF_LOOP_HAS_CALLS;

    if (block->stack->epoch != present_epoch())
        stack_restart(block->stack);
    else if (!slot_is_loop(which))
        end_leaf(block, slot);
    else if (clock_is_work())
        *due_of(block, slot) = UINT64_MAX;
    else
        end_loop(counters_of(block, slot), gauge_of(block, slot), may_skip, block->stack);
}

static COLD void meter_leaf(const struct block *block, uint32_t slot, bool begins)
{
    struct qosprof_leaf_samples *leaf = counters_of(block, slot);

    if (begins)
        calls_begin_leaf(block->function->places[slot].metered, leaf);
    else
        calls_end_leaf(leaf, leaf->work[(leaf->count - 1) % QOSPROF_LEAF_SAMPLES]);
    leaf->due = 0;
}

/* A spare frame's counters follow their own address. After a switch of stacks that the runtime did
 * not see, the counters may be another thread's. */
static inline uint64_t hear(void *counters, uint32_t slot,
                            void (*event)(const struct block *, uint32_t))
{
    if (__atomic_load_n((void **)counters - 1, __ATOMIC_RELAXED) == counters)
        return UINT64_MAX;

    const struct block *block = (void *)((char *)counters - offsetof(struct block, counters));
    if (thread_has_stack(block->stack) && !block->stack->busy) {
        stack_set_busy(block->stack, true);
        event(block, slot);
        if (UNLIKELY(detection_has_begun()) && !slot_is_loop(&block->function->slots[slot]) &&
            detect_leaf(block, slot, event == begin))
            *due_of(block, slot) = 0;
        if (UNLIKELY(block->function->places[slot].traced)) {
            trace_leaf(block, slot, event == begin);
            *due_of(block, slot) = 0;
        }
        if (UNLIKELY(block->function->places[slot].metered))
            meter_leaf(block, slot, event == begin);
        stack_set_busy(block->stack, false);
    }
    return *due_of(block, slot);
}

EXPORTED uint64_t __qosprof_begin(void *counters, uint32_t slot)
{
    return hear(counters, slot, begin);
}

EXPORTED uint64_t __qosprof_end(void *counters, uint32_t slot)
{
    return hear(counters, slot, end);
}
