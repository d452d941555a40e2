/* qosprof compose: predicts a system from the models of its components. */
#include "analysis/cmd/compose.h"

#include <string.h>

#include "analysis/cmd/command.h"
#include "analysis/lib/base/choices.h"
#include "analysis/lib/base/map.h"

struct settings {
    struct strings maps;
    struct strings parameters;
    struct strings objectives;
    const char *cost_case;
    bool check;
    bool json;
};

/* NO_INDEX if it is none of the names. */
static size_t choose(const char *name, const char *kind, const char *const *names, size_t count,
                     struct error *error)
{
    struct choices choices = {.nearest.typed = name};

    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, names[i]) == 0)
            return i;
        choices_offer(&choices, names[i]);
    }
    choices_refuse(&choices, kind, "of these", error);
    return NO_INDEX;
}

static bool read_goal(const struct settings *settings, struct mapping_goal *goal,
                      struct error *error)
{
    size_t index = choose(settings->cost_case, "case", cost_case_names, CASE_COUNT, error);
    unsigned chosen = 0;

    if (index == NO_INDEX)
        return false;
    *goal = (struct mapping_goal){index, {OBJECTIVE_LATENCY, OBJECTIVE_CPU, OBJECTIVE_COST}, 3};
    if (settings->objectives.count)
        goal->objective_count = 0;
    for (size_t i = 0; i < settings->objectives.count; i++) {
        index = choose(settings->objectives.items[i], "objective", objective_names, OBJECTIVE_COUNT,
                       error);
        if (index == NO_INDEX)
            return false;
        if (!(chosen >> index & 1))
            goal->objectives[goal->objective_count++] = index;
        chosen |= 1U << index;
    }
    return true;
}

static bool read_inputs(const struct settings *settings, const struct strings *operands,
                        struct system *system, struct component_model *model, struct error *error)
{
    if (!system_load(system, operands->items[0], error))
        return false;
    if (!system_remap(system, &settings->maps, error))
        return error_prefix(error, "--map");
    for (size_t i = 0; i < settings->parameters.count; i++)
        if (!system_set_parameter(system, settings->parameters.items[i], error))
            return error_prefix(error, "--parameter");
    for (size_t i = 1; i < operands->count; i++)
        strings_add(&system->model_paths, operands->items[i]);
    if (system->model_paths.count == 0)
        return error_set(error, "%s: found no model, expected some in \"models\" or after the file",
                         operands->items[0]);
    return component_model_load_all(model, &system->model_paths, error);
}

static void gather_cautions(struct compose_results *results)
{
    const struct composition *composition = &results->composition;
    struct map seen = {0};

    for (size_t i = 0; i < composition->system->step_count; i++) {
        const struct strings *cautions =
            &demand_of(composition, i, results->mapping[composition->step_parts[i]])->cautions;
        for (size_t j = 0; j < cautions->count; j++) {
            size_t *slot = map_at(&seen, cautions->items[j], strlen(cautions->items[j]));
            if (*slot == NO_INDEX)
                strings_add(&results->cautions, cautions->items[j]);
            *slot = i;
        }
    }
    map_free(&seen);
}

static bool analyse(struct compose_results *results, const struct system *system,
                    const struct component_model *model, struct error *error)
{
    if (!composition_make(&results->composition, system, model, error) ||
        !mapping_front_find(&results->front, &results->composition, &results->goal, error))
        return false;
    results->mapping = results->front.mappings[0].processors;
    for (enum cost_case i = 0; i < CASE_COUNT; i++)
        if (!forecast_make(&results->forecasts[i], &results->composition, results->mapping, i,
                           &(int64_t){EFFORT_LIMIT}, error))
            return false;
    gather_cautions(results);
    return true;
}

static void results_free(struct compose_results *results)
{
    for (size_t i = 0; i < CASE_COUNT; i++)
        forecast_free(&results->forecasts[i]);
    strings_free(&results->cautions);
    mapping_front_free(&results->front);
    composition_free(&results->composition);
}

static int run(void *given, struct strings *operands)
{
    const struct settings *settings = given;
    struct compose_results results = {0};
    struct component_model model = {0};
    struct system system = {0};
    struct error error;
    int status;

    if (operands->count == 0)
        return command_misused(&compose_command, "name the JSON file that describes the system");
    if (!read_goal(settings, &results.goal, &error))
        return command_misused(&compose_command, "%s", error.message);
    if (!read_inputs(settings, operands, &system, &model, &error)) {
        status = command_fail(&error);
    } else if (!analyse(&results, &system, &model, &error)) {
        error_prefix(&error, "%s", operands->items[0]);
        status = command_fail(&error);
    } else {
        (settings->json ? compose_print_json : compose_print_text)(&results, stdout);
        status = settings->check && !results.front.passing_count ? STATUS_CHECK_FAILED : STATUS_OK;
    }
    results_free(&results);
    component_model_free(&model);
    system_free(&system);
    return status;
}

static const struct option_spec options[] = {
    {'m', "map", "NAME=PLACE", OPTION_LIST, offsetof(struct settings, maps),
     "put a component on a processor, or on one of several, whatever the file says"},
    {'p', "parameter", "NAME=N", OPTION_LIST, offsetof(struct settings, parameters),
     "another value for every step that gives this parameter"},
    {0, "case", "CASE", OPTION_TEXT, offsetof(struct settings, cost_case),
     "what mappings and verdicts go by: best, average or worst (default: worst)"},
    {0, "objective", "NAME", OPTION_LIST, offsetof(struct settings, objectives),
     "what to keep low: latency, cpu, memory, bus or cost (default: latency, cpu and cost)"},
    {0, "check", NULL, OPTION_FLAG, offsetof(struct settings, check),
     "end with status 1 unless a mapping keeps every deadline and capacity"},
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "print JSON"},
    {0},
};

const struct command compose_command = {
    .usage =
        {
            .name = "compose",
            .operands = "SYSTEM [MODEL]...",
            .summary = "predict a system from the models of its components",
            .details =
                "Predicts latency, throughput and load in the best, average and worst case, and "
                "lists the Pareto-optimal mappings of components to processors. The models come "
                "from `qosprof model`. SYSTEM is a JSON file such as:\n"
                "\n"
                "  {\"format\": \"qosprof-system\", \"version\": 1,\n"
                "   \"processors\": [{\"name\": \"big\"}, {\"name\": \"small\", \"frequency\": "
                "\"1GHz\"}],\n"
                "   \"flows\": [{\"name\": \"video\", \"rate\": \"30/s\", \"deadline\": "
                "\"50ms\",\n"
                "              \"steps\": [{\"function\": \"decode\"}, {\"function\": "
                "\"show\"}]}]}\n"
                "\n"
                "Examples:\n"
                "  qosprof compose system.json codec.json display.json\n"
                "  qosprof compose --check --map codec=small system.json models/*.json\n",
            .aliases = (const struct option_alias[]){{"param", "parameter"}, {0}},
            .options = options,
        },
    COMMAND_SETTINGS(struct settings, .cost_case = "worst"),
    .run = run,
};
