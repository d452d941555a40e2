/* The one writer of component models. docs/model-format.md describes the file. */
#include "analysis/lib/component/component.h"

#include <math.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/printer.h"
#include "analysis/lib/machine/platform-json.h"

static json_t *json_measure(double number, int decimals)
{
    return number == floor(number) ? json_amount(number) : json_rounded(number, decimals);
}

static json_t *json_figure(const struct call_figure *figure, enum figure_id id)
{
    int decimals = figure_kinds[id].unit == UNIT_RATIO ? 4 : 3;

    if (figure->source == SOURCE_NONE)
        return json_null();
    return JSON_RECORD({"avg", json_measure(figure->avg, decimals)},
                       {"min", json_measure(figure->min, decimals)},
                       {"max", json_measure(figure->max, decimals)},
                       {"source", json_text(figure_source_names[figure->source])});
}

static json_t *with_figures(json_t *record, const struct call_figure *figures,
                            enum figure_group group)
{
    json_t *reasons = checked(json_object());

    for (enum figure_id id = 0; id < FIGURE_COUNT; id++) {
        const struct call_figure *figure = &figures[id];
        const char *key = figure_kinds[id].key;

        if (figure_kinds[id].group != group)
            continue;
        json_object_set_new(record, key, json_figure(figure, id));
        if (figure_remark(figure))
            json_object_set_new(reasons, key, json_text(figure_remark(figure)));
    }
    json_object_set_new(record, "reasons", reasons);
    return record;
}

static json_t *json_on_platform(const struct component_model *model,
                                const struct measurement *measurement,
                                const struct call_usage *usage, enum figure_group group)
{
    json_t *record =
        JSON_RECORD({"platform", json_text(model->platforms[measurement->platform].name)});

    if (group == GROUP_CPU)
        json_object_set_new(record, "calls", json_count(usage->calls));
    if (group == GROUP_CPU && usage == &measurement->usage) {
        json_object_set_new(record, "rounds", json_count(measurement->rounds));
        json_object_set_new(record, "saturated", json_boolean(measurement->is_saturated));
    }
    return with_figures(record, usage->figures, group);
}

static json_t *json_group(const struct component_model *model,
                          const struct provided_function *function, enum figure_group group)
{
    json_t *entries = checked(json_array());
    struct call_figure pooled[FIGURE_COUNT];

    for (size_t i = 0; i < function->measurement_count; i++) {
        const struct measurement *measurement = &function->measurements[i];
        json_array_append_new(entries,
                              json_on_platform(model, measurement, &measurement->usage, group));
    }
    if (figure_group_is_listed(group))
        return entries;

    for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
        pooled[id] = figure_over_platforms(function, id);
    json_t *record = with_figures(checked(json_object()), pooled, group);
    if (function->measurement_count > 1)
        json_object_set(record, "platforms", entries);
    json_decref(entries);
    return record;
}

static json_t *json_condition(const struct component_model *model,
                              const struct measurement *measurement,
                              const struct condition *condition)
{
    const struct call_usage *usage = &condition->usage;
    json_t *record = JSON_RECORD({"parameter", json_text(condition->parameter)},
                                 {"intervalFrom", json_amount(condition->from)},
                                 {"intervalUpto", json_amount(condition->upto)});

    for (enum figure_group group = 0; group < GROUP_COUNT; group++)
        json_object_set_new(
            record, figure_group_keys[group],
            figure_group_is_listed(group)
                ? checked(json_pack("[o]", json_on_platform(model, measurement, usage, group)))
                : with_figures(checked(json_object()), usage->figures, group));
    return record;
}

static json_t *json_growth(const char *platform, const struct figure_growth *growth)
{
    const struct growth *curve = &growth->curve;

    return JSON_RECORD(
        {"platform", json_text(platform)}, {"parameter", json_text(growth->parameter)},
        {"figure", json_text(figure_kinds[growth->figure].name)},
        {"shape", json_text(growth_shape_names[curve->shape])},
        {"constant", json_amount(curve->constant)}, {"factor", json_amount(curve->factor)},
        {"error", json_measure(curve->error, 6)}, {"points", json_count(curve->point_count)},
        {"from", json_amount(curve->from)}, {"upto", json_amount(curve->upto)});
}

static void print_function(struct printer *printer, const struct component_model *model,
                           const struct provided_function *function)
{
    const struct measurement *measurements = function->measurements;

    printer_begin_object(printer);
    printer_member(printer, "name", json_text(function->name));
    printer_member(printer, "file", json_text(function->file));
    for (enum figure_group group = 0; group < GROUP_COUNT; group++)
        printer_member(printer, figure_group_keys[group], json_group(model, function, group));

    printer_begin_array(printer, "Condition");
    for (size_t i = 0; i < function->measurement_count; i++)
        for (size_t j = 0; j < measurements[i].condition_count; j++)
            printer_element(
                printer, json_condition(model, &measurements[i], &measurements[i].conditions[j]));
    printer_end_array(printer);

    printer_begin_array(printer, "growth");
    for (size_t i = 0; i < function->measurement_count; i++)
        for (size_t j = 0; j < measurements[i].growth_count; j++)
            printer_element(printer, json_growth(model->platforms[measurements[i].platform].name,
                                                 &measurements[i].growths[j]));
    printer_end_array(printer);
    printer_end_object(printer);
}

void component_model_write(const struct component_model *model, FILE *out)
{
    struct printer printer;

    printer_begin(&printer, out, COMPONENT_MODEL_FORMAT, COMPONENT_MODEL_VERSION);
    printer_begin_array(&printer, "platforms");
    for (size_t i = 0; i < model->platform_count; i++) {
        json_t *record = JSON_RECORD({"name", json_text(model->platforms[i].name)});

        json_object_update_new(record, platform_json(&model->platforms[i].machine));
        printer_element(&printer, record);
    }
    printer_end_array(&printer);

    printer_begin_array(&printer, "components");
    for (size_t i = 0; i < model->component_count; i++) {
        const struct component *component = &model->components[i];

        printer_begin_object(&printer);
        printer_member(&printer, "name", json_text(component->name));
        printer_begin_array(&printer, "functions");
        for (size_t j = 0; j < component->function_count; j++)
            print_function(&printer, model, &component->functions[j]);
        printer_end_array(&printer);
        printer_end_object(&printer);
    }
    printer_end_array(&printer);
    printer_end(&printer);
}
