/* The report that users commit. It holds no share, since one change in work would alter them all,
 * and on the work clock nothing that differs between two runs, such as CPU time. */
#include "analysis/lib/report/report.h"

#include <stdlib.h>

#include "analysis/lib/base/printer.h"
#include "analysis/lib/base/text.h"
#include "analysis/lib/profile/threads.h"
#include "analysis/lib/statistics/deviation.h"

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

/* The members of a record, as they are gathered. */
struct row {
    struct record_member members[11 + PERCENTILE_COUNT];
    size_t count;
};

static void add(struct row *row, const char *key, json_t *value)
{
    row->members[row->count++] = (struct record_member){key, value};
}

static void print_located(struct writer *writer, json_t *record, const char *file, uint32_t line)
{
    if (writer->with_locations) {
        json_object_set_new(record, "file", json_text(portable_path(file)));
        json_object_set_new(record, "line", json_count(line));
    }
    printer_element(&writer->printer, record);
}

static void add_percentiles(struct row *row, const struct distribution *spread,
                            const struct moments *calls)
{
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        uint64_t cost;
        bool is_known = distribution_percentile(spread, calls, percentiles[i].percent, &cost);
        add(row, percentiles[i].name, is_known ? json_count(cost) : json_null());
    }
}

static void add_statistics(struct row *row, const struct distribution *spread,
                           const struct moments *calls)
{
    add(row, "mean", json_double(moments_mean(calls)));
    add(row, "stddev", json_double(moments_stddev(calls)));
    add(row, "min", json_count(calls->min));
    add(row, "max", json_count(calls->max));
    add_percentiles(row, spread, calls);
}

static void print_functions(struct writer *writer)
{
    const struct report *report = writer->report;

    printer_begin_array(&writer->printer, "functions");
    for (size_t i = 0; i < report->functions.count; i++) {
        size_t index = report->functions.items[i];
        const struct function_summary *function = &report->summary.functions[index];
        const struct profile_function *source = &report->profile->functions[index];
        struct row row = {0};
        add(&row, "name", json_text(function->name));
        add(&row, "count", json_count(function->count));
        add(&row, "total", json_count(function->total));
        add(&row, "self", json_count(function->self));
        if (function->is_estimated)
            add(&row, "estimated", json_true());
        add_percentiles(&row, &function->spread, &function->calls);
        print_located(writer, json_record(row.members, row.count), source->file, source->line);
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

static void append_statistics(struct text *line, const struct writer *writer,
                              const struct profile_context *context)
{
    struct row row = {0};

    add(&row, "count", json_count(context->calls.count));
    add(&row, "total", json_count(context->total));
    add(&row, "self", json_count(context->self));
    if (context->is_estimated)
        add(&row, "estimated", json_true());
    add_statistics(&row, &context->spread, &context->calls);
    if (writer->with_locations) {
        const struct call_site *site = &context->site;
        add(&row, "line", json_known_count(site->line));
        add(&row, "column", site->line ? json_count(site->column) : json_null());
    }
    json_append_members(line, row.members, row.count);
}

static void print_contexts(struct writer *writer)
{
    const struct report *report = writer->report;
    struct trail path = {.ends = xcalloc(report->depth, sizeof(size_t))};
    struct trail sites = {.ends = xcalloc(report->depth, sizeof(size_t))};
    struct text statistics = {0};

    printer_begin_array(&writer->printer, "contexts");
    for (struct walk walk = walk_start(&report->contexts); walk_next(&walk);) {
        if (!walk.entering)
            continue;
        const struct profile_context *context = &report->profile->contexts[walk.node];
        statistics.length = 0;
        append_statistics(&statistics, writer, context);
        trail_step(&path, walk.depth, json_text(report->summary.functions[context->function].name));
        trail_step(&sites, walk.depth, json_count(report->sites[walk.node].ordinal));
        printer_begin_element(&writer->printer);
        fprintf(writer->printer.out, "{\"path\": [%s], \"sites\": [%s]%s}", path.text.data,
                sites.text.data, statistics.data);
    }
    printer_end_array(&writer->printer);
    free(statistics.data);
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
        json_t *record = json_record(members, COUNT_OF(members));
        if (loop->is_estimated)
            json_object_set_new(record, "estimated", json_true());
        json_object_set_new(record, "strategies", strategies_json(source->strategies));
        if (source->reason)
            json_object_set_new(record, "reason", json_text(source->reason));
        print_located(writer, record, source->file, source->line);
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

static void print_regions(struct writer *writer)
{
    const struct report *report = writer->report;

    printer_begin_array(&writer->printer, "regions");
    for (size_t i = 0; i < report->regions.count; i++) {
        const struct profile_region *region = &report->profile->regions[report->regions.items[i]];
        struct row row = {0};
        add(&row, "name", json_text(region->name));
        add(&row, "count", json_count(region->calls.count));
        add(&row, "total", json_count(region->total));
        add_statistics(&row, &region->spread, &region->calls);
        printer_element(&writer->printer, json_record(row.members, row.count));
    }
    printer_end_array(&writer->printer);
}

static void print_tables(struct writer *writer, const struct report *report)
{
    writer->report = report;
    print_functions(writer);
    print_contexts(writer);
    print_loops(writer);
    print_regions(writer);
    print_nesting(writer);
    printer_member(&writer->printer, "nesting_lacks_recursion",
                   json_boolean(report->nesting.lacks_recursion));
}

static void print_threads(struct writer *writer, const struct report *report)
{
    struct printer *printer = &writer->printer;

    printer_begin_array(printer, "by_thread");
    for (size_t i = 0; i < report->part_count; i++) {
        const struct report_part *part = &report->parts[i];
        printer_begin_object(printer);
        printer_member(printer, "number", json_count(i + 1));
        printer_member(printer, "kind", json_text(thread_kind_names[part->thread->kind]));
        printer_member(printer, "name", json_text(part->thread->name));
        printer_member(printer, "threads", json_count(part->view.threads));
        printer_member(printer, "total", json_count(part->report.summary.total));
        print_tables(writer, &part->report);
        printer_end_object(printer);
    }
    printer_end_array(printer);
}

static void print_header(struct printer *printer, FILE *out, const struct profile *profile,
                         const struct report *shown)
{
    printer_begin(printer, out, REPORT_FORMAT, REPORT_VERSION);
    profile_write_clock(profile, printer);
    printer_member(printer, "ended", json_text(profile->ended));
    if (*profile->perforate)
        printer_member(printer, "perforate", json_text(profile->perforate));
    if (clock_is_time(shown->clock))
        profile_write_times(profile, printer);
    provenance_write(&profile->provenance, printer);
    printer_member(printer, "total", json_count(shown->summary.total));
    printer_member(printer, "least_total", json_count(shown->least_total));
    if (profile->folded_calls) {
        printer_member(printer, "folded_calls", json_count(profile->folded_calls));
        printer_member(printer, "folded_work", json_count(profile->folded_work));
    }
}

static bool check_depth(const struct report *report, struct error *error)
{
    for (size_t i = 0; i < report->part_count; i++)
        if (!check_depth(&report->parts[i].report, error))
            return false;
    return report->depth <= REPORT_JSON_DEPTH_LIMIT ||
           error_set(error,
                     "found calls %zu deep, expected at most %d for JSON, where each context "
                     "repeats its path; the text report has no such limit",
                     report->depth, REPORT_JSON_DEPTH_LIMIT);
}

bool report_print_json(const struct report *report, bool with_locations, FILE *out,
                       struct error *error)
{
    struct writer writer = {.with_locations = with_locations};

    if (!check_depth(report, error))
        return false;
    print_header(&writer.printer, out, report->profile, report);
    print_tables(&writer, report);
    if (report->parts)
        print_threads(&writer, report);
    printer_end(&writer.printer);
    return true;
}

bool report_print_part_json(const struct report *report, bool with_locations, FILE *out,
                            struct error *error)
{
    struct writer writer = {.with_locations = with_locations};
    const struct report_part *part = report->parts;

    if (!check_depth(&part->report, error))
        return false;
    print_header(&writer.printer, out, report->profile, &part->report);
    printer_member(&writer.printer, "thread", json_text(part->thread->name));
    printer_member(&writer.printer, "threads", json_count(part->view.threads));
    print_tables(&writer, &part->report);
    printer_end(&writer.printer);
    return true;
}
