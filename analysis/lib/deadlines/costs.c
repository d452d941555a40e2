#include "analysis/lib/deadlines/costs.h"

#include <stdlib.h>

#include "analysis/lib/base/falling.h"
#include "analysis/lib/profile/profile.h"
#include "runtime/common/histogram.h"

static void add_group(struct costs *costs, struct range range, uint64_t count)
{
    if (count > 0)
        *APPEND(costs->groups, costs->group_count) = (struct cost_group){range, count};
    add_saturating(&costs->count, count);
}

static struct range range_of(const struct bucket *bucket)
{
    return (struct range){histogram_bucket_low(bucket->number),
                          histogram_bucket_high(bucket->number)};
}

static struct range narrowed(struct range range, const struct moments *calls)
{
    return (struct range){range.least > calls->min ? range.least : calls->min,
                          range.most < calls->max ? range.most : calls->max};
}

/* All the calls that lie in `range`. If an extreme does, one of them is known exactly. */
static void add_all_in(struct costs *costs, struct range range, uint64_t count,
                       const struct moments *calls)
{
    range = narrowed(range, calls);
    if (count > 0 && range.least == calls->min && range.least < range.most) {
        add_group(costs, (struct range){calls->min, calls->min}, 1);
        count--;
    }
    if (count > 0 && range.most == calls->max && range.least < range.most) {
        add_group(costs, (struct range){calls->max, calls->max}, 1);
        count--;
    }
    add_group(costs, range, count);
}

static uint64_t count_of(const struct distribution *spread)
{
    uint64_t count = 0;

    for (size_t i = 0; i < spread->bucket_count; i++)
        add_saturating(&count, spread->buckets[i].count);
    return count;
}

/* A snapshot reads a running thread's histogram a little after its moments. */
static bool is_ahead(const struct distribution *spread, const struct moments *calls)
{
    return count_of(spread) > calls->count ||
           spread->buckets[0].number < histogram_bucket(calls->min) ||
           spread->buckets[spread->bucket_count - 1].number > histogram_bucket(calls->max);
}

void costs_add(struct costs *costs, const struct moments *calls, const struct distribution *spread)
{
    struct range extremes = {calls->min, calls->max};
    uint64_t listed = count_of(spread);

    costs->lacks_histogram |= listed < calls->count;
    if (listed == 0) {
        add_all_in(costs, extremes, calls->count, calls);
        return;
    }

    bool has_stale_extremes = is_ahead(spread, calls);
    for (size_t i = 0; i < spread->bucket_count; i++) {
        const struct bucket *bucket = &spread->buckets[i];
        if (has_stale_extremes)
            add_group(costs, range_of(bucket), bucket->count);
        else if (listed < calls->count) /* the extremes may be among those that it lacks */
            add_group(costs, narrowed(range_of(bucket), calls), bucket->count);
        else
            add_all_in(costs, range_of(bucket), bucket->count, calls);
    }
    if (listed < calls->count)
        add_group(costs, extremes, calls->count - listed);
}

struct range costs_within(const struct costs *costs, struct range allowed)
{
    struct range count = {0};

    for (size_t i = 0; i < costs->group_count && allowed.least <= allowed.most; i++) {
        const struct cost_group *group = &costs->groups[i];
        if (group->costs.least >= allowed.least && group->costs.most <= allowed.most)
            add_saturating(&count.least, group->count);
        if (group->costs.most >= allowed.least && group->costs.least <= allowed.most)
            add_saturating(&count.most, group->count);
    }
    return count;
}

/* `values` has one for each group. */
static double value_at_rank(const struct costs *costs, const double *values, uint64_t rank)
{
    size_t *order = falling_indexes(costs->group_count, BY_VALUE(values));
    const size_t *group = order;

    for (; rank > costs->groups[*group].count; group++)
        rank -= costs->groups[*group].count;
    double value = values[*group];
    free(order);
    return value;
}

struct margin costs_margin(const struct costs *costs, uint64_t rank, margin_of *measure,
                           const void *limit)
{
    double *least = xcalloc(costs->group_count, sizeof *least);
    double *most = xcalloc(costs->group_count, sizeof *most);

    for (size_t i = 0; i < costs->group_count; i++) {
        struct margin margin = measure(costs->groups[i].costs, limit);
        least[i] = margin.least;
        most[i] = margin.most;
    }
    struct margin margin = {value_at_rank(costs, least, rank), value_at_rank(costs, most, rank)};
    free(least);
    free(most);
    return margin;
}
