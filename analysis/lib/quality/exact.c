/* The `exact` metric. Its value is 1 for the same bytes, and otherwise 0. */
#include "analysis/lib/quality/metric.h"

static struct measure compare(const struct criterion *criterion, const void *reference,
                              const void *output)
{
    const struct span *expected = reference;
    const struct span *found = output;
    bool is_same = span_first_difference(*expected, *found) == SIZE_MAX;

    (void)criterion;
    return measure_of(is_same, !is_same);
}

const struct metric exact_metric = {
    .name = "exact",
    .summary = "100% for any change in the output",
    .unit = "",
    .takes = TAKES_AGAINST,
    .compare = compare,
};
