/* The names and values that QOSPROF_PARAMETER gives. */
#ifndef QOSPROF_METER_PARAMETERS_H
#define QOSPROF_METER_PARAMETERS_H

#include "runtime/common/meter.h"

#include <stdbool.h>

enum {
    PARAMETER_NAME_BYTES = 64 /* a longer one is cut short */
};

/* Starts as zero. */
struct parameters {
    bool is_set[METER_PARAMETER_LIMIT];
    double values[METER_PARAMETER_LIMIT];
};

/* From 0, for any thread. Past the limit it is -1, with a message the first time. */
int parameter_index(const char *name);

const char *parameter_name(int index);

#endif
