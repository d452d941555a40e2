/* From a graph as the user gave it to one that can run. */
#ifndef QOSPROF_FLOW_PREPARATION_H
#define QOSPROF_FLOW_PREPARATION_H

#include "runtime/flow/graph.h"

/* Solves the graph, opens its FIFOs and joins the actors to them. The number of workers must be
 * known. False if the flow fails. */
bool preparation_make(struct qosprof_flow *flow);

#endif
