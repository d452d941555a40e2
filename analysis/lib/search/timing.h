/* The timed confirmation: pairs of runs, one unperforated and one perforated, with no probes and
 * nothing else under way. The order within a pair alternates, so drift favours neither. */
#ifndef QOSPROF_SEARCH_TIMING_H
#define QOSPROF_SEARCH_TIMING_H

#include "analysis/lib/search/lab.h"

/* Times the search's best setting, on the held-out inputs if there are any, and again against the
 * plain build if there is one. A run that fails gives TIMING_FAILED, not an error. */
bool timing_confirm(struct lab *lab, struct error *error);

/* Student's interval on the logarithms of two or more ratios. */
struct speedup_interval timing_interval(const double *ratios, size_t count);

enum timing_verdict timing_judge(struct speedup_interval speedup);

/* Whether the interval holds both no gain and one worth having. */
bool timing_is_undecided(const struct timed *timed);

#endif
