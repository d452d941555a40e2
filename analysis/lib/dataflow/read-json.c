/* The one reader of a graph in JSON. */
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/choices.h"
#include "analysis/lib/base/document.h"
#include "analysis/lib/dataflow/graph.h"
#include "analysis/lib/units/dimension.h"

#define SHAPE                                                                                      \
    "{\"channels\": [{\"from\": \"A\", \"to\": \"B\", \"produce\": 3, \"consume\": 2, "            \
    "\"initial\": 0}]}"

struct reading {
    struct dataflow *graph;
    bool lists_actors; /* otherwise the channels introduce them */
};

static void read_requirement(struct fields *fields, const json_t *record, struct dataflow *graph,
                             bool is_on_channel, size_t index)
{
    double rate = field_dimension(fields, record, "require", DIMENSION_RATE, false);

    if (rate > 0)
        *APPEND(graph->requirements, graph->requirement_count) =
            (struct sdf_requirement){is_on_channel, index, rate};
}

static void read_actor(struct fields *fields, const json_t *record, void *data)
{
    struct dataflow *graph = data;
    size_t index = graph->actors.count;
    struct error error;

    REFUSE_UNKNOWN(fields, record, "name", "time", "require");
    if (!dataflow_add_actor(graph, field_string(fields, record, "name"), &error)) {
        fields_fail(fields, "name", "%s", error.message);
        return;
    }
    if (!field_is_absent(record, "time"))
        graph->times_ns[index] = field_dimension(fields, record, "time", DIMENSION_TIME, true);
    read_requirement(fields, record, graph, false, index);
}

/* "A" is short for {"name": "A"}. */
static void spell_out_actors(json_t *actors)
{
    for (size_t i = 0; i < json_array_size(actors) && i <= SDF_MAX_ACTORS; i++) {
        json_t *actor = json_array_get(actors, i);
        if (json_is_string(actor))
            json_array_set_new(actors, i, JSON_RECORD({"name", json_incref(actor)}));
    }
}

static size_t read_end(struct fields *fields, const json_t *record, const char *key,
                       const struct reading *reading)
{
    struct dataflow *graph = reading->graph;
    struct error error;

    if (field_is_absent(record, key))
        return SDF_NONE;

    const char *name = field_string(fields, record, key);
    bool is_new =
        !reading->lists_actors && map_get(&graph->actor_index, name, strlen(name)) == NO_INDEX;
    size_t actor = NO_INDEX;
    if (!is_new || dataflow_add_actor(graph, name, &error))
        actor = dataflow_find_actor(graph, name, &error);
    if (actor == NO_INDEX)
        fields_fail(fields, key, "%s", error.message);
    return actor;
}

static uint64_t read_rate(struct fields *fields, const json_t *record, const char *key,
                          const char *end)
{
    /* A null may be a rate that is missing, so it does not pass for 1. */
    if (!json_object_get(record, key) ||
        (field_is_absent(record, key) && field_is_absent(record, end)))
        return 1;
    if (field_is_absent(record, end))
        fields_fail(fields, end, "found nothing, expected the actor that is to %s", key);
    return field_number(fields, record, key, 1, SDF_MAX_COUNT);
}

static void read_channel(struct fields *fields, const json_t *record, void *data)
{
    const struct reading *reading = data;
    struct dataflow *graph = reading->graph;
    struct sdf_channel channel = {0};
    struct error error;

    REFUSE_UNKNOWN(fields, record, "name", "from", "to", "produce", "consume", "initial",
                   "require");
    if (field_is_absent(record, "from") && field_is_absent(record, "to"))
        fields_reject(fields, "from", NULL, "an actor's name");
    if (!field_is_absent(record, "name"))
        channel.name = field_string(fields, record, "name");
    channel.from = read_end(fields, record, "from", reading);
    channel.to = read_end(fields, record, "to", reading);
    channel.push = read_rate(fields, record, "produce", "from");
    channel.pop = read_rate(fields, record, "consume", "to");
    if (!field_is_absent(record, "initial"))
        channel.initial_tokens = field_number(fields, record, "initial", 0, SDF_MAX_COUNT);
    read_requirement(fields, record, graph, true, graph->channel_names.count);
    if (!fields->failed && !dataflow_add_channel(graph, channel, &error))
        fields_fail(fields, "name", "%s", error.message);
}

bool dataflow_read_json(struct dataflow *graph, struct text *content, const char *path,
                        struct error *error)
{
    json_t *document = document_parse_written(
        content, path, (struct document_kind){DATAFLOW_FORMAT, DATAFLOW_VERSION},
        "SDF3 XML, or a graph such as " SHAPE, error);

    if (!document)
        return false;

    struct fields fields = {.error = error};
    struct reading reading = {graph, !field_is_absent(document, "actors")};
    REFUSE_UNKNOWN(&fields, document, "format", "version", "name", "actors", "channels", "require");
    graph->name = field_copy_or_null(&fields, document, "name");
    graph->iterations_per_second =
        field_dimension(&fields, document, "require", DIMENSION_RATE, false);
    spell_out_actors(json_object_get(document, "actors"));
    if (reading.lists_actors)
        field_records(&fields, document, "actors", read_actor, graph);
    if (!reading.lists_actors || !field_is_absent(document, "channels"))
        field_records(&fields, document, "channels", read_channel, &reading);
    json_decref(document);
    return !fields.failed ||
           error_set(error, "%s: %s. A graph looks like " SHAPE, path, error->message);
}
