/* The selection algorithm itself. It knows settings and judgements, not processes. */
#ifndef QOSPROF_SEARCH_SELECT_H
#define QOSPROF_SEARCH_SELECT_H

#include "analysis/lib/search/setting.h"

/* From the search's candidates to its variants, steps, best setting, front and outcome. */
bool select_run(const struct select_job *selection);

#endif
