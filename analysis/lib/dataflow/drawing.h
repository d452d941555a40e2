/* A graph for Graphviz, after dataflow_solve. If that failed, the channels to blame are red. */
#ifndef QOSPROF_DATAFLOW_DRAWING_H
#define QOSPROF_DATAFLOW_DRAWING_H

#include <stdio.h>

#include "analysis/lib/dataflow/graph.h"

void dataflow_print_dot(const struct dataflow *graph, FILE *out);

/* Runs `dot`. The path's ending chooses SVG, PNG or PDF. */
bool dataflow_draw(const struct dataflow *graph, const char *path, struct error *error);

#endif
