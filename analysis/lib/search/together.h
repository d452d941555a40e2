/* Combines the variants that pass alone. */
#ifndef QOSPROF_SEARCH_TOGETHER_H
#define QOSPROF_SEARCH_TOGETHER_H

#include "analysis/lib/search/setting.h"

/* Sets the search's steps and its best setting afresh, from its ranked variants. Settings that were
 * judged before are not judged again. */
bool together_combine(const struct select_job *selection);

#endif
