/* Arithmetic on counts, costs and times. */
#ifndef QOSPROF_AMOUNTS_H
#define QOSPROF_AMOUNTS_H

#include "runtime/common/moments.h"

#include <time.h>

static inline uint64_t at_most(uint64_t value, uint64_t most)
{
    return value < most ? value : most;
}

static inline uint64_t at_least(uint64_t value, uint64_t least)
{
    return value > least ? value : least;
}

static inline void cap(uint64_t *value, uint64_t most)
{
    *value = at_most(*value, most);
}

/* 0 if the end comes first. */
static inline uint64_t distance(uint64_t start, uint64_t end)
{
    return end > start ? end - start : 0;
}

/* value * part / whole, rounded down; 0 if the whole is. */
static inline uint64_t scale(uint64_t value, uint64_t part, uint64_t whole)
{
    return whole ? (uint64_t)((uint128)value * part / whole) : 0;
}

static inline uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

#endif
