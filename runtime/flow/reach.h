/* Which actors can be reached from which. It all uses the flow's `marks` and `queue`, so once the
 * workers exist, hold the flow's lock. */
#ifndef QOSPROF_FLOW_REACH_H
#define QOSPROF_FLOW_REACH_H

#include "runtime/flow/graph.h"

/* Sets is_source on one actor of each part of the graph that nothing else feeds, and is_outlet
 * likewise for those that feed nothing else. A part is an actor, or cycles that share actors. */
void reach_find_ends(struct qosprof_flow *flow);

/* Sets is_finite on the actor and on all that follow it. */
void reach_mark_finite(struct qosprof_flow *flow, struct actor *actor);

/* Marks just the live actors whose tokens can still get to a live outlet or a live finite actor. */
void reach_mark_wanted(struct qosprof_flow *flow);

#endif
