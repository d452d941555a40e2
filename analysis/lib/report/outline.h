/* The loop nesting graph as the rows of an indented list. A loop's inner loops follow its first
 * row only, so there is one row an edge however many paths lead to it. */
#ifndef QOSPROF_REPORT_OUTLINE_H
#define QOSPROF_REPORT_OUTLINE_H

#include "analysis/lib/report/report.h"

enum outline_repeat {
    OUTLINE_WHOLE,    /* its inner loops, if it has any, follow */
    OUTLINE_ABOVE,    /* they follow an earlier row */
    OUTLINE_ANCESTOR, /* the loop is inside itself */
};

struct outline_row {
    size_t loop;
    size_t depth;
    uint64_t work; /* inside the loop that it is listed under */
    enum nesting_via via;
    enum outline_repeat repeat;
};

/* Every loop of the report has a row. The caller frees the array. */
struct outline_row *outline_rows(const struct report *report, size_t *count);

#endif
