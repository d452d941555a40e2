#include "analysis/lib/trace/sketch.h"

#include "analysis/lib/trace/readers.h"

#define EVENT_BUDGET 200000

struct sketch {
    struct trace_database *database;
    const struct series *series;
    const struct sketch_request *request;
    struct error *error;
};

static bool sketch_block(const struct sketch *sketch, const struct block_summary *block)
{
    const struct sketch_request *request = sketch->request;
    struct stored_row rows[BLOCK_ROWS];

    if (!read_block(sketch->database, sketch->series, block, false, rows, sketch->error))
        return false;
    for (const struct stored_row *row = rows; row < rows + block->child_count; row++) {
        struct block_summary one = {
            .first_start_ns = row->event.start_ns,
            .last_start_ns = row->event.start_ns,
            .last_end_ns = row->event.start_ns + row->event.duration_ns,
        };
        if (summary_touches(sketch->database, request->window, &one))
            request->take_event(
                &(struct found_event){row->event, sketch->series, row->id, row->ordinal},
                request->data);
    }
    return true;
}

static bool sketch_summary(const struct sketch *sketch, const struct block_summary *summary)
{
    const struct sketch_request *request = sketch->request;
    struct block_summary children[SUMMARY_FANOUT];

    if (!summary_touches(sketch->database, request->window, summary))
        return true;
    if (summary->tally.duration_max_ns < request->long_ns &&
        summary->last_end_ns - summary->first_start_ns < request->grain_ns) {
        request->take_lump(&(struct lump){summary->first_start_ns, summary->last_start_ns,
                                          summary->last_end_ns, summary->tally},
                           request->data);
        return true;
    }
    if (summary->level == 0)
        return sketch_block(sketch, summary);
    bool ok = read_children(sketch->database, sketch->series, summary, children, sketch->error);
    for (int i = 0; ok && i < summary->child_count; i++)
        ok = sketch_summary(sketch, &children[i]);
    return ok;
}

bool trace_sketch(struct trace_database *database, const struct sketch_request *request,
                  struct error *error)
{
    struct sketch sketch = {database, &database->series[request->series], request, error};
    struct block_summary root;

    return read_root(database, sketch.series, &root, error) && sketch_summary(&sketch, &root);
}

static bool estimate_summary(const struct sketch *sketch, const struct block_summary *summary,
                             uint64_t *count)
{
    struct window window = sketch->request->window;
    struct block_summary children[SUMMARY_FANOUT];

    if (!summary_touches(sketch->database, window, summary))
        return true;
    if (summary->level == 0 ||
        (summary->first_start_ns >= window.from_ns && summary->last_start_ns <= window.to_ns)) {
        *count += summary->tally.count;
        return true;
    }
    bool ok = read_children(sketch->database, sketch->series, summary, children, sketch->error);
    for (int i = 0; ok && i < summary->child_count; i++)
        ok = estimate_summary(sketch, &children[i], count);
    return ok;
}

bool trace_estimate(struct trace_database *database, size_t series, struct window window,
                    uint64_t *count, struct error *error)
{
    struct sketch sketch = {database, &database->series[series],
                            &(struct sketch_request){.window = window}, error};
    struct block_summary root;

    if (sketch.series->event_count <= BLOCK_ROWS) {
        *count = sketch.series->event_count;
        return true;
    }
    *count = 0;
    return read_root(database, sketch.series, &root, error) &&
           estimate_summary(&sketch, &root, count);
}

uint64_t sketch_allowance(const uint64_t *counts, size_t series_count)
{
    for (uint64_t allowance = EVENT_BUDGET; allowance > BLOCK_ROWS; allowance = allowance * 3 / 4) {
        uint64_t total = 0;
        for (size_t i = 0; i < series_count; i++)
            total += counts[i] < allowance ? counts[i] : allowance;
        if (total <= EVENT_BUDGET)
            return allowance;
    }
    return BLOCK_ROWS;
}

/* It lies between the lengths of two levels' summaries, so one with a long gap in it is opened. */
int64_t sketch_grain(struct window window, uint64_t event_count, uint64_t budget)
{
    double length_ns = (double)(window.to_ns - window.from_ns);
    double lump_size = BLOCK_ROWS;

    if (event_count <= budget)
        return 0;
    while ((double)event_count / lump_size > (double)budget)
        lump_size *= SUMMARY_FANOUT;
    double grain_ns = length_ns * lump_size / (double)event_count * SUMMARY_FANOUT / 2;
    return grain_ns < length_ns ? (int64_t)grain_ns : window.to_ns - window.from_ns;
}
