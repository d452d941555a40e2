/* The report for a terminal. Names come last in each table, where a long one disturbs nothing. */
#include "analysis/lib/report/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/table.h"
#include "analysis/lib/report/outline.h"

enum {
    RECURSIVE_LOOPS_NAMED = 3
};

static void add_share(struct table *table, const struct report *report, uint64_t work)
{
    table_add_share(table, summary_share(&report->summary, work));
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
        fprintf(out, "(%s more under %g%% of the work; see --all)\n", count,
                100 * report->least_share);
        free(count);
    }
}

static void print_totals(const struct report *report, FILE *out)
{
    const struct profile *profile = report->profile;
    char *total = with_commas(report->summary.total);

    if (strcmp(profile->clock, "work") == 0)
        print_wrapped(out, 0, "Work: %s units, each about one instruction", total);
    else
        print_wrapped(out, 0, "Work: %s on the clock '%s'", total, profile->clock);
    if (profile->processes > 1 || profile->threads > 1)
        fprintf(out, "From: %" PRIu64 " thread%s in %" PRIu64 " process%s\n", profile->threads,
                profile->threads == 1 ? "" : "s", profile->processes,
                profile->processes == 1 ? "" : "es");
    if (*profile->perforate)
        print_wrapped(out, 2, "Perforated: %s", profile->perforate);
    free(total);
}

static void print_cautions(const struct profile *profile, FILE *out)
{
    if (strcmp(profile->ended, "exit") != 0)
        print_wrapped(out, 2, "Partial: the run was cut short (%s).", profile->ended);
    if (profile->folded_calls)
        print_wrapped(out, 2,
                      "Folded: the tree was full, so %" PRIu64
                      " calls with %.1f%% of the work count as "
                      "their callers' own. QOSPROF_MEMORY_MIB raises the limit.",
                      profile->folded_calls,
                      100.0 * (double)profile->folded_work / (double)(profile_total(profile) | 1));
    if (profile->context_count == 0)
        fputs("No code that was built with qcc or q++ ran, or only with "
              "--qosprof-only=perforation.\n",
              out);
    else if (profile_misses_most_time(profile))
        print_wrapped(out, 2,
                      "Caution: the run took %.2f s of CPU time, far more than this work should. "
                      "The rest went where the work clock cannot see: system calls, assembly, "
                      "libraries not built with qcc, or waiting for memory.",
                      (double)profile->cpu_ns / 1e9);
}

static void print_functions(const struct report *report, FILE *out)
{
    static const struct column columns[] = {
        {"self%", ALIGN_RIGHT}, {"self", ALIGN_RIGHT},  {"total%", ALIGN_RIGHT},
        {"total", ALIGN_RIGHT}, {"calls", ALIGN_RIGHT}, {"function", ALIGN_LEFT},
        {"place", ALIGN_LEFT},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < report->functions.count; i++) {
        size_t index = report->functions.items[i];
        const struct function_summary *function = &report->summary.functions[index];
        const struct profile_function *source = &report->profile->functions[index];
        add_share(&table, report, function->self);
        table_add_amount(&table, (double)function->self);
        add_share(&table, report, function->total);
        table_add_amount(&table, (double)function->total);
        table_add_count(&table, function->count);
        table_add(&table, "%s", function->name);
        table_add(&table, "%s:%u", portable_path(source->file), source->line);
    }
    print_section(report, "Functions (total includes callees)", &table, report->functions.omitted,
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

static void add_context_numbers(struct table *table, const struct report *report,
                                const struct profile_context *context)
{
    add_share(table, report, context->total);
    table_add_amount(table, (double)context->total);
    table_add_amount(table, (double)context->self);
    table_add_count(table, context->calls.count);
    table_add_amount(table, moments_mean(&context->calls));
    table_add_amount(table, sqrt(moments_variance(&context->calls)));
    table_add_amount(table, (double)context->calls.min);
    table_add_amount(table, (double)context->calls.max);
}

static void print_contexts(const struct report *report, FILE *out)
{
    static const struct column columns[] = {
        {"total%", ALIGN_RIGHT}, {"total", ALIGN_RIGHT}, {"self", ALIGN_RIGHT},
        {"calls", ALIGN_RIGHT},  {"mean", ALIGN_RIGHT},  {"stddev", ALIGN_RIGHT},
        {"min", ALIGN_RIGHT},    {"max", ALIGN_RIGHT},   {"context", ALIGN_LEFT},
    };
    const struct profile *profile = report->profile;
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    bool *is_recursive = xcalloc(profile->context_count, sizeof *is_recursive);

    for (size_t i = 0; i < profile->recursion_count; i++)
        is_recursive[profile->recursions[i].to] = true;
    for (struct walk walk = walk_start(&report->contexts); walk_next(&walk);) {
        if (walk.entering) {
            add_context_numbers(&table, report, &profile->contexts[walk.node]);
            add_context_name(&table, report, walk.node, walk.depth, is_recursive[walk.node]);
        }
    }
    print_section(report, "Calling contexts (mean, stddev, min and max are of one call's work)",
                  &table, report->omitted_contexts, out);
    free(is_recursive);
}

static void print_loops(const struct report *report, FILE *out)
{
    bool any_skipped = false;
    for (size_t i = 0; i < report->loops.count; i++)
        any_skipped |= report->summary.loops[report->loops.items[i]].skipped > 0;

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
        table_add_amount(&table, (double)loop->total);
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
    table_add_amount(table, (double)row->work);
    table_add_nested(table, row->depth, "%s%s", report->profile->loops[row->loop].name, remark);
    free(remark);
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
    if (report->nesting.lacks_recursion)
        fputs("(recursion joins too many loops to follow, and is left out)\n", out);
    free(rows);
}

void report_print_text(const struct report *report, FILE *out)
{
    print_totals(report, out);
    print_cautions(report->profile, out);
    print_functions(report, out);
    print_contexts(report, out);
    print_loops(report, out);
    print_nesting(report, out);
}
