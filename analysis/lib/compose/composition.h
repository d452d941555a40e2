/* The system model: a description whose names have been found in the component models. */
#ifndef QOSPROF_COMPOSE_COMPOSITION_H
#define QOSPROF_COMPOSE_COMPOSITION_H

#include "analysis/lib/compose/demand.h"

/* A component that a flow calls. A mapping is an array of each part's processor. */
struct part {
    const struct component *component;
    uint64_t allowed; /* a bit for each processor; never 0 */
};

/* Starts as {0}. The system and the model must outlive it. */
struct composition {
    const struct system *system;
    const struct component_model *model;
    struct part *parts; /* in the order of their first calls */
    size_t part_count;
    size_t *step_parts;
    size_t *flow_order; /* the most urgent first */
    size_t platforms[PROCESSOR_LIMIT];
    struct strings overloads; /* for each processor, the reason to give */
    struct demand *demands;
};

/* The caller frees the composition whatever the result. An error starts with a place in the
 * description. */
bool composition_make(struct composition *composition, const struct system *system,
                      const struct component_model *model, struct error *error);

/* The step's part must be allowed on the processor. */
static inline struct demand *demand_of(const struct composition *composition, size_t step,
                                       size_t processor)
{
    return &composition->demands[step * composition->system->processor_count + processor];
}

static inline bool part_may_use(const struct part *part, size_t processor)
{
    return part->allowed >> processor & 1;
}

void composition_free(struct composition *composition);

#endif
