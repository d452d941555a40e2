/* Which executions of a context, a leaf or a loop to time, on the wall and CPU clocks.
 *
 * One that is short beside a reading is timed in bursts, at random gaps. The time of the others is
 * estimated from their work. */
#ifndef QOSPROF_SAMPLER_H
#define QOSPROF_SAMPLER_H

#include "runtime/clock.h"

/* Starts as zero. Executions are numbered from 0. */
struct sampler {
    uint64_t resume;    /* the gap ends before this execution */
    uint64_t most_work; /* an execution with more is not short */
    uint64_t cost;      /* these three are sums over the sample, with each term's weight */
    uint64_t work;
    uint64_t count;
    struct instant gap_start;
    uint32_t weight; /* how many of the last gap's executions each of this burst stands for */
    uint16_t owed;   /* executions to time before the next gap */
    bool is_cold;    /* the next one is the first of its burst */
};

/* The calls of a context or a leaf that were not timed. */
struct untimed {
    uint64_t calls;
    uint64_t work;
};

/* Call these once each, before and after the probes' cost is found. Until then nothing is short. */
void samplers_set_up(bool estimates_calls);
void samplers_start(void);

/* False if only loops that make no calls may have gaps. */
static inline bool samplers_take_calls(void)
{
    extern INTERNAL bool samplers_have_calls;
    return samplers_have_calls;
}

/* Whether a leaf may have gaps after so many calls. */
bool samplers_take_leaf(uint64_t calls);

/* The same for a context or a loop that may make calls. Code of an earlier QoSProf does not say
 * when a call may wait, so a unit of that rules them out for good. */
bool samplers_take_caller(uint64_t executions);
void samplers_note_old_unit(void);

/* In the clock's units: what costs less is short. */
uint64_t samplers_short_cost(void);

/* No run of short executions goes so long without a reading. */
bool samplers_gaps_are_below(uint64_t cost);

/* An execution was timed, and no call inside it. True if a gap may follow. */
bool sampler_add(struct sampler *sampler, uint64_t cost, uint64_t work);

/* Starts a gap after so many executions. */
void sampler_skip(struct sampler *sampler, uint64_t executions, struct instant now);

/* An execution was not short: the gap ends, and the next must be earned. */
void sampler_doubt(struct sampler *sampler);

/* The likely cost of that much work; 0 without a sample. */
uint64_t sampler_estimate(const struct sampler *sampler, uint64_t work);

/* The same for one execution of the present gap, which may be unlike the sample. */
uint64_t sampler_estimate_one(const struct sampler *sampler, uint64_t work, struct instant now,
                              const struct stopwatch *watch);

static inline bool sampler_has_skipped(const struct sampler *sampler)
{
    return sampler->weight > 0;
}

#endif
