#include <math.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/document.h"
#include "analysis/lib/outline/outline.h"

static const char *const unit_names[] = {
    [UNIT_COUNT] = "count",     [UNIT_TIME] = "ns",       [UNIT_SHARE] = "share",
    [UNIT_RATE] = "per-second", [UNIT_NUMBER] = "number",
};

static json_t *peak_json(const struct outline *outline, const struct outline_line *line,
                         int64_t origin_ns)
{
    if (line->peak == NO_INDEX)
        return json_null();
    return JSON_RECORD({"value", json_amount(line->values[line->peak])},
                       {"segment", json_count(line->peak)},
                       {"from", json_time(grid_boundary(&outline->grid, line->peak), origin_ns)},
                       {"to", json_time(grid_boundary(&outline->grid, line->peak + 1), origin_ns)});
}

static json_t *line_json(const struct outline *outline, const struct outline_line *line,
                         int64_t origin_ns)
{
    json_t *values = json_array();

    for (size_t i = 0; i < outline->grid.segment_count; i++)
        json_array_append_new(values, json_amount(line->values[i]));
    return JSON_RECORD({"name", json_text(line->name)},
                       {"peak", peak_json(outline, line, origin_ns)}, {"values", values});
}

json_t *outline_json(const struct outline *outline, int64_t origin_ns)
{
    json_t *document = document_new("qosprof-outline", 1), *lines = json_array();

    for (size_t i = 0; i < outline->line_count; i++)
        json_array_append_new(lines, line_json(outline, &outline->lines[i], origin_ns));
    json_object_update_new(
        document, JSON_RECORD({"title", json_text(outline->title)},
                              {"function", json_text(outline->function)},
                              {"unit", json_text(unit_names[outline->unit])},
                              {"from", json_time(outline->grid.window.from_ns, origin_ns)},
                              {"to", json_time(outline->grid.window.to_ns, origin_ns)},
                              {"segments", json_count(outline->grid.segment_count)},
                              {"threshold", json_amount(outline->threshold)}, {"series", lines},
                              {"omitted", json_count(outline->omitted_count)},
                              {"notes", json_texts(&outline->notes)}));
    return document;
}
