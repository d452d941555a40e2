/* Which functions to measure, and the components that provide them. */
#ifndef QOSPROF_MEASURE_CHOICE_H
#define QOSPROF_MEASURE_CHOICE_H

#include "analysis/lib/measure/inventory.h"

struct chosen_function {
    char *component;
    char *name; /* unique in the component */
    const struct listed_function *listed;
};

/* Starts as {0}. Sorted by component; a function may be in several. */
struct choice {
    struct chosen_function *items;
    size_t count;
};

/* `components` are [NAME=]SPEC, and `functions` names or patterns; see docs/model.md. The inventory
 * must have a function. On success so has the choice. The caller frees it either way. */
bool choice_make(struct choice *choice, const struct inventory *inventory,
                 const struct strings *components, const struct strings *functions,
                 struct error *error);

void choice_free(struct choice *choice);

#endif
