/* What one call of a step asks of a processor, by the function's model. */
#ifndef QOSPROF_COMPOSE_DEMAND_H
#define QOSPROF_COMPOSE_DEMAND_H

#include "analysis/lib/component/component.h"
#include "analysis/lib/compose/amount.h"
#include "analysis/lib/compose/system.h"

enum need {
    NEED_TIME, /* on the CPU and waiting, in nanoseconds */
    NEED_CPU,
    NEED_BUS, /* this and the rest are bytes */
    NEED_NETWORK,
    NEED_CLAIMED,
    NEED_RELEASED,
    NEED_PEAK,
    NEED_COUNT,
};

/* Which calls the figures come from. */
enum demand_basis {
    BASIS_ALL_CALLS,
    BASIS_CONDITION,
    BASIS_INTERPOLATED, /* between two conditions, for want of a curve */
    BASIS_CURVE,
    BASIS_EXTRAPOLATED,
};

/* Where the time on the CPU comes from. */
enum demand_scaling {
    SCALING_NONE,             /* it is as measured */
    SCALING_MEASURED_CYCLES,  /* over the processor's frequency */
    SCALING_ESTIMATED_CYCLES, /* CPU time, times the platform's frequency, over the processor's */
};

extern const char *const demand_basis_names[];
extern const char *const demand_scaling_names[];

/* Starts as {0}. For times, best <= average <= worst, and NEED_CPU <= NEED_TIME. */
struct demand {
    struct amount needs[NEED_COUNT][CASE_COUNT];
    enum demand_basis basis;
    enum demand_scaling scaling;
    struct strings cautions;
    struct strings reasons; /* owns those of the amounts */
};

/* `frequency_hz` is 0 for the platform's own. The caller frees the demand whatever the result. */
bool demand_find(struct demand *demand, const struct flow_step *step,
                 const struct measurement *measurement, const struct named_platform *platform,
                 double frequency_hz, struct error *error);

void demand_free(struct demand *demand);

#endif
