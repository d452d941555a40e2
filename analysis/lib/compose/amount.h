/* Predicted numbers that know why they are missing. */
#ifndef QOSPROF_COMPOSE_AMOUNT_H
#define QOSPROF_COMPOSE_AMOUNT_H

#include <math.h>
#include <stdbool.h>

/* Every call costs its least, its average or its most. */
enum cost_case {
    CASE_BEST,
    CASE_AVERAGE,
    CASE_WORST,
    CASE_COUNT,
};

/* Starts as zero. */
struct amount {
    double value;       /* NaN if it is not known, and infinite if it has no bound */
    const char *reason; /* for either; not owned */
    unsigned sources;   /* a bit for each figure_source that it rests on */
};

/* Adds `factor`, which is finite, times `term`. The first missing term stays. */
static inline void amount_add(struct amount *sum, struct amount term, double factor)
{
    if (!sum->reason) {
        sum->value = term.reason ? term.value : sum->value + factor * term.value;
        sum->reason = term.reason;
    }
    sum->sources |= term.sources;
}

/* Raises `most` to `other`, or makes it missing too. */
static inline void amount_raise(struct amount *most, struct amount other)
{
    if (!most->reason && (other.reason || other.value > most->value)) {
        most->value = other.value;
        most->reason = other.reason;
    }
    most->sources |= other.sources;
}

/* Whether a value is beyond a limit by more than rounding explains. */
static inline bool is_beyond(double value, double limit)
{
    return value > limit * (1 + 1e-12);
}

/* How many periods it takes to cover a time. */
static inline double periods_in(double time_ns, double period_ns)
{
    return time_ns > 0 ? ceil(time_ns / period_ns * (1 - 1e-12)) : 0;
}

#endif
