/* What a system does with one mapping, in one case. */
#ifndef QOSPROF_COMPOSE_FORECAST_H
#define QOSPROF_COMPOSE_FORECAST_H

#include "analysis/lib/compose/composition.h"

/* What a run may spend on forecasts, in steps and stages looked at: a few seconds' worth. */
#define EFFORT_LIMIT INT64_C(300000000)

/* Each is worse than the one before. */
enum fitness {
    FIT_OK,
    FIT_UNKNOWN,   /* a deadline or a capacity rests on a figure that is missing */
    FIT_UNBOUNDED, /* it rests on a latency that has no bound */
    FIT_LATE,
    FIT_OVERLOADED,
};

extern const char *const fitness_names[];
extern const char *const cost_case_names[CASE_COUNT];

enum flow_figure {
    FLOW_CPU,        /* for an item, in nanoseconds */
    FLOW_ALONE,      /* the latency of an item that meets no other */
    FLOW_LATENCY,    /* a bound, among the other items and flows */
    FLOW_THROUGHPUT, /* items a second that fit beside the other flows */
    FLOW_FIGURE_COUNT,
};

enum load_figure {
    LOAD_CPU,    /* a share of all cores */
    LOAD_MEMORY, /* bytes */
    LOAD_BUS,    /* bytes a second */
    LOAD_NETWORK,
    LOAD_FIGURE_COUNT,
};

struct flow_forecast {
    struct amount figures[FLOW_FIGURE_COUNT];
    size_t bottleneck; /* the processor that limits the throughput, or NO_INDEX */
    enum fitness fit;
};

struct processor_forecast {
    struct amount loads[LOAD_FIGURE_COUNT];
    enum fitness fits[LOAD_FIGURE_COUNT];
    enum fitness fit; /* the worst of those */
    bool is_used;
};

/* Starts as {0}, and may be used again. Its reasons belong to the composition. */
struct forecast {
    struct flow_forecast *flows;
    struct processor_forecast *processors;
    bool passes; /* every flow and processor is FIT_OK */
};

/* Fails once `effort`, which starts as EFFORT_LIMIT, is spent. */
bool forecast_make(struct forecast *forecast, const struct composition *composition,
                   const size_t *mapping, enum cost_case cost_case, int64_t *effort,
                   struct error *error);

/* What a load may reach, or 0 if nothing is said. */
double capacity_of(const struct processor *processor, enum load_figure load);

void forecast_free(struct forecast *forecast);

#endif
