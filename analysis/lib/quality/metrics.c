/* The table of metrics, and what they share. */
#include "analysis/lib/quality/metric.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/text.h"

#define ADDRESS(name) &(name),
const struct metric *const metrics[] = {METRICS(ADDRESS) NULL};

const struct metric *metric_find(const char *name)
{
    for (size_t i = 0; metrics[i]; i++)
        if (strcmp(metrics[i]->name, name) == 0)
            return metrics[i];
    return NULL;
}

char *metric_choices(void)
{
    struct text choices = {0};
    for (size_t i = 0; metrics[i]; i++)
        text_format(&choices, "%s%s", list_separator(i, COUNT_OF(metrics) - 1, " or "),
                    metrics[i]->name);
    return text_take(&choices);
}

bool criterion_has_bound(const struct criterion *criterion)
{
    const struct bounds *bounds = &criterion->bounds;
    return !isnan(bounds->max_loss) || !isnan(bounds->at_least) || !isnan(bounds->at_most) ||
           !isnan(bounds->max_change);
}

struct measure measure_of(double value, double loss)
{
    return (struct measure){
        .value = value,
        .lowest = value,
        .highest = value,
        .loss = loss,
        .compensated_loss = loss,
    };
}

struct measure measure_ruined(const char *format, ...)
{
    struct measure measure = measure_of(NAN, 1);
    va_list arguments;

    measure.is_ruined = true;
    va_start(arguments, format);
    vsnprintf(measure.detail, sizeof measure.detail, format, arguments);
    va_end(arguments);
    return measure;
}

double change_for_worse(enum direction better, double expected, double found)
{
    if (better == (found < expected ? BETTER_LOWER : BETTER_HIGHER))
        return 0;
    return fabs(found - expected);
}

double compensation(double bias)
{
    return fabs(1 - bias) > 1e-9 ? 1 / (1 - bias) : 1;
}
