/* Call sites by number rather than by line, so that an edit elsewhere does not rename them. */
#ifndef QOSPROF_PROFILE_SITES_H
#define QOSPROF_PROFILE_SITES_H

#include "analysis/lib/profile/profile.h"

/* Of the `count` places where one function called another anywhere in the profile, this is number
 * `ordinal` in the order of the source, from 1. */
struct site_number {
    size_t ordinal;
    size_t count;
};

/* One for each context. The caller frees the array. */
struct site_number *sites_number(const struct profile *profile);

#endif
