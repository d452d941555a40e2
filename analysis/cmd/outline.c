/* qosprof outline: one value for each segment of a trace. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "analysis/cmd/patterns-options.h"
#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/document.h"
#include "analysis/lib/base/environment.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/base/terminal.h"
#include "analysis/lib/outline/drawing.h"

#define NOT_GIVEN UINT64_MAX
#define DRAWN_LINES 8
#define SVG_SEGMENTS 300
#define JSON_SEGMENTS 100
#define LEAST_COLUMNS 20
#define MOST_COLUMNS 1000

struct settings {
    struct trace_options trace;
    struct pattern_request pattern;
    struct outline_request outline;
    uint64_t segments;
    uint64_t top;
    const char *svg;
    bool all;
    bool json;
};

static size_t terminal_columns(void)
{
    const char *asked = environment_get(VARIABLE_COLUMNS);
    long columns = asked ? strtol(asked, NULL, 10) : 0;
    struct winsize size;

    if (columns <= 0)
        columns = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    return columns < LEAST_COLUMNS  ? LEAST_COLUMNS
           : columns > MOST_COLUMNS ? MOST_COLUMNS
                                    : (size_t)columns;
}

static bool save_svg(const char *path, const struct outline *outline, int64_t origin_ns,
                     struct error *error)
{
    struct output output;

    if (!output_open(&output, path, error))
        return false;
    outline_print_svg(outline, origin_ns, output.stream);
    return output_commit(&output, error);
}

static bool show(const struct settings *settings, const struct trace_database *database,
                 const struct outline *outline, struct error *error)
{
    if (settings->svg && !save_svg(settings->svg, outline, database->start_ns, error))
        return false;
    if (settings->json) {
        json_t *document = outline_json(outline, 0);
        struct strings cautions = {0};
        trace_cautions(database, &cautions);
        json_object_set_new(document, "cautions", json_texts(&cautions));
        document_print(document, stdout);
        json_decref(document);
        strings_free(&cautions);
    } else if (!settings->svg) {
        outline_print(outline, database->start_ns,
                      (struct canvas){terminal_columns(), locale_is_utf8()}, stdout);
    }
    command_note_trace_cautions(database);
    return true;
}

static struct outline_request request_of(const struct settings *settings)
{
    struct outline_request request = settings->outline;

    request.filter = settings->trace.filter;
    request.segment_count = settings->segments != NOT_GIVEN ? settings->segments
                            : settings->svg                 ? SVG_SEGMENTS
                            : settings->json                ? JSON_SEGMENTS
                                             : terminal_columns() - OUTLINE_MARGIN_COLUMNS;
    request.line_limit = settings->all                ? 0
                         : settings->top != NOT_GIVEN ? settings->top
                         : settings->json             ? 0
                                                      : DRAWN_LINES;
    return request;
}

static int outline_database(const struct settings *settings, struct trace_database *database)
{
    struct outline_request request = request_of(settings);
    struct pattern_request sought = settings->pattern;
    struct pattern pattern = {0};
    struct outline outline = {0};
    struct error error;

    sought.filter = settings->trace.filter;
    request.pattern = sought.sequence ? &pattern : NULL;

    bool ok =
        output_spares(settings->svg, &database->path, 1, &error) &&
        window_parse(database, settings->trace.from, settings->trace.to, &request.window, &error) &&
        (!sought.sequence || pattern_find(database, &sought, &pattern, &error)) &&
        outline_make(database, &request, &outline, &error) &&
        show(settings, database, &outline, &error);
    outline_free(&outline);
    pattern_free(&pattern);
    return ok ? STATUS_OK : command_fail(&error);
}

static const char *conflict_in(const struct settings *settings)
{
    if (settings->pattern.sequence && settings->trace.filter.names.count)
        return "give --event or --sequence, not both";
    if (!settings->pattern.sequence && (settings->pattern.key || settings->pattern.deadline))
        return "--key and --deadline need a --sequence, such as NAME,NAME:exit";
    if (settings->json && settings->svg && strcmp(settings->svg, "-") == 0)
        return "--json and --svg cannot both have standard output";
    return NULL;
}

static int run(void *given, struct strings *operands)
{
    const struct settings *settings = given;
    struct trace_database database = {0};

    if (conflict_in(settings))
        return command_misused(&outline_command, "%s", conflict_in(settings));
    int status = command_open_database(&outline_command, operands, &database)
                     ? outline_database(settings, &database)
                     : STATUS_BAD_INPUT;
    trace_database_close(&database);
    return status;
}

static const struct option_spec options[] = {
    EVENT_OPTIONS(struct settings),
    PLACE_OPTIONS(struct settings),
    WINDOW_OPTIONS(struct settings),
    {'f', "fn", "FUNCTION", OPTION_TEXT, offsetof(struct settings, outline.function),
     "a function or an expression (default: count of events, duration of a pattern, or else load)"},
    {0, "of", "WHAT", OPTION_TEXT, offsetof(struct settings, outline.of),
     "what to measure: duration, value or delay; the last is a pattern's (default: duration, or "
     "else value)"},
    {0, "over", "NAME", OPTION_LIST, offsetof(struct settings, outline.over),
     "the events that ratio divides by"},
    {0, "by", "WHAT", OPTION_TEXT, offsetof(struct settings, outline.by),
     "a series for each: name, thread, cpu or none; the last gives just one"},
    {'n', "segments", "N", OPTION_COUNT, offsetof(struct settings, segments),
     "how many (default: the terminal's width; 300 in SVG, 100 in JSON)"},
    PATTERN_OPTIONS(struct settings),
    {0, "top", "N", OPTION_COUNT, offsetof(struct settings, top),
     "keep the N greatest series; 0 for all (default: 8, and all in JSON)"},
    {0, "all", NULL, OPTION_FLAG, offsetof(struct settings, all), "keep every series"},
    {0, "svg", "FILE", OPTION_TEXT, offsetof(struct settings, svg),
     "write a picture; - is standard output"},
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "print JSON"},
    {0},
};

const struct command outline_command = {
    .usage =
        {
            .name = "outline",
            .operands = "DATABASE",
            .summary = "draw a whole trace at once, as one value a segment",
            .details =
                "Cuts the time of a trace into segments, and applies a function to the chosen "
                "events in each. `qosprof import` makes the database.\n"
                "\n"
                "Functions:\n"
                "  count, rate     how many start in the segment; the same, a second\n"
                "  sum             the time of spans within it, or the sum of values\n"
                "  avg, min, max   of the durations of spans, or else of values\n"
                "  last            the value in force at its end\n"
                "  ratio           the share of it that spans cover, or events --over others\n"
                "  load            how busy each CPU or thread is; needs no --event\n"
                "  duration, delay, misses, incomplete   of a --sequence\n"
                "  'max - min'     an SQL expression of the segment's totals\n"
                "  'percentile(duration, 95)'   or of its events\n"
                "\n"
                "Example:\n"
                "  qosprof outline run.db --fn load --by thread\n"
                "  qosprof outline run.db --event decode --fn max --segments 60\n"
                "  qosprof outline run.db --sequence read,show --deadline 33ms --svg late.svg\n",
            .options = options,
        },
    COMMAND_SETTINGS(struct settings, .segments = NOT_GIVEN, .top = NOT_GIVEN),
    .run = run,
};
