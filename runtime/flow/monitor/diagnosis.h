/* Why a flow falls short, from a survey of its actors and cores. It is arithmetic only. */
#ifndef QOSPROF_FLOW_MONITOR_DIAGNOSIS_H
#define QOSPROF_FLOW_MONITOR_DIAGNOSIS_H

#include "runtime/flow/monitor/survey.h"

enum cause {
    CAUSE_NONE,
    CAUSE_BOTTLENECK, /* an actor is over its budget */
    CAUSE_OVERLOAD,   /* the actors together need more than all the cores */
    CAUSE_CONTENTION, /* something else has taken a core */
    CAUSE_IMBALANCE,  /* a core has too many actors, and another has room */
    CAUSE_WAITING,    /* an actor sleeps in its firings, as for input */
    CAUSE_HANDOVER,   /* none of those: the time goes between the actors */
};

struct diagnosis {
    enum cause cause;
    size_t subject; /* the actor or the core, where there is one; otherwise 0 */
};

struct diagnosis diagnose(const struct survey *survey);

bool core_is_contended(const struct core_load *core);

/* The actor with the highest demand on the most strained core. */
size_t heaviest_actor(const struct survey *survey);

#endif
