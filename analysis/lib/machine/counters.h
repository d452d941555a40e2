/* Which PAPI event counts each hardware metric here, and which can be counted together. Adding a
 * metric takes a row in counters.c. */
#ifndef QOSPROF_MACHINE_COUNTERS_H
#define QOSPROF_MACHINE_COUNTERS_H

#include <stddef.h>

#include "analysis/lib/base/text.h"

enum {
    COUNTER_COUNT = 8
};

struct counter {
    const char *metric;
    const char *chosen; /* the user's event, or NULL for the table's */
    const char *event;  /* the one that counts; or NULL, and then there is a reason */
    char *reason;
    size_t run; /* from 1. Counters of one run fit in the hardware together */
};

struct counters {
    struct counter items[COUNTER_COUNT];
    size_t run_count;
    char *problem;      /* why PAPI cannot be used at all, or NULL */
    char *other_events; /* if a metric has none: a few that do count, for a message; or NULL */
};

/* Starts `counters` from the table, and from choices of the form METRIC=EVENT, which must last. */
bool counters_choose(struct counters *counters, const struct strings *choices, struct error *error);

/* Loads PAPI into this process, and adds, starts and reads each event. Call it once. */
void counters_probe(struct counters *counters);

/* The event that counts the metric, or NULL. */
const char *counters_event(const struct counters *counters, const char *metric);

void counters_free(struct counters *counters);

#endif
