/* qosprof patterns: the occurrences of a sequence of events, and the late ones among them. */
#include "analysis/cmd/patterns.h"

#include <stdlib.h>

#include "analysis/cmd/patterns-options.h"

#define NOT_GIVEN UINT64_MAX
#define TEXT_ROWS 10
#define JSON_EXPLAINED 100

struct settings {
    struct trace_options trace;
    struct pattern_request pattern;
    uint64_t top;
    bool all;
    bool strict;
    bool json;
};

static int report(const struct settings *settings, struct trace_database *database,
                  const struct pattern *pattern, struct window window)
{
    struct pattern_findings findings = {
        .database = database,
        .pattern = pattern,
        .row_limit = settings->all                ? SIZE_MAX
                     : settings->top != NOT_GIVEN ? settings->top
                     : settings->json             ? JSON_EXPLAINED
                                                  : TEXT_ROWS,
    };
    struct error error;
    int status;

    pattern_findings_summarise(&findings, window);
    findings.fails = findings.miss_count ||
                     (settings->strict && (findings.incomplete_count || !findings.duration.count));
    if (pattern_findings_explain(database, &findings, &error)) {
        (settings->json ? patterns_print_json : patterns_print_text)(&findings, stdout);
        command_note_trace_cautions(database);
        status = findings.fails ? STATUS_CHECK_FAILED : STATUS_OK;
    } else {
        status = command_fail(&error);
    }
    pattern_findings_free(&findings);
    return status;
}

static int search(const struct settings *settings, struct trace_database *database)
{
    struct pattern_request request = settings->pattern;
    struct pattern pattern = {0};
    struct window window;
    struct error error;

    request.filter = settings->trace.filter;
    int status =
        window_parse(database, settings->trace.from, settings->trace.to, &window, &error) &&
                pattern_find(database, &request, &pattern, &error)
            ? report(settings, database, &pattern, window)
            : command_fail(&error);
    pattern_free(&pattern);
    return status;
}

static int run(void *given, struct strings *operands)
{
    const struct settings *settings = given;
    struct trace_database database = {0};

    if (!settings->pattern.sequence)
        return command_misused(&patterns_command, "found no pattern, expected --sequence A,B");
    int status = command_open_database(&patterns_command, operands, &database)
                     ? search(settings, &database)
                     : STATUS_BAD_INPUT;
    trace_database_close(&database);
    return status;
}

static const struct option_spec options[] = {
    PATTERN_OPTIONS(struct settings),
    {0, "strict", NULL, OPTION_FLAG, offsetof(struct settings, strict),
     "also fail if an occurrence is incomplete, or if there is none"},
    KIND_OPTION(struct settings),
    PLACE_OPTIONS(struct settings),
    WINDOW_OPTIONS(struct settings),
    {0, "top", "N", OPTION_COUNT, offsetof(struct settings, top),
     "list and explain the N worst (default: 10; JSON lists all and explains 100)"},
    {0, "all", NULL, OPTION_FLAG, offsetof(struct settings, all),
     "list every occurrence, and explain every miss"},
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "print JSON"},
    {0},
};

const struct command patterns_command = {
    .usage =
        {
            .name = "patterns",
            .operands = "DATABASE",
            .summary = "time a sequence of events in a trace, and explain the late ones",
            .details =
                "Finds each occurrence of a sequence of events, in any threads, with its duration "
                "and the time since the previous one. With a deadline it lists the misses and what "
                "ran during each, and the status is 1 if there is any. `qosprof import` makes the "
                "database.\n"
                "\n"
                "Sequences:\n"
                "  read,show            from the entry of read to that of show\n"
                "  read,decode,show:exit   through decode, to the exit of show\n"
                "  decode,decode:exit   each call of decode\n"
                "  vsync,vsync          from each vsync to the next\n"
                "\n"
                "Example:\n"
                "  qosprof patterns run.db --sequence read,show\n"
                "  qosprof patterns run.db --sequence read,show --key value --deadline 33ms\n",
            .options = options,
        },
    COMMAND_SETTINGS(struct settings, .top = NOT_GIVEN),
    .run = run,
};
