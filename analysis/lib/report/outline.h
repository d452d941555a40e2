/* The loop nesting graph as the rows of an indented list. A loop's inner loops follow its first
 * row only, so there is one row an edge however many paths lead to it. */
#ifndef QOSPROF_REPORT_OUTLINE_H
#define QOSPROF_REPORT_OUTLINE_H

#include "analysis/lib/report/report.h"

struct outline_row {
    size_t loop;
    size_t depth;
    uint64_t work;  /* inside the loop that it is listed under */
    bool is_repeat; /* its inner loops follow an earlier row */
    /* Its edges, unless it is a repeat. Those of recursion have no rows of their own. */
    const struct nesting_edge *edges;
    size_t edge_count;
};

/* Every loop of the report has a row. The caller frees the array. */
struct outline_row *outline_rows(const struct report *report, size_t *count);

#endif
