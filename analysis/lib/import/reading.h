/* Words, numbers and times as traces spell them. Times are read exactly, never through a double. */
#ifndef QOSPROF_IMPORT_READING_H
#define QOSPROF_IMPORT_READING_H

#include <string.h>

#include "analysis/lib/base/span.h"

#define MICROSECOND_NS INT64_C(1000)
#define SECOND_NS INT64_C(1000000000)
#define HOUR_NS (3600 * SECOND_NS)
#define DAY_NS (24 * HOUR_NS)

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Each of these reads a whole span, and leaves the result alone if it cannot. */

/* Digits, as a process, thread or CPU is numbered. */
bool read_natural(struct span text, int64_t *number);
bool read_cpu(struct span text, int32_t *cpu);

/* A finite decimal, with any sign and exponent. */
bool read_double(struct span text, double *number);

/* The same, of units, to the nearest nanosecond. It must lie within TRACE_TIME_LIMIT_NS. */
bool read_time(struct span text, int64_t unit_ns, int64_t *time_ns);

/* "HH:MM:SS[.FRACTION]", since midnight. */
bool read_time_of_day(struct span text, int64_t *time_ns);

/* "YYYY-MM-DD", a space or T, a time of day and perhaps Z or an offset; since 1970, in UTC. */
bool read_date_time(struct span text, int64_t *time_ns);

/* The time on whichever day puts it within twelve hours of `near_ns`. */
int64_t on_nearest_day(int64_t time_ns, int64_t near_ns);

/* The length of "ns", "us", "ms", "s" or a longer name for one, in any letter case; or 0. */
int64_t time_unit_named(struct span name);

#endif
