/* The one reader of component models. docs/model-format.md describes the file. */
#include "analysis/lib/component/component.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/document.h"
#include "analysis/lib/base/fields.h"
#include "analysis/lib/base/map.h"
#include "analysis/lib/machine/platform-json.h"

/* Past any count of 64 bits, and low enough that sums and products of figures stay finite. */
#define NUMBER_LIMIT 1e30

/* Each pointer is to the innermost thing of its kind that is being read. */
struct reader {
    struct component_model *model;
    struct component *component;
    struct provided_function *function;
    struct measurement *measurement; /* of a condition, once its cpuUsage has named the platform */
    struct call_usage *usage;
    enum figure_group group;
    size_t entry_count;     /* of the group, so far */
    struct map platforms;   /* by name */
    struct map components;  /* likewise */
    struct map functions;   /* of the component */
    struct map last_bounds; /* the function's latest condition, by platform and parameter */
};

static double field_signed(struct fields *fields, const json_t *record, const char *key)
{
    const json_t *value = json_object_get(record, key);

    if (json_is_number(value) && isfinite(json_number_value(value)))
        return json_number_value(value);
    fields_reject(fields, key, value, "a number");
    return 0;
}

static char *field_new_name(struct fields *fields, const json_t *record, struct map *names,
                            size_t index)
{
    const char *name = field_string(fields, record, "name");
    size_t *known = map_at(names, name, strlen(name));

    if (!*name || *known != NO_INDEX)
        fields_reject(fields, "name", json_object_get(record, "name"),
                      *name ? "a name that no earlier entry has" : "a name");
    *known = index;
    return xstrdup(name);
}

static void read_platform(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;
    struct component_model *model = reader->model;
    struct named_platform *platform = APPEND(model->platforms, model->platform_count);

    platform->name = field_new_name(fields, record, &reader->platforms, model->platform_count - 1);
    platform->machine = platform_from_json(fields, record);
}

static void read_figure(struct fields *fields, const json_t *record, void *data)
{
    struct call_figure *figure = data;

    figure->avg = field_figure(fields, record, "avg");
    figure->min = field_figure(fields, record, "min");
    figure->max = field_figure(fields, record, "max");
    figure->source = field_choice(fields, record, "source", figure_source_names, SOURCE_COUNT);
    if (figure->max > NUMBER_LIMIT)
        fields_fail(fields, "max", "found %g, expected at most %g", figure->max, NUMBER_LIMIT);
    if (figure->avg < figure->min || figure->avg > figure->max)
        fields_fail(fields, "avg", "found %.15g, expected a number from min (%.15g) to max (%.15g)",
                    figure->avg, figure->min, figure->max);
}

static void read_reasons(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;

    for (size_t id = 0; id < FIGURE_COUNT; id++)
        if (figure_kinds[id].group == reader->group)
            reader->usage->figures[id].reason =
                field_copy_or_null(fields, record, figure_kinds[id].key);
}

static void read_figures(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;

    if (!field_is_absent(record, "reasons"))
        field_record(fields, record, "reasons", read_reasons, reader);
    for (size_t id = 0; id < FIGURE_COUNT; id++) {
        struct call_figure *figure = &reader->usage->figures[id];

        if (figure_kinds[id].group == reader->group &&
            !field_is_absent(record, figure_kinds[id].key))
            field_record(fields, record, figure_kinds[id].key, read_figure, figure);
    }
}

static size_t field_platform(struct fields *fields, const json_t *record,
                             const struct reader *reader)
{
    const char *name = field_string(fields, record, "platform");
    size_t platform = map_get(&reader->platforms, name, strlen(name));

    if (platform == NO_INDEX)
        fields_reject(fields, "platform", json_object_get(record, "platform"),
                      "the name of one of the platforms");
    return platform;
}

/* NULL after a fault. */
static struct measurement *field_measurement(struct fields *fields, const json_t *record,
                                             const struct reader *reader)
{
    const struct measurement *measurement =
        measurement_on(reader->function, field_platform(fields, record, reader));

    if (!measurement)
        fields_reject(fields, "platform", json_object_get(record, "platform"),
                      "a platform that the function's cpuUsage has");
    return (struct measurement *)measurement;
}

static void read_cpu_entry(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;
    struct provided_function *function = reader->function;
    size_t platform = field_platform(fields, record, reader);

    if (measurement_on(function, platform))
        fields_reject(fields, "platform", json_object_get(record, "platform"),
                      "a platform that no earlier entry has");

    struct measurement *measurement = APPEND(function->measurements, function->measurement_count);
    measurement->platform = platform;
    measurement->usage.calls = field_number(fields, record, "calls", 1, INT64_MAX);
    measurement->rounds = field_is_absent(record, "rounds")
                              ? 1
                              : field_number(fields, record, "rounds", 1, INT64_MAX);
    measurement->is_saturated = field_flag(fields, record, "saturated");
    reader->usage = &measurement->usage;
    read_figures(fields, record, reader);
}

static bool has_group(const struct call_usage *usage, enum figure_group group)
{
    for (size_t id = 0; id < FIGURE_COUNT; id++)
        if (figure_kinds[id].group == group &&
            (usage->figures[id].source != SOURCE_NONE || usage->figures[id].reason))
            return true;
    return false;
}

static void read_other_entry(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;
    struct measurement *measurement = field_measurement(fields, record, reader);

    if (measurement && has_group(&measurement->usage, reader->group))
        fields_reject(fields, "platform", json_object_get(record, "platform"),
                      "a platform that no earlier entry has");
    if (!measurement || fields->failed)
        return;
    reader->usage = &measurement->usage;
    read_figures(fields, record, reader);
}

/* Without a list, the figures hold for every platform. */
static void read_pooled(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;

    if (!field_is_absent(record, "platforms")) {
        field_records(fields, record, "platforms", read_other_entry, reader);
        return;
    }
    for (size_t i = 0; i < reader->function->measurement_count; i++) {
        reader->usage = &reader->function->measurements[i].usage;
        read_figures(fields, record, reader);
    }
}

static void read_condition_entry(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;
    struct measurement *measurement = field_measurement(fields, record, reader);

    if (reader->entry_count++ > 0 || (reader->measurement && measurement != reader->measurement))
        fields_fail(fields, "platform", "found a second platform, expected one in each Condition");
    if (fields->failed)
        return;
    reader->measurement = measurement;
    if (reader->group == GROUP_CPU)
        reader->usage->calls = field_number(fields, record, "calls", 1, INT64_MAX);
    read_figures(fields, record, reader);
}

/* Only cpuUsage must be there. */
static void read_groups(struct fields *fields, const json_t *record, struct reader *reader,
                        record_reader *const readers[GROUP_COUNT])
{
    for (reader->group = 0; reader->group < GROUP_COUNT; reader->group++) {
        const char *key = figure_group_keys[reader->group];

        reader->entry_count = 0;
        if (reader->group != GROUP_CPU && field_is_absent(record, key))
            continue;
        if (figure_group_is_listed(reader->group))
            field_records(fields, record, key, readers[reader->group], reader);
        else
            field_record(fields, record, key, readers[reader->group], reader);
    }
}

static void add_condition(struct fields *fields, struct reader *reader,
                          const struct condition *condition)
{
    struct measurement *measurement = reader->measurement;
    char *key = xformat("%zu %s", measurement->platform, condition->parameter);
    size_t *last = map_at(&reader->last_bounds, key, strlen(key));

    if (*last != NO_INDEX && condition->from <= measurement->conditions[*last].upto)
        fields_fail(fields, "intervalFrom", "found %.15g, expected more than %.15g, where %s",
                    condition->from, measurement->conditions[*last].upto,
                    "the parameter's last interval ended");
    *last = measurement->condition_count;
    *APPEND(measurement->conditions, measurement->condition_count) = *condition;
    free(key);
}

static void read_condition(struct fields *fields, const json_t *record, void *data)
{
    static record_reader *const readers[GROUP_COUNT] = {read_condition_entry, read_condition_entry,
                                                        read_figures, read_figures};
    struct reader *reader = data;
    struct condition condition = {.parameter = xstrdup(field_string(fields, record, "parameter"))};

    condition.from = field_signed(fields, record, "intervalFrom");
    condition.upto = field_signed(fields, record, "intervalUpto");
    if (condition.upto < condition.from)
        fields_fail(fields, "intervalUpto", "found %.15g, expected intervalFrom (%.15g) or more",
                    condition.upto, condition.from);

    reader->measurement = NULL;
    reader->usage = &condition.usage;
    read_groups(fields, record, reader, readers);
    reader->usage = NULL;
    if (condition.usage.calls == 0)
        fields_fail(fields, "cpuUsage", "found no entry, expected one");
    if (reader->measurement)
        add_condition(fields, reader, &condition);
    else
        condition_free(&condition);
}

static void read_growth(struct fields *fields, const json_t *record, void *data)
{
    struct measurement *measurement = field_measurement(fields, record, data);
    const char *figure_names[FIGURE_COUNT];

    if (!measurement)
        return;
    for (size_t id = 0; id < FIGURE_COUNT; id++)
        figure_names[id] = figure_kinds[id].name;

    struct figure_growth *growth = APPEND(measurement->growths, measurement->growth_count);
    struct growth *curve = &growth->curve;
    growth->parameter = xstrdup(field_string(fields, record, "parameter"));
    growth->figure = field_choice(fields, record, "figure", figure_names, FIGURE_COUNT);
    curve->shape = field_choice(fields, record, "shape", growth_shape_names, SHAPE_COUNT);
    curve->constant = field_signed(fields, record, "constant");
    curve->factor = field_signed(fields, record, "factor");
    curve->error = field_figure(fields, record, "error");
    curve->point_count = field_count(fields, record, "points");
    curve->from = field_signed(fields, record, "from");
    curve->upto = field_signed(fields, record, "upto");
    if (curve->upto < curve->from)
        fields_fail(fields, "upto", "found %.15g, expected `from` (%.15g) or more", curve->upto,
                    curve->from);
}

static void explain_gaps(struct call_usage *usage)
{
    for (size_t id = 0; id < FIGURE_COUNT; id++)
        if (usage->figures[id].source == SOURCE_NONE && !usage->figures[id].reason)
            usage->figures[id].reason = xstrdup(FIGURE_NO_REASON);
}

static void read_function(struct fields *fields, const json_t *record, void *data)
{
    static record_reader *const readers[GROUP_COUNT] = {read_cpu_entry, read_other_entry,
                                                        read_pooled, read_pooled};
    struct reader *reader = data;
    struct component *component = reader->component;
    struct provided_function *function = APPEND(component->functions, component->function_count);

    reader->function = function;
    function->name = field_new_name(fields, record, &reader->functions, 0);
    function->file = field_copy_or_null(fields, record, "file");
    read_groups(fields, record, reader, readers);
    if (!field_is_absent(record, "Condition"))
        field_records(fields, record, "Condition", read_condition, reader);
    if (!field_is_absent(record, "growth"))
        field_records(fields, record, "growth", read_growth, reader);
    map_free(&reader->last_bounds);

    for (size_t i = 0; i < function->measurement_count; i++) {
        struct measurement *measurement = &function->measurements[i];

        explain_gaps(&measurement->usage);
        for (size_t j = 0; j < measurement->condition_count; j++)
            explain_gaps(&measurement->conditions[j].usage);
    }
}

static void read_component(struct fields *fields, const json_t *record, void *data)
{
    struct reader *reader = data;

    reader->component = APPEND(reader->model->components, reader->model->component_count);
    reader->component->name = field_new_name(fields, record, &reader->components, 0);
    field_records(fields, record, "functions", read_function, reader);
    map_free(&reader->functions);
}

bool component_model_read(struct component_model *model, const json_t *document, const char *path,
                          struct error *error)
{
    struct fields fields = {.error = error};
    struct reader reader = {.model = model};
    size_t platform_count = json_array_size(json_object_get(document, "platforms"));

    if (platform_count > PLATFORM_LIMIT)
        fields_fail(&fields, "platforms", "found %zu, expected at most %d", platform_count,
                    PLATFORM_LIMIT);
    field_records(&fields, document, "platforms", read_platform, &reader);
    field_records(&fields, document, "components", read_component, &reader);
    map_free(&reader.platforms);
    map_free(&reader.components);
    if (fields.failed) {
        component_model_free(model);
        return path && error_prefix(error, "%s", path);
    }
    component_model_sort(model);
    return true;
}

bool component_model_load(struct component_model *model, const char *path, struct error *error)
{
    json_t *document = document_load(strcmp(path, "-") == 0 ? "/dev/stdin" : path,
                                     COMPONENT_MODEL_FORMAT, COMPONENT_MODEL_VERSION, error);
    bool ok = document && component_model_read(model, document, path, error);

    json_decref(document);
    return ok;
}
