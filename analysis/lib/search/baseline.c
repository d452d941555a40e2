#include "analysis/lib/search/baseline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/profile/summary.h"
#include "analysis/lib/search/crowd.h"
#include "analysis/lib/trial/footprint.h"

enum {
    RUNS_PER_BASELINE = 3,
    LIMIT_RAISES = 4,
    LIMIT_RAISE_FACTOR = 16,
    EXCERPT_BYTES = 36, /* on each side of a difference */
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
    struct text words = {0};
    for (const char *line = result->last_words; *line;) {
        size_t length = strcspn(line, "\n");
        text_format(&words, "\n    %.*s", (int)length, line);
        line += length + (line[length] != '\0');
    }
    error_set(error, "with nothing perforated, the command %s%s%s%s", end, when,
              words.data ? "\nIts standard error ends:" : "", words.data ? words.data : "");
    free(words.data);
    free(end);
    return false;
}

/* The part of the line around the offset. */
static char *excerpt(struct content content, size_t offset)
{
    size_t start = offset;
    size_t end = offset;
    while (start > 0 && offset - start < EXCERPT_BYTES && content.bytes[start - 1] != '\n')
        start--;
    while (end < content.size && end - offset < EXCERPT_BYTES && content.bytes[end] != '\n')
        end++;
    return end > start ? xstrndup(content.bytes + start, end - start) : xstrdup("(nothing)");
}

static char *describe_difference(struct content first, struct content later)
{
    size_t offset = content_first_difference(first, later);
    size_t line = 1;
    if (content_is_binary(first))
        return xformat("The first difference is at byte %zu.", offset + 1);
    for (size_t i = 0; i < offset; i++)
        line += first.bytes[i] == '\n';
    char *before = excerpt(first, offset);
    char *after = excerpt(later, offset);
    char *description =
        xformat("Line %zu was, and then became:\n    %s\n    %s", line, before, after);
    free(before);
    free(after);
    return description;
}

static bool is_like_the_first(const struct lab *lab, const struct baseline *baseline,
                              const struct trial_result *result)
{
    return trial_succeeded(result) && !result->output_problem &&
           lab_compare(lab, baseline, result).loss <= ROUNDING_LOSS;
}

static bool check_repeat(const struct lab *lab, const struct baseline *baseline,
                         const struct trial_result *result, struct error *error)
{
    if (!trial_succeeded(result))
        return refuse_failure(result, " on a later run, though the first succeeded", error);
    if (result->output_problem)
        return error_set(error, "with nothing perforated, the command %s on a later run",
                         result->output_problem);
    if (is_like_the_first(lab, baseline, result))
        return true;
    char *difference = describe_difference(baseline->run.output, result->output);
    error_set(error,
              "the output differs from run to run with nothing perforated, so no loss can be "
              "measured\n%s\nFix the program's random seed, and keep times, dates and process ids "
              "out of what is judged.",
              difference);
    free(difference);
    return false;
}

static bool check_first(const struct lab *lab, const struct trial_result *run, struct error *error)
{
    if (run->end == TRIAL_NOT_STARTED)
        return error_set(error, "cannot run %s: %s", lab->runner->command[0], strerror(run->code));
    if (!trial_succeeded(run))
        return refuse_failure(run, "; a search needs a run that succeeds", error);
    if (run->profile_problem)
        return error_set(error, "the command's profile is unreadable: %s", run->profile_problem);
    if (run->profile.processes == 0)
        return error_set(error,
                         "%s wrote no profile: it is not built with qcc, and runs nothing that is\n"
                         "Rebuild it, for example with: make clean && make CC=qcc CXX=q++\n"
                         "A program that is so built also writes none if it ends with _exit or "
                         "loses its environment.",
                         lab->runner->command[0]);
    if (run->output_problem)
        return error_set(error, "with nothing perforated, the command %s", run->output_problem);
    if (run->output.size == 0 && lab->request->metric != metric_find("exact"))
        return error_set(error, "the command's output is empty, so there is nothing to judge\n"
                                "If its result goes to a file, put " OUTPUT_PLACEHOLDER
                                " in place of the file's name.\n"
                                "If its status is the only result, add --metric exact.");
    return true;
}

static bool run_first(struct lab *lab, struct baseline *baseline, struct error *error)
{
    struct trial trial = lab_trial(baseline, TRIAL_PROFILED, NULL);
    struct search *search = lab->search;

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
    search->work += baseline->run.used.work;
    if (!search->metric_objection)
        search->metric =
            metric_for(lab->request->metric, baseline->run.output, &search->metric_objection);
    if (!search->metric_caveat && search->metric->caveat)
        search->metric_caveat = search->metric->caveat(baseline->run.output);
    return true;
}

static bool run_again(struct lab *lab, struct baseline *baseline, struct error *error)
{
    struct trial_result result = {0};
    int raises = 0;

    baseline->limits = limits_from(&baseline->run.used, lab->jobs);
    do {
        struct trial trial = lab_trial(baseline, TRIAL_PROFILED, NULL);
        trial_result_free(&result);
        if (!lab_run(lab, &trial, &result, error))
            return false;
    } while (raises++ < LIMIT_RAISES && raise_limit(&baseline->limits, result.end));

    bool repeats = check_repeat(lab, baseline, &result, error);
    double work = (double)baseline->run.used.work;
    baseline->is_bytewise =
        content_first_difference(baseline->run.output, result.output) == SIZE_MAX;
    if (fabs((double)result.used.work - work) > work * (SEARCH_LEAST_GAIN - 1) / 2)
        lab->search->work_varies = true;
    trial_result_free(&result);
    return repeats;
}

static bool run_perturbed(struct lab *lab, struct baseline *baseline, struct error *error)
{
    struct trial trial = lab_trial(baseline, TRIAL_PERTURBED, NULL);
    struct trial_result result;
    if (!lab_run(lab, &trial, &result, error))
        return false;
    if (!is_like_the_first(lab, baseline, &result))
        lab->search->memory_checked = false;
    if (content_first_difference(baseline->run.output, result.output) != SIZE_MAX)
        baseline->is_bytewise = false;
    trial_result_free(&result);
    return true;
}

static bool run_timed(struct lab *lab, struct baseline *baseline, struct error *error)
{
    if (lab->request->clock == SEARCH_CLOCK_WORK)
        return true;
    if (!lab_measure_time(lab, baseline, NULL, &baseline->cost, error))
        return false;
    return !isnan(baseline->cost) ||
           error_set(error, "with nothing perforated, the command failed when it was timed");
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
    for (size_t i = 0; i < lab->baseline_count; i++) {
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

bool baselines_establish(struct lab *lab, struct error *error)
{
    const struct strings *inputs = &lab->request->inputs;
    size_t timed_runs = lab->request->clock == SEARCH_CLOCK_WORK ? 0 : CLOCK_REPEATS;

    lab->baseline_count = inputs->count ? inputs->count : 1;
    lab->baselines = xcalloc(lab->baseline_count, sizeof *lab->baselines);
    for (size_t i = 0; i < inputs->count; i++)
        lab->baselines[i].input = inputs->items[i];
    lab->search->memory_checked = true;
    lab_begin_stage(lab, "running the command unperforated",
                    lab->baseline_count * (RUNS_PER_BASELINE + timed_runs));
    return run_all_first(lab, error) && for_each_input(lab, run_again, error) &&
           for_each_input(lab, run_perturbed, error) && for_each_input(lab, run_timed, error);
}

static bool run_last(struct lab *lab, struct baseline *baseline, struct error *error)
{
    struct trial trial = lab_trial(baseline, TRIAL_PROFILED, NULL);
    struct trial_result result;
    if (!lab_run(lab, &trial, &result, error))
        return false;
    bool repeats = check_repeat(lab, baseline, &result, error);
    if (!repeats) {
        struct error cause = *error;
        error_set(error,
                  "%s\nThis began during the search: a trial may have changed a file that "
                  "the command reads.",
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
    for (size_t i = 0; i < lab->baseline_count; i++)
        trial_result_free(&lab->baselines[i].run);
    free(lab->baselines);
}
