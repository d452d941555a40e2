/* Which loops are worth a trial. */
#ifndef QOSPROF_SEARCH_CANDIDATES_H
#define QOSPROF_SEARCH_CANDIDATES_H

#include "analysis/lib/search/search.h"

/* Sets the search's candidates from one profile an input: the loops that do more than
 * SEARCH_LEAST_SHARE of the work on any, whether or not they can be perforated. */
void candidates_pick(const struct profile *const *profiles, size_t count, struct search *search);

void candidate_free(struct candidate *candidate);

#endif
