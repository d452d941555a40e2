#include "analysis/lib/search/lab.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "analysis/lib/base/now.h"

static void report_progress(const struct lab *lab)
{
    const struct progress *progress = &lab->request->progress;
    if (progress->report)
        progress->report(progress->data, lab->stage, lab->done, lab->total);
}

void lab_begin_stage(struct lab *lab, const char *stage, size_t total)
{
    lab->stage = stage;
    lab->done = 0;
    lab->total = total;
    report_progress(lab);
}

void lab_count_trial(struct lab *lab)
{
    lab->done++;
    if (lab->total < lab->done)
        lab->total = lab->done;
    report_progress(lab);
}

const char *lab_name_input(const struct lab *lab, const struct baseline *baseline)
{
    return lab->searched.count == 1 && baseline == lab->baselines ? NULL : baseline->input;
}

double lab_trial_budget_ns(const struct lab *lab)
{
    double set_up_ns = (double)(lab->trials_start_ns - lab->start_ns);
    return lab->request->budget_ns ? fmax(1, (double)lab->request->budget_ns - set_up_ns)
                                   : INFINITY;
}

double lab_time_left_ns(const struct lab *lab, double part)
{
    return part * lab_trial_budget_ns(lab) - (double)(monotonic_ns() - lab->trials_start_ns);
}

struct trial lab_trial(const struct lab *lab, const struct baseline *baseline, enum trial_kind kind,
                       const char *perforate)
{
    return (struct trial){
        .kind = kind,
        .input = baseline->input,
        .perforate = perforate,
        .limits = baseline->limits,
        .fixed_files = lab->request->model->files.items,
    };
}

bool lab_run(struct lab *lab, const struct trial *trial, struct trial_result *result,
             struct error *error)
{
    if (!runner_run_one(lab->runner, trial, result, error))
        return false;
    lab_count_trial(lab);
    return true;
}

bool lab_assess(const struct lab *lab, struct baseline *baseline, const struct trial_result *result,
                struct assessment *assessment, struct error *error)
{
    uint64_t hash = model_hash_outputs(lab->request->model, result);
    size_t index = map_get(&baseline->assessed, &hash, sizeof hash);

    if (index != NO_INDEX && !result->output_problem) {
        *assessment = baseline->assessments[index];
        return true;
    }
    if (!reference_judge(baseline->reference, result, assessment, error))
        return false;
    if (!result->output_problem) {
        *map_at(&baseline->assessed, &hash, sizeof hash) = baseline->assessment_count;
        *APPEND(baseline->assessments, baseline->assessment_count) = *assessment;
    }
    return true;
}

/* Events are counted by the program's own probes, so that trial is a profiled one. */
static void count_events(const struct lab *lab, struct trial *trial, struct strings *words)
{
    strings_add(words, "env");
    strings_add_owned(words, xformat("QOSPROF_CLOCK=%s", lab->request->clock_name));
    for (char *const *word = lab->runner->command; *word; word++)
        strings_add(words, *word);
    trial->kind = TRIAL_PROFILED;
    trial->command = words->items;
}

static double cost_of(const struct trial_result *result, enum search_clock clock)
{
    if (!trial_succeeded(result))
        return NAN;
    if (clock == SEARCH_CLOCK_PAPI)
        return result->profile.processes ? (double)profile_total(&result->profile) : NAN;
    return (double)(clock == SEARCH_CLOCK_CPU ? result->used.cpu_ns : result->used.wall_ns);
}

bool lab_measure_cost(struct lab *lab, const struct baseline *baseline, const char *perforate,
                      double *cost, struct error *error)
{
    struct trial trial = lab_trial(lab, baseline, TRIAL_TIMED, perforate);
    struct strings words = {0};
    bool ok = true;

    if (lab->request->clock == SEARCH_CLOCK_PAPI)
        count_events(lab, &trial, &words);
    *cost = INFINITY;
    for (int i = 0; ok && i < CLOCK_REPEATS && !isnan(*cost); i++) {
        struct trial_result result;
        ok = lab_run(lab, &trial, &result, error);
        double latest = cost_of(&result, lab->request->clock);
        *cost = isnan(latest) ? NAN : fmin(*cost, latest);
        trial_result_free(&result);
    }
    strings_free(&words);
    return ok;
}
