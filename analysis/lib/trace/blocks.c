/* Writes each series' rows in blocks of consecutive ids. A reader then needs no index, which would
 * cost an import several times what the rows do. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/trace/writer-parts.h"

/* Past this, the rows that wait for their block to fill are written in short ones. */
#define WAITING_LIMIT_BYTES ((size_t)32 << 20)

void bind_value_and_fields(sqlite3_stmt *statement, int first, const struct event *event)
{
    /* SQLite takes NaN, and a NULL string, for NULL. */
    sqlite3_bind_double(statement, first, event->value);
    sqlite3_bind_text(statement, first + 1, event->fields, -1, SQLITE_STATIC);
}

static bool is_for_plain_rows(enum writer_statement which)
{
    return which == INSERT_LEVEL_BLOCK || which == INSERT_PLAIN_BLOCK;
}

/* A statement for many rows costs far less than as many statements, and each parameter counts.
 * Number 1 is the series, and 2 the depth in a level block. */
static sqlite3_stmt *insert_for(struct trace_writer *writer, enum writer_statement which)
{
    bool is_plain = is_for_plain_rows(which);
    struct text text = {0};

    if (writer->statements[which])
        return writer->statements[which];
    text_format(&text, "INSERT INTO event_rows (series, depth, ordinal, start, duration%s) VALUES",
                is_plain ? "" : ", flags, value, fields");
    for (int i = 0; i < (which == INSERT_ROW ? 1 : BLOCK_ROWS); i++)
        text_format(&text, "%s(?1,%s,?,?,?%s)", i ? "," : "",
                    which == INSERT_LEVEL_BLOCK ? "?2" : "?", is_plain ? "" : ",?,?,?");
    sqlite3_stmt *statement = writer_statement(writer, which, text.data);
    free(text.data);
    return statement;
}

static void insert(struct trace_writer *writer, enum writer_statement which, size_t series,
                   const struct row *rows, size_t count)
{
    sqlite3_stmt *statement = insert_for(writer, which);
    int next = 1;

    sqlite3_bind_int64(statement, next++, (int64_t)series);
    for (size_t i = 0; i < count; i++) {
        const struct event *event = &rows[i].event;
        if (i == 0 || which != INSERT_LEVEL_BLOCK)
            sqlite3_bind_int64(statement, next++, event->depth);
        sqlite3_bind_int64(statement, next++, rows[i].ordinal);
        sqlite3_bind_int64(statement, next++, event->start_ns);
        sqlite3_bind_int64(statement, next++, event->duration_ns);
        if (!is_for_plain_rows(which)) {
            sqlite3_bind_int64(statement, next, event->flags);
            bind_value_and_fields(statement, next + 1, event);
            next += 3;
        }
    }
    writer_run(writer, statement);
}

/* A series keeps its room from one block to the next, so the room is what counts as waiting. */
static void set_capacity(struct trace_writer *writer, struct written_series *series,
                         uint32_t capacity)
{
    writer->waiting_bytes -= series->waiting_capacity * sizeof(struct row);
    writer->waiting_bytes += capacity * sizeof(struct row);
    series->waiting_capacity = capacity;
    if (capacity) {
        series->waiting = xreallocarray(series->waiting, capacity, sizeof(struct row));
    } else {
        free(series->waiting);
        series->waiting = NULL;
    }
}

static enum writer_statement statement_for_block(const struct row *rows)
{
    bool is_level = true;

    for (size_t i = 0; i < BLOCK_ROWS; i++) {
        const struct event *event = &rows[i].event;
        if (event->flags || !isnan(event->value) || event->fields)
            return INSERT_BLOCK;
        is_level &= event->depth == rows->event.depth;
    }
    return is_level ? INSERT_LEVEL_BLOCK : INSERT_PLAIN_BLOCK;
}

static void write_block(struct trace_writer *writer, size_t index)
{
    struct written_series *series = &writer->series[index];
    struct block_summary summary = {.first_child = writer->row_count + 1};
    const struct row *rows = series->waiting;
    size_t count = series->waiting_count;

    for (size_t i = 0; i < count; i++)
        summary_add_event(&summary, series->key.kind, &rows[i].event);
    if (count == BLOCK_ROWS)
        insert(writer, statement_for_block(rows), index, rows, count);
    else
        for (size_t i = 0; i < count; i++)
            insert(writer, INSERT_ROW, index, &rows[i], 1);
    writer->row_count += (int64_t)count;
    summaries_add_block(writer, index, &summary);

    for (size_t i = 0; i < count; i++) {
        if (rows[i].event.fields) {
            writer->waiting_bytes -= strlen(rows[i].event.fields);
            free((char *)rows[i].event.fields);
        }
    }
    series->waiting_count = 0;
}

void blocks_flush(struct trace_writer *writer)
{
    for (size_t i = 0; i < writer->series_count && writer->waiting_bytes > 0; i++) {
        if (writer->series[i].waiting_count > 0)
            write_block(writer, i);
        set_capacity(writer, &writer->series[i], 0);
    }
}

void blocks_add(struct trace_writer *writer, size_t index, const struct event *event,
                int64_t ordinal)
{
    struct written_series *series = &writer->series[index];

    if (series->waiting_count == series->waiting_capacity)
        set_capacity(writer, series, series->waiting_count ? 2 * series->waiting_count : 1);
    struct row *row = &series->waiting[series->waiting_count++];
    *row = (struct row){*event, ordinal};
    if (event->fields) {
        row->event.fields = xstrdup(event->fields);
        writer->waiting_bytes += strlen(event->fields);
    }
    if (!isfinite(event->value))
        row->event.value = NAN;
    if (event->depth >= series->depth_count)
        series->depth_count = event->depth + 1;
    writer->source.event_count++;
    if (series->waiting_count == BLOCK_ROWS)
        write_block(writer, index);
    if (writer->waiting_bytes > WAITING_LIMIT_BYTES)
        blocks_flush(writer);
}
