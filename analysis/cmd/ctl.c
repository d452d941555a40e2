/* qosprof ctl: steers a running process. */
#include <stdlib.h>
#include <string.h>

#include "analysis/cmd/command.h"
#include "analysis/lib/base/document.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/live/client.h"
#include "analysis/lib/live/overview.h"

struct settings {
    bool json;
    double timeout_seconds;
};

struct order {
    struct client client;
    const char *name;
    char **arguments; /* ends with NULL */
    bool json;
    struct error error;
};

static bool ask_and_print(struct order *order, const char *request)
{
    struct live_status status;

    if (!client_get_status(&order->client, request, &status, &order->error))
        return false;
    if (order->json)
        document_print(status.document, stdout);
    else
        overview_print_status(&order->client.process, &status, stdout);
    json_decref(status.document);
    return true;
}

static bool pass_on(struct order *order)
{
    return ask_and_print(order, order->name);
}

/* Line ends, as from "$(cat FILE)", part entries as commas do. */
static bool perforate(struct order *order)
{
    bool is_off = strcmp(order->arguments[0], "off") == 0 && !order->arguments[1];
    struct text request = {0};

    text_append(&request, "perforate ");
    for (char **entries = order->arguments; *entries && !is_off; entries++)
        text_format(&request, "%s,", *entries);
    for (char *end = request.data; (end = strchr(end, '\n'));)
        *end = ',';
    bool done = ask_and_print(order, request.data);
    free(request.data);
    return done;
}

static bool list_loops(struct order *order)
{
    struct profile profile;

    if (!client_get_profile(&order->client, &profile, &order->error))
        return false;
    if (order->json)
        overview_print_loops_json(&profile, stdout);
    else
        overview_print_loops(&profile, stdout);
    profile_free(&profile);
    return true;
}

static bool save(const struct text *body, const char *path, struct error *error)
{
    struct output output;

    if (!output_open(&output, path ? path : "-", error))
        return false;
    fwrite(body->data, 1, body->length, output.stream);
    return output_commit(&output, error);
}

static bool snapshot(struct order *order)
{
    struct text body = {0};
    struct live_status status;

    if (!client_get_status(&order->client, "status", &status, &order->error))
        return false;
    json_decref(status.document);
    bool done = client_ask(&order->client, "snapshot", &body, &order->error) &&
                save(&body, order->arguments[0], &order->error);
    if (done && !status.is_profiling)
        command_note("profiling is off, so the snapshot has only what was counted before; `qosprof "
                     "ctl %d start` turns it on",
                     order->client.process.id);
    free(body.data);
    return done;
}

static const struct action {
    const char *name;
    bool (*run)(struct order *order);
    size_t least_arguments;
    size_t most_arguments;
    const char *expected;
} actions[] = {
    {"status", pass_on, 0, 0, "none"},
    {"loops", list_loops, 0, 0, "none"},
    {"perforate", perforate, 1, SIZE_MAX, "entries such as loop:1:0.5, or off"},
    {"start", pass_on, 0, 0, "none"},
    {"stop", pass_on, 0, 0, "none"},
    {"reset", pass_on, 0, 0, "none"},
    {"snapshot", snapshot, 0, 1, "one file, or none for standard output"},
};

static const struct action *find_action(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (strcmp(name, actions[i].name) == 0)
            return &actions[i];
    return NULL;
}

static int carry_out(const struct strings *operands, const struct settings *settings)
{
    size_t used = operands->count > 1 ? 2 : 1;
    size_t count = operands->count - used;
    struct order order = {.client.patience_seconds = settings->timeout_seconds,
                          .name = used == 2 ? operands->items[1] : "status",
                          .arguments = operands->items + used,
                          .json = settings->json};
    const struct action *action = find_action(order.name);

    if (find_action(operands->items[0]))
        return command_misused(&ctl_command, "found '%s', expected a process id before the action",
                               operands->items[0]);
    if (!action)
        return command_misused(&ctl_command,
                               "found the action '%s', expected status, loops, perforate, start, "
                               "stop, reset or snapshot",
                               order.name);
    if (count < action->least_arguments || count > action->most_arguments)
        return command_misused(&ctl_command, "%s: found %zu argument%s, expected %s", action->name,
                               count, plural(count), action->expected);
    if (!process_find(operands->items[0], &order.client.process, &order.error) ||
        !action->run(&order))
        return command_fail(&order.error);
    return STATUS_OK;
}

static int run(void *given, struct strings *operands)
{
    return operands->count ? carry_out(operands, given)
                           : command_misused(&ctl_command, "name a process by its id");
}

static const struct option_spec options[] = {
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "print JSON"},
    {0, "timeout", "SECONDS", OPTION_SECONDS, offsetof(struct settings, timeout_seconds),
     "give up on a process that is silent for so long (default: 10)"},
    {0},
};

const struct command ctl_command = {
    .usage =
        {
            .name = "ctl",
            .operands = "PID [ACTION [ARGUMENT]...]",
            .summary = "perforate or profile a program while it runs",
            .details =
                "Steers a process of your own that was built with qcc or q++ and started "
                "with QOSPROF_CONTROL=1.\n"
                "\n"
                "Actions:\n"
                "  status             show what is on; the default\n"
                "  loops              list the loops, and how each is perforated now\n"
                "  perforate ENTRIES  replace the perforation, as QOSPROF_PERFORATE sets it\n"
                "  perforate off      run every iteration again\n"
                "  start              profile, adding to the counts so far\n"
                "  stop               stop profiling, and keep the counts\n"
                "  reset              forget the counts\n"
                "  snapshot [FILE]    write the counts as a profile, or print it\n"
                "\n"
                "Example:\n"
                "  QOSPROF_CONTROL=1 ./encoder clip.y4m out.qvid &\n"
                "  qosprof ctl $! perforate loop:sad@1:0.5\n"
                "  qosprof ctl $! start\n"
                "  qosprof ctl $! snapshot now.json\n",
            .options = options,
        },
    COMMAND_SETTINGS(struct settings, .timeout_seconds = CLIENT_PATIENCE_SECONDS),
    .run = run,
};
