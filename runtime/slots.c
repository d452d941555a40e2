#include "runtime/slots.h"

#include "runtime/amounts.h"
#include "runtime/leaves.h"
#include "runtime/loops.h"
#include "runtime/meter/calls.h"
#include "runtime/peek.h"
#include "runtime/thread.h"

#include <string.h>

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

struct progress slots_progress(const struct block *block, uint32_t slot)
{
    return slot_is_loop(&block->function->slots[slot]) ? loops_progress(block, slot)
                                                       : leaves_progress(block, slot);
}

/* A loop that was never measured goes at the speed of what is around it. */
uint64_t slots_estimate(const struct block *block, uint32_t slot, uint64_t work)
{
    for (;;) {
        const struct qosprof_slot *which = &block->function->slots[slot];
        if (!slot_is_loop(which))
            return leaves_estimate(block, slot, work);
        const struct loop_gauge *gauge = slot_gauge(block, slot);
        if (gauge->sampler.work)
            return sampler_estimate(&gauge->sampler, work);
        if (gauge->measured.work || !which->source.line)
            return scale(work, gauge->measured.cost, gauge->measured.work);
        slot = which->source.line - 1;
    }
}

void slots_clear(struct block *block, struct instant instant)
{
    for (uint32_t i = 0; i < block->function->header.slot_count; i++) {
        if (slot_is_loop(&block->function->slots[i])) {
            loops_clear(block, i, instant);
        } else {
            memset(slot_counters(block, i), 0, counter_bytes(&block->function->slots[i]));
            leaves_clear(block, i, instant);
        }
    }
}

static uint64_t *due_of(const struct block *block, uint32_t slot)
{
    if (slot_is_loop(&block->function->slots[slot]))
        return &((struct qosprof_loop_counters *)slot_counters(block, slot))->due;
    return &((struct qosprof_leaf_samples *)slot_counters(block, slot))->due;
}

void slots_alert(const struct block *block)
{
    for (uint32_t i = 0; i < block->function->header.slot_count; i++)
        if (slot_has_due(&block->function->slots[i]))
            poke_count(due_of(block, i), 0);
}

static inline void begin(const struct block *block, uint32_t slot)
{
    stack_catch_up(block->stack);
    if (clock_is_work())
        return;
    if (slot_is_loop(&block->function->slots[slot]))
        loops_begin(block, slot);
    else
        leaves_begin(block, slot);
}

/* An execution that began in an earlier epoch is forgotten with the rest. */
static inline void end(const struct block *block, uint32_t slot)
{
    if (block->stack->epoch != present_epoch())
        stack_restart(block->stack);
    else if (!slot_is_loop(&block->function->slots[slot]))
        leaves_end(block, slot);
    else if (clock_is_work())
        *due_of(block, slot) = UINT64_MAX;
    else
        loops_end(block, slot);
}

static COLD void meter_leaf(const struct block *block, uint32_t slot, bool begins)
{
    struct qosprof_leaf_samples *leaf = slot_counters(block, slot);

    if (begins)
        calls_begin_leaf(block->function->places[slot].metered, leaf);
    else
        calls_end_leaf(leaf, leaf->work[(leaf->count - 1) % QOSPROF_LEAF_SAMPLES]);
    leaf->due = 0;
}

static __attribute__((noinline)) void follow(const struct block *block, uint32_t slot, bool begins)
{
    if (detection_has_begun() && !slot_is_loop(&block->function->slots[slot]) &&
        detect_leaf(block, slot, begins))
        *due_of(block, slot) = 0;
    if (block->function->places[slot].traced) {
        trace_leaf(block, slot, begins);
        *due_of(block, slot) = 0;
    }
    if (block->function->places[slot].metered)
        meter_leaf(block, slot, begins);
}

/* A spare frame's counters follow their own address. After a switch of stacks that the runtime did
 * not see, the counters may be another thread's. */
static inline __attribute__((always_inline)) uint64_t hear(void *counters, uint32_t slot,
                                                           bool begins)
{
    if (__atomic_load_n((void **)counters - 1, __ATOMIC_RELAXED) == counters)
        return UINT64_MAX;

    const struct block *block = (void *)((char *)counters - offsetof(struct block, counters));
    const struct slot_place *place = &block->function->places[slot];
    const uint64_t *due = due_of(block, slot);
    struct stack *stack = block->stack;
    if (UNLIKELY(!thread_has_stack(stack)) || UNLIKELY(stack->busy))
        return *due;
    stack_set_busy(stack, true);
    (begins ? begin : end)(block, slot);
    if (UNLIKELY(detection_has_begun() || place->traced || place->metered))
        follow(block, slot, begins);
    stack_set_busy(stack, false);
    return *due;
}

EXPORTED uint64_t __qosprof_begin(void *counters, uint32_t slot)
{
    return hear(counters, slot, true);
}

EXPORTED uint64_t __qosprof_end(void *counters, uint32_t slot)
{
    return hear(counters, slot, false);
}
