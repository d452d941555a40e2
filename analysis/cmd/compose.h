/* What `qosprof compose` prints. */
#ifndef QOSPROF_CMD_COMPOSE_H
#define QOSPROF_CMD_COMPOSE_H

#include "analysis/lib/compose/mappings.h"

struct compose_results {
    struct composition composition;
    struct mapping_goal goal;
    struct mapping_front front;
    const size_t *mapping; /* the front's first, which the rest is about */
    struct forecast forecasts[CASE_COUNT];
    struct strings cautions;
};

void compose_print_text(const struct compose_results *results, FILE *out);
void compose_print_json(const struct compose_results *results, FILE *out);

#endif
