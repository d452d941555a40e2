/* The callgrind format, for callgrind_annotate and KCachegrind:
 *
 *     fl=(1) encode.c          a function, and its own work on its first line
 *     fn=(2) encode
 *     30 1200
 *     41 0                     for each line and callee: the calls, and their work
 *     cfi=(2) sad.c
 *     cfn=(3) sad
 *     calls=64 12
 *     41 98000
 *
 * Readers take a function's inclusive cost to be that of the calls to it. So a made-up function
 * calls the roots, which may be called from elsewhere too. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/map.h"
#include "analysis/lib/export/export.h"

#define ROOT_NAME "(all threads)"
#define UNKNOWN_NAME "???"

struct call {
    size_t caller; /* callers and callees are places in report->functions; NO_INDEX is the root */
    size_t callee;
    uint32_t line;
    uint64_t count;
    uint64_t total;
};

struct writer {
    const struct report *report;
    struct map files; /* each name's number */
    struct map functions;
    FILE *out;
};

static int compare_calls(const void *left, const void *right, void *data)
{
    const struct call *a = left;
    const struct call *b = right;

    (void)data;
    if (a->caller != b->caller)
        return COMPARE(a->caller, b->caller);
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->callee, b->callee);
}

/* One for each caller, line and callee, in that order. */
static struct call *list_calls(const struct report *report, size_t *count)
{
    const struct profile *profile = report->profile;
    struct call *calls = xcalloc(profile->context_count, sizeof *calls);
    size_t *places = xcalloc(profile->function_count, sizeof *places);

    for (size_t i = 0; i < report->functions.count; i++)
        places[report->functions.items[i]] = i;
    for (size_t i = 0; i < profile->context_count; i++) {
        const struct profile_context *context = &profile->contexts[i];
        calls[i] = (struct call){NO_INDEX, places[context->function], 0, context->calls.count,
                                 context->total};
        if (context->parent != NO_INDEX) {
            size_t caller = profile->contexts[context->parent].function;
            calls[i].caller = places[caller];
            calls[i].line =
                context->site.line ? context->site.line : profile->functions[caller].line;
        }
    }
    free(places);
    array_sort(calls, profile->context_count, sizeof *calls, compare_calls, NULL);

    *count = 0;
    for (size_t i = 0; i < profile->context_count; i++) {
        if (*count == 0 || compare_calls(&calls[*count - 1], &calls[i], NULL) != 0) {
            calls[(*count)++] = calls[i];
            continue;
        }
        add_saturating(&calls[*count - 1].count, calls[i].count);
        add_saturating(&calls[*count - 1].total, calls[i].total);
    }
    return calls;
}

/* A name is spelt once, and has a number from then on. So it may itself start with "(1)". Readers
 * drop the spaces before a name, and take a number with none for one that they should know. */
static void write_name(FILE *out, const char *key, struct map *numbers, const char *name)
{
    name += strspn(name, " ");
    size_t *number = map_at(numbers, name, strlen(name));
    if (*number != NO_INDEX) {
        fprintf(out, "%s=(%zu)\n", key, *number);
        return;
    }
    char *safe = printable(*name ? name : UNKNOWN_NAME);
    *number = numbers->count;
    fprintf(out, "%s=(%zu) %s\n", key, *number, safe);
    free(safe);
}

static void write_call(struct writer *writer, const struct call *call, const char *caller_file)
{
    const struct report *report = writer->report;
    size_t callee = report->functions.items[call->callee];
    const struct profile_function *function = &report->profile->functions[callee];

    /* callgrind_annotate shows a line's calls only if the line has a cost of its own. */
    fprintf(writer->out, "%u 0\n", call->line);
    if (strcmp(function->file, caller_file) != 0)
        write_name(writer->out, "cfi", &writer->files, function->file);
    write_name(writer->out, "cfn", &writer->functions, report->summary.functions[callee].name);
    /* A forked child can have work in a call that it did not make. After "calls=0", readers would
     * take that work for the caller's own. */
    fprintf(writer->out, "calls=%" PRIu64 " %u\n%u %" PRIu64 "\n", call->count ? call->count : 1,
            function->line, call->line, call->total);
}

static void begin_function(struct writer *writer, const char *file, const char *name)
{
    fputc('\n', writer->out);
    write_name(writer->out, "fl", &writer->files, file);
    write_name(writer->out, "fn", &writer->functions, name);
}

/* Returns the sum of the functions' own work. */
static uint64_t write_functions(struct writer *writer)
{
    const struct report *report = writer->report;
    size_t count;
    size_t next = 0;
    struct call *calls = list_calls(report, &count);
    uint64_t sum = 0;

    for (size_t i = 0; i < report->functions.count; i++) {
        const struct function_summary *summary =
            &report->summary.functions[report->functions.items[i]];
        const struct profile_function *function =
            &report->profile->functions[report->functions.items[i]];
        begin_function(writer, function->file, summary->name);
        fprintf(writer->out, "%u %" PRIu64 "\n", function->line, summary->self);
        add_saturating(&sum, summary->self);
        for (; next < count && calls[next].caller == i; next++)
            write_call(writer, &calls[next], function->file);
    }
    begin_function(writer, UNKNOWN_NAME, ROOT_NAME);
    fputs("0 0\n", writer->out);
    for (; next < count; next++)
        write_call(writer, &calls[next], UNKNOWN_NAME);
    free(calls);
    return sum;
}

static void write_heading(const struct export_source *source, FILE *out)
{
    static const char *const events[] = {[CLOCK_KIND_WORK] = "Work",
                                         [CLOCK_KIND_WALL] = "Wall_ns",
                                         [CLOCK_KIND_CPU] = "CPU_ns",
                                         [CLOCK_KIND_PAPI] = "Events",
                                         [CLOCK_KIND_UNKNOWN] = "Cost"};
    char *title = printable(source->title);
    char *clock = printable(source->whole.profile->clock);

    fprintf(out,
            "# callgrind format\n"
            "version: 1\n"
            "creator: qosprof " QOSPROF_VERSION "\n"
            "cmd: %s\n"
            "desc: Clock: %s\n"
            "positions: line\n"
            "events: %s\n",
            title, clock, events[source->whole.clock]);
    free(title);
    free(clock);
}

static bool export_callgrind(const struct export_source *source, FILE *out, struct error *error)
{
    struct writer writer = {.report = source->parts[0].report, .out = out};

    (void)error;
    write_heading(source, out);
    uint64_t total = write_functions(&writer);
    fprintf(out, "\ntotals: %" PRIu64 "\n", total);
    map_free(&writer.files);
    map_free(&writer.functions);
    return true;
}

const struct exporter callgrind_exporter = {
    .name = "callgrind",
    .write = export_callgrind,
};
