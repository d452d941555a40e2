/* qosprof import: makes a trace database. */
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "analysis/cmd/command.h"
#include "analysis/lib/base/alloc.h"
#include "analysis/lib/import/import.h"
#include "analysis/lib/import/reading.h"
#include "analysis/lib/import/summary.h"
#include "analysis/lib/trace/selection.h"

enum {
    PROBLEMS_SHOWN = 5 /* of each kind */
};

struct settings {
    const char *output;
    const char *format;
    const char *time_unit;
    struct strings shifts;
    bool align;
    bool strict;
    bool json;
};

/* [TRACE=][-]TIME */
static bool read_shift(const char *text, struct import_source *sources, size_t count,
                       struct error *error)
{
    const char *equals = strrchr(text, '=');
    const char *time = equals ? equals + 1 : text;
    bool is_negative = *time == '-';
    bool is_used = false;
    int64_t shift_ns;

    if (!duration_parse(time + (is_negative || *time == '+'), &shift_ns, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (equals ? span_equals(span_between(text, equals), sources[i].path) : count == 1) {
            sources[i].shift_ns = is_negative ? -shift_ns : shift_ns;
            is_used = true;
        }
    }
    return is_used || error_set(error,
                                "found '%.200s', expected one of the traces and a time, as in "
                                "%.200s=-1.5ms",
                                text, sources[count - 1].path);
}

static bool read_settings(const struct settings *settings, struct import_source *sources,
                          struct import_request *request, struct error *error)
{
    if (!settings->output)
        return error_set(error, "name the database to make, as in -o trace.db");
    if (strcmp(settings->output, "-") == 0)
        return error_set(error, "-o: a database cannot go to standard output; name a file");
    if (settings->format && !(request->decoder = decoder_find(settings->format, error)))
        return error_prefix(error, "--format");
    if (settings->time_unit &&
        !(request->time_unit_ns = time_unit_named(span_of(settings->time_unit))))
        return error_set(error, "--time-unit: found '%.100s', expected ns, us, ms or s",
                         settings->time_unit);
    for (size_t i = 0; i < settings->shifts.count; i++)
        if (!read_shift(settings->shifts.items[i], sources, request->source_count, error))
            return error_prefix(error, "--shift");
    return true;
}

static void note_problems(const struct import_summary *summary)
{
    size_t shown[PROBLEM_KIND_COUNT] = {0};

    for (size_t i = 0; i < summary->problem_count; i++) {
        const struct listed_problem *problem = &summary->problems[i];
        const struct trace_source *source = &summary->database.sources[problem->source];
        if (shown[problem->kind]++ < PROBLEMS_SHOWN)
            command_note("%s: %s %" PRIu64 ": %s: %s", source->path, source->place_unit,
                         problem->place, problem_kind_name(problem->kind), problem->text);
    }
}

static int import(struct import_request request, const struct settings *settings)
{
    struct ticker progress = ticker_start(stderr);
    struct import_summary summary = {0};
    struct strings notes = {0};
    struct error error;
    int status;

    request.progress = &progress;
    bool ok = import_traces(&request, &notes, &error) &&
              import_summary_read(&summary, settings->output, &error);
    ticker_clear(&progress);
    if (ok) {
        command_note_each(&notes);
        note_problems(&summary);
        command_note_each(&summary.cautions);
        if (settings->json)
            import_summary_print_json(&summary, &notes, stdout);
        else
            import_summary_print(&summary, stdout);
        status = settings->strict && summary.problem_total > 0 ? STATUS_CHECK_FAILED : STATUS_OK;
    } else {
        status = command_fail(&error);
    }
    import_summary_free(&summary);
    strings_free(&notes);
    return status;
}

static int prepare(const struct strings *paths, const struct settings *settings)
{
    struct import_source *sources = xcalloc(paths->count, sizeof *sources);
    struct import_request request = {.sources = sources,
                                     .source_count = paths->count,
                                     .database_path = settings->output,
                                     .aligns_starts = settings->align};
    struct error error;

    for (size_t i = 0; i < paths->count; i++)
        sources[i].path = paths->items[i];
    int status = read_settings(settings, sources, &request, &error)
                     ? import(request, settings)
                     : command_misused(&import_command, "%s", error.message);
    free(sources);
    return status;
}

static int run(void *given, struct strings *paths)
{
    if (paths->count == 0)
        return command_misused(&import_command, "name a trace, or - for standard input");
    return prepare(paths, given);
}

static const struct option_spec options[] = {
    {'o', "output", "DATABASE", OPTION_TEXT, offsetof(struct settings, output),
     "the database to make; an earlier one is replaced"},
    {0, "format", "FORMAT", OPTION_TEXT, offsetof(struct settings, format),
     "what the traces are: {formats} (default: by each one's content)"},
    {0, "time-unit", "UNIT", OPTION_TEXT, offsetof(struct settings, time_unit),
     "for times that give no unit, as in a table: ns, us, ms or s"},
    {0, "align", NULL, OPTION_FLAG, offsetof(struct settings, align),
     "move each trace so that it starts at 0"},
    {0, "shift", "TRACE=TIME", OPTION_LIST, offsetof(struct settings, shifts),
     "add this to a trace's times, as in b.json=-1.5ms"},
    {0, "strict", NULL, OPTION_FLAG, offsetof(struct settings, strict),
     "end with status 1 if any event was malformed, unmatched, unordered or unsupported"},
    {0, "json", NULL, OPTION_FLAG, offsetof(struct settings, json), "print the summary as JSON"},
    {0},
};

const struct command import_command = {
    .usage =
        {
            .name = "import",
            .operands = "TRACE... -o DATABASE",
            .summary = "put traces into a database, for outlines, patterns and queries",
            .details = "Reads traces from `qosprof record --trace`, Chrome's trace JSON, the text "
                       "of ftrace, `perf script` and babeltrace2, and CSV, each with or without "
                       "gzip. Several share one time line, and - is standard input. An event with "
                       "a problem is counted and reported with its line.\n"
                       "\n"
                       "Examples:\n"
                       "  qosprof import run.trace -o run.db\n"
                       "  perf script --ns | qosprof import run.trace - -o both.db\n"
                       "  qosprof import frames.csv --time-unit ms -o frames.db\n",
            .lists = (const struct help_list[]){{"{formats}", decoder_choices}, {0}},
            .options = options,
        },
    .settings_size = sizeof(struct settings),
    .run = run,
};
