/* The one reader of a system's description. */
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/choices.h"
#include "analysis/lib/base/document.h"
#include "analysis/lib/compose/system.h"
#include "analysis/lib/units/dimension.h"

#define MOST_COST 1e15

enum {
    MOST_CORES = 1000000,
    MOST_REPEATS = 1000000000,
};

static char *read_name(struct fields *fields, const json_t *record, const char *key)
{
    const char *name = field_string(fields, record, key);

    if (!*name)
        fields_reject(fields, key, json_object_get(record, key), "a name");
    return xstrdup(name);
}

static char *read_optional_name(struct fields *fields, const json_t *record, const char *key)
{
    return field_is_absent(record, key) ? NULL : read_name(fields, record, key);
}

static uint64_t read_count(struct fields *fields, const json_t *record, const char *key,
                           uint64_t least, uint64_t most)
{
    return field_is_absent(record, key) ? least : field_number(fields, record, key, least, most);
}

static void read_list(struct fields *fields, const json_t *record, const char *key, size_t most,
                      record_reader *read, struct system *system)
{
    const json_t *list = json_object_get(record, key);
    size_t count = json_array_size(list);

    if (json_is_array(list) && (count == 0 || count > most))
        fields_fail(fields, key, "found %zu, expected from 1 to %zu", count, most);
    field_records(fields, record, key, read, system);
}

static void read_processor(struct fields *fields, const json_t *record, void *data)
{
    struct system *system = data;
    struct processor *processor = APPEND(system->processors, system->processor_count);

    REFUSE_UNKNOWN(fields, record, "name", "platform", "frequency", "cores", "memory", "bus",
                   "cost");
    processor->name = read_name(fields, record, "name");
    processor->platform = read_optional_name(fields, record, "platform");
    processor->frequency_hz =
        field_dimension(fields, record, "frequency", DIMENSION_FREQUENCY, false);
    processor->core_count = read_count(fields, record, "cores", 1, MOST_CORES);
    processor->memory_bytes = field_dimension(fields, record, "memory", DIMENSION_SIZE, false);
    processor->bus_bytes_per_s = field_dimension(fields, record, "bus", DIMENSION_BANDWIDTH, false);
    processor->cost = field_figure_or(fields, record, "cost", 1);
    if (processor->cost > MOST_COST)
        fields_reject(fields, "cost", json_object_get(record, "cost"), "at most 10^15");
    for (const struct processor *other = system->processors; other < processor; other++)
        if (strcmp(other->name, processor->name) == 0)
            fields_reject(fields, "name", json_object_get(record, "name"),
                          "a name that no other processor has");
}

static void read_parameter(struct fields *fields, const json_t *record, struct flow_step *step)
{
    json_t *object = json_object_get(record, "parameter");
    void *member = json_object_iter(object);

    if (json_object_size(object) != 1 || !json_is_number(json_object_iter_value(member))) {
        fields_reject(fields, "parameter", object,
                      "one name with a number, as {\"pixels\": 307200}");
        return;
    }
    step->parameter = xstrdup(json_object_iter_key(member));
    step->value = json_number_value(json_object_iter_value(member));
}

static void read_step(struct fields *fields, const json_t *record, void *data)
{
    struct system *system = data;
    struct flow_step *step = APPEND(system->steps, system->step_count);

    REFUSE_UNKNOWN(fields, record, "function", "component", "repeat", "parameter", "output");
    step->function = read_name(fields, record, "function");
    step->component = read_optional_name(fields, record, "component");
    step->repeat = read_count(fields, record, "repeat", 1, MOST_REPEATS);
    step->output_bytes = field_dimension(fields, record, "output", DIMENSION_SIZE, true);
    if (!field_is_absent(record, "parameter"))
        read_parameter(fields, record, step);
}

static double read_period(struct fields *fields, const json_t *record)
{
    double rate = field_dimension(fields, record, "rate", DIMENSION_RATE, false);
    double period_ns = field_dimension(fields, record, "period", DIMENSION_TIME, false);

    if (rate > 0 && period_ns > 0)
        fields_fail(fields, "period", "found it beside a rate, expected one of the two");
    else if (rate == 0 && period_ns == 0)
        fields_reject(fields, "rate", NULL, "a rate such as \"30/s\", or a period");
    return rate > 0 ? 1e9 / rate : period_ns;
}

static void read_flow(struct fields *fields, const json_t *record, void *data)
{
    struct system *system = data;
    struct flow *flow = APPEND(system->flows, system->flow_count);

    REFUSE_UNKNOWN(fields, record, "name", "rate", "period", "deadline", "priority", "steps");
    flow->name = read_name(fields, record, "name");
    flow->period_ns = read_period(fields, record);
    flow->deadline_ns = field_dimension(fields, record, "deadline", DIMENSION_TIME, false);
    flow->priority = read_count(fields, record, "priority", 0, INT64_MAX);
    flow->first_step = system->step_count;
    read_list(fields, record, "steps", STEP_LIMIT, read_step, system);
    flow->step_count = system->step_count - flow->first_step;
    if (system->step_count > STEP_LIMIT)
        fields_fail(fields, "steps", "found %zu in the flows so far, expected at most %d in all",
                    system->step_count, STEP_LIMIT);
    for (const struct flow *other = system->flows; other < flow; other++)
        if (strcmp(other->name, flow->name) == 0)
            fields_reject(fields, "name", json_object_get(record, "name"),
                          "a name that no other flow has");
}

static void read_crossing(struct fields *fields, const json_t *record, void *data)
{
    struct system *system = data;

    REFUSE_UNKNOWN(fields, record, "latency", "bandwidth");
    system->crossing_ns = field_dimension(fields, record, "latency", DIMENSION_TIME, true);
    system->crossing_bytes_per_s =
        field_dimension(fields, record, "bandwidth", DIMENSION_BANDWIDTH, false);
}

static void read_place(struct fields *fields, const char *component, const json_t *name,
                       struct system *system)
{
    struct error error;

    if (!json_is_string(name))
        fields_reject(fields, component, name, "a processor's name, or an array of one or more");
    else if (!system_allow(system, component, json_string_value(name), &error))
        fields_fail(fields, component, "%s", error.message);
}

static void read_mapping(struct fields *fields, const json_t *record, void *data)
{
    const char *component;
    const json_t *places;

    json_object_foreach((json_t *)record, component, places)
    {
        if (json_object_size(record) > STEP_LIMIT)
            fields_fail(fields, component, "found it among %zu components, expected at most %d",
                        json_object_size(record), STEP_LIMIT);
        if (fields->failed)
            return;
        if (json_array_size(places) == 0)
            read_place(fields, component, places, data);
        for (size_t i = 0; i < json_array_size(places) && !fields->failed; i++)
            read_place(fields, component, json_array_get(places, i), data);
    }
}

static void read_models(struct fields *fields, const json_t *document, const char *path,
                        struct strings *paths)
{
    const json_t *names = json_object_get(document, "models");
    int folder_length = (int)(base_name(path) - path);

    if (!json_is_array(names))
        fields_reject(fields, "models", names, "an array of paths");
    for (size_t i = 0; i < json_array_size(names) && !fields->failed; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        char *place = xformat("models[%zu]", i);
        if (!name || !*name)
            fields_reject(fields, place, json_array_get(names, i), "a path");
        else
            strings_add_owned(paths,
                              xformat("%.*s%s", *name == '/' ? 0 : folder_length, path, name));
        free(place);
    }
}

bool system_load(struct system *system, const char *path, struct error *error)
{
    json_t *document = document_load(path, SYSTEM_FORMAT, SYSTEM_VERSION, error);
    struct fields fields = {.error = error};

    if (!document)
        return false;
    REFUSE_UNKNOWN(&fields, document, "format", "version", "models", "processors", "flows",
                   "crossing", "mapping");
    if (!field_is_absent(document, "models"))
        read_models(&fields, document, path, &system->model_paths);
    read_list(&fields, document, "processors", PROCESSOR_LIMIT, read_processor, system);
    read_list(&fields, document, "flows", STEP_LIMIT, read_flow, system);
    if (!field_is_absent(document, "crossing"))
        field_record(&fields, document, "crossing", read_crossing, system);
    if (!field_is_absent(document, "mapping"))
        field_record(&fields, document, "mapping", read_mapping, system);
    json_decref(document);
    return !fields.failed || error_prefix(error, "%s", path);
}
