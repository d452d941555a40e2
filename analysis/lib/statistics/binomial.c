#include "analysis/lib/statistics/binomial.h"

#include <math.h>
#include <stdbool.h>

enum {
    TERM_LIMIT = 100000, /* only met next to the mean of 10^12 trials, where no bound lies */
    HALVINGS = 64,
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

/* Whether so many hits or more would be too unlikely, if `chance` were the chance of one. */
static bool rules_out(long double hits, long double misses, double chance, double confidence)
{
    if (chance <= 0 || chance >= 1 || chance >= hits / (hits + misses))
        return chance <= 0;
    return beta_share(hits, misses + 1, chance) <= 1 - confidence;
}

double binomial_lower_bound(uint64_t hits, uint64_t trials, double confidence)
{
    double low = 0;
    double high = hits ? (double)hits / (double)trials : 0;

    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(rules_out(hits, trials - hits, middle, confidence) ? &low : &high) = middle;
    }
    return low;
}

double binomial_upper_bound(uint64_t hits, uint64_t trials, double confidence)
{
    return 1 - binomial_lower_bound(trials - hits, trials, confidence);
}

uint64_t binomial_trials_needed(uint64_t hits, uint64_t trials, double chance, double confidence)
{
    long double share = (long double)hits / trials;
    uint64_t too_few = 0;
    uint64_t enough = BINOMIAL_TRIAL_LIMIT + 1;

    while (enough - too_few > 1) {
        uint64_t middle = too_few + (enough - too_few) / 2;
        bool does = rules_out(share * middle, (1 - share) * middle, chance, confidence);
        *(does ? &enough : &too_few) = middle;
    }
    return enough > BINOMIAL_TRIAL_LIMIT ? 0 : enough;
}
