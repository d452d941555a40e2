/* What one track looks like in a window. */
#ifndef QOSPROF_VIEW_STRIP_H
#define QOSPROF_VIEW_STRIP_H

#include <sys/param.h>

#include "analysis/lib/trace/sketch.h"
#include "analysis/lib/view/answers.h"

/* What the strips of one answer share. */
struct scene {
    struct trace_database *database;
    struct grid grid;   /* each segment is a column of the picture */
    const char *search; /* or NULL */
    uint64_t allowance; /* the events and lumps that may be read of a series */
    json_t *labels;     /* of each series that the strips mention, under its index */
};

struct strip {
    const struct track *track;
    uint32_t first_row;
    uint32_t row_count;
    uint64_t *counts; /* trace_estimate's, for each of the track's series */
};

/* The nearest one, outside the window. */
static inline size_t column_at(const struct grid *grid, int64_t time_ns)
{
    if (time_ns <= grid->window.from_ns)
        return 0;
    return time_ns >= grid->window.to_ns ? grid->segment_count - 1 : grid_segment(grid, time_ns);
}

static inline int64_t column_length(const struct grid *grid)
{
    return MAX((grid->window.to_ns - grid->window.from_ns) / (int64_t)grid->segment_count, 1);
}

/* For the sketch of a series that has so many events in the window. */
static inline int64_t scene_grain(const struct scene *scene, uint64_t count)
{
    int64_t grain_ns = sketch_grain(scene->grid.window, count, scene->allowance);

    return count > scene->allowance ? MAX(grain_ns, column_length(&scene->grid)) : 0;
}

/* A span at least a column long, or an event that is alone in its column and row, is given as it
 * is. The others become crowds. A series past the allowance is sketched, which may make its crowds
 * wider than its events are, but leaves out none. */
json_t *strip_of_events(struct scene *scene, const struct strip *strip, struct error *error);

/* The least, the most and the last value in each column where a counter changes. A series past the
 * allowance is sketched, which may show a value in columns beside its own. */
json_t *strip_of_counter(struct scene *scene, const struct strip *strip, struct error *error);

#endif
