/* Builds each series' tree of summaries from its blocks, taken in the order of their starts. */
#include <string.h>

#include "analysis/lib/trace/writer-parts.h"

/* The summaries of each level that have no parent yet. */
struct builder {
    struct trace_writer *writer;
    struct block_summary waiting[SUMMARY_LEVEL_LIMIT][SUMMARY_FANOUT];
    size_t counts[SUMMARY_LEVEL_LIMIT];
    int top_level;
    int64_t written_count;
};

void summaries_add_block(struct trace_writer *writer, size_t series,
                         const struct block_summary *block)
{
    sqlite3_stmt *insert =
        writer_statement(writer, INSERT_LEAF, "INSERT INTO blocks VALUES (?, ?, ?)");

    sqlite3_bind_int64(insert, 1, (int64_t)series);
    sqlite3_bind_int64(insert, 2, block->first_start_ns);
    sqlite3_bind_blob(insert, 3, block, sizeof *block, SQLITE_STATIC);
    writer_run(writer, insert);
}

/* Writes a level's summaries under consecutive ids, and returns their parent. */
static struct block_summary write_level(struct builder *builder, int level)
{
    struct block_summary parent = {.first_child = builder->written_count + 1, .level = level + 1};
    sqlite3_stmt *insert =
        writer_statement(builder->writer, INSERT_SUMMARY,
                         "INSERT INTO summaries VALUES (NULL,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)");

    for (size_t i = 0; i < builder->counts[level]; i++) {
        summary_bind(insert, &builder->waiting[level][i]);
        writer_run(builder->writer, insert);
        summary_merge(&parent, &builder->waiting[level][i]);
        builder->written_count++;
    }
    builder->counts[level] = 0;
    return parent;
}

static void add(struct builder *builder, struct block_summary summary)
{
    for (;; summary = write_level(builder, summary.level)) {
        if (summary.level > builder->top_level)
            builder->top_level = summary.level;
        builder->waiting[summary.level][builder->counts[summary.level]++] = summary;
        if (builder->counts[summary.level] < SUMMARY_FANOUT)
            return;
    }
}

static void finish_series(struct builder *builder, size_t index)
{
    const struct written_series *series = &builder->writer->series[index];
    int level = 0;

    for (; level < builder->top_level || builder->counts[level] > 1; level++)
        if (builder->counts[level] > 0)
            add(builder, write_level(builder, level));
    struct block_summary whole = write_level(builder, level);
    builder->top_level = 0;

    sqlite3_stmt *insert =
        writer_statement(builder->writer, INSERT_SERIES,
                         "INSERT INTO series VALUES (?,?,?,?,nullif(?, 4294967295),"
                         "nullif(?, -1),?,?,?,?)");
    sqlite3_bind_int64(insert, 1, (int64_t)index);
    sqlite3_bind_int64(insert, 2, series->source);
    sqlite3_bind_text(insert, 3, kind_name(series->key.kind), -1, SQLITE_STATIC);
    sqlite3_bind_int64(insert, 4, series->key.name);
    sqlite3_bind_int64(insert, 5, series->key.thread);
    sqlite3_bind_int64(insert, 6, series->key.cpu);
    sqlite3_bind_int64(insert, 7, (int64_t)whole.tally.count);
    sqlite3_bind_int64(insert, 8, series->depth_count);
    sqlite3_bind_int64(insert, 9, (int64_t)whole.tally.value_count);
    sqlite3_bind_int64(insert, 10, whole.first_child);
    writer_run(builder->writer, insert);
}

void summaries_finish(struct trace_writer *writer)
{
    struct builder builder = {.writer = writer};
    sqlite3_stmt *select = NULL;
    size_t series = NO_INDEX;

    if (writer->has_failed)
        return;
    int result =
        sqlite3_prepare_v2(writer->sql, "SELECT series, summary FROM blocks ORDER BY series, start",
                           -1, &select, NULL);
    while (writer_check(writer, result) && (result = sqlite3_step(select)) == SQLITE_ROW) {
        size_t next = (size_t)sqlite3_column_int64(select, 0);
        struct block_summary block;
        if (next != series && series != NO_INDEX)
            finish_series(&builder, series);
        series = next;
        memcpy(&block, checked((void *)sqlite3_column_blob(select, 1)), sizeof block);
        add(&builder, block);
    }
    if (writer_check(writer, result) && series != NO_INDEX)
        finish_series(&builder, series);
    sqlite3_finalize(select);
}
