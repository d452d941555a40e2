#include "analysis/lib/trace/readers.h"

#include <stdlib.h>

#include "analysis/lib/base/alloc.h"

struct readers {
    sqlite3_stmt *summaries;
    sqlite3_stmt *rows;
};

bool refuse_damage(const struct trace_database *database, const char *what, struct error *error)
{
    int code = sqlite3_errcode(database->sql);
    bool is_error = code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE;

    if (code == SQLITE_INTERRUPT || code == SQLITE_BUSY || code == SQLITE_NOMEM)
        return error_set(error, "%s: %s", database->path, sqlite3_errmsg(database->sql));
    return error_set(error, "%s: found a database that is damaged or edited (%s); import it again",
                     database->path, is_error ? sqlite3_errmsg(database->sql) : what);
}

bool readers_open(struct trace_database *database, struct error *error)
{
    struct readers *readers = database->readers = xcalloc(1, sizeof *readers);

    return (sqlite3_prepare_v2(database->sql,
                               "SELECT " SUMMARY_COLUMNS " FROM summaries"
                               " WHERE id >= ?1 AND id < ?1 + ?2 ORDER BY id",
                               -1, &readers->summaries, NULL) == SQLITE_OK &&
            sqlite3_prepare_v2(database->sql,
                               "SELECT start, duration, depth, flags, value, ordinal, fields"
                               " FROM event_rows WHERE id >= ?1 AND id < ?1 + ?2 ORDER BY id",
                               -1, &readers->rows, NULL) == SQLITE_OK) ||
           refuse_damage(database, "tables", error);
}

void readers_close(struct readers *readers)
{
    if (!readers)
        return;
    sqlite3_finalize(readers->summaries);
    sqlite3_finalize(readers->rows);
    free(readers);
}

/* Shifts a time, which must then lie within its source. */
static bool shift(const struct trace_source *source, int64_t *time_ns)
{
    return !__builtin_add_overflow(*time_ns, source->shift_ns, time_ns) &&
           *time_ns >= source->start_ns && *time_ns <= source->end_ns;
}

static bool take_summary(sqlite3_stmt *statement, const struct trace_source *source,
                         struct block_summary *summary)
{
    if (sqlite3_step(statement) != SQLITE_ROW)
        return false;
    *summary = summary_from_row(statement);
    return summary->level >= 0 && summary->level < SUMMARY_LEVEL_LIMIT &&
           summary->child_count > 0 && summary->tally.count > 0 &&
           summary->tally.count <= source->event_count && summary->tally.outermost_ns >= 0 &&
           summary->tally.covered_ns >= summary->tally.outermost_ns && summary->first_child > 0 &&
           summary->first_child < TRACE_TIME_LIMIT_NS &&
           summary->child_count <= (summary->level ? SUMMARY_FANOUT : BLOCK_ROWS) &&
           shift(source, &summary->first_start_ns) && shift(source, &summary->last_start_ns) &&
           shift(source, &summary->last_end_ns) &&
           summary->first_start_ns <= summary->last_start_ns &&
           summary->last_start_ns <= summary->last_end_ns;
}

bool read_children(struct trace_database *database, const struct series *series,
                   const struct block_summary *parent, struct block_summary *children,
                   struct error *error)
{
    sqlite3_stmt *select = database->readers->summaries;
    uint64_t event_count = 0;
    bool ok = true;

    sqlite3_bind_int64(select, 1, parent->first_child);
    sqlite3_bind_int(select, 2, parent->child_count);
    for (int i = 0; ok && i < parent->child_count; i++) {
        ok = take_summary(select, &database->sources[series->source], &children[i]) &&
             children[i].level < parent->level;
        event_count += ok ? children[i].tally.count : 0;
    }
    ok = (ok && event_count == parent->tally.count) || refuse_damage(database, "summaries", error);
    sqlite3_reset(select);
    return ok;
}

bool read_root(struct trace_database *database, const struct series *series,
               struct block_summary *root, struct error *error)
{
    struct block_summary above = {
        .first_child = series->root,
        .child_count = 1,
        .level = SUMMARY_LEVEL_LIMIT,
        .tally.count = series->event_count,
    };
    return read_children(database, series, &above, root, error);
}

static bool take_row(sqlite3_stmt *statement, const struct trace_source *source,
                     const struct series *series, struct event *event)
{
    if (sqlite3_step(statement) != SQLITE_ROW)
        return false;
    *event = (struct event){
        .start_ns = sqlite3_column_int64(statement, 0),
        .duration_ns = sqlite3_column_int64(statement, 1),
        .depth = (uint32_t)sqlite3_column_int(statement, 2),
        .flags = (uint32_t)sqlite3_column_int(statement, 3),
        .value = column_value(statement, 4),
    };
    return shift(source, &event->start_ns) && event->duration_ns >= 0 &&
           event->duration_ns <= source->end_ns - event->start_ns &&
           event->depth < series->depth_count;
}

bool read_block(struct trace_database *database, const struct series *series,
                const struct block_summary *block, bool wants_fields,
                struct stored_row rows[BLOCK_ROWS], struct error *error)
{
    sqlite3_stmt *select = database->readers->rows;
    const struct trace_source *source = &database->sources[series->source];
    int count = 0;

    sqlite3_bind_int64(select, 1, block->first_child);
    sqlite3_bind_int(select, 2, block->child_count);
    for (; count < block->child_count && take_row(select, source, series, &rows[count].event);
         count++) {
        const char *fields = wants_fields ? (const char *)sqlite3_column_text(select, 6) : NULL;
        rows[count].event.fields = copy_or_null(fields);
        rows[count].ordinal = sqlite3_column_int64(select, 5);
        rows[count].id = block->first_child + count;
    }
    bool ok = count == block->child_count || refuse_damage(database, "event_rows", error);
    while (!ok && count > 0)
        free((char *)rows[--count].event.fields);
    sqlite3_reset(select);
    return ok;
}
