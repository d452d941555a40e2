/* Text for a terminal: aligned tables and wrapped paragraphs. All of it passes through
 * printable(), so it may hold users' text. */
#ifndef QOSPROF_BASE_TABLE_H
#define QOSPROF_BASE_TABLE_H

#include <stdint.h>
#include <stdio.h>

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/terminal.h"
#include "analysis/lib/base/text.h"

enum alignment {
    ALIGN_LEFT,
    ALIGN_RIGHT,
};

struct column {
    const char *title;
    enum alignment alignment;
};

/* Starts as {.columns = columns, .column_count = COUNT_OF(columns)}. */
struct table {
    const struct column *columns;
    size_t column_count;
    struct strings cells;
    enum style *styles; /* of the first cells */
    size_t style_count;
};

/* Each adds the next cell; rows fill from left to right. */
void table_add(struct table *table, const char *format, ...) PRINTF_LIKE(2);
void table_add_owned(struct table *table, char *text);     /* frees it; NULL is empty */
void table_add_count(struct table *table, uint64_t count); /* 1,234 */
void table_add_share(struct table *table, double share);   /* 0.123 as 12.3% */
void table_add_amount(struct table *table, double amount); /* 1.23k */

/* A node of a tree, indented by its depth. Past 24 levels, the depth is shown as a number. */
void table_add_nested(struct table *table, size_t depth, const char *format, ...) PRINTF_LIKE(3);

/* Colours the cell that was added last. */
void table_style(struct table *table, enum style style);

/* Prints the titles and the rows, and frees the cells. A column with no text takes no room. */
void table_print(struct table *table, FILE *out);

/* Prints one paragraph and a newline, wrapped at spaces to 80 columns. The cursor is taken to be at
 * column `indent`, where later lines start too. */
void print_wrapped(FILE *out, size_t indent, const char *format, ...) PRINTF_LIKE(3);

#endif
