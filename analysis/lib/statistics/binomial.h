/* What `hits` out of `trials` say of the chance of a hit, if the trials are independent and alike.
 * The bounds are Clopper and Pearson's, each one-sided. A confidence is above 0.5 and below 1. */
#ifndef QOSPROF_STATISTICS_BINOMIAL_H
#define QOSPROF_STATISTICS_BINOMIAL_H

#include <stdint.h>

#define BINOMIAL_TRIAL_LIMIT UINT64_C(1000000000000)

double binomial_lower_bound(uint64_t hits, uint64_t trials, double confidence);
double binomial_upper_bound(uint64_t hits, uint64_t trials, double confidence);

/* The fewest trials whose lower bound would reach `chance`, if the same share of them hit. 0 if
 * BINOMIAL_TRIAL_LIMIT would not do. */
uint64_t binomial_trials_needed(uint64_t hits, uint64_t trials, double chance, double confidence);

#endif
