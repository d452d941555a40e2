/* The Pareto front: the settings that no other beats in both speedup and loss. */
#ifndef QOSPROF_SEARCH_FRONT_H
#define QOSPROF_SEARCH_FRONT_H

#include "analysis/lib/search/setting.h"

/* Each point costs a run under Valgrind, so near neighbours are left out. */
enum {
    FRONT_MOST_POINTS = 8
};
#define FRONT_LEAST_STEP 1.05

/* The largest loss that a point may have: the front goes on past the bound. */
double front_reach(double max_loss);

typedef bool front_filter(const struct select_job *selection, const struct setting *setting);

/* Sets the search's front afresh, from the usable settings that `admits`, which may be NULL, lets
 * in. The best setting is a point unless it is beaten. */
void front_pick(const struct select_job *selection, front_filter *admits);

#endif
