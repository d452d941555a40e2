#include <inttypes.h>
#include <stdlib.h>

#include "analysis/cmd/flow.h"
#include "analysis/lib/base/json.h"
#include "analysis/lib/base/printer.h"

#define SCHEDULE_FORMAT "qosprof-schedule"

enum {
    SCHEDULE_VERSION = 1,
};

static json_t *actor_name(const struct dataflow *graph, size_t actor)
{
    return json_text(actor == SDF_NONE ? NULL : graph->actors.items[actor]);
}

static json_t *repetitions(const struct dataflow *graph)
{
    json_t *object = checked(json_object());

    for (size_t i = 0; i < graph->actors.count; i++)
        json_object_set_new(object, graph->actors.items[i],
                            json_count(graph->solution.actors[i].repetitions));
    return object;
}

/* A loop may hold a million steps, so none is built first. */
static void print_step(const struct dataflow *graph, const struct sdf_step *step, FILE *out)
{
    if (step->actor != SDF_NONE) {
        char *name = json_encode(actor_name(graph, step->actor));
        fprintf(out, "{\"actor\": %s, \"count\": %" PRIu64 "}", name, step->count);
        free(name);
        return;
    }
    fputs("{\"steps\": [", out);
    for (size_t i = 1; i <= step->length; i += 1 + step[i].length) {
        fputs(i > 1 ? ", " : "", out);
        print_step(graph, step + i, out);
    }
    fprintf(out, "], \"count\": %" PRIu64 "}", step->count);
}

static json_t *actor_record(const struct dataflow *graph, size_t index)
{
    const struct sdf_actor_figures *actor = &graph->solution.actors[index];

    return JSON_RECORD({"name", actor_name(graph, index)}, {"part", json_count(actor->part + 1)},
                       {"frequency_hz", json_positive(actor->frequency_hz)},
                       {"budget_ns", json_positive(actor->budget_ns)},
                       {"time_ns", json_double(graph->times_ns[index])},
                       {"load", json_double(dataflow_load_of(graph, index))},
                       {"is_over_budget", json_boolean(dataflow_is_over_budget(graph, index))});
}

static json_t *channel_record(const struct dataflow *graph, size_t index)
{
    const struct sdf_channel *channel = &graph->channels[index];
    const struct sdf_channel_figures *figures = &graph->solution.channels[index];

    return JSON_RECORD(
        {"name", json_text(channel->name)}, {"from", actor_name(graph, channel->from)},
        {"to", actor_name(graph, channel->to)},
        {"produce", channel->from == SDF_NONE ? json_null() : json_count(channel->push)},
        {"consume", channel->to == SDF_NONE ? json_null() : json_count(channel->pop)},
        {"initial", json_count(channel->initial_tokens)},
        {"tokens_per_iteration", json_count(figures->tokens_per_iteration)},
        {"buffer_tokens", json_count(figures->buffer_tokens)},
        {"tokens_per_second", json_positive(figures->tokens_per_second)});
}

static json_t *part_record(const struct dataflow *graph, size_t index)
{
    const struct dataflow_part *part = &graph->parts[index];

    return JSON_RECORD(
        {"id", json_count(index + 1)},
        {"iterations_per_second", json_positive(graph->solution.iterations_per_second[index])},
        {"busiest_actor", actor_name(graph, part->busiest_actor)},
        {"most_iterations_per_second", json_double(part->most_iterations_per_second)});
}

static void print_records(struct printer *printer, const char *key, const struct dataflow *graph,
                          size_t count, json_t *(*record)(const struct dataflow *, size_t))
{
    printer_begin_array(printer, key);
    for (size_t i = 0; i < count; i++)
        printer_element(printer, record(graph, i));
    printer_end_array(printer);
}

void dataflow_print_json(const struct dataflow *graph, FILE *out)
{
    const struct sdf_solution *solution = &graph->solution;
    struct printer printer;

    printer_begin(&printer, out, SCHEDULE_FORMAT, SCHEDULE_VERSION);
    printer_member(&printer, "name", json_text(graph->name));
    printer_member(&printer, "clock_hz", json_positive(graph->clock_hz));
    printer_member(&printer, "repetitions", repetitions(graph));
    printer_member(&printer, "is_single_appearance", json_boolean(solution->is_single_appearance));
    printer_begin_array(&printer, "schedule");
    for (size_t i = 0; i < solution->step_count; i += 1 + solution->steps[i].length) {
        printer_begin_element(&printer);
        print_step(graph, &solution->steps[i], out);
    }
    printer_end_array(&printer);
    print_records(&printer, "parts", graph, solution->part_count, part_record);
    print_records(&printer, "actors", graph, graph->actors.count, actor_record);
    print_records(&printer, "channels", graph, graph->channel_names.count, channel_record);
    printer_end(&printer);
}
