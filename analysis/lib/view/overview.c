#include <stdlib.h>

#include "analysis/lib/outline/outline.h"
#include "analysis/lib/view/answers.h"

#define PROBLEMS_SHOWN 100

static json_t *sources_json(const struct trace_database *database)
{
    json_t *list = json_array();

    for (size_t i = 0; i < database->source_count; i++) {
        const struct trace_source *source = &database->sources[i];
        json_array_append_new(list, JSON_RECORD({"path", json_text(source->path)},
                                                {"format", json_text(source->format)}));
    }
    return list;
}

static json_t *kinds_json(const struct trace_database *database)
{
    uint64_t counts[EVENT_KIND_COUNT] = {0};
    json_t *kinds = json_object();

    for (size_t i = 0; i < database->series_count; i++)
        counts[database->series[i].key.kind] += database->series[i].event_count;
    for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++)
        json_object_set_new(kinds, kind_name(kind), json_count(counts[kind]));
    return kinds;
}

static json_t *functions_json(void)
{
    json_t *list = json_array();
    struct outline_function summary;

    for (size_t i = 0; outline_functions(i, &summary); i++)
        json_array_append_new(list,
                              JSON_RECORD({"name", json_text(summary.name)},
                                          {"meaning", json_text(summary.meaning)},
                                          {"needs_pattern", json_boolean(summary.needs_pattern)}));
    return list;
}

static json_t *cautions_json(const struct trace_database *database)
{
    struct strings cautions = {0};

    trace_cautions(database, &cautions);
    json_t *list = json_texts(&cautions);
    strings_free(&cautions);
    return list;
}

static json_t *column_json(sqlite3_stmt *statement, int column)
{
    return json_text((const char *)sqlite3_column_text(statement, column));
}

/* The first few. If they cannot be read, the cautions say why. */
static json_t *problems_json(const struct trace_database *database)
{
    json_t *list = json_array();
    sqlite3_stmt *select = NULL;

    sqlite3_prepare_v2(database->sql,
                       "SELECT format('%s, %s %d', path, place_unit, place), kind, text"
                       " FROM problems JOIN sources ON id = source",
                       -1, &select, NULL);
    while (select && json_array_size(list) < PROBLEMS_SHOWN && sqlite3_step(select) == SQLITE_ROW)
        json_array_append_new(list, JSON_RECORD({"place", column_json(select, 0)},
                                                {"kind", column_json(select, 1)},
                                                {"text", column_json(select, 2)}));
    sqlite3_finalize(select);
    return list;
}

static json_t *pattern_json(const struct pattern_request *pattern)
{
    return JSON_RECORD({"sequence", json_text(pattern->sequence ? pattern->sequence : "")},
                       {"key", json_text(pattern->key ? pattern->key : "")},
                       {"deadline", json_text(pattern->deadline ? pattern->deadline : "")});
}

json_t *answer_overview(struct desk *desk, const struct request *request, struct error *error)
{
    struct trace_database *database = &desk->database;
    json_t *suggestions = suggest_patterns(database, error);

    (void)request;
    if (!suggestions)
        return NULL;
    return JSON_RECORD(
        {"title", json_text(base_name(database->path))},
        {"duration", json_offset(database, database->end_ns)}, {"sources", sources_json(database)},
        {"kinds", kinds_json(database)}, {"threads", json_count(database->thread_count)},
        {"lanes", tracks_json(desk->tracks, database)}, {"cautions", cautions_json(database)},
        {"problems", problems_json(database)}, {"functions", functions_json()},
        {"pattern", pattern_json(desk->first_pattern)}, {"suggestions", suggestions});
}
