/* The two forms of `qosprof flow`'s report, for a graph that has been solved. */
#ifndef QOSPROF_CMD_FLOW_H
#define QOSPROF_CMD_FLOW_H

#include <stdio.h>

#include "analysis/lib/dataflow/graph.h"

void dataflow_print_text(const struct dataflow *graph, FILE *out);
void dataflow_print_json(const struct dataflow *graph, FILE *out);

#endif
