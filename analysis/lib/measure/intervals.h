/* The intervals of a parameter that a model has conditions for. */
#ifndef QOSPROF_MEASURE_INTERVALS_H
#define QOSPROF_MEASURE_INTERVALS_H

#include "analysis/lib/base/text.h"

enum {
    DEFAULT_INTERVAL_COUNT = 8
};

/* Both ends are included. */
struct interval {
    double from;
    double upto;
};

/* Starts as {0}. Free `items`. */
struct intervals {
    struct interval *items;
    size_t count;
};

struct given_intervals {
    char *parameter;
    struct intervals intervals; /* they ascend, and do not overlap */
};

/* What the user asked for. */
struct interval_plan {
    size_t most; /* for a parameter that has none given */
    struct given_intervals *given;
    size_t given_count;
};

/* Each word is a count, or NAME=FROM..UPTO,... The caller frees the plan either way. */
bool interval_plan_read(struct interval_plan *plan, const struct strings *words,
                        struct error *error);
void interval_plan_free(struct interval_plan *plan);

/* NULL if the parameter has none. */
const struct intervals *interval_plan_given(const struct interval_plan *plan, const char *name);

/* Sorts intervals, and makes one of those that overlap. */
void intervals_join(struct intervals *intervals);

/* Joins neighbours among such, until there are `most`. Each gets about as many of them. */
struct intervals intervals_group(const struct intervals *intervals, size_t most);

#endif
