#include "runtime/totals.h"

#include "runtime/amounts.h"
#include "runtime/peek.h"
#include "runtime/stack.h"

#include <string.h>

enum {
    TALLY_CAPACITY = 512, /* different costs */
};

struct histogram no_histogram;

/* Writes out what a NULL histogram stands for, too. */
static struct histogram *make_room(const struct totals *totals, uint32_t low, uint32_t high,
                                   struct arena *arena)
{
    if (totals->histogram || !totals->calls.count)
        return histogram_widen(totals->histogram, low, high, arena);

    uint32_t steady = histogram_bucket(totals->calls.min);
    struct histogram *histogram =
        histogram_widen(NULL, low < steady ? low : steady, high > steady ? high : steady, arena);
    if (histogram)
        histogram->counts[steady - histogram->first] = totals->calls.count;
    return histogram;
}

static COLD void widen(struct totals *totals, uint64_t cost, struct stack *stack)
{
    uint32_t bucket = histogram_bucket(cost);
    bool is_steady = !totals->calls.count || bucket == histogram_bucket(totals->calls.min);
    if (totals->histogram ? totals->histogram == &no_histogram : is_steady)
        return;

    struct guest_visit visit;
    struct histogram *wider = NULL;
    guest_begin(&visit);
    if (trees_have_room())
        wider = make_room(totals, bucket, bucket, stack->tree.arena);
    if (wider) {
        wider->counts[bucket - wider->first]++;
        trees_charge((1 + wider->length) * sizeof *wider->counts);
    }
    __atomic_store_n(&totals->histogram, wider ? wider : &no_histogram, __ATOMIC_RELEASE);
    guest_end(&visit);
    stopwatch_excuse(&stack->watch);
}

/* A tally takes only costs between those seen before, so it cannot change the extremes. */
static COLD void start_tally(struct totals *totals, struct stack *stack)
{
    struct arena *arena = stack->tree.arena;
    const struct moments *calls = &totals->calls;
    uint32_t bucket = histogram_bucket(calls->min);
    struct guest_visit visit;

    if (!trees_are_small() || totals->histogram == &no_histogram ||
        calls->min >= UINT32_MAX - TALLY_CAPACITY ||
        calls->sum / calls->count >= calls->min + TALLY_CAPACITY)
        return;
    guest_begin(&visit);
    struct histogram *histogram = make_room(totals, bucket, bucket, arena);
    struct histogram *tally = totals->tally;
    if (histogram && !tally && (tally = histogram_widen(NULL, 0, TALLY_CAPACITY - 1, arena)))
        trees_charge((1 + TALLY_CAPACITY) * sizeof *tally->counts);
    if (histogram && tally) {
        tally->first = calls->min;
        tally->length = at_most(1 + calls->max - calls->min, TALLY_CAPACITY);
        __atomic_store_n(&totals->histogram, histogram, __ATOMIC_RELEASE);
        __atomic_store_n(&totals->tally, tally, __ATOMIC_RELEASE);
    }
    guest_end(&visit);
    stopwatch_excuse(&stack->watch);
}

static inline void add_in_full(struct totals *totals, uint64_t cost, struct stack *stack)
{
    if (UNLIKELY(!totals_count_in_bucket(totals, cost)))
        widen(totals, cost, stack);
    moments_add(&totals->calls, cost);
    if (UNLIKELY(totals->calls.count == CALLS_BEFORE_TALLY))
        start_tally(totals, stack);
}

void totals_add(struct totals *totals, uint64_t cost, struct stack *stack)
{
    if (!totals_try_to_tally(totals, cost))
        add_in_full(totals, cost, stack);
}

void totals_add_ring(struct totals *totals, const uint64_t costs[QOSPROF_LEAF_SAMPLES],
                     struct stack *stack)
{
    struct histogram *tally = totals->tally;
    if (!tally || !tally->length) {
        for (int i = 0; i < QOSPROF_LEAF_SAMPLES; i++)
            add_in_full(totals, costs[i], stack);
        return;
    }

    const uint64_t first = tally->first;
    const uint64_t length = tally->length;
    uint64_t count = QOSPROF_LEAF_SAMPLES;
    uint64_t excess = 0;
#pragma GCC unroll 8
    for (int i = 0; i < QOSPROF_LEAF_SAMPLES; i++) {
        uint64_t index = costs[i] - first;
        if (UNLIKELY(index >= length)) {
            totals_add(totals, costs[i], stack);
            count--;
        } else {
            tally->counts[index]++;
            excess += index;
        }
    }
    totals->calls.count += count;
    uint128_add(&totals->calls.sum, count * first + excess);
}

/* Adds what the tally's calls lack. The histogram may be NULL. */
static void spread_tally(const struct histogram *tally, struct moments *calls,
                         struct histogram *histogram)
{
    struct histogram bounds = {0};

    if (tally)
        PEEK(&bounds, tally);
    for (uint32_t i = 0; i < bounds.length; i++) {
        uint64_t cost = (uint64_t)bounds.first + i;
        uint64_t count = peek_count(&tally->counts[i]);
        calls->squares += (uint128)count * cost * cost;
        if (histogram && histogram_bucket(cost) - histogram->first < histogram->length)
            histogram->counts[histogram_bucket(cost) - histogram->first] += count;
    }
}

struct moments totals_moments(const struct totals *totals)
{
    struct moments calls = totals->calls;

    spread_tally(totals->tally, &calls, NULL);
    return calls;
}

void totals_clear(struct totals *totals)
{
    struct histogram *histogram = totals->histogram == &no_histogram ? NULL : totals->histogram;

    if (histogram)
        memset(histogram->counts, 0, histogram->length * sizeof *histogram->counts);
    __atomic_store_n(&totals->histogram, histogram, __ATOMIC_RELEASE);
    if (totals->tally) {
        memset(totals->tally->counts, 0, totals->tally->length * sizeof *totals->tally->counts);
        totals->tally->length = 0;
    }
    totals->calls = (struct moments){0};
    totals->total = totals->self = 0;
}

static struct histogram *add_counts(const struct totals *into, uint32_t first, uint32_t length,
                                    const uint64_t *counts, struct arena *arena)
{
    struct histogram *sum = NULL;

    if (length && into->histogram != &no_histogram)
        sum = make_room(into, first, first + length - 1, arena);
    for (uint32_t i = 0; sum && i < length; i++)
        sum->counts[first - sum->first + i] += peek_count(&counts[i]);
    return sum ? sum : &no_histogram;
}

void totals_merge(struct totals *into, const struct totals *from, struct arena *arena)
{
    const struct histogram *tally = __atomic_load_n(&from->tally, __ATOMIC_ACQUIRE);
    const struct histogram *histogram = __atomic_load_n(&from->histogram, __ATOMIC_ACQUIRE);
    struct moments calls;

    PEEK(&calls, &from->calls);
    if (calls.count && histogram)
        into->histogram =
            add_counts(into, histogram->first, histogram->length, histogram->counts, arena);
    else if (calls.count)
        into->histogram = add_counts(into, histogram_bucket(calls.min), 1, &calls.count, arena);
    if (calls.count)
        spread_tally(tally, &calls, into->histogram);
    moments_merge(&into->calls, &calls);
    into->total += peek_count(&from->total);
    into->self += peek_count(&from->self);
}

void totals_merge_calls(struct totals *into, uint64_t count, uint64_t cost, struct arena *arena)
{
    struct totals alike = {
        .calls = {(uint128)count * cost, (uint128)count * cost * cost, count, cost, cost}};
    totals_merge(into, &alike, arena);
}

static void merge_even_calls(struct totals *into, uint64_t count, uint64_t sum, struct arena *arena)
{
    totals_merge_calls(into, count - sum % count, sum / count, arena);
    totals_merge_calls(into, sum % count, sum / count + 1, arena);
}

/* Never 0, so that any sum can be shared out by it. */
static uint64_t weight_of(const struct histogram *histogram, uint32_t i)
{
    uint32_t bucket = histogram->first + i;
    return histogram->counts[i] *
           (1 + histogram_bucket_low(bucket) + histogram_bucket_high(bucket));
}

void totals_extrapolate(struct totals *totals, uint64_t count, uint64_t sum, uint64_t below,
                        struct arena *arena)
{
    const struct histogram *model = totals->histogram ? totals->histogram : &no_histogram;
    uint32_t length = at_most(model->length, distance(model->first, histogram_bucket(below)));
    uint64_t model_count = 0;
    uint64_t model_weight = 0;
    struct totals added = {0};

    for (uint32_t i = 0; i < length; i++) {
        model_count += model->counts[i];
        model_weight += weight_of(model, i);
    }
    for (uint32_t i = 0; i < length; i++) {
        uint64_t calls = scale(count, model->counts[i], model_count);
        uint64_t cost = calls == count ? sum : scale(sum, weight_of(model, i), model_weight);
        model_count -= model->counts[i];
        model_weight -= weight_of(model, i);
        if (!calls)
            continue;
        merge_even_calls(&added, calls, cost, arena);
        count -= calls;
        sum -= cost;
    }
    if (count)
        merge_even_calls(&added, count, sum, arena);
    totals_merge(totals, &added, arena);
}

/* What is missing goes to the fullest bucket. */
static void reconcile_histogram(struct histogram *histogram, const struct moments *calls)
{
    uint64_t left = calls->count;
    uint64_t *fullest = NULL;

    for (uint32_t i = 0; i < histogram->length; i++) {
        uint64_t *count = &histogram->counts[i];
        bool is_possible = histogram->first + i >= histogram_bucket(calls->min) &&
                           histogram->first + i <= histogram_bucket(calls->max);
        cap(count, is_possible ? left : 0);
        left -= *count;
        if (is_possible && (!fullest || *count > *fullest))
            fullest = count;
    }
    if (fullest)
        *fullest += left;
}

void totals_reconcile(struct totals *totals)
{
    cap(&totals->total, INT64_MAX);
    cap(&totals->self, totals->total);
    cap(&totals->calls.max, INT64_MAX);
    cap(&totals->calls.min, totals->calls.max);
    if (totals->histogram)
        reconcile_histogram(totals->histogram, &totals->calls);
}
