/* Measures executions of loops, on any clock but work. Those of a short loop are sampled. */
#ifndef QOSPROF_LOOPS_H
#define QOSPROF_LOOPS_H

#include "runtime/slots.h"

/* The work clock needs none. */
struct loop_gauge {
    struct slot_cost measured;
    struct sampler sampler;
    uint64_t began;
    uint64_t total_before;
    uint64_t timed_calls_before; /* the stack's */
    bool is_running;
    bool is_late; /* it was started after the execution was */
};

/* All but the last are for the block's own thread, whose stack is busy. */
void loops_begin(const struct block *block, uint32_t slot);
void loops_end(const struct block *block, uint32_t slot);
struct progress loops_progress(const struct block *block, uint32_t slot);
void loops_clear(const struct block *block, uint32_t slot, struct instant instant);

/* One of the context's loops is under way, and is not being measured. */
bool loops_have_untimed_open(const struct context *context);

/* For the context's loops that are under way: measures them from that instant, or ends them. */
void loops_time_open(struct context *context, struct instant instant);
void loops_close(struct context *context, struct instant instant);

/* For a snapshot, from any thread. A loop that is under way ends at that instant. `around` is the
 * cost of the slot right around the loop, or NULL. */
struct slot_cost loops_read(const struct block *block, uint32_t slot, struct instant instant,
                            const struct slot_cost *around, struct qosprof_loop_counters *counters);

#endif
