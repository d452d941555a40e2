#include <stdlib.h>
#include <sys/param.h>

#include "analysis/lib/base/table.h"
#include "analysis/lib/live/interval.h"
#include "analysis/lib/profile/clock.h"

enum {
    HEADING_LINES = 2,
    TABLE_LINES = 2, /* a gap, and the titles */
    FEWEST_ROWS = 4,
};

static double share_of(const struct live_interval *interval, uint64_t work)
{
    return work < interval->total ? (double)work / (double)interval->total : work > 0;
}

static void print_heading(const struct live_interval *interval, FILE *out)
{
    const struct live_sample *sample = interval->sample;
    char *name = printable(interval->process->name);
    char *clock = printable(sample->profile.clock);
    char *entries = printable(*sample->profile.perforate ? sample->profile.perforate : "off");
    char *total = clock_amount(clock_kind_of(sample->profile.clock), (double)interval->total);

    fprintf(out, "%s (%d): %s on the %s clock in %.1f s, %.0f%% CPU%s\nperforation: %s\n", name,
            interval->process->id, total, clock, (double)interval->elapsed_ns / 1e9,
            100 * (double)interval->cpu_ns / (double)interval->elapsed_ns,
            sample->status.is_profiling ? "" : "; profiling is off", entries);
    free(total);
    free(entries);
    free(clock);
    free(name);
}

static void print_functions(const struct live_interval *interval, size_t rows, FILE *out)
{
    static const struct column columns[] = {{"self", ALIGN_RIGHT},
                                            {"total", ALIGN_RIGHT},
                                            {"calls", ALIGN_RIGHT},
                                            {"function", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < rows; i++) {
        const struct function_summary *function = &interval->functions[i];
        table_add_share(&table, share_of(interval, function->self));
        table_add_share(&table, share_of(interval, function->total));
        table_add_count(&table, function->count);
        table_add(&table, "%s", function->name);
    }
    table_print(&table, out);
}

static void print_loops(const struct live_interval *interval, size_t rows, FILE *out)
{
    static const struct column columns[] = {{"total", ALIGN_RIGHT},
                                            {"iterations", ALIGN_RIGHT},
                                            {"skipped", ALIGN_RIGHT},
                                            {"perforation", ALIGN_LEFT},
                                            {"loop", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < rows; i++) {
        const struct interval_loop *row = &interval->loops[i];
        table_add_share(&table, share_of(interval, row->counts.total));
        table_add_count(&table, row->counts.iterations);
        table_add_count(&table, row->counts.skipped);
        table_add_owned(&table, rate_text(row->rate));
        table_add(&table, "%s", row->loop->name);
    }
    table_print(&table, out);
}

static void print_regions(const struct live_interval *interval, size_t rows, FILE *out)
{
    static const struct column columns[] = {
        {"total", ALIGN_RIGHT}, {"count", ALIGN_RIGHT}, {"region", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < rows; i++) {
        table_add_share(&table, share_of(interval, interval->regions[i].total));
        table_add_count(&table, interval->regions[i].count);
        table_add(&table, "%s", interval->regions[i].name);
    }
    table_print(&table, out);
}

/* Regions get up to a quarter of the rows. The others each get half of the rest, and whatever the
 * other leaves. */
void interval_print_text(const struct live_interval *interval, size_t lines, FILE *out)
{
    size_t fixed = HEADING_LINES + TABLE_LINES * (interval->region_count ? 3 : 2);
    size_t rows = lines > fixed + FEWEST_ROWS ? lines - fixed : FEWEST_ROWS;
    size_t regions = MIN(interval->region_count, rows / 4);
    size_t room = rows - regions;
    size_t functions = MIN(interval->function_count, room - MIN(interval->loop_count, room / 2));
    size_t loops = MIN(interval->loop_count, room - functions);

    print_heading(interval, out);
    fputc('\n', out);
    if (functions)
        print_functions(interval, functions, out);
    else if (interval->sample->status.is_light)
        fputs("Nothing was counted. QOSPROF_CONTROL=light sees only calls that begin now.\n", out);
    else
        fputs("Nothing was counted.\n", out);
    if (loops) {
        fputc('\n', out);
        print_loops(interval, loops, out);
    }
    if (regions) {
        fputc('\n', out);
        print_regions(interval, regions, out);
    }
}

static json_t *functions_json(const struct live_interval *interval)
{
    json_t *records = checked(json_array());

    for (size_t i = 0; i < interval->function_count; i++) {
        const struct function_summary *function = &interval->functions[i];
        json_array_append_new(records, JSON_RECORD({"name", json_text(function->name)},
                                                   {"count", json_count(function->count)},
                                                   {"total", json_count(function->total)},
                                                   {"self", json_count(function->self)}));
    }
    return records;
}

static json_t *loops_json(const struct live_interval *interval)
{
    json_t *records = checked(json_array());

    for (size_t i = 0; i < interval->loop_count; i++) {
        const struct interval_loop *row = &interval->loops[i];
        json_t *record = JSON_RECORD({"name", json_text(row->loop->name)},
                                     {"invocations", json_count(row->counts.invocations)},
                                     {"iterations", json_count(row->counts.iterations)},
                                     {"skipped", json_count(row->counts.skipped)},
                                     {"total", json_count(row->counts.total)});
        rate_add_json(row->rate, record);
        json_array_append_new(records, record);
    }
    return records;
}

static json_t *regions_json(const struct live_interval *interval)
{
    json_t *records = checked(json_array());

    for (size_t i = 0; i < interval->region_count; i++) {
        const struct interval_region *region = &interval->regions[i];
        json_array_append_new(records, JSON_RECORD({"name", json_text(region->name)},
                                                   {"count", json_count(region->count)},
                                                   {"total", json_count(region->total)}));
    }
    return records;
}

void interval_print_json(const struct live_interval *interval, FILE *out)
{
    const struct live_sample *sample = interval->sample;
    const struct record_member members[] = {
        {"format", json_text(INTERVAL_FORMAT)},
        {"version", json_count(INTERVAL_VERSION)},
        {"pid", json_count((uint64_t)interval->process->id)},
        {"profiling", json_text(sample->status.is_profiling ? "on" : "off")},
        {"clock", json_text(sample->profile.clock)},
        {"perforate", json_text(sample->profile.perforate)},
        {"elapsed_ns", json_count(interval->elapsed_ns)},
        {"cpu_ns", json_count(interval->cpu_ns)},
        {"total", json_count(interval->total)},
        {"functions", functions_json(interval)},
        {"loops", loops_json(interval)},
        {"regions", regions_json(interval)},
    };
    char *line = json_encode(json_record(members, COUNT_OF(members)));

    fprintf(out, "%s\n", line);
    free(line);
}
