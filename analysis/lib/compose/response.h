/* Response-time analysis: how late an item of a flow can be, whatever the flows' phases.
 *
 * At each moment a processor's cores run its most urgent items that are not waiting, one core an
 * item, and preempt for free. Of one flow's items, the older is the more urgent. A flow's items
 * start at least a period apart. docs/compose.md derives the bounds. */
#ifndef QOSPROF_COMPOSE_RESPONSE_H
#define QOSPROF_COMPOSE_RESPONSE_H

#include <stddef.h>
#include <stdint.h>

#include "analysis/lib/compose/amount.h"

/* The reason for a latency that has no bound although no processor is overloaded. */
extern const char no_bound_found[];

/* Steps that follow each other on one processor. Moments count from the item's start. */
struct stage {
    size_t flow;
    size_t processor;
    double core_count;
    const char *overload; /* the reason to give if the processor is overloaded */
    double period_ns;
    double delay_ns;    /* on the way from the stage before */
    double earliest_ns; /* the item arrives no sooner */
    struct amount cpu_ns;
    struct amount time_ns; /* with waiting; missing only if cpu_ns is */

    /* The results: the item has arrived, and has left, by then. */
    double arrival_ns;
    struct amount finish_ns;
};

/* The stages are in order, and the flows from the most urgent to the least. Each stage looked at
 * takes one from `effort`. Once that is negative, the results mean nothing. */
void bound_responses(struct stage *stages, size_t count, int64_t *effort);

#endif
