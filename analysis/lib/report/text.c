/* The report for a terminal. Names come last in each table, where a long one disturbs nothing. */
#include "analysis/lib/report/report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/lib/base/number.h"
#include "analysis/lib/base/table.h"
#include "analysis/lib/profile/threads.h"
#include "analysis/lib/report/heading.h"
#include "analysis/lib/report/outline.h"
#include "analysis/lib/statistics/deviation.h"

enum {
    RECURSIVE_LOOPS_NAMED = 3
};

static void add_share(struct table *table, const struct report *report, uint64_t work)
{
    table_add_share(table, summary_share(&report->summary, work));
}

static void add_marked_amount(struct table *table, const struct report *report, double amount,
                              bool is_estimated)
{
    char *text = clock_amount(report->clock, amount);
    table_add(table, "%s%s", is_estimated ? "~" : "", text);
    free(text);
}

static void add_amount(struct table *table, const struct report *report, double amount)
{
    add_marked_amount(table, report, amount, false);
}

/* `unknown` stands for each if the distribution lacks calls. */
static void add_percentiles(struct table *table, const struct report *report,
                            const struct distribution *spread, const struct moments *calls,
                            const char *unknown)
{
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        uint64_t cost;
        if (distribution_percentile(spread, calls, percentiles[i].percent, &cost))
            add_amount(table, report, (double)cost);
        else
            table_add(table, "%s", unknown);
    }
}

static bool has_percentiles(const struct report *report)
{
    for (size_t i = 0; i < report->summary.function_count; i++)
        if (report->summary.functions[i].spread.bucket_count > 0)
            return true;
    return false;
}

static void print_section(const struct report *report, const char *title, struct table *table,
                          size_t omitted, FILE *out)
{
    if (table->cells.count == 0 && omitted == 0)
        return;
    fprintf(out, "\n%s\n\n", title);
    if (table->cells.count > 0)
        table_print(table, out);
    if (omitted > 0) {
        char *count = with_commas(omitted);
        fprintf(out, "(%s more under %g%% of the %s; see --all)\n", count,
                100 * report->least_share, clock_noun(report->clock));
        free(count);
    }
}

static void print_functions(const struct report *report, FILE *out)
{
    bool has_spread = has_percentiles(report);
    bool any_estimated = false;
    const struct column columns[] = {
        {"self%", ALIGN_RIGHT},
        {"self", ALIGN_RIGHT},
        {"total%", ALIGN_RIGHT},
        {"total", ALIGN_RIGHT},
        {"calls", ALIGN_RIGHT},
        {has_spread ? "p50" : "", ALIGN_RIGHT},
        {has_spread ? "p95" : "", ALIGN_RIGHT},
        {has_spread ? "p99" : "", ALIGN_RIGHT},
        {"function", ALIGN_LEFT},
        {"place", ALIGN_LEFT},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < report->functions.count; i++) {
        size_t index = report->functions.items[i];
        const struct function_summary *function = &report->summary.functions[index];
        const struct profile_function *source = &report->profile->functions[index];
        any_estimated |= function->is_estimated;
        add_share(&table, report, function->self);
        add_marked_amount(&table, report, (double)function->self, function->is_estimated);
        add_share(&table, report, function->total);
        add_marked_amount(&table, report, (double)function->total, function->is_estimated);
        table_add_count(&table, function->count);
        add_percentiles(&table, report, &function->spread, &function->calls, has_spread ? "-" : "");
        table_add(&table, "%s", function->name);
        table_add(&table, "%s:%u", portable_path(source->file), source->line);
    }
    print_section(report, "Functions (total includes callees)", &table, report->functions.omitted,
                  out);
    if (any_estimated)
        fputs("(~ is an estimate: with `record --estimate`, only a sample of such short calls is "
              "timed)\n",
              out);
}

static void add_context_name(struct table *table, const struct report *report, size_t index,
                             size_t depth, bool is_recursive)
{
    const struct profile_context *context = &report->profile->contexts[index];
    struct text label = {0};

    text_append(&label, report->summary.functions[context->function].name);
    if (report->sites[index].count > 1)
        text_format(&label, " #%zu", report->sites[index].ordinal);
    if (report->sites[index].count > 1 && context->site.line > 0)
        text_format(&label, " at line %u", context->site.line);
    table_add_nested(table, depth, "%s%s", label.data, is_recursive ? " (recursive)" : "");
    free(label.data);
}

static void add_statistics(struct table *table, const struct report *report,
                           const struct moments *calls)
{
    table_add_count(table, calls->count);
    add_amount(table, report, moments_mean(calls));
    add_amount(table, report, moments_stddev(calls));
    add_amount(table, report, (double)calls->min);
    add_amount(table, report, (double)calls->max);
}

static void add_context_numbers(struct table *table, const struct report *report,
                                const struct profile_context *context)
{
    add_share(table, report, context->total);
    add_marked_amount(table, report, (double)context->total, context->is_estimated);
    add_marked_amount(table, report, (double)context->self, context->is_estimated);
    add_statistics(table, report, &context->calls);
}

static void add_context_percentiles(struct table *table, const struct report *report,
                                    const struct profile_context *context)
{
    table_add_count(table, context->calls.count);
    add_percentiles(table, report, &context->spread, &context->calls, "-");
}

static void add_contexts(struct table *table, const struct report *report,
                         void (*add_numbers)(struct table *, const struct report *,
                                             const struct profile_context *))
{
    const struct profile *profile = report->profile;
    bool *is_recursive = xcalloc(profile->context_count, sizeof *is_recursive);

    for (size_t i = 0; i < profile->recursion_count; i++)
        is_recursive[profile->recursions[i].to] = true;
    for (struct walk walk = walk_start(&report->contexts); walk_next(&walk);) {
        if (walk.entering) {
            add_numbers(table, report, &profile->contexts[walk.node]);
            add_context_name(table, report, walk.node, walk.depth, is_recursive[walk.node]);
        }
    }
    free(is_recursive);
}

static void print_contexts(const struct report *report, FILE *out)
{
    static const struct column columns[] = {
        {"total%", ALIGN_RIGHT}, {"total", ALIGN_RIGHT}, {"self", ALIGN_RIGHT},
        {"calls", ALIGN_RIGHT},  {"mean", ALIGN_RIGHT},  {"stddev", ALIGN_RIGHT},
        {"min", ALIGN_RIGHT},    {"max", ALIGN_RIGHT},   {"context", ALIGN_LEFT},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    char *title = xformat("Calling contexts (mean, stddev, min and max are of one call's %s)",
                          clock_noun(report->clock));

    add_contexts(&table, report, add_context_numbers);
    print_section(report, title, &table, report->omitted_contexts, out);
    free(title);
}

/* A table of their own, since three more columns would leave the contexts' names no room. */
static void print_percentiles(const struct report *report, FILE *out)
{
    static const struct column columns[] = {
        {"calls", ALIGN_RIGHT}, {"p50", ALIGN_RIGHT},    {"p95", ALIGN_RIGHT},
        {"p99", ALIGN_RIGHT},   {"context", ALIGN_LEFT},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    if (has_percentiles(report))
        add_contexts(&table, report, add_context_percentiles);
    print_section(report, "Percentiles of one call (each within 3.2%)", &table, 0, out);
}

static void print_regions(const struct report *report, FILE *out)
{
    static const struct column columns[] = {
        {"total%", ALIGN_RIGHT}, {"total", ALIGN_RIGHT},  {"count", ALIGN_RIGHT},
        {"mean", ALIGN_RIGHT},   {"stddev", ALIGN_RIGHT}, {"min", ALIGN_RIGHT},
        {"max", ALIGN_RIGHT},    {"p50", ALIGN_RIGHT},    {"p95", ALIGN_RIGHT},
        {"p99", ALIGN_RIGHT},    {"region", ALIGN_LEFT},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < report->regions.count; i++) {
        const struct profile_region *region = &report->profile->regions[report->regions.items[i]];
        add_share(&table, report, region->total);
        add_amount(&table, report, (double)region->total);
        add_statistics(&table, report, &region->calls);
        add_percentiles(&table, report, &region->spread, &region->calls, "-");
        table_add(&table, "%s", region->name);
    }
    print_section(report, "Regions (named by the program; they may overlap)", &table, 0, out);
}

static void print_loops(const struct report *report, FILE *out)
{
    bool any_skipped = false;
    bool any_estimated = false;
    for (size_t i = 0; i < report->loops.count; i++) {
        any_skipped |= report->summary.loops[report->loops.items[i]].skipped > 0;
        any_estimated |= report->summary.loops[report->loops.items[i]].is_estimated;
    }

    const struct column columns[] = {
        {"total%", ALIGN_RIGHT},
        {"total", ALIGN_RIGHT},
        {"invocations", ALIGN_RIGHT},
        {"iterations", ALIGN_RIGHT},
        {any_skipped ? "skipped" : "", ALIGN_RIGHT},
        {"loop", ALIGN_LEFT},
        {"place", ALIGN_LEFT},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < report->loops.count; i++) {
        const struct loop_summary *loop = &report->summary.loops[report->loops.items[i]];
        const struct profile_loop *source = &report->profile->loops[report->loops.items[i]];
        add_share(&table, report, loop->total);
        add_marked_amount(&table, report, (double)loop->total, loop->is_estimated);
        table_add_count(&table, loop->invocations);
        table_add_count(&table, loop->iterations);
        if (any_skipped)
            table_add_count(&table, loop->skipped);
        else
            table_add(&table, "%s", "");
        table_add(&table, "%s", source->name);
        table_add(&table, "%s:%u", portable_path(source->file), source->line);
    }
    print_section(report, "Loops (total includes inner loops and callees)", &table,
                  report->loops.omitted, out);
    if (any_estimated)
        fputs("(~ is an estimate: the loop is too short to measure each time)\n", out);
}

static char *describe_recursion(const struct report *report, const struct outline_row *row)
{
    struct text text = {0};
    size_t count = 0;

    for (size_t i = 0; i < row->edge_count; i++)
        if (row->edges[i].via == NESTING_RECURSION && count++ < RECURSIVE_LOOPS_NAMED)
            text_format(&text, "%s%s", text.data ? ", " : " (recurs into ",
                        report->profile->loops[row->edges[i].inner].name);
    if (count > RECURSIVE_LOOPS_NAMED)
        text_format(&text, " and %zu more", count - RECURSIVE_LOOPS_NAMED);
    text_append(&text, count > 0 ? ")" : "");
    return text_take(&text);
}

static void add_nesting_row(struct table *table, const struct report *report,
                            const struct outline_row *row)
{
    char *remark =
        row->is_repeat ? xstrdup(" (inner loops as above)") : describe_recursion(report, row);

    add_share(table, report, row->work);
    add_marked_amount(table, report, (double)row->work,
                      report->summary.loops[row->loop].is_estimated);
    table_add_nested(table, row->depth, "%s%s", report->profile->loops[row->loop].name, remark);
    free(remark);
}

/* Whether any row does. A loop's heaviest inner loop is in the row after it. */
static bool outweighs_its_outer_loop(const struct outline_row *rows, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (rows[i].depth > rows[i - 1].depth && rows[i].work > rows[i - 1].work)
            return true;
    return false;
}

static void print_nesting(const struct report *report, FILE *out)
{
    static const struct column columns[] = {
        {"total%", ALIGN_RIGHT}, {"total", ALIGN_RIGHT}, {"loop", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    size_t count;
    struct outline_row *rows = outline_rows(report, &count);

    for (size_t i = 0; i < count; i++)
        add_nesting_row(&table, report, &rows[i]);
    print_section(report, "Loop nesting (which loop ran inside which, across calls)", &table, 0,
                  out);
    if (outweighs_its_outer_loop(rows, count))
        fputs("(an inner loop's total covers every way that its outer loop is reached)\n", out);
    if (report->nesting.lacks_recursion)
        fputs("(recursion joins too many loops to follow, and is left out)\n", out);
    free(rows);
}

static void print_tables(const struct report *report, FILE *out)
{
    print_functions(report, out);
    print_contexts(report, out);
    print_percentiles(report, out);
    print_regions(report, out);
    print_loops(report, out);
    print_nesting(report, out);
}

static void add_thread_kind(struct table *table, const struct profile_thread *thread)
{
    if (thread->kind == THREAD_POOL)
        table_add(table, "others (%" PRIu64 ")", thread->calls.threads);
    else
        table_add(table, "%s", thread_kind_names[thread->kind]);
}

/* Threads that have no names of their own are best told apart by this. */
static const char *costliest_root(const struct report *report)
{
    size_t root = report->contexts.first_root;
    return root == NO_INDEX
               ? ""
               : report->summary.functions[report->profile->contexts[root].function].name;
}

static void print_threads(const struct report *report, FILE *out)
{
    static const struct column columns[] = {
        {"number", ALIGN_RIGHT}, {"total%", ALIGN_RIGHT}, {"total", ALIGN_RIGHT},
        {"kind", ALIGN_LEFT},    {"name", ALIGN_LEFT},    {"starts in", ALIGN_LEFT},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < report->part_count; i++) {
        const struct report_part *part = &report->parts[i];
        table_add_count(&table, i + 1);
        add_share(&table, report, part->report.summary.total);
        add_amount(&table, report, (double)part->report.summary.total);
        add_thread_kind(&table, part->thread);
        table_add(&table, "%s", part->thread->name);
        table_add(&table, "%s", costliest_root(&part->report));
    }
    print_section(report, "Threads (below, each one's shares are of its own total)", &table, 0,
                  out);
}

void report_print_text(const struct report *report, FILE *out)
{
    heading_print(report, out);
    if (!report->parts)
        print_tables(report, out);
    print_threads(report, out);
    for (size_t i = 0; i < report->part_count; i++) {
        const struct profile_thread *thread = report->parts[i].thread;
        fputc('\n', out);
        print_wrapped(out, 0, "==== Thread %zu: %s ====", i + 1,
                      *thread->name ? thread->name : thread_kind_names[thread->kind]);
        print_tables(&report->parts[i].report, out);
    }
}

void report_print_part_text(const struct report *report, FILE *out)
{
    heading_print(report, out);
    heading_print_part(report, report->parts, out);
    print_tables(&report->parts->report, out);
}
