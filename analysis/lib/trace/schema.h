/* The layout of a trace database, which its writer and its readers share. */
#ifndef QOSPROF_TRACE_SCHEMA_H
#define QOSPROF_TRACE_SCHEMA_H

#include <sqlite3.h>

#include "analysis/lib/trace/tally.h"

#define TRACE_APPLICATION_ID 0x516f5350 /* "QoSP" */
#define TRACE_DATABASE_VERSION 1

/* The `format` of a source that QoSProf recorded. */
#define TRACE_OWN_FORMAT "qosprof"

extern const char trace_schema[];

/* Opens a file by its name, which is never taken for a URI or for ":memory:". */
int schema_open(const char *path, int flags, sqlite3 **sql);

/* NaN for NULL. */
double column_value(sqlite3_stmt *statement, int column);

/* A series' rows lie in blocks of consecutive ids. Over them stands a tree of summaries. */
#define BLOCK_ROWS 64
#define SUMMARY_FANOUT 8
#define SUMMARY_LEVEL_LIMIT 22

struct block_summary {
    int64_t first_child; /* the id of a row at level 0, and otherwise of a summary */
    int32_t child_count;
    int32_t level;
    int64_t first_start_ns;
    int64_t last_start_ns;
    int64_t last_end_ns;
    struct tally tally;
};

#define SUMMARY_COLUMNS                                                                            \
    "first_child, child_count, level, first_start, last_start, last_end, covered, count, "         \
    "duration_sum, duration_min, duration_max, value_count, value_sum, value_min, value_max, "     \
    "outermost"

/* Each is for SUMMARY_COLUMNS alone, in that order. */
void summary_bind(sqlite3_stmt *statement, const struct block_summary *summary);
struct block_summary summary_from_row(sqlite3_stmt *statement);

/* Both add to a summary, which starts as {0}. */
void summary_merge(struct block_summary *into, const struct block_summary *other);
void summary_add_event(struct block_summary *into, enum event_kind kind, const struct event *event);

#endif
