/* The QOSPROF_HOLD_ variables. */
#ifndef QOSPROF_HOLD_SETTINGS_H
#define QOSPROF_HOLD_SETTINGS_H

#include <stdbool.h>

#define HOLD_NOT_HELD "; no rate is held"
#define HOLD_RATE_EXPECTED "frames a second, from 0.001 to 1e9"

struct hold_settings {
    const char *plan; /* NULL if there is none, or one of the next three is malformed */
    double rate;
    double max_loss;      /* below 0 for the plan's */
    const char *function; /* NULL if the program beats */
    const char *log;      /* NULL, or a pattern from profile_path_pin */
};

static inline bool hold_is_rate(double rate)
{
    return rate >= 0.001 && rate <= 1e9;
}

#endif
