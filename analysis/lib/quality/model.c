/* What can be said of a model without running anything. */
#include "analysis/lib/quality/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/document.h"
#include "analysis/lib/quality/metric.h"
#include "analysis/lib/quality/source.h"
#include "runtime/common/table.h"

void model_free(struct model *model)
{
    for (size_t i = 0; i < model->criterion_count; i++) {
        free(model->criteria[i].name);
        free(model->criteria[i].weights);
        picker_free(&model->criteria[i].picker);
    }
    free(model->criteria);
    free(model->validators);
    free(model->caveat);
    strings_free(&model->files);
    json_decref(model->definition);
    *model = (struct model){0};
}

static bool has_input(const char *text)
{
    return text && strstr(text, INPUT_PLACEHOLDER);
}

bool model_needs_input(const struct model *model)
{
    bool needs = false;
    for (size_t i = 0; i < model->criterion_count; i++) {
        const struct criterion *criterion = &model->criteria[i];
        needs |= has_input(criterion->decode) || has_input(criterion->measure) ||
                 has_input(criterion->against);
    }
    for (size_t i = 0; i < model->validator_count; i++)
        needs |= has_input(model->validators[i].command);
    return needs;
}

uint64_t model_digest(const struct model *model)
{
    char *text = checked(json_dumps(model->definition, JSON_SORT_KEYS));
    uint64_t digest = hash_bytes(text, strlen(text));
    free(text);
    return digest;
}

const char *model_metric_name(const struct model *model)
{
    return model->criterion_count == 1 ? model->criteria->metric->name : "model";
}

static void describe_criterion(const struct criterion *criterion, struct text *text)
{
    if (criterion->against && criterion->metric != &exact_metric)
        text_format(text, "the relative fall in %s against %s", criterion->metric->name,
                    criterion->against);
    else
        text_append(text, criterion->metric->summary);
    if (criterion->better != BETTER_SAME)
        text_format(text, ", counting only a %s",
                    criterion->better == BETTER_LOWER ? "rise" : "fall");
}

static void describe_loss(const struct model *model, struct text *text)
{
    const struct criterion *counted[MODEL_MOST_CRITERIA];
    size_t count = 0;

    for (size_t i = 0; i < model->criterion_count; i++)
        if (model->criteria[i].weight > 0)
            counted[count++] = &model->criteria[i];
    if (count == 1 && (counted[0]->weight == 1 || model->takes_mean)) {
        describe_criterion(counted[0], text);
        return;
    }
    text_format(text, "the %s of ", model->takes_mean ? "mean" : "worst");
    for (size_t i = 0; i < count; i++) {
        text_format(text, "%s%s", list_separator(i, count, " and "), counted[i]->name);
        if (counted[i]->weight != 1)
            text_format(text, " (weight %g)", counted[i]->weight);
    }
}

static void describe_bounds(const struct criterion *criterion, struct text *text)
{
    const struct bounds *bounds = &criterion->bounds;
    const char *name = criterion->name;
    const char *unit = criterion->metric->unit;

    if (!isnan(bounds->at_least))
        text_format(text, "; %s must be at least %.7g%s", name, bounds->at_least, unit);
    if (!isnan(bounds->at_most))
        text_format(text, "; %s must be at most %.7g%s", name, bounds->at_most, unit);
    if (!isnan(bounds->max_change))
        text_format(text, "; %s may worsen by %g%s", name, bounds->max_change, unit);
    if (!isnan(bounds->max_loss))
        text_format(text, "; %s may lose %g%%", name, 100 * bounds->max_loss);
}

/* Such a model passes a loop that cuts the file short. */
static bool welcomes_any_smaller_file(const struct model *model)
{
    for (size_t i = 0; i < model->criterion_count; i++) {
        const struct criterion *one = &model->criteria[i];
        if (one->metric != &size_metric || one->better != BETTER_LOWER || one->decode)
            return false;
    }
    return model->validator_count == 0;
}

char *model_summary(const struct model *model)
{
    struct text text = {0};
    describe_loss(model, &text);
    for (size_t i = 0; i < model->criterion_count; i++)
        describe_bounds(&model->criteria[i], &text);
    if (model->validator_count > 0)
        text_format(&text, "; the validator%s must pass", model->validator_count > 1 ? "s" : "");

    if (welcomes_any_smaller_file(model))
        text_append(&text, "; with no --validate, a corrupt file passes too");

    char *safe = printable(text.data);
    free(text.data);
    return safe;
}

json_t *model_to_json(const struct model *model)
{
    json_t *document = document_new(MODEL_FORMAT, MODEL_VERSION);
    if (!model->max_loss_is_implied)
        json_object_set_new(document, "max_loss", json_double(model->max_loss));
    json_object_update(document, model->definition);
    return document;
}

static struct span content_of(const char *source, const struct trial_result *result)
{
    struct artefact artefact;
    struct error ignored;
    return source_find(source, result, &artefact, &ignored) ? artefact.content : (struct span){0};
}

struct span model_source(const struct model *model, size_t criterion,
                         const struct trial_result *result)
{
    return content_of(model->criteria[criterion].source, result);
}

static uint64_t hash_source(uint64_t hash, const char *source, const struct trial_result *result)
{
    struct artefact artefact;
    struct error ignored;
    if (!source_find(source, result, &artefact, &ignored))
        return hash_mix(hash + 1);
    struct span content = artefact.content;
    return hash_mix(hash) ^ hash_bytes(content.length ? content.text : "", content.length);
}

uint64_t model_hash_outputs(const struct model *model, const struct trial_result *result)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < model->criterion_count; i++)
        hash = hash_source(hash, model->criteria[i].source, result);
    for (size_t i = 0; i < model->validator_count; i++)
        hash = hash_source(hash, model->validators[i].source, result);
    return hash;
}
