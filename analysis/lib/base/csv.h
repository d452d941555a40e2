/* Users' text as a field of CSV. */
#ifndef QOSPROF_BASE_CSV_H
#define QOSPROF_BASE_CSV_H

#include <stdio.h>

/* Text is always quoted, for the spreadsheets that split at semicolons. What one would run as a
 * formula gets an apostrophe. */
void csv_write_text(const char *string, FILE *out);

/* The same, and a comma. */
void csv_write_cell(const char *string, FILE *out);

#endif
