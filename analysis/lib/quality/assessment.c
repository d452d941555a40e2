/* An assessment's verdict, and its forms in JSON. */
#include "analysis/lib/quality/model.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/quality/metric.h"

void assessment_conclude(const struct model *model, struct assessment *assessment)
{

    assessment->passes =
        assessment->is_admissible &&
        (model->max_loss_is_implied || loss_is_within(assessment->loss, model->max_loss));
}

json_t *assessment_criteria_json(const struct model *model, const struct assessment *assessment)
{
    json_t *criteria = json_array();
    for (size_t i = 0; i < assessment->criterion_count; i++) {
        const struct figures *figures = &assessment->criteria[i];
        json_array_append_new(
            criteria,
            JSON_RECORD({"name", json_text(model->criteria[i].name)},
                        {"value", json_double(figures->value)},
                        {"loss", json_double(figures->loss)}, {"bias", json_double(figures->bias)},
                        {"compensated_loss", json_double(figures->compensated_loss)},
                        {"within_bound", json_boolean(figures->within_bound)}));
    }
    return criteria;
}

/* As text, since JSON has no infinity, and a resumed search must see the very same numbers. */
static json_t *save_figures(const struct figures *figures)
{
    return json_owned_text(xformat("%.17g %.17g %.17g %.17g %d", figures->value, figures->loss,
                                   figures->bias, figures->compensated_loss,
                                   figures->within_bound));
}

static bool restore_figures(const json_t *saved, struct figures *figures)
{
    const char *next = json_string_value(saved);
    double numbers[5];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        char *end = NULL;
        numbers[i] = next ? strtod(next, &end) : 0;
        if (end == next || (i > 0 && !isfinite(numbers[i])))
            return false;
        next = end;
    }
    *figures = (struct figures){numbers[0], numbers[1], numbers[2], numbers[3], numbers[4] != 0};
    return true;
}

json_t *assessment_save(const struct assessment *assessment)
{
    struct figures whole = {0, assessment->loss, assessment->bias, assessment->compensated_loss,
                            assessment->is_admissible};
    json_t *criteria = json_array();
    for (size_t i = 0; i < assessment->criterion_count; i++)
        json_array_append_new(criteria, save_figures(&assessment->criteria[i]));
    return JSON_RECORD({"whole", save_figures(&whole)}, {"criteria", criteria},
                       {"valid", json_boolean(assessment->is_valid)},
                       {"detail", json_text(assessment->detail)});
}

bool assessment_restore(const struct model *model, const json_t *saved,
                        struct assessment *assessment)
{
    const json_t *criteria = json_object_get(saved, "criteria");
    const char *detail = json_string_value(json_object_get(saved, "detail"));
    struct figures whole;

    if (!detail || json_array_size(criteria) > model->criterion_count ||
        !restore_figures(json_object_get(saved, "whole"), &whole))
        return false;
    *assessment = (struct assessment){
        .loss = whole.loss,
        .bias = whole.bias,
        .compensated_loss = whole.compensated_loss,
        .is_valid = json_is_true(json_object_get(saved, "valid")),
        .is_admissible = whole.within_bound,
        .criterion_count = json_array_size(criteria),
    };
    snprintf(assessment->detail, sizeof assessment->detail, "%s", detail);
    for (size_t i = 0; i < assessment->criterion_count; i++)
        if (!restore_figures(json_array_get(criteria, i), &assessment->criteria[i]))
            return false;
    assessment_conclude(model, assessment);
    return true;
}
