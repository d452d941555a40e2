/* The little arithmetic that would otherwise need libm. */
#ifndef QOSPROF_FLOW_MONITOR_FIGURES_H
#define QOSPROF_FLOW_MONITOR_FIGURES_H

#include <math.h>
#include <stdint.h>

static inline double smaller(double a, double b)
{
    return a < b ? a : b;
}

static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double whole_ns(double seconds)
{
    return (double)(int64_t)(seconds * 1e9 + 0.5);
}

#endif
