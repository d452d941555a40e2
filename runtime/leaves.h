/* Collects the work that generated code notes for each call of a leaf. On any other clock it times
 * the calls too: all of them, or a sample of those that are short. */
#ifndef QOSPROF_LEAVES_H
#define QOSPROF_LEAVES_H

#include "runtime/slots.h"

struct leaf_gauge {
    struct totals totals;
    uint64_t collected; /* of the count */
    struct subject subject;
    uint64_t work; /* of the calls in the totals; the work clock needs none from here on */
    uint64_t began;
    struct untimed untimed;
    struct sampler sampler;
    bool is_running;
};

/* These are for the block's own thread, whose stack is busy. */
void leaves_begin(const struct block *block, uint32_t slot);
void leaves_end(const struct block *block, uint32_t slot);
struct progress leaves_progress(const struct block *block, uint32_t slot);
uint64_t leaves_estimate(const struct block *block, uint32_t slot, uint64_t work);

/* The slot's counters have been zeroed. */
void leaves_clear(const struct block *block, uint32_t slot, struct instant instant);

/* The `due` of the leaf's subject has changed. */
void leaves_follow_subject(const struct block *block, uint32_t slot);

/* NULL for a loop. Any thread may ask. */
struct subject *leaves_subject(const struct block *block, uint32_t slot);

struct leaf_counts {
    struct totals totals; /* without the untimed calls; `total` and `self` are 0 */
    uint64_t untimed_calls;
    struct slot_cost whole; /* with them */
};

/* For a snapshot, from any thread. */
struct leaf_counts leaves_read(const struct block *block, uint32_t slot, struct arena *arena);

#endif
