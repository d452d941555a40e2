/* The kernel's clocks, in nanoseconds. Safe in a signal handler. */
#ifndef QOSPROF_COMMON_TIME_NS_H
#define QOSPROF_COMMON_TIME_NS_H

#include <stdint.h>
#include <time.h>

/* For a clock that the kernel is sure to have. */
static inline uint64_t read_time_ns(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline uint64_t monotonic_ms(void)
{
    return read_time_ns(CLOCK_MONOTONIC) / 1000000;
}

#endif
