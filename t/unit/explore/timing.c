#include <criterion/criterion.h>
#include <math.h>

#include "analysis/lib/search/timing.h"

TestSuite(timing, .timeout = 60);

/* Ratios whose logarithms alternate between 0.5 - 0.1 and 0.5 + 0.1. */
static void expect_margin(size_t count, double student_t)
{
    double ratios[32] = {0};
    for (size_t i = 0; i < count; i++)
        ratios[i] = exp(i % 2 ? 0.6 : 0.4);
    struct speedup_interval interval = timing_interval(ratios, count);
    double margin = student_t * 0.1 / sqrt((double)count - 1);
    cr_expect_float_eq(interval.mean, exp(0.5), 1e-9);
    cr_expect_float_eq(log(interval.low), 0.5 - margin, 1e-4);
    cr_expect_float_eq(log(interval.high), 0.5 + margin, 1e-4);
}

Test(timing, the_interval_is_students_on_the_logarithms)
{
    expect_margin(2, 12.706);
    expect_margin(6, 2.571);
    expect_margin(12, 2.201);
    expect_margin(30, 2.045);
}

Test(timing, a_gain_is_real_only_if_the_whole_interval_shows_one)
{
    cr_expect_eq(timing_judge((struct speedup_interval){1.05, 1.2, 1.4}), TIMING_REAL);
    cr_expect_eq(timing_judge((struct speedup_interval){0.98, 1.5, 2.3}), TIMING_NOT_REAL);
    cr_expect_eq(timing_judge((struct speedup_interval){1.001, 1.002, 1.003}), TIMING_NOT_REAL);
    cr_expect_eq(timing_judge((struct speedup_interval){0.8, 0.85, 0.9}), TIMING_SLOWER);
}

Test(timing, only_an_interval_that_could_hide_a_useful_gain_is_undecided)
{
    cr_expect(timing_is_undecided(&(struct timed){TIMING_NOT_REAL, .speedup = {0.97, 1.4, 2.1}}));
    cr_expect_not(
        timing_is_undecided(&(struct timed){TIMING_NOT_REAL, .speedup = {0.98, 1, 1.02}}));
    cr_expect_not(timing_is_undecided(&(struct timed){TIMING_REAL, .speedup = {1.1, 1.4, 2.1}}));
}

/* Seeded: pairs with a true speedup of 2 and noise of up to 20%. */
Test(timing, the_interval_holds_the_true_speedup_about_95_times_in_100)
{
    unsigned seed = 1;
    int held = 0;
    for (int round = 0; round < 2000; round++) {
        double ratios[10];
        for (size_t i = 0; i < COUNT_OF(ratios); i++)
            ratios[i] = 2 * exp(0.2 * (rand_r(&seed) - (double)rand_r(&seed)) / RAND_MAX);
        struct speedup_interval interval = timing_interval(ratios, COUNT_OF(ratios));
        held += interval.low < 2 && 2 < interval.high;
    }
    cr_expect(held > 1860 && held < 1940, "%d of 2000", held);
}
