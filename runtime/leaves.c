#include "runtime/leaves.h"

#include "runtime/amounts.h"
#include "runtime/observer.h"
#include "runtime/peek.h"
#include "runtime/stack.h"

/* Samples that were overwritten, while the slot's code ran in a thread that did not own it, are
 * lost. */
static uint64_t first_sample(uint64_t collected, uint64_t count)
{
    if (count < collected)
        return count;
    return count - collected > QOSPROF_LEAF_SAMPLES ? count - QOSPROF_LEAF_SAMPLES : collected;
}

static uint64_t work_of(const struct qosprof_leaf_samples *leaf, uint64_t number)
{
    return leaf->work[number % QOSPROF_LEAF_SAMPLES];
}

static void collect_work(struct qosprof_leaf_samples *leaf, struct leaf_gauge *gauge,
                         struct stack *stack)
{
    uint64_t count = leaf->count;
    uint64_t n = first_sample(gauge->collected, count);

    gauge->collected = count;
    leaf->due = count + QOSPROF_LEAF_SAMPLES;
    if (count - n == QOSPROF_LEAF_SAMPLES) {
        totals_add_ring(&gauge->totals, leaf->work, stack);
        return;
    }
    for (; n < count; n++)
        totals_add(&gauge->totals, work_of(leaf, n), stack);
}

/* ---- Timing ---- */

/* A signal handler is a callee of the leaf's host, and no part of the leaf. */
static inline uint64_t read_without_callees(struct stack *stack)
{
    return stopwatch_read(&stack->watch, LEAF_PROBE) - stack->top->callee_work;
}

void leaves_begin(const struct block *block, uint32_t slot)
{
    struct activity *activity = block->function->places[slot].activity;
    struct leaf_gauge *gauge = slot_gauge(block, slot);

    gauge->is_running = true;
    gauge->began = read_without_callees(block->stack);
    if (activity && !activity->pace.is_too_quick && !activity->active)
        pace_note_call(&activity->pace, block->stack);
}

/* A call with unusual work counts by itself, so that it shows in the maximum. */
static COLD void add_long_call(struct leaf_gauge *gauge, uint64_t work, struct stack *stack)
{
    struct instant now = {stack->top->visible.now, stopwatch_read(&stack->watch, LEAF_PROBE)};
    uint64_t cost = sampler_estimate_one(&gauge->sampler, work, now, &stack->watch);

    totals_add(&gauge->totals, cost, stack);
    gauge->work += work;
    sampler_doubt(&gauge->sampler);
}

/* False, with nothing added, unless all calls in the ring are short. GCC vectorises the loop. */
static bool add_short_ring(const struct qosprof_leaf_samples *leaf, struct leaf_gauge *gauge)
{
    uint64_t sum = 0;

    for (int i = 0; i < QOSPROF_LEAF_SAMPLES; i++)
        sum += leaf->work[i];
    uint64_t room = 0;
    for (int i = 0; sum > gauge->sampler.most_work && i < QOSPROF_LEAF_SAMPLES; i++)
        room |= gauge->sampler.most_work - leaf->work[i];
    if ((int64_t)room < 0)
        return false;
    gauge->untimed.calls += QOSPROF_LEAF_SAMPLES;
    gauge->untimed.work += sum;
    return true;
}

/* Those before call number `end`. */
static void collect_untimed(const struct qosprof_leaf_samples *leaf, struct leaf_gauge *gauge,
                            uint64_t end, struct stack *stack)
{
    uint64_t n = first_sample(gauge->collected, leaf->count);

    gauge->collected = leaf->count;
    if (end - n == QOSPROF_LEAF_SAMPLES && add_short_ring(leaf, gauge))
        return;
    for (; n < end; n++) {
        if (work_of(leaf, n) > gauge->sampler.most_work) {
            add_long_call(gauge, work_of(leaf, n), stack);
        } else {
            gauge->untimed.calls++;
            gauge->untimed.work += work_of(leaf, n);
        }
    }
}

static void decide_gap(const struct block *block, uint32_t slot, uint64_t calls)
{
    struct activity *activity = block->function->places[slot].activity;
    struct sampler *sampler = &((struct leaf_gauge *)slot_gauge(block, slot))->sampler;

    if (samplers_take_leaf(calls) && stack_may_skip(block->stack) &&
        pace_allow_gaps(activity ? &activity->pace : NULL, &block->stack->watch))
        sampler_skip(sampler, calls, stack_last_instant(block->stack));
    else
        sampler_doubt(sampler);
}

/* Adds the call that is running to the totals, and returns its cost. */
static inline uint64_t stop_timing(struct leaf_gauge *gauge, uint64_t work, struct stack *stack)
{
    uint64_t cost = ticks_since(gauge->began, read_without_callees(stack));

    gauge->work += work;
    if (!totals_try_to_tally(&gauge->totals, cost))
        totals_add(&gauge->totals, cost, stack);
    return cost;
}

/* `last` comes with the call's work as its cost, and leaves on the profile's clock if it was timed
 * or observers want it. */
static void collect_times(const struct block *block, uint32_t slot, struct activation *last)
{
    struct qosprof_leaf_samples *leaf = slot_counters(block, slot);
    struct leaf_gauge *gauge = slot_gauge(block, slot);
    struct stack *stack = block->stack;
    uint64_t work = last->cost;

    if (gauge->is_running) {
        last->cost = stop_timing(gauge, work, stack);
        last->start = gauge->began + stack->top->callee_work;
        if (samplers_take_calls() && sampler_add(&gauge->sampler, last->cost, work))
            decide_gap(block, slot, leaf->count);
    } else if (last->number >= gauge->subject.due) {
        struct instant now = {stack->top->visible.now, stopwatch_read(&stack->watch, LEAF_PROBE)};
        last->cost = sampler_estimate_one(&gauge->sampler, work, now, &stack->watch);
        last->start = distance(last->cost, now.reading);
    }
    collect_untimed(leaf, gauge, leaf->count - gauge->is_running, stack);
    gauge->is_running = false;
    leaf->due = leaf->count < gauge->sampler.resume && stack_may_skip(stack)
                    ? at_most(leaf->count + QOSPROF_LEAF_SAMPLES, gauge->sampler.resume)
                    : 0;
}

uint64_t leaves_estimate(const struct block *block, uint32_t slot, uint64_t work)
{
    const struct leaf_gauge *gauge = slot_gauge(block, slot);

    if (sampler_has_skipped(&gauge->sampler))
        return sampler_estimate(&gauge->sampler, work);
    return scale(work, (uint64_t)gauge->totals.calls.sum, gauge->work);
}

/* ---- On any clock ---- */

void leaves_follow_subject(const struct block *block, uint32_t slot)
{
    struct qosprof_leaf_samples *leaf = slot_counters(block, slot);
    const struct leaf_gauge *gauge = slot_gauge(block, slot);
    uint64_t due = at_least(gauge->subject.due, leaf->count);

    if (due < leaf->due)
        leaf->due = due + 1;
}

static __attribute__((noinline)) void end_any_call(const struct block *block, uint32_t slot)
{
    struct qosprof_leaf_samples *leaf = slot_counters(block, slot);
    struct leaf_gauge *gauge = slot_gauge(block, slot);
    struct stack *stack = block->stack;
    uint64_t work = work_of(leaf, leaf->count - 1);
    struct activation activation = {leaf->count - 1, stack->top->visible.now - work, work, true};

    if (clock_is_work())
        collect_work(leaf, gauge, stack);
    else
        collect_times(block, slot, &activation);
    if (activation.number >= gauge->subject.due)
        observers_hear((struct place){.block = block, .slot = slot}, &gauge->totals, activation,
                       stack);
    leaves_follow_subject(block, slot);
}

void leaves_end(const struct block *block, uint32_t slot)
{
    struct qosprof_leaf_samples *leaf = slot_counters(block, slot);
    struct leaf_gauge *gauge = slot_gauge(block, slot);
    uint64_t number = leaf->count - 1;

    if (clock_is_work() || samplers_take_calls() || !gauge->is_running ||
        number != gauge->collected || number >= gauge->subject.due) {
        end_any_call(block, slot);
        return;
    }
    stop_timing(gauge, work_of(leaf, number), block->stack);
    gauge->collected++;
    gauge->is_running = false;
    leaf->due = 0;
}

/* The work of the calls that are still in the ring. */
static uint64_t uncollected_work(const struct qosprof_leaf_samples *leaf, uint64_t collected)
{
    uint64_t work = 0;

    for (uint64_t n = first_sample(collected, leaf->count); n < leaf->count; n++)
        work += work_of(leaf, n);
    return work;
}

struct progress leaves_progress(const struct block *block, uint32_t slot)
{
    const struct qosprof_leaf_samples *leaf = slot_counters(block, slot);
    const struct leaf_gauge *gauge = slot_gauge(block, slot);
    uint64_t cost = (uint64_t)gauge->totals.calls.sum;
    uint64_t work = uncollected_work(leaf, gauge->collected);

    if (clock_is_work())
        return (struct progress){leaf->count, cost + work, 0};
    return (struct progress){leaf->count, cost, gauge->untimed.work + work};
}

struct subject *leaves_subject(const struct block *block, uint32_t slot)
{
    if (slot_is_loop(&block->function->slots[slot]))
        return NULL;
    return &((struct leaf_gauge *)slot_gauge(block, slot))->subject;
}

void leaves_clear(const struct block *block, uint32_t slot, struct instant instant)
{
    const struct slot_place *place = &block->function->places[slot];
    struct leaf_gauge *gauge = slot_gauge(block, slot);
    bool has_due = slot_has_due(&block->function->slots[slot]);

    totals_clear(&gauge->totals);
    observers_clear(&gauge->subject);
    gauge->collected = gauge->work = 0;
    gauge->began = instant.reading;
    gauge->untimed = (struct untimed){0};
    gauge->sampler = (struct sampler){0};
    gauge->is_running = true;
    if (!has_due && detection_has_begun())
        detect_old_leaf(block->function, slot);
    if (has_due && clock_is_work() && !detection_has_begun() && !place->traced && !place->metered)
        ((struct qosprof_leaf_samples *)slot_counters(block, slot))->due = 1;
}

/* ---- Snapshots ---- */

static struct leaf_counts read_old_leaf(const struct qosprof_leaf_counters *counters)
{
    struct qosprof_leaf_counters leaf;

    PEEK(&leaf, counters);
    struct moments calls = {.sum = leaf.sum,
                            .squares = (uint128)leaf.squares_high << 64 | leaf.squares_low,
                            .count = leaf.count,
                            .min = ~leaf.inverted_min,
                            .max = leaf.max};
    return (struct leaf_counts){.totals = {.calls = calls, .histogram = &no_histogram},
                                .whole.cost = leaf.sum};
}

struct leaf_counts leaves_read(const struct block *block, uint32_t slot, struct arena *arena)
{
    if (!slot_has_due(&block->function->slots[slot]))
        return read_old_leaf(slot_counters(block, slot));

    const struct qosprof_leaf_samples *leaf = slot_counters(block, slot);
    const struct leaf_gauge *gauge = slot_gauge(block, slot);
    struct leaf_counts counts = {0};
    struct untimed untimed;
    struct sampler sampler;

    totals_merge(&counts.totals, &gauge->totals, arena);
    PEEK(&untimed, &gauge->untimed);
    PEEK(&sampler, &gauge->sampler);
    uint64_t count = peek_count(&leaf->count);
    for (uint64_t n = first_sample(peek_count(&gauge->collected), count); n < count; n++) {
        uint64_t work = peek_count(&leaf->work[n % QOSPROF_LEAF_SAMPLES]);
        if (clock_is_work())
            totals_merge_calls(&counts.totals, 1, work, arena);
        else if (sampler_has_skipped(&sampler))
            untimed = (struct untimed){untimed.calls + 1, untimed.work + work};
    }
    counts.untimed_calls = untimed.calls;
    counts.whole = (struct slot_cost){
        (uint64_t)counts.totals.calls.sum + sampler_estimate(&sampler, untimed.work),
        peek_count(&gauge->work) + untimed.work, sampler_has_skipped(&sampler)};
    return counts;
}
