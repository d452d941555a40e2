#include "analysis/lib/measure/samples.h"

#include <math.h>
#include <stdlib.h>

static int order_samples(const void *a, const void *b, void *data)
{
    const struct sample *one = a, *other = b;

    (void)data;
    if (one->parameter != other->parameter)
        return COMPARE(one->parameter, other->parameter);
    return COMPARE(one->from, other->from);
}

void samples_sort(struct samples *samples)
{
    array_sort(samples->items, samples->count, sizeof *samples->items, order_samples, NULL);
}

static size_t first_from(const struct samples *samples, size_t parameter, double from)
{
    struct sample wanted = {.parameter = parameter, .from = from};
    size_t low = 0;

    for (size_t high = samples->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (order_samples(&samples->items[middle], &wanted, NULL) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct round_total {
    double calls;
    double sum;
};

/* Rounds with no call go last. */
static int order_means(const void *a, const void *b, void *data)
{
    const struct round_total *one = a, *other = b;

    (void)data;
    return COMPARE(one->calls > 0 ? one->sum / one->calls : INFINITY,
                   other->calls > 0 ? other->sum / other->calls : INFINITY);
}

static void take_median(struct pooled *pooled, struct round_total *rounds, size_t count)
{
    array_sort(rounds, count, sizeof *rounds, order_means, NULL);
    while (rounds[count - 1].calls == 0)
        count--;

    const struct round_total *low = &rounds[(count - 1) / 2], *high = &rounds[count / 2];
    double median = (low->sum / low->calls + high->sum / high->calls) / 2;
    pooled->avg = fmin(fmax(median, pooled->min), pooled->max);
    pooled->mean /= pooled->calls;
    pooled->calls /= (double)count;
}

struct pooled samples_pool(const struct samples *samples, size_t parameter, double from,
                           double upto)
{
    struct pooled pooled = {.min = INFINITY};
    struct round_total *rounds = NULL;
    size_t round_count = 0;

    for (size_t i = first_from(samples, parameter, from); i < samples->count; i++) {
        const struct sample *sample = &samples->items[i];
        if (sample->parameter != parameter || sample->from > upto)
            break;
        if (sample->upto > upto)
            continue;
        while (round_count <= sample->round)
            (void)APPEND(rounds, round_count);
        rounds[sample->round].calls += sample->calls;
        rounds[sample->round].sum += sample->sum;
        pooled.count++;
        pooled.calls += sample->calls;
        pooled.mean += sample->mean * sample->calls;
        pooled.min = fmin(pooled.min, sample->min);
        pooled.max = fmax(pooled.max, sample->max);
    }
    if (rounds)
        take_median(&pooled, rounds, round_count);
    free(rounds);
    return pooled;
}

void samples_clear(struct samples *samples)
{
    free(samples->items);
    *samples = (struct samples){0};
}
