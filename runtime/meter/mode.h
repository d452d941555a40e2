/* What the meter does in this process. */
#ifndef QOSPROF_METER_MODE_H
#define QOSPROF_METER_MODE_H

#include "runtime/clock.h"

#define METER_NO_MEMORY "the measured process ran out of memory"

enum meter_mode {
    METER_OFF,
    METER_LIST,
    /* In these all code runs its probes, so that every call is seen to begin and end. */
    METER_WORK,
    METER_USAGE,
    /* In these the chosen functions take detours, and the rest sleep. */
    METER_TIME,
    METER_PAPI,
    METER_SIMULATE,
    METER_MODE_COUNT,
};

/* It is set before any gate opens, and then stays. After a problem it is METER_OFF. */
extern INTERNAL enum meter_mode meter_mode;

/* If so, the probes leave their fast paths, and call the hooks of calls.h. */
static inline bool meter_is_on(void)
{
    return meter_mode > METER_LIST;
}

static inline bool meter_takes_detours(void)
{
    return meter_mode >= METER_TIME;
}

#endif
