/* The dynamic loop nesting graph: which loop ran directly inside which, across calls.
 * Recursion gives it cycles. */
#ifndef QOSPROF_PROFILE_NESTING_H
#define QOSPROF_PROFILE_NESTING_H

#include "analysis/lib/profile/profile.h"

/* How the outer loop reaches the inner one. Where several hold, the first. */
enum nesting_via {
    NESTING_SOURCE,    /* it encloses it in one function */
    NESTING_CALL,      /* through calls, with no loop in between */
    NESTING_RECURSION, /* likewise, and one of the calls is recursive */
};

struct nesting_edge {
    size_t outer; /* an index into the profile's loops, or NO_INDEX for outside any loop */
    size_t inner;
    enum nesting_via via;
    uint64_t weight; /* the inner loop's work along this edge; 0 for NESTING_RECURSION */
};

/* One edge for each pair, sorted by outer and then inner. */
struct nesting {
    struct nesting_edge *edges;
    size_t edge_count;
    /* Recursion can put each of n loops inside all the others. Where following it would take far
     * longer than reading the profile, there is no NESTING_RECURSION edge, and this is set. */
    bool lacks_recursion;
};

void nesting_compute(const struct profile *profile, struct nesting *nesting);
void nesting_free(struct nesting *nesting);

#endif
