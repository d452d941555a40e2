/* The first mapping of actors to workers. */
#ifndef QOSPROF_FLOW_MAPPING_H
#define QOSPROF_FLOW_MAPPING_H

#include "runtime/flow/graph.h"

/* Places those that the user has not. False if the flow fails. */
bool mapping_make(struct qosprof_flow *flow);

#endif
