/* Splits a table into rows and cells, as RFC 4180 does, but with any separator and line end. */
#ifndef QOSPROF_PICK_ROWS_H
#define QOSPROF_PICK_ROWS_H

#include "analysis/lib/base/span.h"

enum {
    ROW_MOST_CELLS = 1 << 16
};

/* Starts with only `rest` and `separator`, where a space stands for any run of spaces and tabs.
 * Free it with free(rows.cells). */
struct rows {
    struct span rest;
    char separator;
    size_t lines_passed;

    /* The latest row. A cell has lost its outer spaces and quotes; inner quotes stay doubled. */
    struct span text;
    size_t line;
    struct span *cells;
    size_t count;        /* cells past ROW_MOST_CELLS are dropped */
    bool has_open_quote; /* so the row took the rest of the text */
};

/* False at the end of the text. */
bool rows_next(struct rows *rows);

#endif
