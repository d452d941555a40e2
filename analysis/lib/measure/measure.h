/* Makes a component model by running a command:
 *
 *   list its functions, and choose -> work -> memory and sockets -> rounds -> simulation -> model
 *
 * Each kind of figure has runs of its own, so that none includes the cost of measuring another. */
#ifndef QOSPROF_MEASURE_MEASURE_H
#define QOSPROF_MEASURE_MEASURE_H

#include "analysis/lib/component/component.h"
#include "analysis/lib/measure/intervals.h"
#include "analysis/lib/measure/rounds.h"

struct measure_request {
    struct strings components;
    struct strings functions;
    struct sweep sweep;
    struct interval_plan intervals;
    struct counters counters; /* probed */
    const char *platform;     /* its name, or NULL */
    struct round_limits limits;
    double timeout_seconds;
    bool skips_simulation;
    struct progress progress;
};

/* `model` must be empty, and the caller frees it either way. An error may have several lines. */
bool measure_model(const struct measure_request *request, struct runner *runner,
                   struct component_model *model, struct error *error);

#endif
