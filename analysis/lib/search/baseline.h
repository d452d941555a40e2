/* The unperforated runs that every trial is compared with. An error says what makes the command
 * unfit for a search, and what to do about it. It may have several lines. */
#ifndef QOSPROF_SEARCH_BASELINE_H
#define QOSPROF_SEARCH_BASELINE_H

#include "analysis/lib/search/lab.h"

/* Fills in the lab's baselines, and what the search says of them. */
bool baselines_establish(struct lab *lab, struct error *error);

/* Checks that the command still does as it did at first. Coming last, it also leaves any file that
 * the command writes with the unperforated result. */
bool baselines_confirm(struct lab *lab, struct error *error);

void baselines_free(struct lab *lab);

#endif
