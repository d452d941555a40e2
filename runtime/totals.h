/* What is known of the calls of one context, or of the executions of one region. */
#ifndef QOSPROF_TOTALS_H
#define QOSPROF_TOTALS_H

#include "runtime/common/histogram.h"
#include "runtime/common/moments.h"
#include "runtime/guest.h"
#include "runtime/include/qosprof-abi.h"

struct stack;

enum {
    CALLS_BEFORE_TALLY = 4096, /* fewer are not worth its memory */
};

/* Starts as zero. */
struct totals {
    struct moments calls;
    /* NULL while all calls are in the bucket of the least, as most contexts' are. One with no
     * buckets stands for a histogram that found no memory. */
    struct histogram *histogram;
    /* NULL, or how many calls had each of a run of costs. Counting one there is quicker, and leaves
     * the histogram and the squares to be worked out when they are read. */
    struct histogram *tally;
    uint64_t total;
    uint64_t self;
};

/* False, with nothing added, if the cost is not in the tally. */
static inline bool totals_try_to_tally(struct totals *totals, uint64_t cost)
{
    struct histogram *tally = totals->tally;

    if (UNLIKELY(!tally) || UNLIKELY(cost - tally->first >= tally->length))
        return false;
    tally->counts[cost - tally->first]++;
    totals->calls.count++;
    uint128_add(&totals->calls.sum, cost);
    return true;
}

/* False, with nothing counted, if the call needs more buckets. */
static inline bool totals_count_in_bucket(struct totals *totals, uint64_t cost)
{
    struct histogram *histogram = totals->histogram;
    if (!histogram)
        return cost == totals->calls.min;

    uint32_t index = histogram_bucket(cost) - histogram->first;
    if (UNLIKELY(index >= histogram->length))
        return false;
    histogram->counts[index]++;
    return true;
}

/* False, with nothing added, if the call needs more buckets, or is the one that starts a tally. */
static inline bool totals_try_to_add(struct totals *totals, uint64_t cost)
{
    if (UNLIKELY(totals->calls.count == CALLS_BEFORE_TALLY - 1) ||
        UNLIKELY(!totals_count_in_bucket(totals, cost)))
        return false;
    moments_add(&totals->calls, cost);
    return true;
}

/* One more call. The stack is busy, and the totals are in its tree. */
void totals_add(struct totals *totals, uint64_t cost, struct stack *stack);

/* The same for a leaf's whole ring. */
void totals_add_ring(struct totals *totals, const uint64_t costs[QOSPROF_LEAF_SAMPLES],
                     struct stack *stack);

/* With the tally's squares. For the totals' own thread. */
struct moments totals_moments(const struct totals *totals);

/* Keeps the histogram's memory. */
void totals_clear(struct totals *totals);

/* `from` may be changing in another thread. Once `into` has calls, it has a histogram in the arena,
 * which has no buckets if the arena had no memory. */
void totals_merge(struct totals *into, const struct totals *from, struct arena *arena);
void totals_merge_calls(struct totals *into, uint64_t count, uint64_t cost, struct arena *arena);

/* Adds so many calls, whose costs have that sum, to merged totals. They are spread as the calls
 * that cost less than `below` are. */
void totals_extrapolate(struct totals *totals, uint64_t count, uint64_t sum, uint64_t below,
                        struct arena *arena);

/* Merged counts that were read while their thread changed them may contradict each other, and a
 * reader would refuse the whole profile for that. This makes them agree. */
void totals_reconcile(struct totals *totals);

/* For calls of which only the moments are known. */
extern struct histogram no_histogram;

#endif
