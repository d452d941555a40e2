/* How many trials run at once. */
#ifndef QOSPROF_SEARCH_CROWD_H
#define QOSPROF_SEARCH_CROWD_H

#include "analysis/lib/search/lab.h"

/* Sets the lab's `jobs`, once each baseline has had its first run. `written` is a file of a fixed
 * name that those runs seem to have written, or NULL. */
void crowd_decide(struct lab *lab, const char *written);

#endif
