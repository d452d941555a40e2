#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/cmd/flow.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/table.h"

enum {
    MOST_STEPS_SHOWN = 2000,
};

static void print_used_columns(struct table *table, struct column *columns, FILE *out)
{
    for (size_t column = 0; column < table->column_count; column++) {
        size_t cell = column;
        while (cell < table->cells.count && !*table->cells.items[cell])
            cell += table->column_count;
        if (cell >= table->cells.count)
            columns[column].title = "";
    }
    table_print(table, out);
}

static void print_actors(const struct dataflow *graph, FILE *out)
{
    struct column columns[] = {
        {"actor", ALIGN_LEFT},   {"repetitions", ALIGN_RIGHT},
        {"part", ALIGN_RIGHT},   {"firings/s", ALIGN_RIGHT},
        {"budget", ALIGN_RIGHT}, {"time", ALIGN_RIGHT},
        {"load", ALIGN_RIGHT},   {"", ALIGN_LEFT},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < graph->actors.count; i++) {
        const struct sdf_actor_figures *actor = &graph->solution.actors[i];
        double time_ns = graph->times_ns[i], load = dataflow_load_of(graph, i);
        table_add(&table, "%s", graph->actors.items[i]);
        table_add_count(&table, actor->repetitions);
        table_add_owned(&table,
                        graph->solution.part_count > 1 ? with_commas(actor->part + 1) : NULL);
        table_add_owned(&table, actor->budget_ns > 0 ? with_prefix(actor->frequency_hz) : NULL);
        table_add_owned(&table, actor->budget_ns > 0 ? with_time_unit(actor->budget_ns) : NULL);
        table_add_owned(&table, isnan(time_ns) ? NULL : with_time_unit(time_ns));
        table_add_owned(&table, isnan(load) ? NULL : xformat("%.1f%%", 100 * load));
        table_add(&table, "%s", dataflow_is_over_budget(graph, i) ? "over budget" : "");
    }
    print_used_columns(&table, columns, out);
}

static void add_end(struct table *table, const struct dataflow *graph, size_t actor, uint64_t rate)
{
    table_add(table, "%s", actor == SDF_NONE ? "" : graph->actors.items[actor]);
    table_add_owned(table, actor == SDF_NONE ? NULL : with_commas(rate));
}

static void print_channels(const struct dataflow *graph, FILE *out)
{
    struct column columns[] = {
        {"channel", ALIGN_LEFT}, {"from", ALIGN_LEFT},      {"produce", ALIGN_RIGHT},
        {"to", ALIGN_LEFT},      {"consume", ALIGN_RIGHT},  {"initial", ALIGN_RIGHT},
        {"buffer", ALIGN_RIGHT}, {"tokens/s", ALIGN_RIGHT},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < graph->channel_names.count; i++) {
        const struct sdf_channel *channel = &graph->channels[i];
        double rate = graph->solution.channels[i].tokens_per_second;
        table_add(&table, "%s", channel->name);
        add_end(&table, graph, channel->from, channel->push);
        add_end(&table, graph, channel->to, channel->pop);
        table_add_owned(&table,
                        channel->initial_tokens ? with_commas(channel->initial_tokens) : NULL);
        table_add_count(&table, graph->solution.channels[i].buffer_tokens);
        table_add_owned(&table, rate > 0 ? with_prefix(rate) : NULL);
    }
    print_used_columns(&table, columns, out);
}

/* A B^3 (C D^2)^4 */
static void append_steps(struct text *text, const struct dataflow *graph,
                         const struct sdf_step *steps, size_t count)
{
    for (size_t i = 0; i < count; i += 1 + steps[i].length) {
        text_append(text, i ? " " : "");
        if (steps[i].actor == SDF_NONE) {
            text_append(text, "(");
            append_steps(text, graph, steps + i + 1, steps[i].length);
            text_append(text, ")");
        } else {
            text_append(text, graph->actors.items[steps[i].actor]);
        }
        if (steps[i].count > 1)
            text_format(text, "^%" PRIu64, steps[i].count);
    }
}

static void print_schedule(const struct dataflow *graph, FILE *out)
{
    const struct sdf_solution *solution = &graph->solution;
    struct text text = {0};

    if (solution->step_count > MOST_STEPS_SHOWN)
        text_format(&text, "%zu steps, which --json lists", solution->step_count);
    else
        append_steps(&text, graph, solution->steps, solution->step_count);
    fputs("Schedule: ", out);
    print_wrapped(out, sizeof "Schedule: " - 1, "%s", text.data);
    free(text.data);
}

static void print_part(const struct dataflow *graph, size_t index, FILE *out)
{
    const struct dataflow_part *part = &graph->parts[index];
    double required = graph->solution.iterations_per_second[index];
    struct text text = {0};

    if (graph->solution.part_count > 1)
        text_format(&text, "Part %zu. ", index + 1);
    if (required > 0)
        text_format(&text, "Required: %.6g iterations a second.", required);
    else
        text_append(&text, "No rate is required; --require gives budgets.");
    if (part->busiest_actor != NO_INDEX)
        text_format(&text, " The busiest actor, %s, allows at most %.6g iterations a second.",
                    graph->actors.items[part->busiest_actor], part->most_iterations_per_second);
    print_wrapped(out, 0, "%s", text.data);
    free(text.data);
}

void dataflow_print_text(const struct dataflow *graph, FILE *out)
{
    size_t actors = graph->actors.count, channels = graph->channel_names.count;

    print_wrapped(out, 0, "%s%s%zu actor%s and %zu channel%s, consistent and free of deadlock.",
                  graph->name ? graph->name : "", graph->name ? ": " : "", actors, plural(actors),
                  channels, plural(channels));
    fputc('\n', out);
    print_actors(graph, out);
    fputc('\n', out);
    if (channels) {
        print_channels(graph, out);
        fputc('\n', out);
    }
    print_schedule(graph, out);
    for (size_t i = 0; i < graph->solution.part_count; i++)
        print_part(graph, i, out);
    if (graph->clock_hz > 0)
        print_wrapped(out, 0, "The file's times are taken as cycles at %g MHz; see --clock.",
                      graph->clock_hz / 1e6);
}
