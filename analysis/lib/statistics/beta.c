#include "analysis/lib/statistics/beta.h"

#include <math.h>

enum {
    TERM_LIMIT = 100000 /* only met next to the mean of 10^12 trials, where no bound lies */
};

static long double off_zero(long double value)
{
    return fabsl(value) < 1e-300L ? 1e-300L : value;
}

/* Term n, from 1, of the incomplete beta function's continued fraction. */
static long double fraction_term(long double a, long double b, long double x, int n)
{
    int m = n / 2;
    long double numerator = n % 2 ? -(a + m) * (a + b + m) : m * (b - m);
    return numerator * x / ((a + n - 1) * (a + n));
}

/* 1 + t1 / (1 + t2 / (1 + ...)), by Lentz's method. */
static long double fraction(long double a, long double b, long double x)
{
    long double value = 1;
    long double upper = 1;
    long double lower = 0;

    for (int n = 1; n < TERM_LIMIT; n++) {
        long double term = fraction_term(a, b, x, n);
        long double before = value;
        upper = off_zero(1 + term / upper);
        lower = 1 / off_zero(1 + term * lower);
        value *= upper * lower;
        if (n % 2 && fabsl(value - before) < 1e-15L * fabsl(value))
            break;
    }
    return value;
}

/* The fraction converges quickly only below the mean. The logarithms nearly cancel for large
 * counts, hence the long doubles. */
long double beta_share(long double a, long double b, long double x)
{
    long double density =
        expl(lgammal(a + b) - lgammal(a) - lgammal(b) + a * logl(x) + b * log1pl(-x));

    if (x < (a + 1) / (a + b + 2))
        return density / (a * fraction(a, b, x));
    return 1 - density / (b * fraction(b, a, 1 - x));
}
