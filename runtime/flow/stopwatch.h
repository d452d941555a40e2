/* Times components, and keeps each actor's sums. */
#ifndef QOSPROF_FLOW_STOPWATCH_H
#define QOSPROF_FLOW_STOPWATCH_H

#include "runtime/flow/worker.h"

struct stopwatch {
    uint64_t cpu_ns;
    uint64_t wall_ns;
    bool has_gauges;
    uint64_t gauges[FLOW_GAUGES];
};

/* For the worker that holds the actor. */
struct stopwatch stopwatch_start(struct worker *worker, const struct actor *actor);
void stopwatch_stop(const struct stopwatch *stopwatch, const struct worker *worker,
                    struct actor *actor, uint64_t firings);

/* For any thread. It never waits for the holder, which may be preempted. */
struct flow_times stopwatch_sums(const struct actor *actor);

#endif
