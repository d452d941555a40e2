/* The table of metrics, and the two that look only at bytes. */
#include "analysis/lib/quality/quality.h"

#include "analysis/lib/quality/commas.h"
#include "analysis/lib/quality/numbers.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

size_t content_first_difference(struct content a, struct content b)
{
    size_t common = a.size < b.size ? a.size : b.size;
    for (size_t i = 0; i < common; i++)
        if (a.bytes[i] != b.bytes[i])
            return i;
    return a.size == b.size ? SIZE_MAX : common;
}

static struct quality compare_exactly(struct content reference, struct content output)
{
    return (struct quality){.loss = content_first_difference(reference, output) != SIZE_MAX};
}

/* Shrinking counts as much as growing: with nothing to check the content, a smaller file is more
 * often a broken one than a better one. */
static struct quality compare_sizes(struct content reference, struct content output)
{
    double bias = ((double)reference.size - (double)output.size) / (double)reference.size;
    return (struct quality){.loss = fabs(bias), .bias = bias};
}

static const char *object_to_nothing(struct content reference)
{
    return reference.size == 0 ? "the output is empty" : NULL;
}

const struct metric metrics[] = {
    {"numbers", "the mean relative change of the output's numbers", numbers_objection,
     commas_caveat, numbers_compare},
    {"exact", "100% for any change in the output", NULL, NULL, compare_exactly},
    {"size", "the relative change of the output's size, whatever it holds", object_to_nothing, NULL,
     compare_sizes},
    {0},
};

const struct metric *metric_find(const char *name)
{
    for (const struct metric *metric = metrics; metric->name; metric++)
        if (strcmp(metric->name, name) == 0)
            return metric;
    return NULL;
}

const struct metric *metric_for(const struct metric *wanted, struct content reference,
                                const char **objection)
{
    *objection = wanted->objection ? wanted->objection(reference) : NULL;
    return *objection ? metric_find("exact") : wanted;
}
