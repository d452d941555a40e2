/* qosprof query: lists, searches and filters the events of a trace database, or runs SQL on it. */
#include <stdlib.h>

#include "analysis/cmd/trace-options.h"
#include "analysis/lib/query/query.h"

#define NO_LIMIT UINT64_MAX
#define USUAL_LIMIT 50

struct settings {
    struct trace_options trace;
    const char *list;
    const char *sql;
    const char *search;
    const char *condition;
    const char *at_least;
    bool longest_first;
    uint64_t limit;
    bool all;
    bool json;
    bool csv;
};

static bool chooses_events(const struct settings *settings)
{
    const struct event_filter *filter = &settings->trace.filter;

    return filter->names.count || filter->kinds.count || filter->threads.count ||
           filter->cpus.count || settings->trace.from || settings->trace.to || settings->search ||
           settings->condition || settings->at_least || settings->longest_first;
}

static bool check_settings(const struct settings *settings, struct error *error)
{
    if (settings->json && settings->csv)
        return error_set(error, "found --json and --csv, expected one of them");
    if (chooses_events(settings) + (settings->sql != NULL) + (settings->list != NULL) > 1)
        return error_set(error, "expected only one of --list, --sql and a choice of events");
    return !settings->list || query_find_list(settings->list, error) ||
           error_prefix(error, "--list");
}

static bool list_events(struct trace_database *database, const struct settings *settings,
                        struct results *results, struct error *error)
{
    struct selection selection = {0};
    struct event_query query = {
        .scan.selection = &selection,
        .search = settings->search,
        .condition = settings->condition,
        .longest_first = settings->longest_first,
    };
    bool ok = (!settings->at_least ||
               duration_parse(settings->at_least, &query.scan.min_duration_ns, error) ||
               error_prefix(error, "--min-duration")) &&
              window_parse(database, settings->trace.from, settings->trace.to, &query.scan.window,
                           error) &&
              trace_select(database, &settings->trace.filter, &selection, error) &&
              query_events(database, &query, results, error);

    free(selection.series);
    return ok;
}

static uint64_t choose_limit(const struct settings *settings)
{
    if (settings->limit != NO_LIMIT)
        return settings->limit ? settings->limit : NO_LIMIT;
    return (settings->json || settings->csv) && !settings->longest_first ? NO_LIMIT : USUAL_LIMIT;
}

static int answer(struct trace_database *database, const struct settings *settings)
{
    struct error error;
    struct results results = {
        .out = stdout,
        .format = settings->json  ? RESULTS_JSON
                  : settings->csv ? RESULTS_CSV
                                  : RESULTS_TEXT,
        .limit = choose_limit(settings),
        .database = settings->sql ? NULL : database,
    };
    const char *sql = settings->sql
                          ? settings->sql
                          : query_find_list(settings->list ? settings->list : "names", &error);

    if (!(chooses_events(settings) ? list_events(database, settings, &results, &error)
                                   : query_sql(database, sql, &results, &error)))
        return command_fail(&error);
    fflush(stdout);
    if (results.row_count == 0 && results.format == RESULTS_TEXT)
        command_note("nothing was found");
    if (results.is_truncated && settings->limit == NO_LIMIT)
        command_note("these are the first %d rows; --limit 0 shows all", USUAL_LIMIT);
    command_note_trace_cautions(database);
    return STATUS_OK;
}

static int run(void *given, struct strings *operands)
{
    struct settings *settings = given;
    struct trace_database database = {0};
    struct strings databases = *operands;
    struct error error;

    if (operands->count == 2 && !settings->sql)
        settings->sql = operands->items[--databases.count];
    if (settings->all)
        settings->limit = 0;
    if (!check_settings(settings, &error))
        return command_misused(&query_command, "%s", error.message);
    int status = command_open_database(&query_command, &databases, &database)
                     ? answer(&database, settings)
                     : STATUS_BAD_INPUT;
    trace_database_close(&database);
    return status;
}

static const struct option_spec options[] = {
    {0, "list", "WHAT", OPTION_TEXT, offsetof(struct settings, list),
     "what to list: names, threads, sources or problems; the last are those that the import met "
     "(default: names)"},
    EVENT_OPTIONS(struct settings),
    PLACE_OPTIONS(struct settings),
    WINDOW_OPTIONS(struct settings),
    {0, "min-duration", "TIME", OPTION_TEXT, offsetof(struct settings, at_least),
     "only spans that last this long or longer"},
    {0, "search", "TEXT", OPTION_TEXT, offsetof(struct settings, search),
     "only events with this text in their name or fields, in any letter case"},
    {0, "where", "SQL", OPTION_TEXT, offsetof(struct settings, condition),
     "only events that meet a condition, as in 'value > 9'"},
    {0, "longest", NULL, OPTION_FLAG, offsetof(struct settings, longest_first),
     "the longest first, not the earliest"},
    {0, "sql", "SQL", OPTION_TEXT, offsetof(struct settings, sql),
     "run one statement, which may also follow DATABASE"},
    {'n', "limit", "N", OPTION_COUNT, offsetof(struct settings, limit),
     "show at most N rows; 0 for all (default: 50 as text or with --longest, otherwise all)"},
    {0, "all", NULL, OPTION_FLAG, offsetof(struct settings, all), "show every row"},
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "print JSON"},
    {0, "csv", NULL, OPTION_FLAG, offsetof(struct settings, csv), "print CSV"},
    {0},
};

const struct command query_command = {
    .usage =
        {
            .name = "query",
            .operands = "DATABASE [SQL]",
            .summary = "list, search and filter a trace's events, or run SQL on them",
            .details =
                "Alone, it lists the names of the events in a database from `qosprof import`. "
                "An option that chooses events lists those. SQL sees the view `events`, with "
                "the columns kind, name, thread, pid, tid, cpu, start, end, duration, depth, "
                "value and fields; times are in nanoseconds.\n"
                "\n"
                "Examples:\n"
                "  qosprof query run.db\n"
                "  qosprof query run.db --event decode --longest -n 5\n"
                "  qosprof query run.db --thread audio --from 1.2s --until 1.3s\n"
                "  qosprof query run.db 'SELECT cpu, count(*) FROM events GROUP BY cpu'\n",
            .aliases = (const struct option_alias[]){{"top", "limit"}, {0}},
            .options = options,
        },
    COMMAND_SETTINGS(struct settings, .limit = NO_LIMIT),
    .run = run,
};
