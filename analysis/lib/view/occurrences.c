/* Answers about a pattern. */
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/view/answers.h"

#define COLUMN_PX 2
#define SUSPECTS_SHOWN 5

void desk_drop_pattern(struct desk *desk)
{
    pattern_free(&desk->pattern);
    typical_free(&desk->typical);
    free(desk->pattern_words);
    desk->pattern_words = NULL;
    desk->has_typical = false;
}

bool desk_find_pattern(struct desk *desk, const struct pattern_request *request,
                       struct error *error)
{
    char *words = json_encode(json_pack("[ooo]", json_text(request->sequence),
                                        json_text(request->key), json_text(request->deadline)));

    if (!desk->pattern_words || strcmp(words, desk->pattern_words) != 0) {
        desk_drop_pattern(desk);
        if (!pattern_find(&desk->database, request, &desk->pattern, error)) {
            free(words);
            return false;
        }
    }
    free(desk->pattern_words);
    desk->pattern_words = words;
    return true;
}

bool desk_use_pattern(struct desk *desk, const struct request *request, struct error *error)
{
    struct pattern_request wanted = {
        .sequence = request_text(request, "sequence"),
        .key = request_text(request, "key"),
        .deadline = request_text(request, "deadline"),
    };

    if (!wanted.sequence)
        return error_set(error, "found no sequence, expected two or more events");
    return desk_find_pattern(desk, &wanted, error);
}

static json_t *json_duration(int64_t duration_ns)
{
    return duration_ns == NO_TIME ? json_null() : json_integer(duration_ns);
}

json_t *answer_pattern(struct desk *desk, const struct request *request, struct error *error)
{
    const struct pattern *pattern = &desk->pattern;
    size_t complete = 0;

    if (!desk_use_pattern(desk, request, error))
        return NULL;
    for (size_t i = 0; i < pattern->count; i++)
        complete += pattern->occurrences[i].is_complete;
    return JSON_RECORD(
        {"steps", json_texts(&pattern->steps)}, {"count", json_count(pattern->count)},
        {"complete", json_count(complete)}, {"misses", json_count(pattern->miss_count)},
        {"deadline", json_duration(pattern->deadline_ns)}, {"notes", json_texts(&pattern->notes)});
}

static json_t *placed_json(const struct desk *desk, size_t index)
{
    json_t *json = occurrence_json(&desk->pattern, index, desk->database.start_ns);
    struct window window = occurrence_window(&desk->pattern, &desk->pattern.occurrences[index]);

    json_object_set_new(json, "from", json_offset(&desk->database, window.from_ns));
    json_object_set_new(json, "to", json_offset(&desk->database, window.to_ns));
    return json;
}

/* Those that start before the window, and last into it. */
static void add_lasting(const struct desk *desk, const struct grid *grid, size_t end, json_t *list)
{
    const struct pattern *pattern = &desk->pattern;
    int64_t from_ns = grid->window.from_ns;
    int64_t reach_ns =
        pattern->longest_ns > pattern->deadline_ns ? pattern->longest_ns : pattern->deadline_ns;
    bool reaches_start = reach_ns >= from_ns - desk->database.start_ns;

    for (size_t i = reaches_start ? 0 : pattern_seek(pattern, from_ns - reach_ns);
         i < end && json_array_size(list) < grid->segment_count; i++)
        if (occurrence_window(pattern, &pattern->occurrences[i]).to_ns > from_ns)
            json_array_append_new(list, placed_json(desk, i));
}

json_t *answer_occurrences(struct desk *desk, const struct request *request, struct error *error)
{
    const struct pattern *pattern = &desk->pattern;
    struct grid grid;

    if (!request_grid(request, &desk->database, COLUMN_PX, &grid, error) ||
        !desk_use_pattern(desk, request, error))
        return NULL;

    json_t *single = json_array();
    json_t *crowds = json_array();
    size_t first = pattern_seek(pattern, grid.window.from_ns);
    add_lasting(desk, &grid, first, single);
    for (size_t i = 0; i < grid.segment_count; i++) {
        bool has_end = grid.includes_end && i + 1 == grid.segment_count;
        size_t end = pattern_seek(pattern, grid_boundary(&grid, i + 1) + has_end);
        size_t misses = pattern_misses_before(pattern, end) - pattern_misses_before(pattern, first);
        if (end - first == 1)
            json_array_append_new(single, placed_json(desk, first));
        else if (end > first)
            json_array_append_new(crowds, json_pack("[ooo]", json_count(i), json_count(end - first),
                                                    json_count(misses)));
        first = end;
    }
    return JSON_RECORD({"from", json_offset(&desk->database, grid.window.from_ns)},
                       {"to", json_offset(&desk->database, grid.window.to_ns)},
                       {"columns", json_count(grid.segment_count)}, {"single", single},
                       {"crowds", crowds});
}

/* NO_TIME for an occurrence that the measure does not concern. */
static int64_t badness(const struct occurrence *occurrence, const char *measure)
{
    if (strcmp(measure, "delay") == 0)
        return occurrence->since_previous_ns;
    if (strcmp(measure, "incomplete") == 0)
        return occurrence->is_complete ? NO_TIME : 0;
    if (strcmp(measure, "misses") == 0)
        return occurrence->is_miss ? occurrence->until_ns - occurrence->at_ns : NO_TIME;
    return occurrence_duration(occurrence);
}

static bool pick_worst(const struct desk *desk, const struct request *request, const char *measure,
                       size_t *index, struct error *error)
{
    const struct pattern *pattern = &desk->pattern;
    struct window window;
    int64_t worst = NO_TIME;

    if (!request_time(request, "from", &desk->database, &window.from_ns, error) ||
        !request_time(request, "to", &desk->database, &window.to_ns, error))
        return false;
    size_t end = pattern_seek(pattern, window.to_ns + 1);
    for (size_t i = pattern_seek(pattern, window.from_ns); i < end; i++) {
        int64_t value = badness(&pattern->occurrences[i], measure);
        if (value > worst) {
            worst = value;
            *index = i;
        }
    }
    return true;
}

static bool pick_miss(const struct desk *desk, const struct request *request, bool is_next,
                      size_t *index, struct error *error)
{
    const struct pattern *pattern = &desk->pattern;
    size_t origin;
    int64_t at_ns;

    if (request_text(request, "index")) {
        if (!request_index(request, "index", pattern->count, &origin, error))
            return false;
        origin += is_next;
    } else {
        if (!request_time(request, "at", &desk->database, &at_ns, error))
            return false;
        origin = pattern_seek(pattern, at_ns + !is_next);
    }
    size_t before = pattern_misses_before(pattern, origin);
    if (is_next ? before < pattern->miss_count : before > 0)
        *index = pattern->misses[before - !is_next];
    return true;
}

/* Leaves `index` alone if there is none. */
static bool pick(const struct desk *desk, const struct request *request, size_t *index,
                 struct error *error)
{
    const char *how = request_text(request, "pick");

    if (!how || strcmp(how, "this") == 0)
        return request_index(request, "index", desk->pattern.count, index, error);
    if (strcmp(how, "next-miss") == 0 || strcmp(how, "previous-miss") == 0)
        return pick_miss(desk, request, how[0] == 'n', index, error);
    return pick_worst(desk, request, how, index, error);
}

static bool find_typical(struct desk *desk, struct error *error)
{
    if (!desk->has_typical) {
        typical_free(&desk->typical);
        desk->has_typical = typical_find(&desk->database, &desk->pattern, &desk->typical, error);
    }
    return desk->has_typical;
}

json_t *answer_occurrence(struct desk *desk, const struct request *request, struct error *error)
{
    struct trace_database *database = &desk->database;
    size_t index = NO_INDEX;
    struct during during = {0};
    json_t *answer = NULL;

    if (!desk_use_pattern(desk, request, error) || !pick(desk, request, &index, error))
        return NULL;
    if (index == NO_INDEX)
        return json_null();
    if (find_typical(desk, error) &&
        during_find(database, &desk->pattern, &desk->typical, index, &during, error))
        answer = JSON_RECORD(
            {"occurrence", placed_json(desk, index)},
            {"misses_before", json_count(pattern_misses_before(&desk->pattern, index))},
            {"typical", json_duration(desk->typical.count ? desk->typical.duration_ns : NO_TIME)},
            {"during", during_json(database, &during, SUSPECTS_SHOWN, database->start_ns)});
    during_free(&during);
    return answer;
}
