/* Events that must be sorted before they are written: whole calls and regions, whose depth follows
 * from their neighbours, and any event that comes late. SQLite sorts them on disk. */
#include <stdlib.h>

#include "analysis/lib/base/heap.h"
#include "analysis/lib/trace/writer-parts.h"

static void stage(struct trace_writer *writer, size_t series, const struct event *event,
                  int64_t ordinal)
{
    const struct series_key *key = &writer->series[series].key;
    sqlite3_stmt *insert =
        writer_statement(writer, INSERT_STAGED, "INSERT INTO staged VALUES (?,?,?,?,?,?,?,?,?)");

    sqlite3_bind_int64(insert, 1, (int64_t)series);
    sqlite3_bind_int64(insert, 2, key->thread);
    sqlite3_bind_int(insert, 3, key->kind);
    sqlite3_bind_int64(insert, 4, ordinal);
    sqlite3_bind_int64(insert, 5, event->start_ns);
    sqlite3_bind_int64(insert, 6, event->duration_ns);
    sqlite3_bind_int64(insert, 7, event->flags);
    bind_value_and_fields(insert, 8, event);
    writer_run(writer, insert);
    writer->source.has_staged = true;
}

void trace_add(struct trace_writer *writer, struct series_key key, const struct event *event,
               uint64_t place)
{
    trace_add_in_turn(writer, key, event, place, trace_take_turn(writer));
}

int64_t trace_take_turn(struct trace_writer *writer)
{
    return writer->ordinal++;
}

void trace_add_in_turn(struct trace_writer *writer, struct series_key key,
                       const struct event *event, uint64_t place, int64_t ordinal)
{
    struct event plain = *event;

    plain.depth = 0;
    plain.flags &= EVENT_NO_BEGIN | EVENT_NO_END;
    if (!kind_is_span(key.kind))
        plain.duration_ns = 0;
    if (!source_admit(writer, plain.start_ns, plain.duration_ns, place))
        return;
    size_t series = source_series(writer, key);
    if (series == NO_INDEX)
        return;
    if (key.kind <= EVENT_REGION || plain.start_ns < writer->series[series].last_start_ns) {
        stage(writer, series, &plain, ordinal);
    } else {
        writer->series[series].last_start_ns = plain.start_ns;
        blocks_add(writer, series, &plain, ordinal);
    }
}

struct busy_lane {
    int64_t end_ns;
    uint32_t lane;
};

/* The spans of one kind and thread, met in the order of their starts. */
struct sweep {
    struct series_key key;
    struct heap busy;
    struct lanes lanes;
};

static bool ends_before(const void *a, const void *b)
{
    const struct busy_lane *left = a;
    const struct busy_lane *right = b;
    return left->end_ns != right->end_ns ? left->end_ns < right->end_ns : left->lane > right->lane;
}

static void free_lanes_until(struct sweep *sweep, int64_t time_ns)
{
    const struct busy_lane *first;

    while ((first = heap_first(&sweep->busy)) && first->end_ns <= time_ns) {
        struct busy_lane ended;
        heap_pop(&sweep->busy, &ended);
        lanes_give_back(&sweep->lanes, ended.lane);
    }
}

static void place_span(struct trace_writer *writer, struct sweep *sweep,
                       struct written_series *series, struct event *event)
{
    bool is_same_track =
        series->key.thread == sweep->key.thread && series->key.kind == sweep->key.kind;
    struct family *family = &writer->source.families[series->family];
    int64_t end_ns = event->start_ns + event->duration_ns;

    sweep->key = series->key;
    free_lanes_until(sweep, is_same_track ? event->start_ns : INT64_MAX);
    if (sweep->busy.count == TRACE_DEPTH_LIMIT)
        writer_fail(writer, "%s: more than %d spans are open at once, which is the limit",
                    writer->source.spec.path, TRACE_DEPTH_LIMIT);
    event->depth = lanes_take(&sweep->lanes);
    heap_push(&sweep->busy, &(struct busy_lane){end_ns, event->depth});

    /* A span of no thread does not lie within one on another CPU. */
    int64_t *last_end_ns = series->key.thread == NO_THREAD && series->key.cpu != NO_NUMBER
                               ? &series->last_end_ns
                               : &family->last_end_ns;
    if (end_ns > *last_end_ns)
        *last_end_ns = end_ns;
    else if (event->start_ns < *last_end_ns)
        event->flags |= EVENT_RECURSIVE;
}

void staging_finish(struct trace_writer *writer)
{
    struct sweep sweep = {.busy = {.size = sizeof(struct busy_lane), .comes_before = ends_before}};
    sqlite3_stmt *select = NULL;

    if (!writer->source.has_staged || writer->has_failed)
        return;
    int result = sqlite3_prepare_v2(writer->sql,
                                    "SELECT series, ordinal, start, duration, flags, value, fields"
                                    " FROM staged"
                                    " ORDER BY thread, kind, start, duration DESC, ordinal",
                                    -1, &select, NULL);
    while (writer_check(writer, result) && (result = sqlite3_step(select)) == SQLITE_ROW) {
        size_t series = (size_t)sqlite3_column_int64(select, 0);
        struct event event = {
            .start_ns = sqlite3_column_int64(select, 2),
            .duration_ns = sqlite3_column_int64(select, 3),
            .flags = (uint32_t)sqlite3_column_int(select, 4),
            .value = column_value(select, 5),
            .fields = (const char *)sqlite3_column_text(select, 6),
        };
        if (writer->series[series].key.kind <= EVENT_REGION)
            place_span(writer, &sweep, &writer->series[series], &event);
        blocks_add(writer, series, &event, sqlite3_column_int64(select, 1));
    }
    writer_check(writer, result);
    sqlite3_finalize(select);
    writer_execute(writer, "DELETE FROM staged");
    free(sweep.busy.elements);
    free(sweep.lanes.free);
}
