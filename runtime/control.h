/* Switches one unit's copy of a loop on, and answers it when an execution begins. */
#ifndef QOSPROF_CONTROL_H
#define QOSPROF_CONTROL_H

#include "runtime/include/qosprof-abi.h"

#include <stdatomic.h>
#include <stddef.h>

/* How one source loop is perforated. All of its controls share it, and it must outlive them. */
struct choice {
    uint64_t rate;
    enum qosprof_strategy strategy;
    uint64_t stream;  /* where the random strategy's numbers come from */
    size_t index;     /* small, and different for each choice */
    atomic_bool *ran; /* set when an execution begins */
};

/* The control must be off. */
void control_switch_on(struct qosprof_control *control, const struct choice *choice);

#endif
