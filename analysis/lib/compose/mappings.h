/* The Pareto-optimal mappings of components to processors, by trying each that differs. */
#ifndef QOSPROF_COMPOSE_MAPPINGS_H
#define QOSPROF_COMPOSE_MAPPINGS_H

#include "analysis/lib/compose/forecast.h"

enum {
    MAPPING_LIMIT = 200000
};

/* Less is better. Each but the last is the greatest of any flow or processor. */
enum objective {
    OBJECTIVE_LATENCY, /* over the flow's deadline, or its period */
    OBJECTIVE_CPU,
    OBJECTIVE_MEMORY,
    OBJECTIVE_BUS,
    OBJECTIVE_COST, /* of the processors that are used */
    OBJECTIVE_COUNT,
};

extern const char *const objective_names[OBJECTIVE_COUNT];

struct mapping_goal {
    enum cost_case cost_case;
    enum objective objectives[OBJECTIVE_COUNT]; /* one or more, each once */
    size_t objective_count;
};

struct scored_mapping {
    size_t *processors;
    struct amount scores[OBJECTIVE_COUNT];
    double ranks[OBJECTIVE_COUNT]; /* the goal's scores, rounded; infinite if missing */
    size_t equal_count;            /* of later mappings with the same ranks, which are left out */
};

/* Starts as {0}. If any mapping passes, the front has only such. It is sorted by the goal's first
 * objective, then by the next, and is never empty. */
struct mapping_front {
    struct scored_mapping *mappings;
    size_t count;
    size_t tried_count;
    size_t passing_count;
};

/* The caller frees the front whatever the result. */
bool mapping_front_find(struct mapping_front *front, const struct composition *composition,
                        const struct mapping_goal *goal, struct error *error);

void mapping_front_free(struct mapping_front *front);

#endif
