#include "runtime/sampler.h"

#include "runtime/amounts.h"
#include "runtime/clock.h"

#include "runtime/common/table.h"

enum {
    /* An execution is short if it takes less than this many readings. */
    SHORT_READINGS = 100,
    /* One that takes this many has waited, which its work does not explain. */
    OUTLIER_READINGS = 1000,
    /* Readings take about one part in this many of what they sample. */
    COST_RATIO = 200,
    BURST = 8,
    /* No code is quicker than this, though a sample may seem to take no time. */
    MOST_WORK_A_NS = 16,
    /* So many must be short in a row: before the first gap, and after one that was not. */
    TRIAL = 100,
    /* To time fewer calls than this costs next to nothing. */
    FEWEST_CALLS = 4096,
    /* No gap is longer than one part in this many of all executions so far. */
    LONGEST_GAP_RATIO = 4,
    /* No gap takes this many times as long as the mean one. */
    GAP_MARGIN = 16,
};

static uint64_t reading_cost; /* 0 on a clock that has no gaps */
bool samplers_have_calls;
static _Atomic bool has_old_units;

static bool clock_is_time(void)
{
    return clock_kind == COUNTS_WALL || clock_kind == COUNTS_CPU;
}

void samplers_set_up(bool estimates_calls)
{
    samplers_have_calls = clock_is_time() && estimates_calls;
}

void samplers_start(void)
{
    reading_cost = clock_is_time() ? clock_probe_cost(LOOP_PROBE) : 0;
}

bool samplers_take_leaf(uint64_t calls)
{
    return samplers_have_calls && calls >= FEWEST_CALLS;
}

bool samplers_take_caller(uint64_t executions)
{
    return samplers_take_leaf(executions) && !has_old_units;
}

void samplers_note_old_unit(void)
{
    has_old_units = true;
}

uint64_t samplers_short_cost(void)
{
    return SHORT_READINGS * reading_cost;
}

bool samplers_gaps_are_below(uint64_t cost)
{
    return cost > reading_cost * 2 * BURST * COST_RATIO * GAP_MARGIN;
}

/* The first of a burst finds the probes out of the caches and their branches mispredicted. */
bool sampler_add(struct sampler *sampler, uint64_t cost, uint64_t work)
{
    uint64_t weight = sampler->is_cold ? 0 : 1 + sampler->weight;

    if (!sampler->count || cost >= samplers_short_cost())
        sampler_doubt(sampler);
    if (cost < OUTLIER_READINGS * reading_cost) {
        sampler->cost += weight * cost;
        sampler->work += weight * work;
        sampler->count += weight;
    }
    sampler->is_cold = false;
    sampler->owed -= sampler->owed > 0;
    return !sampler->owed && sampler->work;
}

/* The gap is random, so that it cannot keep step with a pattern in the program. */
void sampler_skip(struct sampler *sampler, uint64_t executions, struct instant now)
{
    uint64_t mean_cost = sampler->cost / sampler->count;
    uint64_t mean_gap = reading_cost * 2 * BURST * COST_RATIO / (mean_cost + reading_cost);
    uint64_t longest = at_most(2 * mean_gap, executions / LONGEST_GAP_RATIO);
    uint64_t gap = 1 + hash_mix(executions) % (1 + longest);

    sampler->resume = executions + gap;
    sampler->most_work = scale(samplers_short_cost(), sampler->work, 1 + sampler->cost);
    cap(&sampler->most_work, samplers_short_cost() * MOST_WORK_A_NS);
    sampler->gap_start = now;
    sampler->weight = 1 + gap / BURST;
    sampler->owed = BURST;
    sampler->is_cold = true;
}

void sampler_doubt(struct sampler *sampler)
{
    sampler->resume = 0;
    sampler->weight = sampler_has_skipped(sampler);
    sampler->owed = TRIAL;
}

uint64_t sampler_estimate(const struct sampler *sampler, uint64_t work)
{
    return scale(work, sampler->cost, sampler->work);
}

/* A long one goes at the thread's speed since the gap began. But the thread may have waited
 * elsewhere, so that counts only up to the most of these: a nanosecond a unit of work, the sample's
 * speed, and the time that it has just spent in code with probes. */
uint64_t sampler_estimate_one(const struct sampler *sampler, uint64_t work, struct instant now,
                              const struct stopwatch *watch)
{
    uint64_t as_sampled = sampler_estimate(sampler, work);
    if (work <= sampler->most_work)
        return as_sampled;

    uint64_t gap_work = at_least(distance(sampler->gap_start.work, now.work), work);
    uint64_t share = scale(distance(sampler->gap_start.reading, now.reading), work, gap_work);
    return at_most(share, at_least(at_least(as_sampled, work), stopwatch_seen_interval(watch)));
}
