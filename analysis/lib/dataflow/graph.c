#include "analysis/lib/dataflow/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/choices.h"
#include "analysis/lib/base/file.h"
#include "analysis/lib/base/span.h"
#include "analysis/lib/units/dimension.h"
#include "runtime/common/encoding.h"

static size_t look_up(const struct map *index, const char *name)
{
    return map_get(index, name, strlen(name));
}

static bool add_name(struct strings *names, struct map *index, const char *name, const char *kind,
                     size_t limit, struct error *error)
{
    if (!*name)
        return error_set(error, "found an empty name, expected the %s's name", kind);
    if (look_up(index, name) != NO_INDEX)
        return error_set(error, "found a second %s '%.200s', expected a name of its own", kind,
                         name);
    if (names->count == limit)
        return error_set(error, "found another %s, expected at most %zu", kind, limit);
    *map_at(index, name, strlen(name)) = names->count;
    strings_add(names, name);
    return true;
}

bool dataflow_add_actor(struct dataflow *graph, const char *name, struct error *error)
{
    size_t count = graph->actors.count;

    if (!add_name(&graph->actors, &graph->actor_index, name, "actor", SDF_MAX_ACTORS, error))
        return false;
    *APPEND(graph->times_ns, count) = NAN;
    return true;
}

/* A parallel channel is told apart by its place in the file. */
static char *default_name(const struct dataflow *graph, const struct sdf_channel *channel)
{
    struct text name = {0};

    text_format(&name, "%s->%s",
                channel->from == SDF_NONE ? "" : graph->actors.items[channel->from],
                channel->to == SDF_NONE ? "" : graph->actors.items[channel->to]);
    if (look_up(&graph->channel_index, name.data) != NO_INDEX)
        text_format(&name, "#%zu", graph->channel_names.count + 1);
    return name.data;
}

bool dataflow_add_channel(struct dataflow *graph, struct sdf_channel channel, struct error *error)
{
    size_t count = graph->channel_names.count;
    char *name = channel.name ? xstrdup(channel.name) : default_name(graph, &channel);
    bool ok = add_name(&graph->channel_names, &graph->channel_index, name, "channel",
                       SDF_MAX_CHANNELS, error);

    free(name);
    if (!ok)
        return false;
    channel.name = graph->channel_names.items[count];
    *APPEND(graph->channels, count) = channel;
    return true;
}

static void offer_all(struct choices *choices, const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++)
        choices_offer(choices, names->items[i]);
}

size_t dataflow_find_actor(const struct dataflow *graph, const char *name, struct error *error)
{
    struct choices choices = {.nearest.typed = name};
    size_t actor = look_up(&graph->actor_index, name);

    if (actor == NO_INDEX) {
        offer_all(&choices, &graph->actors);
        choices_refuse(&choices, "actor", "of the graph", error);
    }
    return actor;
}

static bool read_content(struct dataflow *graph, struct text *content, const char *path,
                         double clock_hz, struct error *error)
{
    bool was_utf16 = file_decode(content);
    struct span text = span_trim(utf8_unmarked(span_of_text(content)));

    if (text.length && text.text[0] == '<') {
        graph->clock_hz = clock_hz > 0 ? clock_hz : 1e9;
        return dataflow_read_sdf3(graph, content, was_utf16, path, error);
    }
    if (!dataflow_read_json(graph, content, path, error))
        return false;
    return clock_hz == 0 ||
           error_set(error, "%s: found JSON, whose times have units; --clock is for SDF3", path);
}

bool dataflow_load(struct dataflow *graph, const char *path, double clock_hz, struct error *error)
{
    struct text content = {0};
    bool ok = file_read(path, DATAFLOW_LIMIT_BYTES, &content, error) &&
              read_content(graph, &content, path, clock_hz, error);

    free(content.data);
    return ok;
}

static bool find_subject(const struct dataflow *graph, const char *name,
                         struct sdf_requirement *requirement, struct error *error)
{
    size_t actor = look_up(&graph->actor_index, name);
    size_t channel = look_up(&graph->channel_index, name);
    struct choices choices = {.nearest.typed = name};

    if (actor != NO_INDEX && channel != NO_INDEX)
        return error_set(error,
                         "found '%.200s', which is both an actor and a channel, expected "
                         "'actor:' or 'channel:' before it",
                         name);
    if (actor == NO_INDEX && channel == NO_INDEX && starts_with(name, "actor:"))
        actor = look_up(&graph->actor_index, name + strlen("actor:"));
    if (actor == NO_INDEX && channel == NO_INDEX && starts_with(name, "channel:"))
        channel = look_up(&graph->channel_index, name + strlen("channel:"));
    requirement->is_on_channel = channel != NO_INDEX;
    requirement->index = requirement->is_on_channel ? channel : actor;
    if (requirement->index != NO_INDEX)
        return true;
    offer_all(&choices, &graph->actors);
    offer_all(&choices, &graph->channel_names);
    return choices_refuse(&choices, "name", "of the actors and channels", error);
}

static bool add_requirement(struct dataflow *graph, const char *text, struct error *error)
{
    const char *equals = strrchr(text, '=');
    double rate;

    if (!dimension_parse(equals ? equals + 1 : text, DIMENSION_RATE, &rate, error))
        return false;
    if (!equals) {
        graph->iterations_per_second = rate;
        return true;
    }

    char *name = xstrndup(text, (size_t)(equals - text));
    struct sdf_requirement *requirement = APPEND(graph->requirements, graph->requirement_count);
    bool ok = find_subject(graph, name, requirement, error);
    requirement->per_second = rate;
    free(name);
    return ok;
}

bool dataflow_require(struct dataflow *graph, const struct strings *requirements,
                      struct error *error)
{
    if (requirements->count) {
        free(graph->requirements);
        graph->requirements = NULL;
        graph->requirement_count = 0;
        graph->iterations_per_second = 0;
    }
    for (size_t i = 0; i < requirements->count; i++)
        if (!add_requirement(graph, requirements->items[i], error))
            return false;
    return true;
}

static void describe_parts(struct dataflow *graph)
{
    graph->parts = xcalloc(graph->solution.part_count, sizeof *graph->parts);
    for (size_t i = 0, seen = 0; i < graph->actors.count; i++) {
        const struct sdf_actor_figures *actor = &graph->solution.actors[i];
        struct dataflow_part *part = &graph->parts[actor->part];
        if (actor->part == seen)
            graph->parts[seen++] = (struct dataflow_part){i, NO_INDEX, INFINITY};
        double busy_ns = graph->times_ns[i] * (double)actor->repetitions;
        if (busy_ns > 0 && 1e9 / busy_ns < part->most_iterations_per_second) {
            part->busiest_actor = i;
            part->most_iterations_per_second = 1e9 / busy_ns;
        }
    }
}

/* Iterations a second are firings a second of any one actor, once its repetitions are known. */
static void require_iterations(struct dataflow *graph)
{
    for (size_t i = 0; i < graph->solution.part_count; i++) {
        size_t actor = graph->parts[i].first_actor;
        double firings = (double)graph->solution.actors[actor].repetitions;
        *APPEND(graph->requirements, graph->requirement_count) =
            (struct sdf_requirement){false, actor, graph->iterations_per_second * firings};
    }
}

bool dataflow_solve(struct dataflow *graph, struct error *error)
{
    struct sdf_graph view = {
        .actor_names = (const char *const *)graph->actors.items,
        .actor_count = graph->actors.count,
        .channels = graph->channels,
        .channel_count = graph->channel_names.count,
    };

    graph->arena = heap_arena();
    if (!sdf_solve(&view, &graph->arena, &graph->solution, &graph->fault))
        return error_set(error, "%s", graph->fault.message);
    describe_parts(graph);
    if (graph->iterations_per_second > 0)
        require_iterations(graph);
    view.requirements = graph->requirements;
    view.requirement_count = graph->requirement_count;
    return sdf_propagate(&view, &graph->solution, &graph->fault) ||
           error_set(error, "%s", graph->fault.message);
}

double dataflow_load_of(const struct dataflow *graph, size_t actor)
{
    double budget_ns = graph->solution.actors[actor].budget_ns;

    return budget_ns > 0 ? graph->times_ns[actor] / budget_ns : NAN;
}

/* A time that is exactly the budget is within it, however the two were rounded. */
bool dataflow_is_over_budget(const struct dataflow *graph, size_t actor)
{
    return dataflow_load_of(graph, actor) > 1 + 1e-12;
}

void dataflow_free(struct dataflow *graph)
{
    free(graph->name);
    strings_free(&graph->actors);
    strings_free(&graph->channel_names);
    map_free(&graph->actor_index);
    map_free(&graph->channel_index);
    free(graph->times_ns);
    free(graph->channels);
    free(graph->requirements);
    free(graph->parts);
    arena_release(&graph->arena);
}
