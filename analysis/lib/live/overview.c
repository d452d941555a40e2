#include "analysis/lib/live/overview.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/lib/base/number.h"
#include "analysis/lib/base/printer.h"
#include "analysis/lib/base/table.h"
#include "analysis/lib/live/rates.h"
#include "analysis/lib/program/listing.h"

static void print_field(FILE *out, const char *label, char *value)
{
    char *safe = printable(value);
    fprintf(out, "%-13s%s\n", label, safe);
    free(safe);
    free(value);
}

void overview_print_status(const struct process *process, const struct live_status *status,
                           FILE *out)
{
    print_field(out, "process",
                xformat("%d (%s), with %" PRIu64 " loop%s%s", process->id, process->name,
                        status->loop_count, plural(status->loop_count),
                        status->is_light ? ", under light control" : ""));
    print_field(out, "profiling",
                status->is_profiling ? xformat("on, by the %s clock", status->clock)
                                     : xstrdup("off"));
    print_field(out, "perforation", xstrdup(*status->perforate ? status->perforate : "off"));
}

static void print_rates(const struct profile *snapshot, FILE *out)
{
    static const struct column columns[] = {
        {"id", ALIGN_RIGHT}, {"loop", ALIGN_LEFT}, {"perforation", ALIGN_LEFT}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    struct loop_rate *rates = rates_of(snapshot);

    for (size_t i = 0; i < snapshot->loop_count; i++) {
        if (!rates[i].is_on)
            continue;
        table_add(&table, "%zu", i + 1);
        table_add(&table, "%s", snapshot->loops[i].name);
        table_add_owned(&table, rate_text(&rates[i]));
    }
    table_print(&table, out);
    free(rates);
}

void overview_print_loops(const struct profile *snapshot, FILE *out)
{
    struct program program = {
        .path = "the process", .loops = snapshot->loops, .loop_count = snapshot->loop_count};

    listing_print_text(&program, out);
    fputs(*snapshot->perforate ? "\nPerforated now\n" : "\nNo loop is perforated now.\n", out);
    if (*snapshot->perforate)
        print_rates(snapshot, out);
}

static json_t *loop_json(const struct profile_loop *loop, size_t index,
                         const struct loop_rate *rate)
{
    const struct record_member members[] = {
        {"id", loop_id_json(index)},
        {"name", json_text(loop->name)},
        {"function", json_text(loop->function)},
        {"file", json_text(loop->file)},
        {"line", json_count(loop->line)},
        {"perforable", json_boolean(loop->strategies != 0)},
        {"strategies", strategies_json(loop->strategies)},
    };
    json_t *record = json_record(members, COUNT_OF(members));

    if (loop->reason)
        json_object_set_new(record, "reason", json_text(loop->reason));
    rate_add_json(rate, record);
    return record;
}

void overview_print_loops_json(const struct profile *snapshot, FILE *out)
{
    struct loop_rate *rates = rates_of(snapshot);
    struct printer printer;

    printer_begin(&printer, out, LIVE_LOOPS_FORMAT, LIVE_LOOPS_VERSION);
    printer_begin_array(&printer, "loops");
    for (size_t i = 0; i < snapshot->loop_count; i++)
        printer_element(&printer, loop_json(&snapshot->loops[i], i, &rates[i]));
    printer_end_array(&printer);
    printer_end(&printer);
    free(rates);
}
