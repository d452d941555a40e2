/* A model, set up for one input, and how its criteria's figures become one loss. */
#include "analysis/lib/quality/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/quality/gauge.h"

struct reference {
    const struct model *model;
    struct gauge *gauges;
    struct script *validators;
};

static bool find_reference(const char *source, const struct trial_result *run,
                           struct artefact *artefact, struct error *error)
{
    struct error cause;
    return source_find(source, run, artefact, &cause) ||
           error_set(error, "with nothing perforated, the command %s", cause.message);
}

static bool refuse_emptiness(const char *source, struct error *error)
{
    if (strcmp(source, SOURCE_OUTPUT) != 0)
        return error_set(error, "the command's %s is empty, so there is nothing to judge", source);
    return error_set(error, "the command's output is empty, so there is nothing to judge\n"
                            "If its result goes to a file, put " OUTPUT_PLACEHOLDER
                            " in place of the file's name.\n"
                            "If its status is the only result, add --metric exact.");
}

/* A user who has said more than a metric's name is told of a problem, not given another metric. */
static void consider_fallback(struct model *model, struct span reference)
{
    struct criterion *only = model->criteria;
    const json_t *settings = json_array_get(json_object_get(model->definition, "criteria"), 0);

    if (model->criterion_count > 1 || !only->metric->objection ||
        json_object_size(settings) > (json_object_get(settings, "metric") != NULL))
        return;
    model->fallback = only->metric->objection(reference);
    if (!model->fallback)
        return;
    only->metric = &exact_metric;
    free(only->name);
    only->name = xstrdup(exact_metric.name);
}

static bool prepare_gauge(struct model *model, size_t index, struct gauge *gauge,
                          const struct script *setting, const struct trial_result *run,
                          struct error *error)
{
    const struct criterion *criterion = &model->criteria[index];
    struct artefact artefact;

    if (!find_reference(criterion->source, run, &artefact, error))
        return false;
    if (artefact.content.length == 0 && (criterion->metric != &exact_metric || model->fallback))
        return refuse_emptiness(criterion->source, error);
    consider_fallback(model, artefact.content);
    if (!gauge_set_up(gauge, criterion, setting->runner, setting->input, artefact, error))
        return error_prefix(error, "%s, on the unperforated output", criterion->name);

    const char *caveat =
        criterion->metric->caveat ? criterion->metric->caveat(gauge->reading) : NULL;
    if (caveat && !model->caveat)
        model->caveat = xstrdup(caveat);
    return true;
}

static bool prepare_validator(const struct validator *validator, struct script *script,
                              const struct trial_result *run, struct error *error)
{
    struct artefact artefact;
    struct trial_result result;

    if (!find_reference(validator->source, run, &artefact, error))
        return false;
    script->text = validator->command;
    script->role = "the validator";
    enum script_end end = script_run_first(script, artefact, &result, error);
    trial_result_free(&result);
    return end == SCRIPT_PASSED ||
           error_prefix(error, "`%s`, on the unperforated output", validator->command);
}

struct reference *reference_prepare(struct model *model, struct runner *runner, const char *input,
                                    const struct trial_result *run, struct error *error)
{
    struct reference *reference = xcalloc(1, sizeof *reference);
    struct script setting = {.runner = runner, .input = input};
    bool ok = input || !model_needs_input(model) ||
              error_set(error, "the model has " INPUT_PLACEHOLDER ", but there is no --input");

    reference->model = model;
    reference->gauges = xcalloc(model->criterion_count, sizeof *reference->gauges);
    reference->validators = xcalloc(model->validator_count, sizeof *reference->validators);
    for (size_t i = 0; ok && i < model->criterion_count; i++)
        ok = prepare_gauge(model, i, &reference->gauges[i], &setting, run, error);
    for (size_t i = 0; ok && i < model->validator_count; i++) {
        reference->validators[i] = setting;
        ok = prepare_validator(&model->validators[i], &reference->validators[i], run, error);
    }
    if (ok)
        return reference;
    reference_free(reference);
    return NULL;
}

void reference_free(struct reference *reference)
{
    if (!reference)
        return;
    for (size_t i = 0; i < reference->model->criterion_count; i++)
        gauge_free(&reference->gauges[i]);
    free(reference->gauges);
    free(reference->validators);
    free(reference);
}

static void add_detail(struct assessment *assessment, const char *name, const char *detail)
{
    size_t used = strlen(assessment->detail);
    if (*detail)
        snprintf(assessment->detail + used, sizeof assessment->detail - used, "%s%s%s%s",
                 used ? "; " : "", name ? name : "", name ? ": " : "", detail);
}

static bool validate(const struct reference *reference, const struct trial_result *result,
                     struct assessment *assessment, struct error *error)
{
    const struct model *model = reference->model;
    enum script_end end = SCRIPT_PASSED;
    struct error cause;

    for (size_t i = 0; i < model->validator_count && end == SCRIPT_PASSED; i++) {
        struct trial_result run = {0};
        struct artefact artefact;
        end = source_find(model->validators[i].source, result, &artefact, &cause)
                  ? script_run(&reference->validators[i], artefact, &run, &cause)
                  : SCRIPT_FAILED;
        trial_result_free(&run);
    }
    assessment->is_valid = assessment->is_admissible = end == SCRIPT_PASSED;
    if (end == SCRIPT_FAILED)
        add_detail(assessment, NULL, cause.message);
    return end != SCRIPT_ABORTED || error_set(error, "%s", cause.message);
}

static void take_worst(const struct model *model, struct assessment *whole)
{
    double worst_bias = 0;
    for (size_t i = 0; i < model->criterion_count; i++) {
        const struct figures *one = &whole->criteria[i];
        double weight = model->criteria[i].weight;
        double bias = weight * one->bias;
        if (weight * one->loss > whole->loss ||
            (weight * one->loss == whole->loss && fabs(bias) > fabs(worst_bias)))
            worst_bias = bias;
        whole->loss = fmax(whole->loss, weight * one->loss);
        whole->compensated_loss = fmax(whole->compensated_loss, weight * one->compensated_loss);
    }
    whole->bias = worst_bias;
}

static void take_mean(const struct model *model, struct assessment *whole)
{
    double total = 0;
    for (size_t i = 0; i < model->criterion_count; i++)
        total += model->criteria[i].weight;
    for (size_t i = 0; i < model->criterion_count; i++) {
        double share = model->criteria[i].weight / total;
        whole->loss += share * whole->criteria[i].loss;
        whole->bias += share * whole->criteria[i].bias;
        whole->compensated_loss += share * whole->criteria[i].compensated_loss;
    }
}

/* The detail is short, so the criteria that condemn the output come first. */
static void add_details(const struct model *model, const struct measure *measures,
                        struct assessment *assessment)
{
    for (int condemning = 1; condemning >= 0; condemning--)
        for (size_t i = 0; i < model->criterion_count; i++)
            if ((measures[i].is_ruined || !assessment->criteria[i].within_bound) == condemning)
                add_detail(assessment, model->criterion_count > 1 ? model->criteria[i].name : NULL,
                           measures[i].detail);
}

static void assess(const struct model *model, struct measure *measures,
                   struct assessment *assessment)
{
    bool is_ruined = !assessment->is_valid;

    for (size_t i = 0; i < model->criterion_count; i++) {
        struct measure *one = &measures[i];
        bool within = measure_is_within_bounds(&model->criteria[i], one);
        assessment->criteria[i] =
            (struct figures){one->value, one->loss, one->bias, one->compensated_loss, within};
        assessment->is_admissible &= within;
        is_ruined |= one->is_ruined;
    }
    (model->takes_mean ? take_mean : take_worst)(model, assessment);
    /* No weight or mean may thin out a ruin. */
    if (is_ruined) {
        assessment->is_admissible &= !model->max_loss_is_implied;
        assessment->loss = assessment->compensated_loss = fmax(assessment->loss, 1);
        assessment->bias = 0;
    }
    add_details(model, measures, assessment);
    assessment_conclude(model, assessment);
}

bool reference_judge(const struct reference *reference, const struct trial_result *result,
                     struct assessment *assessment, struct error *error)
{
    const struct model *model = reference->model;
    struct measure measures[MODEL_MOST_CRITERIA];

    *assessment = (struct assessment){.criterion_count = model->criterion_count};
    if (!validate(reference, result, assessment, error))
        return false;
    for (size_t i = 0; i < model->criterion_count; i++)
        if (!gauge_measure(&reference->gauges[i], result, &measures[i], error))
            return false;
    assess(model, measures, assessment);
    return true;
}
