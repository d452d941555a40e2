/* A diff for scripts. It holds only what changed. */
#include <math.h>
#include <string.h>

#include "analysis/lib/base/json.h"
#include "analysis/lib/base/printer.h"
#include "analysis/lib/diff/formats.h"

enum {
    PATH_LENGTH_LIMIT = 64 /* so that size does not go as the square of the depth */
};

const char *const diff_table_keys[DIFF_TABLE_COUNT] = {
    [DIFF_FUNCTIONS] = "functions", [DIFF_CONTEXTS] = "contexts",     [DIFF_LOOPS] = "loops",
    [DIFF_REGIONS] = "regions",     [DIFF_SIGNATURES] = "signatures",
};

static void put(json_t *record, const char *key, json_t *value)
{
    json_object_set_new_nocheck(record, key, value);
}

static json_t *figures_json(const struct diff_figures *figures, enum diff_table_kind table)
{
    if (figures->presence != PRESENCE_LISTED)
        return json_null();

    json_t *record =
        JSON_RECORD({table == DIFF_LOOPS ? "invocations" : "count", json_amount(figures->count)},
                    {"total", json_amount(figures->total)});
    if (table == DIFF_FUNCTIONS || table == DIFF_CONTEXTS)
        put(record, "self", json_amount(figures->self));
    if (table == DIFF_LOOPS) {
        put(record, "iterations", json_amount(figures->iterations));
    } else {
        put(record, "mean", json_rounded(figures->mean, 6));
        put(record, "stddev", json_rounded(figures->stddev, 6));
    }
    return record;
}

static json_t *path_json(const struct diff_row *rows, const struct diff_row *row)
{
    const struct diff_row *links[PATH_LENGTH_LIMIT];
    size_t length = 0;
    json_t *path = json_array();
    json_t *sites = json_array();

    for (; row && length < PATH_LENGTH_LIMIT;
         row = row->parent == NO_INDEX ? NULL : &rows[row->parent])
        links[length++] = row;
    while (length-- > 0) {
        json_array_append_new(path, json_text(links[length]->name));
        json_array_append_new(sites, json_count(links[length]->site ? links[length]->site : 1));
    }
    json_t *record = JSON_RECORD({"path", path}, {"sites", sites});
    if (row)
        put(record, "path_is_cut", json_true());
    return record;
}

static json_t *row_json(const struct diff_table *rows, enum diff_table_kind table, size_t index)
{
    const struct diff_row *row = &rows->rows[index];
    json_t *record = table == DIFF_CONTEXTS ? path_json(rows->rows, row)
                                            : JSON_RECORD({"name", json_text(row->name)});

    if (row->old_name)
        put(record, "old_name", json_text(row->old_name));
    put(record, "change", json_text(change_names[row->change]));
    if (table == DIFF_FUNCTIONS || table == DIFF_CONTEXTS)
        put(record, "self_changed", json_boolean(row->self_changed));
    put(record, "old", figures_json(&row->sides[OLD], table));
    put(record, "new", figures_json(&row->sides[NEW], table));
    return record;
}

static json_t *range_json(const struct diff_figure *figure, enum diff_side side)
{
    return JSON_RECORD({"avg", json_amount(figure->avg[side])},
                       {"min", json_amount(figure->min[side])},
                       {"max", json_amount(figure->max[side])});
}

static json_t *condition_json(const struct diff_figure *figure)
{
    if (!figure->parameter)
        return json_null();
    return JSON_RECORD({"parameter", json_text(figure->parameter)},
                       {"intervalFrom", json_double(figure->from)},
                       {"intervalUpto", json_double(figure->upto)});
}

static json_t *figure_json(const struct diff_figure *figure)
{
    return JSON_RECORD(
        {"component", json_text(figure->component)}, {"function", json_text(figure->function)},
        {"platform", json_text(figure->platform)}, {"condition", condition_json(figure)},
        {"figure", json_text(figure_kinds[figure->id].name)},
        {"source", json_text(figure_source_names[figure->source])},
        {"change", json_text(change_names[figure->change])},
        {"growth", json_double(figure->growth)}, {"old", range_json(figure, OLD)},
        {"new", range_json(figure, NEW)});
}

static void print_figures(struct printer *printer, const struct diff *diff)
{
    printer_begin_array(printer, "figures");
    for (size_t i = 0; i < diff->figure_count; i++)
        if (diff_figure_changed(&diff->figures[i]))
            printer_element(printer, figure_json(&diff->figures[i]));
    printer_end_array(printer);
}

static json_t *finding_json(const struct diff_finding *finding)
{
    return JSON_RECORD(
        {"rule", json_text(finding->rule->name)}, {"level", json_text(level_names[finding->level])},
        {"subject", json_text(finding->subject)}, {"message", json_text(finding->message)},
        {"effect", json_amount(round(finding->effect))}, {"old", json_amount(finding->values[OLD])},
        {"new", json_amount(finding->values[NEW])},
        {"file", json_text(finding->file ? portable_path(finding->file) : NULL)},
        {"line", json_known_count(finding->line)});
}

static json_t *side_json(const struct diff *diff, enum diff_side side)
{
    return JSON_RECORD({"total", json_amount(diff->whole.sides[side].total)},
                       {"runs", json_count(diff->runs[side])},
                       {"least_total", json_amount(diff->floors[side])});
}

void diff_print_json(const struct diff *diff, size_t limit, FILE *out)
{
    struct printer printer;

    (void)limit;
    printer_begin(&printer, out, DIFF_FORMAT, DIFF_VERSION);
    printer_member(&printer, "kind", json_text(diff->kind));
    printer_member(&printer, "clock", json_text(diff->clock));
    printer_member(&printer, "exact", json_boolean(diff->is_exact));
    printer_member(&printer, "old", side_json(diff, OLD));
    printer_member(&printer, "new", side_json(diff, NEW));
    printer_member(&printer, "change", json_text(change_names[diff->whole.change]));
    printer_member(&printer, "growth", json_double(diff->whole.growth));
    printer_member(&printer, "passed",
                   diff->is_checked ? json_boolean(!diff->failed) : json_null());
    printer_member(&printer, "warnings", json_texts(&diff->warnings));
    printer_begin_array(&printer, "findings");
    for (size_t i = 0; i < diff->finding_count; i++)
        printer_element(&printer, finding_json(&diff->findings[i]));
    printer_end_array(&printer);
    for (enum diff_table_kind table = 0; table < DIFF_TABLE_COUNT; table++) {
        const struct diff_table *rows = &diff->tables[table];
        printer_begin_array(&printer, diff_table_keys[table]);
        for (size_t i = 0; i < rows->count; i++)
            if (diff_row_changed(&rows->rows[i]) || rows->rows[i].old_name)
                printer_element(&printer, row_json(rows, table, i));
        printer_end_array(&printer);
    }
    if (diff->summary)
        print_figures(&printer, diff);
    printer_end(&printer);
}
