/* The runtime's side of what generated code counts by itself: loops and leaves. This is what the
 * two share; loops.h and leaves.h have the rest. */
#ifndef QOSPROF_SLOTS_H
#define QOSPROF_SLOTS_H

#include "runtime/tree.h"

/* Where a slot's counters and its gauge are, from the start of a block's counters. */
struct slot_place {
    uint32_t counters;
    uint32_t gauge;
    struct activity *activity;       /* of a leaf on the wall clock; otherwise NULL */
    const struct trace_name *traced; /* of a leaf whose calls a trace has; otherwise NULL */
    struct chosen *metered;          /* likewise, for the meter */
};

/* Fills in a place for each of the function's slots, and returns the bytes that they all take. */
size_t slots_lay_out(const struct function *function, struct slot_place *places);

static inline bool slot_is_loop(const struct qosprof_slot *slot)
{
    return slot->site == QOSPROF_SLOT_IS_LOOP;
}

static inline bool slot_has_due(const struct qosprof_slot *slot)
{
    return slot->owner & QOSPROF_SLOT_HAS_DUE;
}

static inline uint32_t slot_owner(const struct qosprof_slot *slot)
{
    return slot->owner & ~QOSPROF_SLOT_HAS_DUE;
}

static inline void *slot_counters(const struct block *block, uint32_t slot)
{
    return (char *)block->counters + block->function->places[slot].counters;
}

static inline void *slot_gauge(const struct block *block, uint32_t slot)
{
    return (char *)block->counters + block->function->places[slot].gauge;
}

/* Zeroes the block's counts. A loop that is under way counts from that instant. */
void slots_clear(struct block *block, struct instant instant);

/* From any thread: each of the block's slots calls the runtime as it next begins. */
void slots_alert(const struct block *block);

/* What a context or a slot has done so far. */
struct progress {
    uint64_t times; /* calls, or iterations that ran */
    uint64_t cost;
    uint64_t unmeasured; /* work that the cost lacks */
};

/* These two are for observers, in the block's own thread. The slot is not under way. */
struct progress slots_progress(const struct block *block, uint32_t slot);

/* The likely cost of that much of a slot's work. */
uint64_t slots_estimate(const struct block *block, uint32_t slot, uint64_t work);

/* What one slot cost, on the profile's clock and in work. */
struct slot_cost {
    uint64_t cost;
    uint64_t work;
    bool is_estimate;
};

#endif
