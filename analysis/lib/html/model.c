#include "analysis/lib/html/model.h"

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/number.h"

json_t *page_unit_json(enum figure_id id)
{
    static const char *const names[] = {
        [UNIT_NS] = "ns", [UNIT_EVENTS] = "events", [UNIT_RATIO] = "ratio", [UNIT_BYTES] = "bytes"};

    return json_text(names[figure_kinds[id].unit]);
}

static json_t *platforms_json(const struct component_model *model)
{
    json_t *rows = rows_new();

    for (size_t i = 0; i < model->platform_count; i++) {
        const struct platform *machine = &model->platforms[i].machine;
        json_t *caches = json_array();
        for (size_t level = 0; level < CACHE_LEVELS; level++)
            json_array_append_new(caches, json_known_count(machine->cache_bytes[level]));
        rows_add(rows,
                 JSON_RECORD({"name", json_text(model->platforms[i].name)},
                             {"cpu", json_text(machine->cpu)},
                             {"frequency_hz", json_known_count(machine->frequency_hz)},
                             {"cores", json_known_count(machine->core_count)},
                             {"threads", json_known_count(machine->thread_count)},
                             {"caches", caches}, {"line", json_known_count(machine->line_bytes)}));
    }
    return rows;
}

static json_t *kinds_json(void)
{
    json_t *rows = rows_new();

    for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
        rows_add(rows, JSON_RECORD({"name", json_text(figure_kinds[id].name)},
                                   {"unit", page_unit_json(id)}));
    return rows;
}

static json_t *amount_json(const struct call_figure *figure, double amount)
{
    return figure->source ? json_double(amount) : json_null();
}

static json_t *figures_json(const struct call_usage *usage)
{
    json_t *rows = rows_new();

    for (enum figure_id id = 0; id < FIGURE_COUNT; id++) {
        const struct call_figure *figure = &usage->figures[id];
        rows_add(rows, JSON_RECORD({"avg", amount_json(figure, figure->avg)},
                                   {"min", amount_json(figure, figure->min)},
                                   {"max", amount_json(figure, figure->max)},
                                   {"source", json_text(figure_source_names[figure->source])},
                                   {"reason", json_text(figure_remark(figure))}));
    }
    return rows;
}

static json_t *conditions_json(const struct measurement *measurement)
{
    json_t *records = json_array();

    for (size_t i = 0; i < measurement->condition_count; i++) {
        const struct condition *condition = &measurement->conditions[i];
        json_array_append_new(records, JSON_RECORD({"parameter", json_text(condition->parameter)},
                                                   {"from", json_double(condition->from)},
                                                   {"upto", json_double(condition->upto)},
                                                   {"calls", json_count(condition->usage.calls)},
                                                   {"figures", figures_json(&condition->usage)}));
    }
    return records;
}

static json_t *growths_json(const struct measurement *measurement)
{
    json_t *rows = rows_new();

    for (size_t i = 0; i < measurement->growth_count; i++) {
        const struct figure_growth *growth = &measurement->growths[i];
        const struct growth *curve = &growth->curve;
        rows_add(rows,
                 JSON_RECORD({"parameter", json_text(growth->parameter)},
                             {"figure", json_count(growth->figure)},
                             {"shape", json_text(growth_shape_names[curve->shape])},
                             {"constant", json_double(curve->constant)},
                             {"factor", json_double(curve->factor)},
                             {"error", json_double(curve->error)},
                             {"from", json_double(curve->from)}, {"upto", json_double(curve->upto)},
                             {"text", json_owned_text(growth_text(curve, growth->parameter))}));
    }
    return rows;
}

/* A function that was never called has a row with no platform, calls or figures. */
static json_t *row_json(const struct component_model *model, const struct component *component,
                        const struct provided_function *function,
                        const struct measurement *measurement)
{
    bool is_called = measurement->usage.calls > 0;

    return JSON_RECORD(
        {"component", json_text(component->name)}, {"name", json_text(function->name)},
        {"file", json_text(function->file)},
        {"platform", json_text(is_called ? model->platforms[measurement->platform].name : NULL)},
        {"calls", json_count(measurement->usage.calls)},
        {"rounds", json_count(measurement->rounds)},
        {"is_saturated", json_boolean(measurement->is_saturated)},
        {"figures", is_called ? figures_json(&measurement->usage) : json_array()},
        {"conditions", conditions_json(measurement)}, {"growths", growths_json(measurement)});
}

void page_add_model(struct page *page, const struct component_model *model)
{
    static const struct measurement never_called;
    json_t *records = json_array();
    size_t functions = 0;

    for (size_t i = 0; i < model->component_count; i++) {
        const struct component *component = &model->components[i];
        for (size_t j = 0; j < component->function_count; j++, functions++) {
            const struct provided_function *function = &component->functions[j];
            if (function->measurement_count == 0)
                json_array_append_new(records, row_json(model, component, function, &never_called));
            for (size_t k = 0; k < function->measurement_count; k++)
                json_array_append_new(
                    records, row_json(model, component, function, &function->measurements[k]));
        }
    }
    page_put(page, "model",
             JSON_RECORD({"platforms", platforms_json(model)}, {"kinds", kinds_json()},
                         {"functions", records}));
    page_add_fact(page, FACT_PLAIN, "%zu function%s in %zu component%s, on %zu platform%s",
                  functions, plural(functions), model->component_count,
                  plural(model->component_count), model->platform_count,
                  plural(model->platform_count));
    page_add_fact(page, FACT_PLAIN, "Figures are of one call, with its callees");
}
