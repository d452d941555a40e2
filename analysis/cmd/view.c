/* qosprof view: serves the interactive view of a trace database. */
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "analysis/cmd/patterns-options.h"
#include "analysis/cmd/trace-options.h"
#include "analysis/lib/view/viewer.h"

struct settings {
    struct viewer_spec spec;
    struct pattern_request pattern;
    uint64_t port;
};

/* The server's threads inherit the mask, so the signals reach only sigwait. */
static int serve(struct viewer *viewer)
{
    sigset_t endings;
    struct error error;
    int number;

    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
    const char *url = viewer_serve(viewer, &error);
    if (!url)
        return command_fail(&error);

    command_note_trace_cautions(viewer_database(viewer));
    if (isatty(STDERR_FILENO))
        command_note("open this address in a browser; Ctrl-C ends the view");
    if (puts(url) == EOF || fflush(stdout) != 0)
        return STATUS_BAD_INPUT;
    sigwait(&endings, &number);
    pthread_sigmask(SIG_UNBLOCK, &endings, NULL);
    return STATUS_OK;
}

static int view(const char *path, struct settings *settings)
{
    struct error error;

    settings->spec.path = path;
    settings->spec.pattern = settings->pattern;
    settings->spec.port = (uint16_t)settings->port;
    struct viewer *viewer = viewer_open(&settings->spec, &error);
    if (!viewer)
        return command_fail(&error);
    int status = serve(viewer);
    viewer_close(viewer);
    return status;
}

static int run(void *given, struct strings *operands)
{
    struct settings *settings = given;
    const struct pattern_request *pattern = &settings->pattern;

    if (operands->count != 1)
        return command_misused(&view_command, "found %zu files, expected one trace database",
                               operands->count);
    if (settings->port > UINT16_MAX)
        return command_misused(&view_command, "--port: found %" PRIu64 ", expected %d at most",
                               settings->port, UINT16_MAX);
    if (settings->spec.timeout_seconds == 0)
        return command_misused(&view_command, "--timeout: found 0, expected more");
    if (!pattern->sequence && (pattern->key || pattern->deadline))
        return command_misused(&view_command, "found %s, but no --sequence",
                               pattern->key ? "--key" : "--deadline");
    return view(operands->items[0], settings);
}

static const struct option_spec options[] = {
    PATTERN_OPTIONS(struct settings),
    {'p', "port", "N", OPTION_COUNT, offsetof(struct settings, port),
     "listen on this port of 127.0.0.1 (default: a free one)"},
    {0, "timeout", "SECONDS", OPTION_SECONDS, offsetof(struct settings, spec.timeout_seconds),
     "give up on an outline or a pattern that takes so long (default: 30)"},
    {0},
};

const struct command view_command = {
    .usage =
        {
            .name = "view",
            .operands = "DATABASE",
            .summary = "explore a trace in a browser",
            .details = "Serves a page with outlines of the whole run, and a time line of each "
                       "thread or CPU, until Ctrl-C. It prints the page's address, which has a "
                       "secret token in it and works only on this machine. The database is never "
                       "changed. It starts with the pattern of --sequence, if one is given.\n"
                       "\n"
                       "Example:\n"
                       "  qosprof import run.trace -o run.db\n"
                       "  qosprof view run.db --sequence received,shown --deadline 33ms\n",
            .options = options,
        },
    COMMAND_SETTINGS(struct settings, .spec.timeout_seconds = 30),
    .run = run,
};
