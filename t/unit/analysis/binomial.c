#include "analysis/lib/statistics/binomial.h"

#include <math.h>

#include "t/unit/analysis/support.h"

/* From the binomial's terms, summed one by one with 50 digits. */
static const struct {
    uint64_t hits;
    uint64_t trials;
    double confidence;
    double lower;
} known[] = {
    {1, 1, 0.95, 0.05000000000000},
    {5, 10, 0.975, 0.18708602844740},
    {19, 20, 0.95, 0.78389383579315},
    {81, 263, 0.975, 0.25273674558527},
    {1, 1000, 0.95, 0.00005129197891},
    {950, 1000, 0.95, 0.93713659648762},
    {950, 1000, 0.51, 0.94917593942185},
    {9900, 10000, 0.999999999, 0.98272677648525},
    {995000, 1000000, 0.99, 0.99483344867611},
    {999999000, 1000000000, 0.95, 0.99999894639691},
    {999999999900, 1000000000000, 0.95, 0.99999999988192},
};

Test(binomial, bounds_have_their_known_values)
{
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        uint64_t trials = known[i].trials;
        cr_expect_float_eq(binomial_lower_bound(known[i].hits, trials, known[i].confidence),
                           known[i].lower, 1e-10, "row %zu", i);
        cr_expect_float_eq(
            binomial_upper_bound(trials - known[i].hits, trials, known[i].confidence),
            1 - known[i].lower, 1e-10, "row %zu", i);
    }
}

Test(binomial, without_a_miss_the_bound_is_a_root)
{
    for (uint64_t trials = 1; trials < BINOMIAL_TRIAL_LIMIT; trials *= 7) {
        cr_expect_float_eq(binomial_lower_bound(trials, trials, 0.99), pow(0.01, 1.0 / trials),
                           1e-13);
        cr_expect_eq(binomial_upper_bound(trials, trials, 0.99), 1);
        cr_expect_eq(binomial_lower_bound(0, trials, 0.99), 0);
    }
}

Test(binomial, huge_counts_approach_the_normal_bound)
{
    cr_expect_float_eq(binomial_lower_bound(500000000000, 1000000000000, 0.975),
                       0.5 - 1.959964 * 0.5e-6, 1e-11);
    cr_expect_float_eq(binomial_lower_bound(UINT64_MAX / 4, UINT64_MAX, 0.95), 0.25, 1e-8);
}

/* The chance that the bound comes out above the truth. */
static double overclaim(unsigned trials, double truth, double confidence)
{
    double term = pow(1 - truth, trials);
    double sum = 0;

    for (unsigned hits = 0; hits <= trials; hits++) {
        if (binomial_lower_bound(hits, trials, confidence) > truth)
            sum += term;
        term *= truth / (1 - truth) * (trials - hits) / (hits + 1);
    }
    return sum;
}

Test(binomial, a_bound_errs_as_seldom_as_it_says)
{
    uint64_t state = 1;
    double worst = 0;

    for (int i = 0; i < 40; i++) {
        unsigned trials = 1 + next_random(&state, 60);
        worst = fmax(worst, overclaim(trials, (1 + next_random(&state, 99)) / 100.0, 0.9));
    }
    cr_expect(worst <= 0.1 + 1e-12 && worst > 0.09, "%g", worst);
}

/* ceil(log(1 - confidence) / log(chance)) */
Test(binomial, a_run_without_a_miss_needs_the_usual_sizes)
{
    cr_expect_eq(binomial_trials_needed(3, 3, 0.9, 0.9), 22);
    cr_expect_eq(binomial_trials_needed(3, 3, 0.95, 0.95), 59);
    cr_expect_eq(binomial_trials_needed(3, 3, 0.99, 0.95), 299);
    cr_expect_eq(binomial_trials_needed(3, 3, 0.999, 0.99), 4603);
}

Test(binomial, the_trials_needed_are_the_first_to_reach_the_bound)
{
    uint64_t fifties = (binomial_trials_needed(49, 50, 0.95, 0.95) + 49) / 50;

    cr_expect_geq(binomial_lower_bound(49 * fifties, 50 * fifties, 0.95), 0.95);
    cr_expect_lt(binomial_lower_bound(49 * (fifties - 1), 50 * (fifties - 1), 0.95), 0.95);
    cr_expect_eq(binomial_trials_needed(19, 20, 0.95, 0.95), 0);
    cr_expect_eq(binomial_trials_needed(18, 20, 0.95, 0.95), 0);
    cr_expect_eq(binomial_trials_needed(20, 20, 1, 0.95), 0);
}
