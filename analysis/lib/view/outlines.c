#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/outline/outline.h"
#include "analysis/lib/trace/sketch.h"
#include "analysis/lib/view/answers.h"

#define SEGMENT_PX 2
#define LINES_SHOWN 8

bool has_expression(const struct request *request)
{
    const char *function = request_text(request, "fn");
    struct outline_function summary;

    for (size_t i = 0; function && outline_functions(i, &summary); i++)
        if (strcmp(function, summary.name) == 0)
            return false;
    return function;
}

static bool read_request(struct desk *desk, const struct request *request,
                         struct outline_request *wanted, struct error *error)
{
    struct grid grid;

    request_list(request, "event", &wanted->filter.names);
    request_list(request, "kind", &wanted->filter.kinds);
    request_list(request, "thread", &wanted->filter.threads);
    request_list(request, "cpu", &wanted->filter.cpus);
    request_list(request, "over", &wanted->over);
    wanted->function = request_text(request, "fn");
    wanted->of = request_text(request, "of");
    wanted->by = request_text(request, "by");
    if (!request_grid(request, &desk->database, SEGMENT_PX, &grid, error))
        return false;
    wanted->window = grid.window;
    wanted->segment_count = grid.segment_count;
    if (!request_text(request, "sequence"))
        return true;
    wanted->pattern = &desk->pattern;
    return desk_use_pattern(desk, request, error);
}

static uint64_t rough_allowance(const struct trace_database *database)
{
    uint64_t *counts = xcalloc(database->series_count, sizeof *counts);

    for (size_t i = 0; i < database->series_count; i++)
        counts[i] = database->series[i].event_count;
    uint64_t allowance = sketch_allowance(counts, database->series_count);
    free(counts);
    return allowance;
}

static json_t *make_outline(struct trace_database *database, const struct outline_request *wanted,
                            bool may_estimate, struct error *error)
{
    struct outline outline = {0};
    json_t *answer = NULL;

    database->tally_allowance = may_estimate ? rough_allowance(database) : 0;
    database->has_estimated = false;
    if (outline_make(database, wanted, &outline, error)) {
        answer = outline_json(&outline, database->start_ns);
        json_object_set_new(answer, "is_estimate", json_boolean(database->has_estimated));
    }
    database->tally_allowance = 0;
    outline_free(&outline);
    return answer;
}

json_t *answer_outline(struct desk *desk, const struct request *request, struct error *error)
{
    struct outline_request wanted = {.line_limit = LINES_SHOWN};
    bool may_estimate = request_text(request, "rough") && !has_expression(request);
    json_t *answer = read_request(desk, request, &wanted, error)
                         ? make_outline(&desk->database, &wanted, may_estimate, error)
                         : NULL;

    event_filter_free(&wanted.filter);
    strings_free(&wanted.over);
    return answer;
}
