#include "analysis/lib/search/baseline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/shell.h"
#include "analysis/lib/profile/cautions.h"
#include "analysis/lib/profile/summary.h"
#include "analysis/lib/program/program.h"
#include "analysis/lib/search/crowd.h"
#include "analysis/lib/search/difference.h"
#include "analysis/lib/trial/footprint.h"

enum {
    RUNS_PER_BASELINE = 3,
    LIMIT_RAISES = 4,
    LIMIT_RAISE_FACTOR = 16,
    NOISY_REPEATS = 5,
};

#define MIB (UINT64_C(1) << 20)

/* Wide enough that a trial which is merely slower or larger is judged on its merits. */
static struct resources limits_from(const struct resources *used, size_t jobs)
{
    return (struct resources){
        .work = 5 * used->work + 10000000,
        .wall_ns = (10 + jobs) * used->wall_ns + UINT64_C(5000000000),
        .memory_bytes = 4 * used->memory_bytes + 256 * MIB,
        .written_bytes = 4 * used->written_bytes + 64 * MIB,
        .processes = 4 * used->processes + 128,
    };
}

/* The first run can hide what a program needs: a burst of processes between two looks, a large file
 * that it maps or appends to. */
static bool raise_limit(struct resources *limits, enum trial_end end)
{
    if (end == TRIAL_OVER_MEMORY)
        limits->memory_bytes *= LIMIT_RAISE_FACTOR;
    else if (end == TRIAL_OVER_DISK)
        limits->written_bytes *= LIMIT_RAISE_FACTOR;
    else if (end == TRIAL_OVER_PROCESSES)
        limits->processes *= LIMIT_RAISE_FACTOR;
    else
        return false;
    return true;
}

static bool refuse_failure(const struct trial_result *result, const char *when, struct error *error)
{
    char *end = trial_describe_end(result);
    char *words = trial_describe_last_words(result);
    error_set(error, "with nothing perforated, the command %s%s%s", end, when, words);
    free(words);
    free(end);
    return false;
}

/* A later unperforated run must succeed too. */
static bool assess_repeat(const struct lab *lab, struct baseline *baseline,
                          const struct trial_result *result, struct assessment *assessment,
                          struct error *error)
{
    if (!trial_succeeded(result))
        return refuse_failure(result, " on a later run, though the first succeeded", error);
    if (result->output_problem && !baseline->run.output_problem)
        return error_set(error, "with nothing perforated, the command %s on a later run",
                         result->output_problem);
    return lab_assess(lab, baseline, result, assessment, error);
}

static bool has_the_same_bytes(const struct lab *lab, const struct baseline *baseline,
                               const struct trial_result *result)
{
    const struct model *model = lab->request->model;
    return model_hash_outputs(model, &baseline->run) == model_hash_outputs(model, result);
}

/* Noise may take up half of the bound. Past that, verdicts would be a matter of luck. */
static bool measure_noise(const struct lab *lab, struct baseline *baseline,
                          const struct trial_result *result, struct error *error)
{
    const struct model *model = lab->request->model;
    struct search *search = lab->search;
    struct assessment assessment = {0};

    if (!assess_repeat(lab, baseline, result, &assessment, error))
        return false;
    baseline->is_bytewise &= has_the_same_bytes(lab, baseline, result);
    if (assessment.is_admissible && assessment.loss <= fmax(ROUNDING_LOSS, baseline->noise))
        return true;

    char *difference = difference_describe(model, &baseline->run, result);
    baseline->noise = assessment.loss;
    search->noise = fmax(search->noise, baseline->noise);
    free(search->noise_place);
    search->noise_place = difference;
    if (assessment.is_admissible && assessment.loss <= model->max_loss / 2)
        return true;
    return error_set(error,
                     "the output differs from run to run with nothing perforated, by a loss of "
                     "%.3g%%, so no loss can be measured against a bound of %g%%\n%s\nFix the "
                     "program's random seed, and keep times, dates and process ids out of what is "
                     "judged.",
                     100 * assessment.loss, 100 * model->max_loss, difference);
}

/* Whether a run that is not quite a repeat stays within what the repeats have shown. */
static bool is_like_the_first(const struct lab *lab, struct baseline *baseline,
                              const struct trial_result *result, bool *is_like, struct error *error)
{
    struct assessment assessment = {0};
    if (trial_succeeded(result) && !lab_assess(lab, baseline, result, &assessment, error))
        return false;
    *is_like = baseline->noise > 0 ? assessment.passes
                                   : assessment.is_admissible && assessment.loss <= ROUNDING_LOSS;
    return true;
}

static bool check_first(const struct lab *lab, const struct trial_result *run, struct error *error)
{
    if (run->end == TRIAL_NOT_STARTED)
        return shell_refuse(lab->runner->command[0], run->code, error);
    if (!trial_succeeded(run))
        return refuse_failure(run, "; a search needs a run that succeeds", error);
    if (run->profile_problem)
        return error_set(error, "the command's profile is unreadable: %s", run->profile_problem);
    if (run->profile.processes == 0)
        return error_set(error,
                         "%s wrote no profile: it is not built with qcc, and runs nothing that is\n"
                         "Rebuild it with " REBUILD_ADVICE ".\n"
                         "A program that is so built also writes none if it is baked, ends with "
                         "_exit or loses its environment.",
                         lab->runner->command[0]);
    return true;
}

static bool run_first(struct lab *lab, struct baseline *baseline, struct error *error)
{
    struct trial trial = lab_trial(lab, baseline, TRIAL_PROFILED, NULL);

    /* A run that reads from a pipe is not like the later ones, which read from a file. */
    if (lab->runner->feed.is_recording) {
        lab->total++;
        if (!lab_run(lab, &trial, &baseline->run, error))
            return false;
        trial_result_free(&baseline->run);
    }
    if (!lab_run(lab, &trial, &baseline->run, error) || !check_first(lab, &baseline->run, error))
        return false;
    baseline->cost = (double)baseline->run.used.work;
    baseline->is_bytewise = baseline->is_work_exact = true;
    if (baseline < lab->held_out.baselines)
        lab->search->work += baseline->run.used.work;
    baseline->reference =
        reference_prepare(lab->request->model, lab->runner, baseline->input, &baseline->run, error);
    return baseline->reference;
}

static bool run_again(struct lab *lab, struct baseline *baseline, struct error *error)
{
    struct trial_result result = {0};
    int raises = 0;

    do {
        struct trial trial = lab_trial(lab, baseline, TRIAL_PROFILED, NULL);
        trial_result_free(&result);
        if (!lab_run(lab, &trial, &result, error))
            return false;
    } while (raises++ < LIMIT_RAISES && raise_limit(&baseline->limits, result.end));

    bool repeats = measure_noise(lab, baseline, &result, error);
    double work = (double)baseline->run.used.work;
    baseline->is_work_exact &= result.used.work == baseline->run.used.work;
    if (fabs((double)result.used.work - work) > work * (SEARCH_LEAST_GAIN - 1) / 2)
        lab->search->work_varies = true;
    trial_result_free(&result);
    return repeats;
}

static bool run_repeats(struct lab *lab, struct baseline *baseline, struct error *error)
{
    baseline->limits = limits_from(&baseline->run.used, lab->jobs);
    for (int i = 0; i < (baseline->is_bytewise ? 1 : NOISY_REPEATS); i++)
        if (!run_again(lab, baseline, error))
            return false;
    return true;
}

static bool run_perturbed(struct lab *lab, struct baseline *baseline, struct error *error)
{
    struct trial trial = lab_trial(lab, baseline, TRIAL_PERTURBED, NULL);
    struct trial_result result;
    bool is_like = false;
    if (!lab_run(lab, &trial, &result, error))
        return false;
    bool ok = is_like_the_first(lab, baseline, &result, &is_like, error);
    lab->search->memory_checked &= is_like;
    baseline->is_bytewise &= is_like && has_the_same_bytes(lab, baseline, &result);
    trial_result_free(&result);
    return ok;
}

static bool run_on_the_clock(struct lab *lab, struct baseline *baseline, struct error *error)
{
    const struct search_request *request = lab->request;
    if (request->clock == SEARCH_CLOCK_WORK)
        return true;
    if (!lab_measure_cost(lab, baseline, NULL, &baseline->cost, error))
        return false;
    if (request->clock == SEARCH_CLOCK_PAPI && !(baseline->cost > 0))
        return error_set(error,
                         "with nothing perforated, the command counted nothing on the clock %s\n"
                         "`qosprof record --clock %s` on it will say why.",
                         request->clock_name, request->clock_name);
    return !isnan(baseline->cost) ||
           error_set(error, "with nothing perforated, the command failed when it was timed");
}

/* A mistake in --baseline should not come to light only after the whole search. */
static bool run_plain(struct lab *lab, struct baseline *baseline, struct error *error)
{
    struct trial trial = lab_trial(lab, baseline, TRIAL_TIMED, NULL);
    struct trial_result result;
    struct assessment assessment;

    trial.command = lab->request->plain_command;
    if (!trial.command)
        return true;
    if (!lab_run(lab, &trial, &result, error))
        return false;
    bool ok = (trial_succeeded(&result) || refuse_failure(&result, "", error)) &&
              lab_assess(lab, baseline, &result, &assessment, error);
    if (ok && !assessment.passes)
        ok = error_set(error, "its output is not that of the searched command: the loss is %.3g%%",
                       100 * assessment.loss);
    trial_result_free(&result);
    if (ok)
        return true;
    char *words = shell_join(trial.command);
    error_prefix(error, "--baseline %s", words);
    free(words);
    return false;
}

typedef bool baseline_step(struct lab *lab, struct baseline *baseline, struct error *error);

static bool for_each_input(struct lab *lab, baseline_step *step, struct error *error)
{
    for (size_t i = 0; i < lab->baseline_count; i++) {
        const char *input = lab->baselines[i].input;
        if (!step(lab, &lab->baselines[i], error))
            return input ? error_prefix(error, "input %s", input) : false;
    }
    return true;
}

/* The profile's own CPU time leaves out the command's processes that were not built with qcc. */
static void note_unseen_time(const struct lab *lab)
{
    struct timing *timing = &lab->search->timing;
    timing->mostly_unseen = true;
    for (size_t i = 0; i < lab->searched.count; i++) {
        const struct trial_result *run = &lab->baselines[i].run;
        struct profile whole = run->profile;
        whole.cpu_ns = run->used.cpu_ns;
        timing->mostly_unseen &= profile_misses_most_time(&whole);
    }
}

static bool run_all_first(struct lab *lab, struct error *error)
{
    struct footprint footprint = footprint_watch(lab->runner->command, &lab->request->inputs);
    bool ok = for_each_input(lab, run_first, error);
    char *written = footprint_end(&footprint);
    if (ok) {
        crowd_decide(lab, written);
        note_unseen_time(lab);
    }
    free(written);
    return ok;
}

static void lay_out(struct lab *lab)
{
    const struct strings *inputs = &lab->request->inputs;
    const struct strings *held_out = &lab->request->held_out;
    size_t searched = inputs->count ? inputs->count : 1;

    lab->baseline_count = searched + held_out->count;
    lab->baselines = xcalloc(lab->baseline_count, sizeof *lab->baselines);
    lab->searched = (struct input_set){lab->baselines, searched};
    lab->held_out = (struct input_set){lab->baselines + searched, held_out->count};
    for (size_t i = 0; i < inputs->count; i++)
        lab->searched.baselines[i].input = inputs->items[i];
    for (size_t i = 0; i < held_out->count; i++)
        lab->held_out.baselines[i].input = held_out->items[i];
}

bool baselines_establish(struct lab *lab, struct error *error)
{
    size_t runs = RUNS_PER_BASELINE + (lab->request->plain_command != NULL) +
                  (lab->request->clock == SEARCH_CLOCK_WORK ? 0 : CLOCK_REPEATS);

    lay_out(lab);
    lab->search->memory_checked = true;
    lab_begin_stage(lab, "running the command unperforated", lab->baseline_count * runs);
    return run_all_first(lab, error) && for_each_input(lab, run_repeats, error) &&
           for_each_input(lab, run_plain, error) && for_each_input(lab, run_perturbed, error) &&
           for_each_input(lab, run_on_the_clock, error);
}

static bool refuse_change(const struct lab *lab, const struct baseline *baseline,
                          const struct trial_result *result, struct error *error)
{
    char *difference = difference_describe(lab->request->model, &baseline->run, result);
    error_set(error, "the output differs from run to run with nothing perforated\n%s", difference);
    free(difference);
    return false;
}

static bool run_last(struct lab *lab, struct baseline *baseline, struct error *error)
{
    struct trial trial = lab_trial(lab, baseline, TRIAL_PROFILED, NULL);
    struct trial_result result;
    struct assessment assessment;
    bool is_like = false;

    if (!lab_run(lab, &trial, &result, error))
        return false;
    bool repeats = assess_repeat(lab, baseline, &result, &assessment, error) &&
                   is_like_the_first(lab, baseline, &result, &is_like, error) &&
                   (is_like || refuse_change(lab, baseline, &result, error));
    if (!repeats) {
        struct error cause = *error;
        error_set(error,
                  "%s\nThis began during the search: a trial may have changed a file that "
                  "the command reads, or its random seed may come from the time.",
                  cause.message);
    }
    trial_result_free(&result);
    return repeats;
}

bool baselines_confirm(struct lab *lab, struct error *error)
{
    lab_begin_stage(lab, "checking that the unperforated output is still the same",
                    lab->baseline_count);
    return for_each_input(lab, run_last, error);
}

void baselines_free(struct lab *lab)
{
    for (size_t i = 0; i < lab->baseline_count; i++) {
        struct baseline *baseline = &lab->baselines[i];
        reference_free(baseline->reference);
        trial_result_free(&baseline->run);
        memcheck_free(&baseline->memcheck);
        map_free(&baseline->assessed);
        free(baseline->assessments);
    }
    free(lab->baselines);
}
