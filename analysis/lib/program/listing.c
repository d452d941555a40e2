#include "analysis/lib/program/listing.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/map.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/printer.h"
#include "analysis/lib/base/table.h"
#include "runtime/common/strategy.h"

static json_t *loop_json(const struct profile_loop *loop, size_t index)
{
    const struct record_member members[] = {
        {"id", loop_id_json(index)},
        {"name", json_text(loop->name)},
        {"function", json_text(loop->function)},
        {"file", json_text(loop->file)},
        {"line", json_count(loop->line)},
        {"column", json_count(loop->column)},
        {"parent", loop_id_json(loop->parent)},
        {"perforable", json_boolean(loop->strategies != 0)},
        {"strategies", strategies_json(loop->strategies)},
    };
    json_t *record = json_record(members, COUNT_OF(members));

    if (loop->reason) {
        json_object_set_new(record, "reason", json_text(loop->reason));
        json_object_set_new(record, "explanation", json_text(reason_sentence(loop->reason)));
    }
    loop_add_repairs_json(loop, record);
    return record;
}

void listing_print_json(const struct program *program, FILE *out)
{
    struct printer printer;

    printer_begin(&printer, out, LISTING_FORMAT, LISTING_VERSION);
    printer_begin_array(&printer, "loops");
    for (size_t i = 0; i < program->loop_count; i++)
        printer_element(&printer, loop_json(&program->loops[i], i));
    printer_end_array(&printer);
    printer_end(&printer);
}

static void add_strategies(struct table *table, unsigned strategies)
{
    struct text names = {0};

    for (enum qosprof_strategy strategy = 0; strategy < QOSPROF_STRATEGY_COUNT; strategy++)
        if (strategies & 1U << strategy)
            text_add_item(&names, strategy_name(strategy));
    table_add(table, "%s", strategies == STRATEGY_ALL ? "all" : names.data ? names.data : "none");
    free(names.data);
}

/* Most loops have nothing for one repair to act on, which is not worth a word in the table. */
static const char *notable_reason(const struct profile_loop *loop, enum qosprof_repair repair)
{
    const char *reason = loop->repair_reasons[repair];

    if (!reason || !loop->strategies || !strcmp(reason, "no-sum") || !strcmp(reason, "no-store"))
        return NULL;
    return reason;
}

static void add_repairs_and_reasons(struct table *table, const struct profile_loop *loop)
{
    struct text names = {0};
    struct text reasons = {0};

    if (loop->reason)
        text_format(&reasons, "%s", loop->reason);
    for (enum qosprof_repair repair = QOSPROF_SCALE; repair < QOSPROF_REPAIR_COUNT; repair++) {
        if (loop->repairs & 1U << repair)
            text_add_item(&names, repair_name(repair));
        else if (notable_reason(loop, repair))
            text_format(&reasons, "%s%s: %s", reasons.data ? ", " : "", repair_name(repair),
                        notable_reason(loop, repair));
    }
    table_add(table, "%s", names.data ? names.data : "none");
    table_add(table, "%s", reasons.data ? reasons.data : "");
    free(names.data);
    free(reasons.data);
}

static void print_loops(const struct program *program, FILE *out)
{
    static const struct column columns[] = {
        {"id", ALIGN_RIGHT},        {"loop", ALIGN_LEFT},    {"place", ALIGN_LEFT},
        {"strategies", ALIGN_LEFT}, {"repairs", ALIGN_LEFT}, {"reason", ALIGN_LEFT},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    size_t *depths = xcalloc(program->loop_count, sizeof *depths);

    for (size_t i = 0; i < program->loop_count; i++) {
        const struct profile_loop *loop = &program->loops[i];
        depths[i] = loop->parent < i ? depths[loop->parent] + 1 : 0;
        table_add(&table, "%zu", i + 1);
        table_add_nested(&table, depths[i], "%s", loop->name);
        table_add(&table, "%s:%u", portable_path(loop->file), loop->line);
        add_strategies(&table, loop->strategies);
        add_repairs_and_reasons(&table, loop);
    }
    table_print(&table, out);
    free(depths);
}

static void print_tally(const struct program *program, FILE *out)
{
    size_t all = 0;
    size_t none = 0;

    for (size_t i = 0; i < program->loop_count; i++) {
        all += program->loops[i].strategies == STRATEGY_ALL;
        none += program->loops[i].strategies == 0;
    }
    fprintf(out, "\n%zu loop%s: %zu with every strategy, %zu with some, %zu with none.\n",
            program->loop_count, plural(program->loop_count), all, program->loop_count - all - none,
            none);
}

static void explain_once(const char *reason, struct map *explained, FILE *out)
{
    size_t *seen = reason ? map_at(explained, reason, strlen(reason)) : NULL;

    if (!seen || *seen != NO_INDEX)
        return;
    *seen = 0;
    fputs(explained->count == 1 ? "\nReasons\n  " : "  ", out);
    print_wrapped(out, 2, "%s:", reason);
    fputs("    ", out);
    print_wrapped(out, 4, "%s", reason_sentence(reason));
}

static void print_reasons(const struct program *program, FILE *out)
{
    struct map explained = {0};

    for (size_t i = 0; i < program->loop_count; i++) {
        explain_once(program->loops[i].reason, &explained, out);
        for (enum qosprof_repair repair = QOSPROF_SCALE; repair < QOSPROF_REPAIR_COUNT; repair++)
            explain_once(notable_reason(&program->loops[i], repair), &explained, out);
    }
    map_free(&explained);
}

void listing_print_text(const struct program *program, FILE *out)
{
    if (program->loop_count == 0) {
        print_wrapped(out, 0, "The code of %s that was built with qcc or q++ has no loops.",
                      program->path);
        return;
    }
    print_loops(program, out);
    print_tally(program, out);
    print_reasons(program, out);
}
