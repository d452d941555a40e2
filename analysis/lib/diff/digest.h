/* What people are shown of a diff, in text and in Markdown alike. */
#ifndef QOSPROF_DIFF_DIGEST_H
#define QOSPROF_DIFF_DIGEST_H

#include <stdio.h>

#include "analysis/lib/diff/diff.h"

enum {
    SHEET_COLUMN_LIMIT = 7
};

/* A table's rows that changed most. The last column holds names, and the others figures. */
struct digest_sheet {
    const char *title;
    const char *titles[SHEET_COLUMN_LIMIT];
    size_t column_count;
    struct strings cells; /* the caller frees them */
    size_t left_out;
};

struct digest_sheet sheet_of(const struct diff *diff, enum diff_table_kind table, size_t limit);
struct digest_sheet sheet_of_figures(const struct diff *diff, size_t limit);

enum section {
    SECTION_FAILURES,
    SECTION_CAUSES,
    SECTION_OTHERS,
};

enum section section_of(const struct diff_finding *finding);

/* How a format prints a section. */
struct section_printer {
    void (*title)(const char *title, FILE *out);
    void (*finding)(const struct diff *diff, const struct diff_finding *finding, FILE *out);
    void (*left_out)(size_t count, FILE *out);
};

/* Prints a section's first `limit` findings, and nothing if it has none. */
void digest_print_section(const struct section_printer *printer, const struct diff *diff,
                          enum section section, const char *title, size_t limit, FILE *out);

/* The caller frees these. */

/* "Work: 2.36M -> 4.62M (+96.1%)", or that nothing changed. */
char *digest_headline(const struct diff *diff);

/* "sad.c:12", or "" if the place is not known. */
char *digest_place(const struct diff_finding *finding);

#endif
