/* The one reader of a model's definition, whether it came from a file or from flags. It refuses a
 * member that it does not know: a misspelt bound would otherwise let everything pass. */
#include "analysis/lib/quality/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/choices.h"
#include "analysis/lib/base/fields.h"
#include "analysis/lib/quality/metric.h"
#include "analysis/lib/quality/source.h"

static const double default_max_loss = 0.1;
static const double largest_weight = 1e9;

/* The members of a criterion that only some metrics take. */
static const struct member {
    const char *key;
    unsigned needs;
} special_members[] = {
    {"measure", TAKES_MEASURE},  {"match", TAKES_PICKER},    {"column", TAKES_PICKER},
    {"json_path", TAKES_PICKER}, {"decimal", TAKES_PICKER},  {"weights", TAKES_WEIGHTS},
    {"better", TAKES_DIRECTION}, {"against", TAKES_AGAINST}, {0},
};

/* NULL if it is absent. */
static const char *optional_text(struct fields *fields, const json_t *object, const char *key)
{
    if (field_is_absent(object, key))
        return NULL;
    const char *text = field_string(fields, object, key);
    if (!text[strspn(text, " \t\r\n")])
        fields_fail(fields, key, "it is empty");
    return text;
}

/* NaN if it is absent. */
static double optional_number(struct fields *fields, const json_t *object, const char *key,
                              double least)
{
    const json_t *value = json_object_get(object, key);
    if (field_is_absent(object, key))
        return NAN;
    if (!json_is_number(value) || json_number_value(value) < least)
        fields_reject(fields, key, value, least == 0 ? "a number, 0 or more" : "a number");
    return json_number_value(value);
}

/* The place of the member's value among the words, or 0 if it is absent. A NULL is no word. */
static size_t optional_word(struct fields *fields, const json_t *object, const char *key,
                            const char *const words[3])
{
    return field_is_absent(object, key) ? 0 : field_choice(fields, object, key, words, 3);
}

static const char *read_source(struct fields *fields, const json_t *object, struct model *model)
{
    const char *source = optional_text(fields, object, "from");
    if (!source || strcmp(source, OUTPUT_PLACEHOLDER) == 0)
        return SOURCE_OUTPUT;
    if (source_is_fixed_file(source) && !strings_contain(&model->files, source))
        strings_add(&model->files, source);
    return source;
}

static const struct metric *read_metric(struct fields *fields, const json_t *object)
{
    const char *name = optional_text(fields, object, "metric");
    const struct metric *metric = name                                 ? metric_find(name)
                                  : field_is_absent(object, "measure") ? metrics[0]
                                                                       : &command_metric;
    if (!metric) {
        char *choices = metric_choices();
        fields_fail(fields, "metric", "found '%s', expected %s", name, choices);
        free(choices);
        return metrics[0];
    }
    for (const struct member *member = special_members; member->key; member++)
        if (member->needs & ~metric->takes && !field_is_absent(object, member->key))
            fields_fail(fields, member->key, "it does not apply to the metric %s", metric->name);
    if (metric->takes & TAKES_MEASURE && field_is_absent(object, "measure"))
        fields_fail(fields, "measure", "the metric %s needs it", metric->name);
    return metric;
}

static void read_columns(struct fields *fields, const json_t *value, struct picker *picker)
{
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    for (size_t i = 0; i == 0 || i < count; i++) {
        const json_t *one = json_is_array(value) ? json_array_get(value, i) : value;
        if (json_string_length(one) == 0 && json_natural(one) < 1)
            fields_reject(fields, "column", one, "a heading, or a number from 1");
        *APPEND(picker->columns, picker->column_count) =
            (struct column_choice){json_string_value(one), (size_t)json_natural(one)};
    }
}

static void read_picker(struct fields *fields, const json_t *object, struct picker *picker)
{
    const char *pattern = optional_text(fields, object, "match");
    const char *path = optional_text(fields, object, "json_path");
    struct error cause;

    if (pattern && !(picker->pattern = regex_compile(pattern, &cause)))
        fields_fail(fields, "match", "%s", cause.message);
    if (path && !(picker->path = path_compile(path, &cause)))
        fields_fail(fields, "json_path", "%s", cause.message);
    if (!field_is_absent(object, "column"))
        read_columns(fields, json_object_get(object, "column"), picker);
    if ((pattern != NULL) + (path != NULL) + (picker->columns != NULL) > 1)
        fields_fail(fields, pattern ? "match" : "column",
                    "a criterion takes only one of a pattern, columns and a JSON path");
    picker->decimal =
        optional_word(fields, object, "decimal", (const char *[]){NULL, "point", "comma"});
}

static void read_weights(struct fields *fields, const json_t *list, struct criterion *criterion)
{
    double total = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *one = json_array_get(list, i);
        double weight = json_number_value(one);
        if (!json_is_number(one) || weight < 0 || weight > largest_weight)
            fields_reject(fields, "weights", one, "a number from 0 to 1e9");
        total += *APPEND(criterion->weights, criterion->weight_count) = weight;
    }
    if (total == 0)
        fields_fail(fields, "weights", "expected a list of numbers, with one above 0");
}

static void read_bounds(struct fields *fields, const json_t *object, struct criterion *criterion)
{
    struct bounds *bounds = &criterion->bounds;

    bounds->max_loss = optional_number(fields, object, "max_loss", 0);
    bounds->at_least = optional_number(fields, object, "at_least", -INFINITY);
    bounds->at_most = optional_number(fields, object, "at_most", -INFINITY);
    bounds->max_change = optional_number(fields, object, "max_change", 0);
    criterion->weight = optional_number(fields, object, "weight", 0);
    if (criterion->weight > largest_weight)
        fields_reject(fields, "weight", json_object_get(object, "weight"), "at most 1e9");
    if (!isnan(bounds->max_change) && criterion->metric->takes & TAKES_AGAINST &&
        !criterion->against)
        fields_fail(fields, "max_change", "with %s, it needs a file to measure against",
                    criterion->metric->name);
}

static bool is_name_taken(const struct model *model, const char *name)
{
    for (size_t i = 0; i < model->criterion_count; i++)
        if (model->criteria[i].name && strcmp(model->criteria[i].name, name) == 0)
            return true;
    return false;
}

static char *read_name(struct fields *fields, const json_t *object, const struct model *model,
                       const char *metric)
{
    const char *name = optional_text(fields, object, "name");
    if (name && is_name_taken(model, name))
        fields_fail(fields, "name", "an earlier criterion is named '%s' too", name);
    if (!name && is_name_taken(model, metric))
        return xformat("%s#%zu", metric, model->criterion_count);
    return xstrdup(name ? name : metric);
}

static void read_criterion(struct fields *fields, const json_t *object, void *data)
{
    struct model *model = data;
    struct criterion *criterion = APPEND(model->criteria, model->criterion_count);

    REFUSE_UNKNOWN(fields, object, "name", "metric", "from", "decode", "measure", "match", "column",
                   "json_path", "decimal", "weights", "better", "against", "max_loss", "at_least",
                   "at_most", "max_change", "weight");
    criterion->metric = read_metric(fields, object);
    criterion->name = read_name(fields, object, model, criterion->metric->name);
    criterion->source = read_source(fields, object, model);
    criterion->decode = optional_text(fields, object, "decode");
    criterion->measure = optional_text(fields, object, "measure");
    criterion->against = optional_text(fields, object, "against");
    criterion->better =
        optional_word(fields, object, "better", (const char *[]){"same", "lower", "higher"});
    read_picker(fields, object, &criterion->picker);
    if (!field_is_absent(object, "weights"))
        read_weights(fields, json_object_get(object, "weights"), criterion);
    read_bounds(fields, object, criterion);
}

static void read_validator(struct fields *fields, const json_t *object, void *data)
{
    struct model *model = data;
    struct validator *validator = APPEND(model->validators, model->validator_count);

    REFUSE_UNKNOWN(fields, object, "command", "from");
    field_string(fields, object, "command");
    validator->command = optional_text(fields, object, "command");
    validator->source = read_source(fields, object, model);
}

/* The most that a criterion can lose within its own bounds, or NaN if they do not say. */
static double loss_at_bounds(const struct criterion *criterion)
{
    const struct bounds *bounds = &criterion->bounds;
    double loss = bounds->max_loss;
    if (criterion->metric->loss_at && !criterion->against && !isnan(bounds->at_least))
        loss = fmin(loss, criterion->metric->loss_at(bounds->at_least));
    return loss;
}

/* A criterion with a bound of its own stays out of the loss, unless all have one. */
static bool settle_weights(struct fields *fields, struct model *model)
{
    bool all_bounded = true;
    double total = 0;

    for (size_t i = 0; i < model->criterion_count; i++)
        all_bounded &= criterion_has_bound(&model->criteria[i]) || model->criteria[i].weight == 0;
    for (size_t i = 0; i < model->criterion_count; i++) {
        struct criterion *criterion = &model->criteria[i];
        if (isnan(criterion->weight))
            criterion->weight = all_bounded || !criterion_has_bound(criterion);
        total += criterion->weight;
    }
    if (total == 0)
        fields_fail(fields, "criteria", "expected a criterion whose weight is not 0");
    return all_bounded;
}

/* The loss with every criterion at its bound, taking 1 where a bound does not say. */
static double implied_max_loss(const struct model *model)
{
    double total = 0;
    double sum = 0;
    double worst = 0;

    for (size_t i = 0; i < model->criterion_count; i++) {
        double weight = model->criteria[i].weight;
        double loss = loss_at_bounds(&model->criteria[i]);
        loss = weight * (isnan(loss) ? 1 : loss);
        total += weight;
        sum += loss;
        worst = fmax(worst, loss);
    }
    return model->takes_mean ? sum / total : worst;
}

bool model_read(struct model *model, const json_t *definition, struct error *error)
{
    struct fields fields = {.error = error};
    json_t *own = checked(json_deep_copy(definition));

    *model = (struct model){.definition = own};
    REFUSE_UNKNOWN(&fields, own, "format", "version", "max_loss", "combine", "criteria",
                   "validators");
    model->max_loss = optional_number(&fields, own, "max_loss", 0);
    model->takes_mean =
        optional_word(&fields, own, "combine", (const char *[]){"worst", "mean", NULL});
    if (json_array_size(json_object_get(own, "criteria")) > MODEL_MOST_CRITERIA)
        fields_fail(&fields, "criteria", "expected at most %d", MODEL_MOST_CRITERIA);
    field_records(&fields, own, "criteria", read_criterion, model);
    if (!field_is_absent(own, "validators"))
        field_records(&fields, own, "validators", read_validator, model);
    model->max_loss_is_implied = settle_weights(&fields, model) && isnan(model->max_loss);
    if (isnan(model->max_loss))
        model->max_loss = model->max_loss_is_implied ? implied_max_loss(model) : default_max_loss;
    json_object_del(own, "format");
    json_object_del(own, "version");
    json_object_del(own, "max_loss");
    return !fields.failed;
}
