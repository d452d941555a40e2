/* Holds an actor to its required rate: firing n is due n budgets after the start. */
#ifndef QOSPROF_FLOW_PACING_H
#define QOSPROF_FLOW_PACING_H

#include "runtime/flow/worker.h"

/* How many of these firings may be made now. If none, the worker's alarm is set. */
uint64_t pacing_allow(struct worker *worker, struct actor *actor, uint64_t count);

static inline void pacing_count(struct actor *actor, uint64_t firings)
{
    actor->due_ns += (double)firings * actor->budget_ns;
}

#endif
