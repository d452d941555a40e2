/* One table of the report as RFC 4180 has it, with exact numbers. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/csv.h"
#include "analysis/lib/export/export.h"
#include "analysis/lib/statistics/deviation.h"

#define STATISTICS "mean,stddev,min,max,p50,p95,p99"
#define PATH_SEPARATOR " > "

enum csv_table {
    CSV_FUNCTIONS,
    CSV_CONTEXTS,
    CSV_LOOPS,
    CSV_REGIONS,
    CSV_TABLE_COUNT,
};

static const char *const csv_tables[CSV_TABLE_COUNT + 1] = {
    [CSV_FUNCTIONS] = "functions",
    [CSV_CONTEXTS] = "contexts",
    [CSV_LOOPS] = "loops",
    [CSV_REGIONS] = "regions",
};

/* Each field ends with a comma, since the clock comes last. */
static void write_count(uint64_t count, FILE *out)
{
    fprintf(out, "%" PRIu64 ",", count);
}

static void end_row(const struct export_part *part, FILE *out)
{
    if (part->thread)
        csv_write_cell(part->thread, out);
    csv_write_text(part->report->profile->clock, out);
    fputs("\r\n", out);
}

static void write_statistics(const struct moments *calls, const struct distribution *spread,
                             FILE *out)
{
    if (calls->count > 0)
        fprintf(out, "%.3f,%.3f,%" PRIu64 ",%" PRIu64 ",", moments_mean(calls),
                moments_stddev(calls), calls->min, calls->max);
    else
        fputs(",,,,", out);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        uint64_t cost;
        if (distribution_percentile(spread, calls, percentiles[i].percent, &cost))
            write_count(cost, out);
        else
            fputc(',', out);
    }
}

static void write_functions(const struct export_part *part, FILE *out)
{
    const struct report *report = part->report;

    for (size_t i = 0; i < report->functions.count; i++) {
        size_t index = report->functions.items[i];
        const struct function_summary *function = &report->summary.functions[index];
        csv_write_cell(function->name, out);
        csv_write_cell(report->profile->functions[index].file, out);
        write_count(report->profile->functions[index].line, out);
        write_count(function->count, out);
        write_count(function->total, out);
        write_count(function->self, out);
        write_statistics(&function->calls, &function->spread, out);
        end_row(part, out);
    }
}

static void write_contexts(const struct export_part *part, FILE *out)
{
    const struct report *report = part->report;
    size_t *lengths = xcalloc(report->depth + 1, sizeof *lengths); /* of the path, by depth */
    struct text path = {0};

    for (struct walk walk = walk_start(&report->contexts); walk_next(&walk);) {
        const struct profile_context *context = &report->profile->contexts[walk.node];
        const char *name = report->summary.functions[context->function].name;
        if (!walk.entering)
            continue;
        path.length = lengths[walk.depth];
        text_format(&path, "%s%s", walk.depth > 0 ? PATH_SEPARATOR : "", name);
        lengths[walk.depth + 1] = path.length;
        csv_write_cell(name, out);
        csv_write_cell(path.data, out);
        write_count(walk.depth, out);
        write_count(context->site.line, out);
        write_count(context->calls.count, out);
        write_count(context->total, out);
        write_count(context->self, out);
        write_statistics(&context->calls, &context->spread, out);
        end_row(part, out);
    }
    free(path.data);
    free(lengths);
}

static void write_loops(const struct export_part *part, FILE *out)
{
    const struct report *report = part->report;

    for (size_t i = 0; i < report->loops.count; i++) {
        const struct profile_loop *source = &report->profile->loops[report->loops.items[i]];
        const struct loop_summary *loop = &report->summary.loops[report->loops.items[i]];
        csv_write_cell(source->name, out);
        csv_write_cell(source->file, out);
        write_count(source->line, out);
        write_count(loop->invocations, out);
        write_count(loop->iterations, out);
        write_count(loop->skipped, out);
        write_count(loop->total, out);
        write_count(loop->is_estimated, out);
        end_row(part, out);
    }
}

static void write_regions(const struct export_part *part, FILE *out)
{
    const struct report *report = part->report;

    for (size_t i = 0; i < report->regions.count; i++) {
        const struct profile_region *region = &report->profile->regions[report->regions.items[i]];
        csv_write_cell(region->name, out);
        write_count(region->calls.count, out);
        write_count(region->total, out);
        write_statistics(&region->calls, &region->spread, out);
        end_row(part, out);
    }
}

static const struct {
    const char *titles;
    void (*write_rows)(const struct export_part *part, FILE *out);
} layouts[CSV_TABLE_COUNT] = {
    [CSV_FUNCTIONS] = {"name,file,line,count,total,self," STATISTICS, write_functions},
    [CSV_CONTEXTS] = {"name,path,depth,call_line,count,total,self," STATISTICS, write_contexts},
    [CSV_LOOPS] = {"name,file,line,invocations,iterations,skipped,total,estimated", write_loops},
    [CSV_REGIONS] = {"name,count,total," STATISTICS, write_regions},
};

static bool export_csv(const struct export_source *source, FILE *out, struct error *error)
{
    size_t table = 0;

    while (table + 1 < CSV_TABLE_COUNT && strcmp(source->table, csv_tables[table]) != 0)
        table++;
    if (table == CSV_CONTEXTS && !export_check_depth(source, error))
        return false;
    fprintf(out, "%s,%sclock\r\n", layouts[table].titles, source->is_split ? "thread," : "");
    for (size_t i = 0; i < source->part_count; i++)
        layouts[table].write_rows(&source->parts[i], out);
    return true;
}

const struct exporter csv_exporter = {
    .name = "csv",
    .write = export_csv,
    .can_split = true,
    .tables = csv_tables,
    .write_model = export_model_csv,
};
