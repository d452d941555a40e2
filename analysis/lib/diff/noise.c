#include "analysis/lib/diff/noise.h"

#include <math.h>

#include "analysis/lib/statistics/student.h"

/* The chance of a false alarm in one whole comparison of repeated runs. */
static const double false_alarms = 0.01;
static const double least_share = 0.01;
static const double single_drift = 0.5;
static const double busy_share = 0.05;
static const double busy_drift = 1.25;
static const double repeated_drift = 0.05;
/* One stalled call adds as much to the jitter as to the total, and k of them the root of k less. */
static const double jitters = 3;
/* Page faults and interrupts that a function with one call may meet. */
static const double stall_ns = 1e6;

struct conditions conditions_of_run(enum clock_kind clock, double total, double probe_cost,
                                    double cpu_ns, double queued_ns)
{
    struct conditions run = {.runs = 1, .total = total, .probe_cost = probe_cost};

    if (clock == CLOCK_KIND_WALL && !isnan(cpu_ns)) {
        run.wait_is_known = !isnan(queued_ns);
        run.waited = fmin(fmin(queued_ns, total), fmax(0, total + probe_cost - cpu_ns));
    }
    run.is_busy = (isnan(queued_ns) ? run.waited : queued_ns) > busy_share * total;
    return run;
}

struct noisy_amount measure_of_run(double value, double jitter, const struct conditions *run)
{
    bool is_corrected = run->wait_is_known && run->total > 0;
    double running = is_corrected ? value * (1 - run->waited / run->total) : value;

    return (struct noisy_amount){value, jitter, running, running * running};
}

bool noise_is_measured(const struct noise *noise)
{
    return noise->sides[OLD].runs >= NOISE_FEWEST_RUNS &&
           noise->sides[NEW].runs >= NOISE_FEWEST_RUNS;
}

bool noise_is_none(const struct noise *noise)
{
    return noise->clock == CLOCK_KIND_WORK && !noise_is_measured(noise) && !(noise->drift > 0);
}

double noise_drift(const struct noise *noise)
{
    if (!isnan(noise->drift))
        return noise->drift;
    if (noise->clock == CLOCK_KIND_WORK)
        return 0;
    if (noise_is_measured(noise))
        return repeated_drift;
    return noise->sides[OLD].is_busy || noise->sides[NEW].is_busy ? busy_drift : single_drift;
}

double noise_least_change(const struct noise *noise)
{
    if (noise->clock == CLOCK_KIND_WORK)
        return 0;
    return least_share * fmin(noise->sides[OLD].total, noise->sides[NEW].total);
}

static double mean_of(const struct noisy_amount *measure, const struct conditions *side)
{
    return measure->sum / (double)side->runs;
}

/* The variance of the mean. What rounding alone could leave is taken for 0. */
static double error_of(const struct noisy_amount *measure, const struct conditions *side)
{
    double runs = (double)side->runs;
    double excess = measure->squares - measure->sum * measure->sum / runs;

    return excess > 1e-13 * measure->squares ? excess / (runs - 1) / runs : 0;
}

/* Welch's test, with Bonferroni's correction, of whether one side is above the other times
 * `factor`. */
static bool runs_exceed(const struct noise *noise, const struct noisy_amount measures[SIDE_COUNT],
                        enum diff_side high, double factor)
{
    const struct conditions *above = &noise->sides[high];
    const struct conditions *below = &noise->sides[!high];
    double gap = mean_of(&measures[high], above) - factor * mean_of(&measures[!high], below);
    double a = error_of(&measures[high], above);
    double b = factor * factor * error_of(&measures[!high], below);

    if (gap <= 0 || a + b == 0)
        return gap > 0;
    double freedom =
        (a + b) * (a + b) / (a * a / (double)(above->runs - 1) + b * b / (double)(below->runs - 1));
    return student_tails(gap / sqrt(a + b), freedom) * fmax(1, (double)noise->tests) < false_alarms;
}

/* As if all the waiting, and each stall, had fallen on this amount. */
static double lowest(const struct noise *noise, const struct noisy_amount *measure,
                     enum diff_side side)
{
    bool is_time = clock_is_time(noise->clock);
    double probes = fmax(noise->sides[OLD].probe_cost, noise->sides[NEW].probe_cost);

    if (noise->clock == CLOCK_KIND_WORK)
        return measure->value;
    return measure->value - fmax(noise->sides[side].waited, jitters * measure->jitter) -
           noise_drift(noise) * probes - (is_time ? stall_ns : 0);
}

/* As if the waiting had fallen elsewhere, as far as there is room for it. */
static double highest(const struct noisy_amount *measure, const struct conditions *side)
{
    double waited = side->wait_is_known ? side->waited : 0;
    return fmin(measure->value, side->total - waited);
}

static bool exceeds(const struct noise *noise, const struct noisy_amount measures[SIDE_COUNT],
                    enum diff_side high, double factor)
{
    /* Both as shown and less the waiting, or a change could count against its own figures. */
    if (measures[high].value - factor * measures[!high].value < noise_least_change(noise))
        return false;
    factor *= 1 + noise_drift(noise);
    if (noise_is_measured(noise))
        return runs_exceed(noise, measures, high, factor);
    return lowest(noise, &measures[high], high) >
           factor * highest(&measures[!high], &noise->sides[!high]);
}

int noise_compare(const struct noise *noise, const struct noisy_amount measures[SIDE_COUNT],
                  double factor)
{
    if (noise_is_none(noise))
        return COMPARE(measures[NEW].value, factor * measures[OLD].value);
    if (exceeds(noise, measures, NEW, factor))
        return 1;
    return factor > 0 && exceeds(noise, measures, OLD, 1 / factor) ? -1 : 0;
}

double noise_growth(const struct noise *noise, const struct noisy_amount measures[SIDE_COUNT])
{
    double old = mean_of(&measures[OLD], &noise->sides[OLD]);
    double new = mean_of(&measures[NEW], &noise->sides[NEW]);

    return old > 0 ? (new - old) / old : new > 0 ? INFINITY : 0;
}

double noise_least(const struct noise *noise, const struct noisy_amount *new)
{
    const struct conditions *side = &noise->sides[NEW];
    double least = noise_is_measured(noise)
                       ? mean_of(new, side) - jitters * sqrt(error_of(new, side))
                       : lowest(noise, new, NEW);

    return fmax(0, least) / (1 + noise_drift(noise));
}
