/* The report that users commit. It holds no share, since one change in work would alter them all,
 * and nothing that differs between two runs of the same work, such as CPU time. */
#include "analysis/lib/report/report.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/text.h"

struct writer {
    struct printer printer;
    const struct report *report;
    bool with_locations;
};

/* The elements of a JSON array, as text, and where each ended. A context's line is then a copy of
 * its parent's path and one more name, however deep it is. */
struct trail {
    struct text text;
    size_t *ends;
};

static void print_located(struct writer *writer, json_t *record, const char *file, uint32_t line)
{
    if (writer->with_locations) {
        json_object_set_new(record, "file", json_text(portable_path(file)));
        json_object_set_new(record, "line", json_count(line));
    }
    printer_element(&writer->printer, record);
}

static void print_functions(struct writer *writer)
{
    const struct report *report = writer->report;

    printer_begin_array(&writer->printer, "functions");
    for (size_t i = 0; i < report->functions.count; i++) {
        size_t index = report->functions.items[i];
        const struct function_summary *function = &report->summary.functions[index];
        const struct profile_function *source = &report->profile->functions[index];
        const struct record_member members[] = {
            {"name", json_text(function->name)},
            {"count", json_count(function->count)},
            {"total", json_count(function->total)},
            {"self", json_count(function->self)},
        };
        print_located(writer, json_record(members, COUNT_OF(members)), source->file, source->line);
    }
    printer_end_array(&writer->printer);
}

static void trail_step(struct trail *trail, size_t depth, json_t *value)
{
    char *element = json_encode(value);

    trail->text.length = depth ? trail->ends[depth - 1] : 0;
    text_append(&trail->text, depth ? ", " : "");
    text_append(&trail->text, element);
    trail->ends[depth] = trail->text.length;
    free(element);
}

static json_t *statistics_json(const struct writer *writer, const struct profile_context *context)
{
    const struct record_member members[] = {
        {"count", json_count(context->calls.count)},
        {"total", json_count(context->total)},
        {"self", json_count(context->self)},
        {"mean", json_double(moments_mean(&context->calls))},
        {"stddev", json_double(sqrt(moments_variance(&context->calls)))},
        {"min", json_count(context->calls.min)},
        {"max", json_count(context->calls.max)},
    };
    json_t *record = json_record(members, COUNT_OF(members));

    if (writer->with_locations) {
        const struct call_site *site = &context->site;
        json_object_set_new(record, "line", site->line ? json_count(site->line) : json_null());
        json_object_set_new(record, "column", site->line ? json_count(site->column) : json_null());
    }
    return record;
}

static void print_contexts(struct writer *writer)
{
    const struct report *report = writer->report;
    struct trail path = {.ends = xcalloc(report->depth, sizeof(size_t))};
    struct trail sites = {.ends = xcalloc(report->depth, sizeof(size_t))};

    printer_begin_array(&writer->printer, "contexts");
    for (struct walk walk = walk_start(&report->contexts); walk_next(&walk);) {
        if (!walk.entering)
            continue;
        const struct profile_context *context = &report->profile->contexts[walk.node];
        char *statistics = json_encode(statistics_json(writer, context));
        trail_step(&path, walk.depth, json_text(report->summary.functions[context->function].name));
        trail_step(&sites, walk.depth, json_count(report->sites[walk.node].ordinal));
        printer_begin_element(&writer->printer);
        fprintf(writer->printer.out, "{\"path\": [%s], \"sites\": [%s], %s", path.text.data,
                sites.text.data, statistics + 1);
        free(statistics);
    }
    printer_end_array(&writer->printer);
    free(path.text.data);
    free(path.ends);
    free(sites.text.data);
    free(sites.ends);
}

static void print_loops(struct writer *writer)
{
    const struct report *report = writer->report;

    printer_begin_array(&writer->printer, "loops");
    for (size_t i = 0; i < report->loops.count; i++) {
        const struct loop_summary *loop = &report->summary.loops[report->loops.items[i]];
        const struct profile_loop *source = &report->profile->loops[report->loops.items[i]];
        const struct record_member members[] = {
            {"name", json_text(source->name)},
            {"invocations", json_count(loop->invocations)},
            {"iterations", json_count(loop->iterations)},
            {"skipped", json_count(loop->skipped)},
            {"total", json_count(loop->total)},
        };
        print_located(writer, json_record(members, COUNT_OF(members)), source->file, source->line);
    }
    printer_end_array(&writer->printer);
}

static void print_nesting(struct writer *writer)
{
    static const char *const vias[] = {
        [NESTING_SOURCE] = "source", [NESTING_CALL] = "call", [NESTING_RECURSION] = "recursion"};
    const struct nesting *nesting = &writer->report->nesting;
    const struct profile_loop *loops = writer->report->profile->loops;

    printer_begin_array(&writer->printer, "nesting");
    for (size_t i = 0; i < nesting->edge_count; i++) {
        const struct nesting_edge *edge = &nesting->edges[i];
        bool is_root = edge->outer == NO_INDEX;
        const struct record_member members[] = {
            {"outer", json_text(is_root ? NULL : loops[edge->outer].name)},
            {"inner", json_text(loops[edge->inner].name)},
            {"via", json_text(is_root ? NULL : vias[edge->via])},
            {"total", json_count(edge->weight)},
        };
        printer_element(&writer->printer, json_record(members, COUNT_OF(members)));
    }
    printer_end_array(&writer->printer);
}

bool report_print_json(const struct report *report, bool with_locations, FILE *out,
                       struct error *error)
{
    struct writer writer = {.report = report, .with_locations = with_locations};

    if (report->depth > REPORT_JSON_DEPTH_LIMIT)
        return error_set(error,
                         "found calls %zu deep, expected at most %d for JSON, where each context "
                         "repeats its path; the text report has no such limit",
                         report->depth, REPORT_JSON_DEPTH_LIMIT);

    printer_begin(&writer.printer, out, REPORT_FORMAT, REPORT_VERSION);
    printer_member(&writer.printer, "clock", json_text(report->profile->clock));
    printer_member(&writer.printer, "ended", json_text(report->profile->ended));
    printer_member(&writer.printer, "total", json_count(report->summary.total));
    if (report->profile->folded_calls) {
        printer_member(&writer.printer, "folded_calls", json_count(report->profile->folded_calls));
        printer_member(&writer.printer, "folded_work", json_count(report->profile->folded_work));
    }
    print_functions(&writer);
    print_contexts(&writer);
    print_loops(&writer);
    print_nesting(&writer);
    printer_member(&writer.printer, "nesting_lacks_recursion",
                   json_boolean(report->nesting.lacks_recursion));
    printer_end(&writer.printer);
    return true;
}
