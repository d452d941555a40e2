/* Tries each candidate by itself. */
#ifndef QOSPROF_SEARCH_ALONE_H
#define QOSPROF_SEARCH_ALONE_H

#include "analysis/lib/search/setting.h"

/* The rates that a search without a grid may come to, in rising order. */
enum {
    LADDER_RUNGS = 5
};
extern const uint64_t ladder_rates[LADDER_RUNGS];

/* Makes and judges variants, round after round, until none is left that shows promise. It may be
 * called again after a verdict has changed, and then tries only what that calls for. */
bool alone_explore(const struct select_job *selection);

#endif
