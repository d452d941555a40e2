/* The events of one source, as other tools write them: begins, ends and whole spans mixed, and in
 * any order. They reach the writer sorted and paired. */
#ifndef QOSPROF_IMPORT_STEPS_H
#define QOSPROF_IMPORT_STEPS_H

#include "analysis/lib/base/text.h"
#include "analysis/lib/import/ticker.h"
#include "analysis/lib/trace/writer.h"
#include "runtime/common/text.h"

enum step_type {
    STEP_WHOLE, /* an instant, or a span with its duration */
    STEP_BEGIN, /* of a call or a region */
    STEP_END,   /* at `event.start_ns`. The span gains its fields. A call's may have ANY_NAME */
};

struct import_step {
    enum step_type type;
    struct series_key key;
    struct event event;
    uint64_t place;
    /* Regions that have an id pair by it and their name, and may end in another thread. */
    struct span id;
    /* Only its name suggests that it is one end of a region, and it is a mark besides. It is let go
     * if it finds no partner. */
    bool is_guess;
    /* A call that only its name pairs, so that its end leaves the calls within it open. */
    bool may_overlap;
};

struct steps;

/* Scratch files go beside `path`. */
struct steps *steps_new(struct trace_writer *writer, const char *path);

/* An event is unordered if it is earlier than the last of its thread; from now on, of its CPU. */
void steps_expect_order_by_cpu(struct steps *steps);

void steps_add(struct steps *steps, const struct import_step *step);

/* Gives the writer all that it does not have yet, and releases everything. */
bool steps_finish(struct steps *steps, struct ticker *progress, struct error *error);

#endif
