/* Pairs the begins and ends that the writer cannot: those with ids, with fields on an end, or among
 * whole spans. It gives the writer whole spans. Private to steps.c. */
#ifndef QOSPROF_IMPORT_PARTNERS_H
#define QOSPROF_IMPORT_PARTNERS_H

#include "analysis/lib/import/steps.h"

#define PARTNERS_OPEN_LIMIT 500000

/* Starts as {.writer = writer}. */
struct partners {
    struct trace_writer *writer;
    void *tree;             /* of the latest open span of each identity */
    struct opened **stacks; /* the latest open span of each thread and kind */
    size_t stack_count;
    size_t open_count;
    bool has_crossing; /* a call ended before one that began within it */
};

/* Steps come in the order of their times. False if too many spans are open. */
bool partners_add(struct partners *partners, const struct import_step *step);

/* Ends what is still open, and releases everything. */
void partners_finish(struct partners *partners, int64_t end_ns);

#endif
