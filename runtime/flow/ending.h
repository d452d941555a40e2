/* The end of the stream.
 *
 * An end travels downstream by itself: an actor ends when an input can never again supply a firing.
 * Upstream, an actor might go on for ever, so it is told when nothing wants its tokens. */
#ifndef QOSPROF_FLOW_ENDING_H
#define QOSPROF_FLOW_ENDING_H

#include "runtime/flow/graph.h"

/* For the worker that holds the actor, which must then wake its peers. After the last actor, the
 * run is over. */
void ending_end_actor(struct qosprof_flow *flow, struct actor *actor);

#endif
