/* Decides which core each actor should have. It is arithmetic only.
 *
 * The step is Algorithm 1 of the throughput monitor's paper: from the most loaded core to the
 * least, move the heaviest actors that fit in half the difference. Here a load is demand over
 * capacity, so "half" is what makes the two equal. The step repeats while it helps. When no actor
 * fits, a larger one may go, or two may change places. */
#ifndef QOSPROF_FLOW_MONITOR_BALANCE_H
#define QOSPROF_FLOW_MONITOR_BALANCE_H

#include <stdbool.h>
#include <stddef.h>

struct balance_actor {
    size_t number;
    double demand;
    size_t core;
    size_t planned; /* the answer */
};

struct balance_core {
    double capacity; /* above 0 */
    bool is_contended;
    /* Private. */
    double demand;
    double usable;
};

struct balance {
    struct balance_actor *actors; /* they get sorted, heaviest first */
    size_t actor_count;
    struct balance_core *cores;
    size_t core_count;
    /* Part of the answer: the highest load of any core. */
    double strain_before;
    double strain_after;
    bool clears_contended; /* actors leave contended cores, and none stays */
};

/* Returns whether the plan is worth its moves.
 *
 * An actor on a contended core waits out the other thread's time slices, and stalls the whole graph
 * meanwhile. So all actors leave such cores if the others can carry them. */
bool balance_plan(struct balance *balance);

#endif
