/* What a profile's `clock` counts. */
#ifndef QOSPROF_PROFILE_CLOCK_H
#define QOSPROF_PROFILE_CLOCK_H

#include <stdbool.h>

#define PAPI_CLOCK_PREFIX "papi:"

#define CLOCK_CHOICES "work, wall, cpu or papi:EVENT"

enum clock_kind {
    CLOCK_KIND_WORK,
    CLOCK_KIND_WALL,
    CLOCK_KIND_CPU,
    CLOCK_KIND_PAPI,
    CLOCK_KIND_UNKNOWN, /* a mistake, or a later version's */
};

/* As in QOSPROF_CLOCK, letter case and surrounding spaces do not matter. */
enum clock_kind clock_kind_of(const char *clock);

/* Whether its amounts are nanoseconds. */
bool clock_is_time(enum clock_kind kind);

/* An amount to three digits, with a unit if it is time: "1.23k", "45.6ms". The caller frees it. */
char *clock_amount(enum clock_kind kind, double amount);

/* What a share is a share of: "work", "time", "events". */
const char *clock_noun(enum clock_kind kind);

#endif
