#include "analysis/lib/search/lab.h"

#include <math.h>
#include <stdlib.h>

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

void lab_remark(const struct lab *lab, const char *format, ...)
{
    const struct progress *progress = &lab->request->progress;
    va_list arguments;
    va_start(arguments, format);
    char *sentence = xvformat(format, arguments);
    va_end(arguments);
    if (progress->remark)
        progress->remark(progress->data, sentence);
    free(sentence);
}

struct trial lab_trial(const struct baseline *baseline, enum trial_kind kind, const char *perforate)
{
    return (struct trial){kind, baseline->input, perforate, baseline->limits};
}

bool lab_run(struct lab *lab, const struct trial *trial, struct trial_result *result,
             struct error *error)
{
    if (!runner_run_one(lab->runner, trial, result, error))
        return false;
    lab_count_trial(lab);
    return true;
}

struct quality lab_compare(const struct lab *lab, const struct baseline *baseline,
                           const struct trial_result *result)
{
    struct quality missing = {.loss = 1};
    if (!result->output_problem)
        return lab->search->metric->compare(baseline->run.output, result->output);
    snprintf(missing.detail, sizeof missing.detail, "%s", result->output_problem);
    return missing;
}

bool lab_measure_time(struct lab *lab, const struct baseline *baseline, const char *perforate,
                      double *cost, struct error *error)
{
    struct trial trial = lab_trial(baseline, TRIAL_TIMED, perforate);
    *cost = INFINITY;
    for (int i = 0; i < CLOCK_REPEATS && !isnan(*cost); i++) {
        struct trial_result result;
        if (!lab_run(lab, &trial, &result, error))
            return false;
        uint64_t ns =
            lab->request->clock == SEARCH_CLOCK_CPU ? result.used.cpu_ns : result.used.wall_ns;
        *cost = trial_succeeded(&result) ? fmin(*cost, (double)ns) : NAN;
        trial_result_free(&result);
    }
    return true;
}
