/* What the runs have shown of one figure of one function, kept apart until the model is made. */
#ifndef QOSPROF_MEASURE_SAMPLES_H
#define QOSPROF_MEASURE_SAMPLES_H

#include <stdint.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/component/figure.h"

/* In the place of a parameter. A call is in one such sample, and in one for each parameter. */
#define ALL_CALLS NO_INDEX

/* Some calls of one run, for which a parameter was within an interval. */
struct sample {
    size_t parameter;
    double from;
    double upto;
    double mean; /* of the parameter */
    uint64_t round;
    double calls; /* above 0 */
    double sum;
    double min;
    double max;
};

/* Starts as {0}. */
struct samples {
    struct sample *items;
    size_t count;
};

/* By parameter, then by interval. */
void samples_sort(struct samples *samples);

/* Those of sorted samples that lie wholly from `from` to `upto`. */
struct pooled {
    size_t count;
    double calls; /* in a round */
    double mean;  /* of the parameter */
    double avg;   /* the median of the rounds' means, so that one disturbed run does not move it */
    double min;
    double max;
};
struct pooled samples_pool(const struct samples *samples, size_t parameter, double from,
                           double upto);

void samples_clear(struct samples *samples);

#endif
