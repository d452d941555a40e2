#include "analysis/lib/statistics/binomial.h"

#include <stdbool.h>

#include "analysis/lib/statistics/beta.h"

enum {
    HALVINGS = 64,
};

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
