#include "analysis/lib/html/diff.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/html/model.h"
#include "analysis/lib/html/profile.h"

static json_t *place_json(const char *file, uint32_t line)
{
    if (!file || !line)
        return json_text(file ? portable_path(file) : NULL);
    return json_owned_text(xformat("%s:%u", portable_path(file), line));
}

/* A row that a file leaves out for being small has no figures on that side. */
static json_t *pair_json(const struct diff_row *row, size_t offset)
{
    json_t *pair = json_array();

    for (enum diff_side side = 0; side < SIDE_COUNT; side++) {
        double figure;
        memcpy(&figure, (const char *)&row->sides[side] + offset, sizeof figure);
        json_array_append_new(
            pair, json_rounded(row->sides[side].presence == PRESENCE_OMITTED ? NAN : figure, 3));
    }
    return pair;
}

#define PAIR(figure)                                                                               \
    {                                                                                              \
#figure, pair_json(row, offsetof(struct diff_figures, figure))                             \
    }

static json_t *row_json(const struct diff_row *row, enum diff_table_kind kind)
{
    bool has_parent = kind == DIFF_CONTEXTS && row->parent != NO_INDEX;

    return JSON_RECORD({"name", json_text(row->name)}, {"old_name", json_text(row->old_name)},
                       {"place", place_json(row->file, row->line)},
                       {"parent", json_integer(has_parent ? (json_int_t)row->parent : -1)},
                       {"site", json_count(row->site)},
                       {"change", json_text(change_names[row->change])},
                       {"self_changed", json_boolean(row->self_changed)}, PAIR(count), PAIR(total),
                       PAIR(self), PAIR(iterations), PAIR(mean), PAIR(stddev));
}

static json_t *findings_json(const struct diff *diff)
{
    json_t *rows = rows_new();

    for (size_t i = 0; i < diff->finding_count; i++) {
        const struct diff_finding *finding = &diff->findings[i];
        rows_add(rows, JSON_RECORD({"level", json_text(level_names[finding->level])},
                                   {"subject", json_text(finding->subject)},
                                   {"message", json_text(finding->message)},
                                   {"place", place_json(finding->file, finding->line)},
                                   {"effect", json_double(finding->effect)},
                                   {"rule", json_text(finding->rule->description)}));
    }
    return rows;
}

static json_t *sides_json(const double values[SIDE_COUNT])
{
    return checked(json_pack("[oo]", json_double(values[OLD]), json_double(values[NEW])));
}

static json_t *figures_json(const struct diff *diff)
{
    json_t *rows = rows_new();

    for (size_t i = 0; i < diff->figure_count; i++) {
        const struct diff_figure *figure = &diff->figures[i];
        rows_add(rows,
                 JSON_RECORD({"label", json_text(figure->label)},
                             {"name", json_text(figure_kinds[figure->id].name)},
                             {"unit", page_unit_json(figure->id)},
                             {"source", json_text(figure_source_names[figure->source])},
                             {"change", json_text(change_names[figure->change])},
                             {"avg", sides_json(figure->avg)}, {"min", sides_json(figure->min)},
                             {"max", sides_json(figure->max)}));
    }
    return rows;
}

static void add_totals(struct page *page, const struct diff *diff)
{
    double old = diff->whole.sides[OLD].total;
    double new = diff->whole.sides[NEW].total;
    if (!(old > 0 && new > 0))
        return;

    char *from = clock_amount(diff->unit, old);
    char *to = clock_amount(diff->unit, new);
    page_add_fact(page, FACT_PLAIN, "Total on the %s clock: %s to %s (%+.3g%%%s)", diff->clock,
                  from, to, 100 * (new / old - 1),
                  diff->whole.change == CHANGE_UNSURE ? ", within the noise" : "");
    free(from);
    free(to);
}

void page_add_diff(struct page *page, const struct diff *diff)
{
    json_t *data = JSON_RECORD({"findings", findings_json(diff)}, {"figures", figures_json(diff)});

    for (enum diff_table_kind kind = 0; kind < DIFF_TABLE_COUNT; kind++) {
        json_t *rows = rows_new();
        for (size_t i = 0; i < diff->tables[kind].count; i++)
            rows_add(rows, row_json(&diff->tables[kind].rows[i], kind));
        json_object_set_new(data, diff_table_keys[kind], rows);
    }
    page_put(page, "diff", data);
    page_put(page, "clock", page_clock_json(diff->clock));
    add_totals(page, diff);
    if (diff->summary)
        page_add_fact(page, FACT_PLAIN, "%s", diff->summary);
    if (diff->is_checked)
        page_add_fact(page, diff->failed ? FACT_CAUTION : FACT_PLAIN, "The check %s.",
                      diff->failed ? "failed" : "passed");
    for (size_t i = 0; i < diff->warnings.count; i++)
        page_add_fact(page, FACT_CAUTION, "%s", diff->warnings.items[i]);
}
