#include "analysis/lib/search/timing.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/statistics/student.h"

enum {
    AUTOMATIC_FEWEST_PAIRS = 10,
    AUTOMATIC_MOST_PAIRS = 30,
    REMATCH_FACTOR = 4,
};

static const double budget_ns = 5e9;
static const double rematch_budget_ns = 30e9;

struct speedup_interval timing_interval(const double *ratios, size_t count)
{
    double mean = 0;
    double variance = 0;
    for (size_t i = 0; i < count; i++)
        mean += log(ratios[i]) / (double)count;
    for (size_t i = 0; i < count; i++)
        variance += pow(log(ratios[i]) - mean, 2) / (double)(count - 1);
    double margin =
        student_limit(1 - TIMING_CONFIDENCE, (double)count - 1) * sqrt(variance / (double)count);
    return (struct speedup_interval){exp(mean - margin), exp(mean), exp(mean + margin)};
}

enum timing_verdict timing_judge(struct speedup_interval speedup)
{
    if (speedup.low > SEARCH_LEAST_GAIN)
        return TIMING_REAL;
    return speedup.high < 1 / SEARCH_LEAST_GAIN ? TIMING_SLOWER : TIMING_NOT_REAL;
}

bool timing_is_undecided(const struct timed *timed)
{
    const double worth_a_closer_look = 1.05;
    return timed->verdict == TIMING_NOT_REAL && timed->speedup.high >= worth_a_closer_look;
}

/* A speedup on the inputs that it was fitted to says less than one on others. */
static struct input_set timed_inputs(const struct lab *lab)
{
    return lab->held_out.count ? lab->held_out : lab->searched;
}

/* Fixed beforehand: stopping as soon as the interval looks good would make it too narrow. A race
 * takes at most half of what is left of the search's budget. */
static size_t count_pairs(const struct lab *lab)
{
    struct input_set inputs = timed_inputs(lab);
    double pair_ns = 1;
    for (size_t i = 0; i < inputs.count; i++)
        pair_ns += 2 * (double)inputs.baselines[i].run.used.wall_ns;

    double affordable = fmax(0, lab_time_left_ns(lab, 1) / 2 / pair_ns);
    if (lab->request->timed_pairs != TIMING_AUTOMATIC)
        return (size_t)fmin((double)lab->request->timed_pairs, affordable);
    size_t pairs = (size_t)fmin(
        affordable, fmax(AUTOMATIC_FEWEST_PAIRS, fmin(AUTOMATIC_MOST_PAIRS, budget_ns / pair_ns)));
    return pairs - pairs % 2;
}

/* The timed runs of one setting. */
struct race {
    struct lab *lab;
    const char *perforate;
    char *const *rival; /* what runs unperforated, or NULL for the searched command */
    struct timed *timed;
};

static bool check_run(const struct race *race, struct baseline *baseline, const struct trial *trial,
                      const struct trial_result *result, struct error *error)
{
    const struct lab *lab = race->lab;
    double bound = lab->request->model->max_loss + 2 * baseline->noise + ROUNDING_LOSS;
    struct assessment assessment;
    char *what = NULL;

    if (!trial_succeeded(result))
        what = trial_describe_end(result);
    else if (!lab_assess(lab, baseline, result, &assessment, error))
        return false;
    else if (!assessment.is_admissible || assessment.loss > bound)
        what = xstrdup("gave a loss above the bound");
    if (!what)
        return true;
    race->timed->verdict = TIMING_FAILED;
    snprintf(race->timed->failure, sizeof race->timed->failure, "%s run %s",
             trial->perforate ? "a perforated" : "an unperforated", what);
    free(what);
    return true;
}

static bool time_run(const struct race *race, struct baseline *baseline, bool is_perforated,
                     uint64_t *wall_ns, struct error *error)
{
    struct trial trial =
        lab_trial(race->lab, baseline, TRIAL_TIMED, is_perforated ? race->perforate : NULL);
    struct trial_result result;
    trial.command = is_perforated ? NULL : race->rival;
    if (!lab_run(race->lab, &trial, &result, error))
        return false;
    *wall_ns = result.used.wall_ns;
    bool ok = check_run(race, baseline, &trial, &result, error);
    trial_result_free(&result);
    return ok;
}

/* One pair on each input. The ratio is their geometric mean, as the search's speedups are. */
static bool time_pair(const struct race *race, bool perforated_first, double *ratio,
                      struct error *error)
{
    struct input_set inputs = timed_inputs(race->lab);
    *ratio = 1;
    for (size_t i = 0; i < inputs.count; i++) {
        struct baseline *baseline = &inputs.baselines[i];
        uint64_t ns[2]; /* unperforated, perforated */
        if (!time_run(race, baseline, perforated_first, &ns[perforated_first], error) ||
            !time_run(race, baseline, !perforated_first, &ns[!perforated_first], error))
            return false;
        race->timed->baseline_ns += ns[0];
        race->timed->perforated_ns += ns[1];
        *ratio *= pow((double)ns[0] / (double)ns[1], 1 / (double)inputs.count);
    }
    return true;
}

static bool run_race(const struct race *race, size_t pairs, const char *stage, struct error *error)
{
    struct timed *timed = race->timed;
    if (pairs < TIMING_FEWEST_PAIRS)
        return true;

    double *ratios = xcalloc(pairs, sizeof *ratios);
    bool ok = true;
    lab_begin_stage(race->lab, stage, 2 * pairs * timed_inputs(race->lab).count);
    for (size_t i = 0; ok && i < pairs && timed->verdict != TIMING_FAILED; i++)
        ok = time_pair(race, i % 2, &ratios[i], error);
    if (ok && timed->verdict != TIMING_FAILED) {
        timed->pairs = pairs;
        timed->baseline_ns /= pairs;
        timed->perforated_ns /= pairs;
        timed->speedup = timing_interval(ratios, pairs);
        timed->verdict = timing_judge(timed->speedup);
    }
    free(ratios);
    return ok;
}

/* One longer race, which stands by itself, if noise left the first undecided and time allows. */
static bool settle(const struct race *race, struct error *error)
{
    struct timed *timed = race->timed;
    size_t pairs = REMATCH_FACTOR * timed->pairs;
    double cost_ns = (double)pairs * (double)(timed->baseline_ns + timed->perforated_ns);

    if (race->lab->request->timed_pairs != TIMING_AUTOMATIC || !timing_is_undecided(timed) ||
        cost_ns > fmin(rematch_budget_ns, lab_time_left_ns(race->lab, 1) / 2))
        return true;
    *timed = (struct timed){0};
    return run_race(race, pairs, "timing it again for longer, because of noise", error);
}

/* One loop can undo the others' gain in a way that work does not show, as when skipping iterations
 * keeps it from being vectorised. This adds the kept loops in turn for as long as time improves. */
static bool time_fewer_loops(struct lab *lab, struct error *error)
{
    struct search *search = lab->search;
    struct timing *timing = &search->timing;

    for (const struct step *step = search->steps; step->setting != search->best; step++) {
        struct timed timed = {0};
        if (step->verdict != VERDICT_PERFORATABLE)
            continue;
        if (!run_race(&(struct race){lab, step->setting->perforate, NULL, &timed}, count_pairs(lab),
                      "timing fewer loops", error))
            return false;
        if (timed.verdict != TIMING_REAL || timed.speedup.mean <= timing->fewer_speedup.mean)
            break;
        timing->fewer = step->setting;
        timing->fewer_speedup = timed.speedup;
    }
    return true;
}

bool timing_confirm(struct lab *lab, struct error *error)
{
    const struct setting *best = lab->search->best;
    struct timed *timed = &lab->search->timing.best;
    struct race race = {lab, best->perforate, NULL, timed};
    struct race plain = {lab, best->perforate, lab->request->plain_command,
                         &lab->search->timing.plain};

    if (!run_race(&race, count_pairs(lab), "timing the result", error) || !settle(&race, error))
        return false;
    if (plain.rival &&
        !(run_race(&plain, count_pairs(lab), "timing it against the plain build", error) &&
          settle(&plain, error)))
        return false;
    bool falls_short =
        timed->verdict == TIMING_SLOWER ||
        (timed->verdict == TIMING_NOT_REAL && timed->speedup.high < best->judgement.speedup);
    return !falls_short || time_fewer_loops(lab, error);
}
