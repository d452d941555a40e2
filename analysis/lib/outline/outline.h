/* One value for each segment of a window. docs/outline.md defines the functions.
 *
 * A built-in function costs by the segments and the series. An aggregate of the user's costs by the
 * events in the window, and an outline of a pattern by its occurrences there. */
#ifndef QOSPROF_OUTLINE_OUTLINE_H
#define QOSPROF_OUTLINE_OUTLINE_H

#include "analysis/lib/patterns/pattern.h"
#include "analysis/lib/trace/tally.h"

#define OUTLINE_SEGMENT_LIMIT 1000000
#define OUTLINE_VALUE_LIMIT 20000000 /* of all lines together */

/* The texts are as the user typed them. Any may be NULL or empty, for its default. */
struct outline_request {
    struct event_filter filter;
    const struct pattern *pattern; /* its occurrences take the place of the filter's events */
    const char *function;          /* a name from outline_functions, or an expression */
    const char *of;                /* "duration", "value", or for a pattern "delay" */
    const char *by;                /* "name", "thread", "cpu" or "none" */
    struct strings over;           /* for "ratio": the names of the events to divide by */
    struct window window;
    size_t segment_count;
    size_t line_limit; /* keeps the greatest lines; 0 keeps all */
};

enum outline_unit {
    UNIT_COUNT,
    UNIT_TIME,
    UNIT_SHARE,
    UNIT_RATE, /* a second */
    UNIT_NUMBER,
};

/* JSON calls it a series. */
struct outline_line {
    char *name;
    double *values; /* one a segment; NaN where there is none */
    size_t peak;    /* the first segment with the greatest value, or NO_INDEX */
    double least;   /* or NaN */
};

struct outline {
    char *title;    /* "max duration of decode" */
    char *function; /* its usual name, or the expression */
    enum outline_unit unit;
    bool is_load; /* then 1 is the top of its scale */
    struct grid grid;
    struct outline_line *lines; /* in the order of their names, threads or CPUs */
    size_t line_count;
    size_t omitted_count; /* by `line_limit` */
    double threshold;     /* the deadline, where the values are durations that have one; or NaN */
    struct strings notes; /* sentences for the user */
};

/* `outline` starts as {0} and keeps no pointer into the request. Call outline_free either way. */
bool outline_make(struct trace_database *database, const struct outline_request *request,
                  struct outline *outline, struct error *error);
void outline_free(struct outline *outline);

/* A qosprof-outline document: `title`, `function`, `unit` ("count", "ns", "share", "per-second" or
 * "number"), `from`, `to`, `segments`, `threshold`, `series[]` (`name`, `values[]`, `peak`),
 * `omitted`, `notes[]`. `origin_ns` is taken from each time; 0 leaves it on the trace's clock. */
json_t *outline_json(const struct outline *outline, int64_t origin_ns);

/* The built-in functions, for a menu. False past the last. */
struct outline_function {
    const char *name;
    const char *meaning;
    bool needs_pattern;
};

bool outline_functions(size_t index, struct outline_function *summary);

#endif
