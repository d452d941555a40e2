/* The `size` metric. Unless the criterion says that lower is better, shrinking counts as much as
 * growing: with nothing to check it, a smaller file is more often a broken one than a better one.
 */
#include "analysis/lib/quality/metric.h"

static struct measure compare(const struct criterion *criterion, const void *reference,
                              const void *output)
{
    double expected = (double)((const struct span *)reference)->length;
    double found = (double)((const struct span *)output)->length;
    double change = change_for_worse(criterion->better, expected, found);
    struct measure measure = measure_of(found, change / expected);

    measure.change = change;
    measure.bias = (expected - found) / expected;
    return measure;
}

const struct metric size_metric = {
    .name = "size",
    .summary = "the relative change of the output's size, whatever it holds",
    .unit = " bytes",
    .takes = TAKES_DIRECTION,
    .compare = compare,
};
