#include "analysis/lib/outline/functions.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "analysis/lib/base/alloc.h"
#include "runtime/common/spelling.h"

static double count_of(const struct segment *segment)
{
    return (double)segment->tally->count;
}

static double rate_of(const struct segment *segment)
{
    return segment->length_ns ? count_of(segment) * 1e9 / (double)segment->length_ns : NAN;
}

static double sum_of(const struct segment *segment)
{
    const struct tally *tally = segment->tally;
    return segment->quantity == QUANTITY_VALUE ? tally->value_sum : (double)tally->covered_ns;
}

static double average_of(const struct segment *segment)
{
    const struct tally *tally = segment->tally;

    if (segment->quantity == QUANTITY_VALUE)
        return tally->value_count ? tally->value_sum / (double)tally->value_count : NAN;
    return tally->count ? tally->duration_sum_ns / (double)tally->count : NAN;
}

static double minimum_of(const struct segment *segment)
{
    const struct tally *tally = segment->tally;

    if (segment->quantity == QUANTITY_VALUE)
        return tally->value_count ? tally->value_min : NAN;
    return tally->count ? (double)tally->duration_min_ns : NAN;
}

static double maximum_of(const struct segment *segment)
{
    const struct tally *tally = segment->tally;

    if (segment->quantity == QUANTITY_VALUE)
        return tally->value_count ? tally->value_max : NAN;
    return tally->count ? (double)tally->duration_max_ns : NAN;
}

static double share_of(const struct segment *segment)
{
    return segment->length_ns ? (double)segment->tally->covered_ns / (double)segment->length_ns
                              : NAN;
}

/* clang-format off */
static const struct function functions[] = {
    {{"count"}, "how many start in the segment",
     count_of, METHOD_TOTALS, UNIT_COUNT, QUANTITY_DEFAULT, false},
    {{"rate"}, "the same, a second",
     rate_of, METHOD_TOTALS, UNIT_RATE, QUANTITY_DEFAULT, false},
    {{"sum", "total"}, "the time of spans within it, or the sum of values",
     sum_of, METHOD_TOTALS, UNIT_NUMBER, QUANTITY_DEFAULT, false},
    {{"avg", "average", "mean"}, "the mean duration or value",
     average_of, METHOD_LEVEL, UNIT_NUMBER, QUANTITY_DEFAULT, false},
    {{"min", "minimum"}, "the least duration or value",
     minimum_of, METHOD_LEVEL, UNIT_NUMBER, QUANTITY_DEFAULT, false},
    {{"max", "maximum"}, "the greatest duration or value",
     maximum_of, METHOD_LEVEL, UNIT_NUMBER, QUANTITY_DEFAULT, false},
    {{"last"}, "the value in force at its end",
     NULL, METHOD_LAST, UNIT_NUMBER, QUANTITY_VALUE, false},
    {{"ratio"}, "the share of it that spans cover, or these events over others",
     share_of, METHOD_RATIO, UNIT_SHARE, QUANTITY_DEFAULT, false},
    {{"load"}, "how busy each CPU or thread is",
     NULL, METHOD_LOAD, UNIT_SHARE, QUANTITY_DEFAULT, false},
    {{"duration"}, "the longest occurrence of a sequence",
     maximum_of, METHOD_TOTALS, UNIT_NUMBER, QUANTITY_DURATION, true},
    {{"delay", "since_previous"}, "the longest time since the previous occurrence",
     maximum_of, METHOD_TOTALS, UNIT_NUMBER, QUANTITY_VALUE, true},
    {{"misses", "miss"}, "how many occurrences miss the deadline",
     count_of, METHOD_MISSES, UNIT_COUNT, QUANTITY_DEFAULT, true},
    {{"incomplete"}, "how many occurrences lack a step",
     count_of, METHOD_INCOMPLETE, UNIT_COUNT, QUANTITY_DEFAULT, true},
};
/* clang-format on */

const struct function *function_at(size_t index)
{
    return index < COUNT_OF(functions) ? &functions[index] : NULL;
}

const struct function *function_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        for (size_t j = 0; j < COUNT_OF(functions[i].names) && functions[i].names[j]; j++)
            if (strcasecmp(name, functions[i].names[j]) == 0)
                return &functions[i];
    return NULL;
}

bool function_refuse(const char *word, struct error *error)
{
    struct nearest_name nearest = {.typed = word};
    struct text all = {0};

    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        text_format(&all, "%s, ", functions[i].names[0]);
        for (size_t j = 0; j < COUNT_OF(functions[i].names) && functions[i].names[j]; j++)
            nearest_word_offer(&nearest, functions[i].names[j]);
    }
    error_set(error, "found '%s'%s%s%s, expected %sor an expression", word,
              nearest.name ? " (did you mean '" : "", nearest.name ? nearest.name : "",
              nearest.name ? "'?)" : "", all.data);
    free(all.data);
    return false;
}

bool outline_functions(size_t index, struct outline_function *summary)
{
    const struct function *function = function_at(index);

    if (function)
        *summary = (struct outline_function){function->names[0], function->meaning,
                                             function->needs_pattern};
    return function != NULL;
}
