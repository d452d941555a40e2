/* qosprof top: shows what a running process is doing. */
#include <errno.h>
#include <stdlib.h>

#include "analysis/cmd/command.h"
#include "analysis/lib/live/interval.h"
#include "analysis/lib/live/screen.h"

enum {
    LINES_IN_A_STREAM = 46
};

static const double shortest_delay = 0.01;
static const double longest_delay = 86400;

struct settings {
    double delay_seconds;
    uint64_t count;
    double timeout_seconds;
    bool json;
};

struct watch {
    const struct settings *settings;
    struct client client;
    bool has_terminal;
    struct live_sample sample;
    struct live_interval interval; /* the last, which ended with that sample */
    uint64_t shown;
    int write_error;
    struct error error;
};

static void draw(const struct watch *watch)
{
    size_t lines = screen_lines();
    char *text = NULL;
    size_t length;
    FILE *page = checked(open_memstream(&text, &length));

    if (watch->shown)
        interval_print_text(&watch->interval, lines > 2 ? lines - 2 : 0, page);
    else
        fprintf(page, "Watching process %d...\n", watch->client.process.id);
    fputs("\nq: quit\n", page);
    fclose(page);
    screen_draw(text);
    free(text);
}

static void show(const struct watch *watch)
{
    if (watch->has_terminal) {
        draw(watch);
    } else if (watch->settings->json) {
        interval_print_json(&watch->interval, stdout);
    } else {
        fputs(watch->shown > 1 ? "\n" : "", stdout);
        interval_print_text(&watch->interval, LINES_IN_A_STREAM, stdout);
    }
}

/* False if the user has had enough. */
static bool wait_out_interval(const struct watch *watch)
{
    uint64_t delay_ns = (uint64_t)(watch->settings->delay_seconds * 1e9);
    enum screen_event event;

    while ((event = screen_wait(watch->sample.taken_ns + delay_ns)) == SCREEN_NEEDS_DRAWING)
        draw(watch);
    return event == SCREEN_TIME_IS_UP;
}

static bool advance(struct watch *watch)
{
    struct live_sample earlier = watch->sample;
    struct live_sample later;

    if (!sample_take(&watch->client, &later, &watch->error))
        return false;
    watch->sample = later;
    interval_free(&watch->interval);
    interval_compute(&watch->client.process, &earlier, &watch->sample, &watch->interval);
    sample_free(&earlier);
    watch->shown++;
    return true;
}

static bool show_intervals(struct watch *watch)
{
    bool is_going = sample_take(&watch->client, &watch->sample, &watch->error);
    if (!is_going)
        return false;

    if (watch->has_terminal)
        draw(watch);
    while (watch->shown < watch->settings->count && fflush(stdout) == 0 &&
           wait_out_interval(watch) && (is_going = advance(watch)))
        show(watch);
    interval_free(&watch->interval);
    sample_free(&watch->sample);
    return is_going;
}

static bool tell(struct client *client, const char *request, struct error *error)
{
    struct text body = {0};
    bool done = client_ask(client, request, &body, error);

    free(body.data);
    return done;
}

/* A process that is only being looked at is left as it was found. */
static int watch_process(struct watch *watch, bool was_profiling)
{
    struct error ignored;

    screen_open(watch->has_terminal);
    bool done =
        (was_profiling || tell(&watch->client, "start", &watch->error)) && show_intervals(watch);
    if (fflush(stdout) != 0 || ferror(stdout))
        watch->write_error = errno;
    if (!was_profiling && process_is_alive(&watch->client.process))
        tell(&watch->client, "stop", &ignored);
    screen_close();

    /* As after `| head`. */
    if (watch->write_error == EPIPE)
        clearerr(stdout);
    errno = watch->write_error;
    if (done)
        return STATUS_OK;
    if (watch->shown && !process_is_alive(&watch->client.process)) {
        command_note("process %d has ended", watch->client.process.id);
        return STATUS_OK;
    }
    return command_fail(&watch->error);
}

static int top(const char *id, const struct settings *settings)
{
    struct watch watch = {.settings = settings,
                          .client.patience_seconds = settings->timeout_seconds,
                          .has_terminal = !settings->json && settings->count == UINT64_MAX &&
                                          screen_is_possible()};
    struct live_status status;

    if (!process_find(id, &watch.client.process, &watch.error) ||
        !client_get_status(&watch.client, "status", &status, &watch.error))
        return command_fail(&watch.error);
    json_decref(status.document);
    return watch_process(&watch, status.is_profiling);
}

static int run(void *given, struct strings *operands)
{
    const struct settings *settings = given;

    if (operands->count != 1)
        return command_misused(&top_command, "found %zu process ids, expected one",
                               operands->count);
    if (settings->delay_seconds < shortest_delay || settings->delay_seconds > longest_delay)
        return command_misused(&top_command, "--delay: found %g, expected from %g to %g seconds",
                               settings->delay_seconds, shortest_delay, longest_delay);
    if (settings->count == 0)
        return command_misused(&top_command, "--count: found 0, expected 1 or more");
    return top(operands->items[0], settings);
}

static const struct option_spec options[] = {
    {'d', "delay", "SECONDS", OPTION_SECONDS, offsetof(struct settings, delay_seconds),
     "the length of an interval (default: 1)"},
    {'n', "count", "N", OPTION_COUNT, offsetof(struct settings, count),
     "print N intervals one after another, and end"},
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json),
     "print each interval as one line of JSON"},
    {0, "timeout", "SECONDS", OPTION_SECONDS, offsetof(struct settings, timeout_seconds),
     "give up on a process that is silent for so long (default: 10)"},
    {0},
};

const struct command top_command = {
    .usage =
        {
            .name = "top",
            .operands = "PID",
            .summary = "show where a running program's work goes",
            .details = "Shows the functions and loops that did the most work in the last interval, "
                       "in a process that was built with qcc or q++ and started with "
                       "QOSPROF_CONTROL=1. If profiling is off, it is on until top ends. On a "
                       "terminal the view is redrawn in place, and q ends it.\n"
                       "\n"
                       "Example:\n"
                       "  QOSPROF_CONTROL=1 ./encoder clip.y4m out.qvid &\n"
                       "  qosprof top $!\n",
            .options = options,
        },
    COMMAND_SETTINGS(struct settings, .delay_seconds = 1, .count = UINT64_MAX,
                     .timeout_seconds = CLIENT_PATIENCE_SECONDS),
    .run = run,
};
