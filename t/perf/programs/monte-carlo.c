/* Prices an option by trials: a long counter, a run-time step, a <= test and an error return. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum {
    DATES = 12
};

long last_trial = 32L * 1000 * 1000;
long trial_step = 4;

static double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

static double payoff(uint64_t *state)
{
    double price = 100;
    for (int date = 0; date < DATES; date++)
        price *= exp(0.2 * (uniform(state) - 0.5));
    return fmax(price - 100, 0);
}

static int simulate(long last, long step, double sums[2])
{
    uint64_t state = 1;
    for (long trial = 0; trial <= last; trial += step) {
        double value = payoff(&state);
        if (!isfinite(value))
            return 1;
        sums[0] += value;
        sums[1] += value * value;
    }
    return 0;
}

int main(void)
{
    double sums[2] = {0};
    int status = simulate(last_trial, trial_step, sums);
    printf("%.10g %.10g\n", sums[0], sums[1]);
    return status;
}
