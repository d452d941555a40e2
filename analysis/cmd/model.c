/* qosprof model: measures what each function of some components needs of this machine. */
#include <stdlib.h>
#include <string.h>

#include "analysis/cmd/command.h"
#include "analysis/cmd/html-options.h"
#include "analysis/cmd/progress-line.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/component/text.h"
#include "analysis/lib/measure/measure.h"

struct settings {
    struct measure_request request;
    struct strings parameters;
    struct strings inputs;
    struct strings intervals;
    struct strings events;
    const char *output;
    struct html_settings html;
    bool json;
    bool all;
};

static bool save(const struct component_model *model, const char *path, struct error *error)
{
    struct output output;

    if (!output_open(&output, path, error))
        return false;
    component_model_write(model, output.stream);
    return output_commit(&output, error);
}

/* The files come first, since a closed pipe on standard output would end the process. */
static int publish(const struct settings *settings, const struct component_model *model,
                   char *const *command)
{
    struct error error;
    bool is_saved =
        (!settings->output || save(model, settings->output, &error)) &&
        (!settings->html.path || html_save_model(&settings->html, model, command[0], &error));

    if (settings->json)
        component_model_write(model, stdout);
    else
        component_model_print(model, settings->all, stdout);
    return is_saved ? STATUS_OK : command_fail(&error);
}

static int measure(struct settings *settings, char *const *command)
{
    struct component_model model = {0};
    struct progress_line line;
    struct runner runner;
    struct error error;

    if (!command_check_output(settings->output, command[0], &settings->inputs, &error) ||
        !html_settings_check(&settings->html, &error) ||
        !command_check_output(settings->html.path, command[0], &settings->inputs, &error) ||
        !runner_open(&runner, command, &error))
        return command_fail(&error);
    counters_probe(&settings->request.counters);
    settings->request.progress = progress_line_start(&line);
    bool is_done = measure_model(&settings->request, &runner, &model, &error);
    progress_line_clear(&line);
    runner_close(&runner);

    int status = STATUS_OK;
    if (runner.interrupted_by) {
        command_note("interrupted; the command was stopped, and no model was written");
        status = command_die_of(runner.interrupted_by);
    } else {
        status = is_done ? publish(settings, &model, command) : command_fail_at_length(&error);
    }
    component_model_free(&model);
    return status;
}

static bool read_settings(struct settings *settings, const struct strings *command,
                          struct error *error)
{
    struct measure_request *request = &settings->request;

    if (command->count == 0)
        return error_set(error, "name a command to run");
    if (request->limits.rounds == 0)
        return error_set(error, "--max-rounds: found 0, expected 1 or more");
    if (request->platform && !*request->platform)
        return error_set(error, "--platform: found nothing, expected a name");
    if (names_standard_stream(settings->output)) {
        settings->output = NULL;
        settings->json = true;
    }
    if (!counters_choose(&request->counters, &settings->events, error))
        return error_prefix(error, "--event");
    return sweep_plan(&request->sweep, command->items, &settings->parameters, &settings->inputs,
                      error) &&
           interval_plan_read(&request->intervals, &settings->intervals, error);
}

static int run(void *given, struct strings *command)
{
    struct settings *settings = given;
    struct error error;
    int status = read_settings(settings, command, &error)
                     ? measure(settings, command->items)
                     : command_misused(&model_command, "%s", error.message);

    sweep_free(&settings->request.sweep);
    interval_plan_free(&settings->request.intervals);
    counters_free(&settings->request.counters);
    return status;
}

#define AT(field) offsetof(struct settings, field)

static const struct option_spec options[] = {
    {'o', "output", "FILE", OPTION_TEXT, AT(output), "also save the model; - is standard output"},
    {'c', "component", "[NAME=]SPEC", OPTION_LIST, AT(request.components),
     "model the public functions of a library, folder, file, class or pattern"},
    {'f', "function", "NAME", OPTION_LIST, AT(request.functions),
     "model this function, or all that match, in place of the public ones"},
    {0, "param", "NAME=V1,V2,...", OPTION_LIST, AT(parameters),
     "run with each number in the place of {NAME}, or give one to each --input"},
    {0, "input", "INPUT", OPTION_LIST, AT(inputs), "what " INPUT_PLACEHOLDER " stands for"},
    {0, "intervals", "INTERVALS", OPTION_LIST, AT(intervals),
     "the most conditions for a parameter, or their bounds, as in n=1..99,100..999 (default: 8)"},
    {0, "platform", "NAME", OPTION_TEXT, AT(request.platform),
     "what to call this machine (default: its CPU's name)"},
    {0, "event", "METRIC=EVENT", OPTION_LIST, AT(events), "count the metric with this PAPI event"},
    {0, "no-simulation", NULL, OPTION_FLAG, AT(request.skips_simulation),
     "do not run Valgrind for what has no counter"},
    {0, "max-rounds", "N", OPTION_COUNT, AT(request.limits.rounds),
     "repeat clocks and counters at most so often (default: 30)"},
    {0, "time-budget", "SECONDS", OPTION_SECONDS, AT(request.limits.seconds),
     "and for at most so long; also limits the calls that are simulated (default: 15)"},
    {0, "timeout", "SECONDS", OPTION_SECONDS, AT(request.timeout_seconds),
     "fail if a run takes longer; 0 for no limit (default: 600)"},
    {0, "all", NULL, OPTION_FLAG, AT(all), "show every function in full, not just three"},
    {0, "json", NULL, OPTION_FLAG, AT(json), "print the model as JSON"},
    HTML_FILE_OPTION(AT(html)),
    {0},
};

const struct command model_command = {
    .usage =
        {
            .name = "model",
            .operands = "[--] COMMAND [ARGUMENT]...",
            .summary = "measure what each function of a component needs of this machine",
            .details =
                "Runs COMMAND, which is or starts a program built with qcc, ten times or more. "
                "Gives the average, least and greatest time, instructions, cache misses, bus load, "
                "memory and network traffic of a call of each public function. By default each "
                "shared library is a component, and so is each source file of the program.\n\n"
                "COMMAND's output is dropped. " OUTPUT_PLACEHOLDER
                " in it stands for a scratch file. `qosprof report` shows a saved model.\n\n"
                "Examples:\n"
                "  qosprof model -o codec.json --component libcodec.so -- ./play clip.ogg\n"
                "  qosprof model --function blur --param size=64,128,256 -- ./filter {size}",
            .aliases = (const struct option_alias[]){{"parameter", "param"}, {0}},
            .options = options,
            .runs_command = true,
        },
    COMMAND_SETTINGS(struct settings,
                     .request = {.limits = {.rounds = 30, .seconds = 15}, .timeout_seconds = 600}),
    .run = run,
};
