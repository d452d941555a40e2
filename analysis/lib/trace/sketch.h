/* A series as far as a picture can show it, at a cost that follows the picture's grain. Unlike a
 * tally it is not exact at boundaries, and so reads few events or none. */
#ifndef QOSPROF_TRACE_SKETCH_H
#define QOSPROF_TRACE_SKETCH_H

#include "analysis/lib/trace/scan.h"
#include "analysis/lib/trace/tally.h"

/* Neighbouring events that were not read. It may reach out of the window. */
struct lump {
    int64_t first_start_ns;
    int64_t last_start_ns;
    int64_t last_end_ns;
    struct tally tally;
};

struct sketch_request {
    size_t series;
    struct window window;
    int64_t long_ns;  /* events this long are never in a lump */
    int64_t grain_ns; /* every lump is shorter, so with 0 there are none */
    void (*take_event)(const struct found_event *found, void *data); /* without its fields */
    void (*take_lump)(const struct lump *lump, void *data);
    void *data;
};

/* Gives each event that a scan would, alone or in a lump, in no particular order. */
bool trace_sketch(struct trace_database *database, const struct sketch_request *request,
                  struct error *error);

/* An upper bound on the series' events in the window, found without reading any. */
bool trace_estimate(struct trace_database *database, size_t series, struct window window,
                    uint64_t *count, struct error *error);

/* The most that may be read of each series, so that series of these counts fit a budget that keeps
 * an answer to about a tenth of a second. It is never so small that a block does not fit. */
uint64_t sketch_allowance(const uint64_t *counts, size_t series_count);

/* The grain at which so many events, evenly spread, make `budget` lumps and events or fewer. */
int64_t sketch_grain(struct window window, uint64_t event_count, uint64_t budget);

#endif
