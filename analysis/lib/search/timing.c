#include "analysis/lib/search/timing.h"

#include <math.h>
#include <stdlib.h>

enum {
    AUTOMATIC_FEWEST_PAIRS = 6,
    AUTOMATIC_MOST_PAIRS = 30,
};

static const double budget_ns = 5e9;

/* The 97.5th percentile of Student's t. Past the table, Fisher's expansion is good to 0.001. */
static double student_t(size_t freedom)
{
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571,
                                   2.447,  2.365, 2.306, 2.262, 2.228};
    if (freedom <= COUNT_OF(table))
        return table[freedom - 1];
    double n = (double)freedom;
    return 1.959964 + (2.372271 + (2.822499 + 2.555850 / n) / n) / n;
}

struct interval timing_interval(const double *ratios, size_t count)
{
    double mean = 0;
    double variance = 0;
    for (size_t i = 0; i < count; i++)
        mean += log(ratios[i]) / (double)count;
    for (size_t i = 0; i < count; i++)
        variance += pow(log(ratios[i]) - mean, 2) / (double)(count - 1);
    double margin = student_t(count - 1) * sqrt(variance / (double)count);
    return (struct interval){exp(mean - margin), exp(mean), exp(mean + margin)};
}

enum timing_verdict timing_judge(struct interval speedup)
{
    if (speedup.low > SEARCH_LEAST_GAIN)
        return TIMING_REAL;
    return speedup.high < 1 / SEARCH_LEAST_GAIN ? TIMING_SLOWER : TIMING_NOT_REAL;
}

/* Fixed beforehand: stopping as soon as the interval looks good would make it too narrow. */
static size_t count_pairs(const struct lab *lab)
{
    double pair_ns = 1;
    if (lab->request->timed_pairs != TIMING_AUTOMATIC)
        return lab->request->timed_pairs;
    for (size_t i = 0; i < lab->baseline_count; i++)
        pair_ns += 2 * (double)lab->baselines[i].run.used.wall_ns;
    size_t pairs =
        (size_t)fmax(AUTOMATIC_FEWEST_PAIRS, fmin(AUTOMATIC_MOST_PAIRS, budget_ns / pair_ns));
    return pairs - pairs % 2;
}

static void check_run(struct lab *lab, const struct baseline *baseline, const struct trial *trial,
                      const struct trial_result *result)
{
    struct timing *timing = &lab->search->timing;
    char *what = NULL;
    if (!trial_succeeded(result))
        what = trial_describe_end(result);
    else if (lab_compare(lab, baseline, result).loss > lab->request->max_loss + ROUNDING_LOSS)
        what = xstrdup("gave a loss above the bound");
    if (!what)
        return;
    timing->verdict = TIMING_FAILED;
    snprintf(timing->failure, sizeof timing->failure, "%s run %s",
             trial->perforate ? "a perforated" : "an unperforated", what);
    free(what);
}

static bool time_run(struct lab *lab, const struct baseline *baseline, const char *perforate,
                     uint64_t *wall_ns, struct error *error)
{
    struct trial trial = lab_trial(baseline, TRIAL_TIMED, perforate);
    struct trial_result result;
    if (!lab_run(lab, &trial, &result, error))
        return false;
    *wall_ns = result.used.wall_ns;
    check_run(lab, baseline, &trial, &result);
    trial_result_free(&result);
    return true;
}

/* One pair on each input. The ratio is their geometric mean, as the search's speedups are. */
static bool time_pair(struct lab *lab, const char *perforate, size_t first, double *ratio,
                      struct error *error)
{
    struct timing *timing = &lab->search->timing;
    const char *settings[] = {NULL, perforate};
    *ratio = 1;
    for (size_t i = 0; i < lab->baseline_count; i++) {
        uint64_t ns[2];
        if (!time_run(lab, &lab->baselines[i], settings[first], &ns[first], error) ||
            !time_run(lab, &lab->baselines[i], settings[1 - first], &ns[1 - first], error))
            return false;
        timing->baseline_ns += ns[0];
        timing->perforated_ns += ns[1];
        *ratio *= pow((double)ns[0] / (double)ns[1], 1 / (double)lab->baseline_count);
    }
    return true;
}

bool timing_confirm(struct lab *lab, const char *perforate, struct error *error)
{
    struct timing *timing = &lab->search->timing;
    size_t pairs = count_pairs(lab);
    if (pairs < TIMING_FEWEST_PAIRS)
        return true;

    double *ratios = xcalloc(pairs, sizeof *ratios);
    bool ok = true;
    lab_begin_stage(lab, "timing the result", 2 * pairs * lab->baseline_count);
    for (size_t i = 0; ok && i < pairs && timing->verdict != TIMING_FAILED; i++)
        ok = time_pair(lab, perforate, i % 2, &ratios[i], error);
    if (ok && timing->verdict != TIMING_FAILED) {
        timing->pairs = pairs;
        timing->baseline_ns /= pairs;
        timing->perforated_ns /= pairs;
        timing->speedup = timing_interval(ratios, pairs);
        timing->verdict = timing_judge(timing->speedup);
    }
    free(ratios);
    return ok;
}
