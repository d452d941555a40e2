/* What a profile says of each function and each loop, over all contexts.
 *
 * A `total` includes callees, and counts no work twice when its function or loop is on a call path
 * more than once. */
#ifndef QOSPROF_PROFILE_SUMMARY_H
#define QOSPROF_PROFILE_SUMMARY_H

#include "analysis/lib/base/text.h"
#include "analysis/lib/profile/profile.h"

struct function_summary {
    char *name; /* with a ~tag if another function of the profile has the same name */
    uint64_t count;
    uint64_t total;
    uint64_t self;
    bool is_estimated; /* in some context */
    struct moments calls;
    struct distribution spread;
};

struct loop_summary {
    uint64_t invocations;
    uint64_t iterations; /* those that ran */
    uint64_t skipped;
    uint64_t total;
    bool is_estimated; /* some of the total is */
};

struct summary {
    uint64_t total;
    struct function_summary *functions; /* parallel to the profile's functions */
    size_t function_count;
    struct loop_summary *loops; /* parallel to the profile's loops; zero if one never ran */
};

void summary_compute(const struct profile *profile, struct summary *summary);
void summary_free(struct summary *summary);

/* A forked child can go on with a loop that it did not start, so invocations alone do not tell. */
bool loop_ran(const struct loop_summary *loop);

/* work / total, or 0 if there is no work at all. */
double summary_share(const struct summary *summary, uint64_t work);

#endif
