/* Reading clocks. */
#ifndef QOSPROF_BASE_NOW_H
#define QOSPROF_BASE_NOW_H

#include <stdint.h>
#include <time.h>

uint64_t clock_now_ns(clockid_t clock);

static inline uint64_t monotonic_ns(void)
{
    return clock_now_ns(CLOCK_MONOTONIC);
}

#endif
