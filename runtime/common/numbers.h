/* fmin, fmax and round, without libm. A wrapper adds the runtime and the flow library to every
 * static link. If it had to add -lm too, a configure script would conclude that no program needs
 * that. */
#ifndef QOSPROF_COMMON_NUMBERS_H
#define QOSPROF_COMMON_NUMBERS_H

#include <math.h>
#include <stdint.h>

static inline double smaller(double a, double b)
{
    return a < b || isnan(b) ? a : b;
}

static inline double larger(double a, double b)
{
    return a > b || isnan(b) ? a : b;
}

static inline double rounded(double number)
{
    if (!(number > -0x1p52 && number < 0x1p52))
        return number;
    return (double)(int64_t)(number < 0 ? number - 0.5 : number + 0.5);
}

#endif
