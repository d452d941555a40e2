/* The files of a command that takes either profiles or component models. */
#ifndef QOSPROF_CMD_INPUTS_H
#define QOSPROF_CMD_INPUTS_H

#include "analysis/lib/component/component.h"
#include "analysis/lib/profile/profile.h"

/* Starts as {0}. */
struct inputs {
    bool is_model;
    struct profile profile;
    struct component_model model;
};

/* Merges the files, of which there must be one or more. The first says what all must be, and "-" is
 * standard input. Free `inputs` whatever the result. */
bool inputs_load(const struct strings *paths, struct inputs *inputs, struct error *error);
void inputs_free(struct inputs *inputs);

#endif
