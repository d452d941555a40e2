#include "runtime/meter/tally.h"

#include <string.h>
#include <sys/param.h>

static void widen(struct range *range, struct range other, bool is_first)
{
    range->sum += other.sum;
    if (is_first || other.min < range->min)
        range->min = other.min;
    if (is_first || other.max > range->max)
        range->max = other.max;
}

void tally_add(struct tally *tally, const double *values)
{
    for (size_t i = 0; i < quantity_count; i++)
        widen(&tally->ranges[i], (struct range){values[i], values[i], values[i]}, !tally->calls);
    tally->calls++;
}

/* It rises with the value. */
static uint64_t rank_of(const struct intervals *intervals, double value)
{
    const uint64_t sign = UINT64_C(1) << 63;
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    return (bits & sign ? ~bits : bits | sign) >> intervals->lost_bits;
}

static void join(struct interval *interval, const struct interval *next)
{
    interval->upto = next->upto;
    interval->sum += next->sum;
    interval->tally.calls += next->tally.calls;
    for (size_t i = 0; i < quantity_count; i++)
        widen(&interval->tally.ranges[i], next->tally.ranges[i], false);
}

static void lose_a_bit(struct intervals *intervals)
{
    struct interval *last = intervals->items;

    intervals->lost_bits++;
    for (size_t i = 1; i < intervals->count; i++) {
        const struct interval *next = &intervals->items[i];
        if (rank_of(intervals, next->from) == rank_of(intervals, last->from))
            join(last, next);
        else if (++last != next)
            *last = *next;
    }
    intervals->count = (size_t)(last - intervals->items) + 1;
}

static void keep_to_limit(struct intervals *intervals)
{
    while (intervals->count > METER_INTERVAL_LIMIT)
        lose_a_bit(intervals);
}

/* Another fibre may have added one since keep_to_limit, after a switch that nothing saw. */
static struct interval *interval_for(struct intervals *intervals, double parameter)
{
    size_t count = MIN(intervals->count, METER_INTERVAL_LIMIT);
    uint64_t rank = rank_of(intervals, parameter);
    struct interval *end = intervals->items + count;
    struct interval *place = intervals->items;

    while (place < end && rank_of(intervals, place->from) < rank)
        place++;
    if (place == end || rank_of(intervals, place->from) != rank) {
        memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
        *place = (struct interval){.from = parameter, .upto = parameter};
        intervals->count = count + 1;
    }
    return place;
}

void intervals_add(struct intervals *intervals, double parameter, const double *values)
{
    keep_to_limit(intervals); /* a signal handler may have jumped out of the last addition */

    struct interval *interval = interval_for(intervals, parameter);
    if (parameter < interval->from)
        interval->from = parameter;
    if (parameter > interval->upto)
        interval->upto = parameter;
    interval->sum += parameter;
    tally_add(&interval->tally, values);
    keep_to_limit(intervals);
}

void tally_write(const struct tally *tally, struct json_writer *writer)
{
    json_put_number(writer, "calls", tally->calls);
    json_open(writer, "values", '[');
    for (size_t i = 0; i < quantity_count; i++) {
        json_open(writer, NULL, '[');
        json_put_real(writer, NULL, tally->ranges[i].sum);
        json_put_real(writer, NULL, tally->ranges[i].min);
        json_put_real(writer, NULL, tally->ranges[i].max);
        json_close(writer, ']');
    }
    json_close(writer, ']');
}

/* The sum may have been rounded, or have overflowed. */
static double mean_of(const struct interval *interval)
{
    double mean = interval->sum / (double)interval->tally.calls;
    return mean >= interval->from ? (mean < interval->upto ? mean : interval->upto)
                                  : interval->from;
}

void intervals_write(const struct intervals *intervals, struct json_writer *writer)
{
    json_open(writer, "intervals", '[');
    for (size_t i = 0; i < intervals->count; i++) {
        const struct interval *interval = &intervals->items[i];
        json_open(writer, NULL, '{');
        json_put_real(writer, "from", interval->from);
        json_put_real(writer, "upto", interval->upto);
        json_put_real(writer, "mean", mean_of(interval));
        tally_write(&interval->tally, writer);
        json_close(writer, '}');
    }
    json_close(writer, ']');
}
