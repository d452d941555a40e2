#include "analysis/lib/search/reading.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/fields.h"
#include "analysis/lib/trial/wire.h"

static const struct {
    const char *name; /* in the journal */
    enum trial_kind trial;
    double runs; /* about how many profiled, unperforated runs it takes as long as */
} kinds[READING_KIND_COUNT] = {
    [READING_RUN] = {"run", TRIAL_PROFILED, 1},
    [READING_REPEAT] = {"repeat", TRIAL_PROFILED, 1},
    [READING_PERTURBED] = {"perturbed", TRIAL_PERTURBED, 1},
    [READING_COST] = {"cost", TRIAL_TIMED, CLOCK_REPEATS},
    [READING_FIRST_ERROR] = {"first-error", TRIAL_MEMCHECK, 12},
    [READING_ERRORS] = {"errors", TRIAL_MEMCHECK, 12},
};

/* The readings whose trials are under way. */
struct sitting {
    struct lab *lab;
    struct reading **readings;
    struct error *error;
    bool failed;
};

static char *key_of(const struct lab *lab, const struct reading *reading)
{
    return xformat("%s %td %s", kinds[reading->kind].name, reading->baseline - lab->baselines,
                   reading->perforate ? reading->perforate : "");
}

static json_t *failure_record(bool hung, const char *detail)
{
    return JSON_RECORD({"hung", json_boolean(hung)}, {"failure", json_text(detail)});
}

/* NULL if the output could not be assessed. */
static json_t *run_record(const struct sitting *sitting, const struct reading *reading,
                          const struct trial_result *result)
{
    struct assessment assessment;

    if (!trial_succeeded(result)) {
        char *end = trial_describe_end(result);
        json_t *record =
            failure_record(result->end == TRIAL_OVER_WORK || result->end == TRIAL_OVER_TIME, end);
        free(end);
        return record;
    }
    /* As when the program dies inside a script or a pipeline that succeeds all the same. */
    if (result->profile.processes == 0)
        return failure_record(false, "never reached its exit");
    if (!lab_assess(sitting->lab, reading->baseline, result, &assessment, sitting->error))
        return NULL;
    uint64_t hash = model_hash_outputs(sitting->lab->request->model, result);
    return JSON_RECORD({"cost", json_count(result->used.work)}, {"output", json_hash(hash)},
                       {"assessment", assessment_save(&assessment)});
}

/* Fresh readings take this way too, so a resumed search cannot tell them from inherited ones. */
static bool restore(const struct lab *lab, const json_t *record, struct reading *reading)
{
    struct error unused;
    struct fields fields = {.error = &unused};

    memcheck_free(&reading->memcheck);
    *reading = (struct reading){
        .kind = reading->kind, .baseline = reading->baseline, .perforate = reading->perforate};
    if (kinds[reading->kind].trial == TRIAL_MEMCHECK) {
        wire_read_memcheck(&fields, record, &reading->memcheck);
    } else if (!field_is_absent(record, "failure")) {
        reading->failure = field_flag(&fields, record, "hung") ? VERDICT_HANG : VERDICT_CRASH;
        snprintf(reading->detail, DETAIL_SIZE, "%s", field_string(&fields, record, "failure"));
    } else {
        reading->cost = (double)field_count(&fields, record, "cost");
        if (reading->kind != READING_COST) {
            reading->output_hash = field_hash(&fields, record, "output");
            fields.failed |= !assessment_restore(
                lab->request->model, json_object_get(record, "assessment"), &reading->assessment);
        }
    }
    reading->is_taken = !fields.failed;
    return reading->is_taken;
}

bool reading_recall(const struct lab *lab, struct reading *reading)
{
    char *key = key_of(lab, reading);
    const json_t *record = journal_find(&lab->journal, key);
    free(key);
    return record && restore(lab, record, reading);
}

/* Steals the record. That Valgrind was missing or gave up says nothing of the next search. */
static void keep(struct lab *lab, struct reading *reading, json_t *record)
{
    struct error error;
    char *key = key_of(lab, reading);
    restore(lab, record, reading);
    if (reading->memcheck.unchecked && reading->memcheck.error_count == 0)
        json_decref(record);
    else if (!journal_add(&lab->journal, key, record, &error))
        progress_remark(&lab->request->progress,
                        "%s; the search goes on, but could not be resumed from here",
                        error.message);
    free(key);
}

static void on_trial(size_t index, struct trial_result *result, void *data)
{
    struct sitting *sitting = data;
    struct reading *reading = sitting->readings[index];
    if (sitting->failed)
        return;

    json_t *record = kinds[reading->kind].trial == TRIAL_MEMCHECK
                         ? wire_memcheck(&result->memcheck)
                         : run_record(sitting, reading, result);
    if (record)
        keep(sitting->lab, reading, record);
    sitting->failed = !record;
    lab_count_trial(sitting->lab);
}

static struct trial trial_for(const struct lab *lab, const struct reading *reading)
{
    static const struct memcheck no_errors;
    struct trial trial =
        lab_trial(lab, reading->baseline, kinds[reading->kind].trial, reading->perforate);
    if (reading->kind == READING_FIRST_ERROR)
        trial.known_errors = &no_errors;
    else if (reading->kind == READING_ERRORS && reading->perforate)
        trial.known_errors = &reading->baseline->memcheck;
    return trial;
}

static bool run_together(struct sitting *sitting, size_t count)
{
    struct lab *lab = sitting->lab;
    struct trial *trials = xcalloc(count, sizeof *trials);
    for (size_t i = 0; i < count; i++)
        trials[i] = trial_for(lab, sitting->readings[i]);
    bool ok = runner_run(lab->runner, trials, count, lab->jobs, on_trial, sitting, sitting->error);
    free(trials);
    return ok && !sitting->failed;
}

static bool measure_cost(struct lab *lab, struct reading *reading, struct error *error)
{
    double cost = 0;
    if (!lab_measure_cost(lab, reading->baseline, reading->perforate, &cost, error))
        return false;
    keep(lab, reading,
         isnan(cost) ? failure_record(false, "failed when it was timed")
                     : JSON_RECORD({"cost", json_count((uint64_t)cost)}));
    return true;
}

double reading_estimate_ns(enum reading_kind kind, const struct baseline *baseline)
{
    return kinds[kind].runs * (double)baseline->run.used.wall_ns;
}

/* How many of these can be started now. The time is looked at again after a quarter of it. */
static size_t count_affordable(const struct lab *lab, struct reading *const *readings, size_t count,
                               double part)
{
    double left_ns = lab_time_left_ns(lab, part);
    double planned_ns = 0;
    size_t taken = 0;

    for (; taken < count; taken++) {
        const struct reading *reading = readings[taken];
        double ns = reading_estimate_ns(reading->kind, reading->baseline);
        planned_ns += ns / (double)lab->jobs;
        if (ns > left_ns || (taken >= lab->jobs && planned_ns > left_ns / 4))
            break;
    }
    return taken;
}

static bool run_in_time(struct lab *lab, struct reading **readings, size_t count, double part,
                        struct error *error)
{
    for (size_t done = 0, next = 0; done < count; done += next) {
        struct sitting sitting = {.lab = lab, .readings = readings + done, .error = error};
        bool is_cost = readings[done]->kind == READING_COST;
        next = count_affordable(lab, readings + done, is_cost ? 1 : count - done, part);
        if (next == 0) {
            lab->search->is_cut_short = true;
            return true;
        }
        if (!(is_cost ? measure_cost(lab, readings[done], error) : run_together(&sitting, next)))
            return false;
    }
    return true;
}

struct reading *readings_for(const struct batch *batch, struct input_set inputs,
                             enum reading_kind kind)
{
    struct reading *readings = xcalloc(batch->count * inputs.count, sizeof *readings);
    for (size_t i = 0; i < batch->count * inputs.count; i++) {
        readings[i].kind = kind;
        readings[i].baseline = &inputs.baselines[i % inputs.count];
        readings[i].perforate = batch->settings[i / inputs.count]->perforate;
    }
    return readings;
}

bool readings_take(struct lab *lab, struct reading *readings, size_t count, double part,
                   struct error *error)
{
    struct reading **missing = (struct reading **)xcalloc(count, sizeof(struct reading *));
    size_t missing_count = 0;

    for (size_t i = 0; i < count; i++) {
        if (!readings[i].baseline || readings[i].is_taken || reading_recall(lab, &readings[i]))
            continue;
        missing[missing_count++] = &readings[i];
        lab->total += readings[i].kind == READING_COST ? CLOCK_REPEATS : 1;
    }
    bool ok = run_in_time(lab, missing, missing_count, part, error);
    free((void *)missing);
    return ok;
}

void readings_free(struct reading *readings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcheck_free(&readings[i].memcheck);
    free(readings);
}
