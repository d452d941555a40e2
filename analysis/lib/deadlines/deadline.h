/* Holds a profile against a requirement. A "call" is also a pass through a region or, for a rate,
 * the period from one start to the next. */
#ifndef QOSPROF_DEADLINES_DEADLINE_H
#define QOSPROF_DEADLINES_DEADLINE_H

#include "analysis/lib/deadlines/costs.h"
#include "analysis/lib/deadlines/requirement.h"

enum deadline_verdict {
    DEADLINE_MET,        /* by the calls that were seen, and by the lower bound */
    DEADLINE_UNPROVEN,   /* by the calls that were seen, but they are too few, or may not be all */
    DEADLINE_UNRESOLVED, /* it depends on where calls lie within their buckets */
    DEADLINE_MISSED,     /* by the calls that were seen */
    DEADLINE_VERDICT_COUNT,
};

extern const char *const deadline_verdict_names[DEADLINE_VERDICT_COUNT];

enum {
    CULPRIT_LIMIT = 5
};

/* A context with calls that are, or may be, over the budget or the longest period. */
struct culprit {
    size_t context;
    uint64_t count;
    struct range misses;
};

/* Refers to the requirement and the profile. */
struct deadline {
    const struct requirement *requirement;
    struct subject subject;
    struct range allowed; /* costs or periods */
    struct moments calls;
    uint64_t count;
    bool may_lack_calls; /* the tree was full, and any of those left out may be its own */
    bool is_estimated;   /* only a sample of them was timed */
    struct range hits;
    struct range too_long;
    struct range too_short; /* only periods can be */
    double lower_bound;     /* of the fewest hits */
    double upper_bound;     /* of the most */
    struct margin slack;    /* in the clock's units, or in starts a second */
    enum deadline_verdict verdict;
    bool passes;
    bool is_conclusive;       /* a bound is on the verdict's side of the share */
    uint64_t calls_needed;    /* to make it so; 0 if it is, or no number would do */
    struct culprit *culprits; /* those that miss most first; none if it is met or unproven */
    size_t culprit_count;
    size_t culprits_left_out;
    struct strings cautions; /* sentences */
};

/* Fails if the profile cannot answer. The caller frees `deadline` whatever the result. */
bool deadline_check(const struct named_profile *named, const struct requirement *requirement,
                    struct deadline *deadline, struct error *error);
void deadline_free(struct deadline *deadline);

/* Starts a second. A period of 0 is taken for the clock's least step. */
double rate_of_period(double period_ns);

#endif
