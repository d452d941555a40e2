/* Prints the rows of a statement as an aligned table, JSON or CSV. The last two stream. */
#ifndef QOSPROF_QUERY_RESULTS_H
#define QOSPROF_QUERY_RESULTS_H

#include "analysis/lib/base/printer.h"
#include "analysis/lib/base/table.h"
#include "analysis/lib/trace/database.h"

enum results_format {
    RESULTS_TEXT,
    RESULTS_JSON,
    RESULTS_CSV,
};

/* The first four members are the caller's to set. */
struct results {
    FILE *out;
    enum results_format format;
    uint64_t limit;
    /* With this, the columns are our own, and text shows their times and counts with units. */
    const struct trace_database *database;

    uint64_t row_count;
    bool is_truncated;
    struct strings names; /* of the columns, made unique */
    struct column *columns;
    struct table table;
    struct printer printer;
};

void results_begin(struct results *results, sqlite3_stmt *statement);

/* Adds the statement's present row. Returns false if that was one too many. */
bool results_add(struct results *results, sqlite3_stmt *statement);

/* Frees all. If the rows are not `whole`, it prints no more, so that JSON does not parse. */
void results_end(struct results *results, bool is_whole);

#endif
