/* The runs whose results vary, of clocks and counters, repeated until they tell nothing new. */
#ifndef QOSPROF_MEASURE_ROUNDS_H
#define QOSPROF_MEASURE_ROUNDS_H

#include "analysis/lib/machine/counters.h"
#include "analysis/lib/measure/bench.h"
#include "analysis/lib/measure/evidence.h"

struct round_limits {
    uint64_t rounds;
    double seconds; /* no round starts that would end later, but for the first */
};

/* Writes the file that has the meter measure every function that is not too busy. */
bool rounds_choose_all(const struct bench *bench, const struct evidence *evidence,
                       struct error *error);

/* Follows the run for work. A counter that fails gets a reason, and is no error. */
bool rounds_run(struct bench *bench, struct evidence *evidence, const struct counters *counters,
                struct round_limits limits, struct error *error);

#endif
