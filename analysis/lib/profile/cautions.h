/* Reasons to doubt what a profile shows. */
#ifndef QOSPROF_PROFILE_CAUTIONS_H
#define QOSPROF_PROFILE_CAUTIONS_H

#include "analysis/lib/base/text.h"
#include "analysis/lib/profile/profile.h"

/* Whether the processes took far more CPU time than the counted work could, which means that most
 * of it went to code not built with qcc. */
bool profile_misses_most_time(const struct profile *profile);

/* Whether any context had only a sample of its calls timed. */
bool profile_has_sampled_calls(const struct profile *profile);

/* Adds a sentence for each thing about the run that could make its figures mislead. */
void profile_cautions(const struct profile *profile, struct strings *cautions);

#endif
