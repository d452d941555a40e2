/* qosprof flow: the schedule, buffers and budgets of a dataflow graph. */
#include "analysis/cmd/flow.h"

#include <math.h>

#include "analysis/cmd/command.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/dataflow/drawing.h"
#include "analysis/lib/units/dimension.h"

struct settings {
    struct strings requirements;
    const char *clock;
    const char *picture;
    bool check;
    bool dot;
    bool json;
};

static bool read_graph(const struct settings *settings, const struct strings *operands,
                       struct dataflow *graph, struct error *error)
{
    double clock_hz = 0;

    if (settings->clock && !dimension_parse(settings->clock, DIMENSION_FREQUENCY, &clock_hz, error))
        return error_prefix(error, "--clock");
    return output_spares(settings->picture, operands->items, 1, error) &&
           dataflow_load(graph, operands->items[0], clock_hz, error) &&
           (dataflow_require(graph, &settings->requirements, error) ||
            error_prefix(error, "--require"));
}

static int check_budgets(const struct dataflow *graph)
{
    bool has_compared = false;

    for (size_t i = 0; i < graph->actors.count; i++) {
        if (dataflow_is_over_budget(graph, i))
            return STATUS_CHECK_FAILED;
        has_compared |= !isnan(dataflow_load_of(graph, i));
    }
    return has_compared ? STATUS_OK
                        : command_misused(&flow_command, "--check found no actor that has both a "
                                                         "time and a required rate");
}

/* A graph that cannot run is still drawn, to show why. */
static int report(const struct settings *settings, const char *path, struct dataflow *graph)
{
    struct error error;
    int status = STATUS_OK;

    if (!dataflow_solve(graph, &error)) {
        error_prefix(&error, "%s", path);
        status = command_fail(&error);
    }
    if (settings->picture && !dataflow_draw(graph, settings->picture, &error))
        return command_fail(&error);
    if (settings->dot)
        dataflow_print_dot(graph, stdout);
    else if (status == STATUS_OK)
        (settings->json ? dataflow_print_json : dataflow_print_text)(graph, stdout);
    return status == STATUS_OK && settings->check ? check_budgets(graph) : status;
}

static int run(void *given, struct strings *operands)
{
    const struct settings *settings = given;
    struct dataflow graph = {0};
    struct error error;

    if (operands->count != 1)
        return command_misused(&flow_command, "name one graph, in JSON or SDF3 XML");
    if (settings->dot && settings->json)
        return command_misused(&flow_command, "choose one of --dot and --json");
    command_name_stdin(operands);

    int status = read_graph(settings, operands, &graph, &error)
                     ? report(settings, operands->items[0], &graph)
                     : command_fail(&error);
    dataflow_free(&graph);
    return status;
}

static const struct option_spec options[] = {
    {'r', "require", "NAME=RATE", OPTION_LIST, offsetof(struct settings, requirements),
     "tokens a second on a channel, or firings a second of an actor, in place of the file's "
     "requirements; a RATE alone is iterations a second"},
    {0, "clock", "FREQUENCY", OPTION_TEXT, offsetof(struct settings, clock),
     "what an SDF3 file's times count, such as 500MHz (default: 1GHz)"},
    {0, "check", NULL, OPTION_FLAG, offsetof(struct settings, check),
     "end with status 1 if an actor's time is over its budget"},
    {0, "picture", "FILE", OPTION_TEXT, offsetof(struct settings, picture),
     "also draw the graph with Graphviz, as .svg, .png or .pdf"},
    {0, "dot", NULL, OPTION_FLAG, offsetof(struct settings, dot), "print the graph for Graphviz"},
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "print JSON"},
    {0},
};

const struct command flow_command = {
    .usage =
        {
            .name = "flow",
            .operands = "GRAPH",
            .summary = "schedule a dataflow graph, and give each actor a time budget",
            .details =
                "Finds how often each actor of a synchronous dataflow graph fires, a schedule and "
                "its buffer sizes, and what a required rate asks of each actor. GRAPH is SDF3 XML, "
                "or JSON such as:\n"
                "\n"
                "  {\"format\": \"qosprof-graph\", \"version\": 1,\n"
                "   \"actors\": [\"read\", {\"name\": \"filter\", \"time\": \"2ms\"}],\n"
                "   \"channels\": [\n"
                "     {\"from\": \"read\", \"to\": \"filter\", \"produce\": 3, \"consume\": 2, "
                "\"initial\": 0},\n"
                "     {\"name\": \"out\", \"from\": \"filter\", \"require\": \"25/s\"}]}\n"
                "\n"
                "Examples:\n"
                "  qosprof flow --require out=30/s --picture graph.svg graph.json\n"
                "  qosprof flow --clock 500MHz --json h263decoder.xml\n",
            .options = options,
        },
    .settings_size = sizeof(struct settings),
    .run = run,
};
