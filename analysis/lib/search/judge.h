/* Judges settings by running them on this machine. */
#ifndef QOSPROF_SEARCH_JUDGE_H
#define QOSPROF_SEARCH_JUDGE_H

#include "analysis/lib/search/lab.h"
#include "analysis/lib/search/select.h"

/* The lab must have its baselines. */
struct judge judge_in(struct lab *lab);

#endif
