/* A component: firings of one actor in a row, up to the end of its batch of iterations. */
#ifndef QOSPROF_FLOW_COMPONENT_H
#define QOSPROF_FLOW_COMPONENT_H

#include "runtime/flow/worker.h"

/* Makes the firings that have tokens and room, or ends the actor. Returns whether it did either. */
bool component_run(struct worker *worker, struct actor *actor);

#endif
