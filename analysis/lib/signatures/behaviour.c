#include "analysis/lib/signatures/behaviour.h"

#include <math.h>

#include "analysis/lib/statistics/deviation.h"

const char *const behaviour_names[BEHAVIOUR_COUNT] = {"low", "middle", "high"};

enum behaviour behaviour_of(double cov, const struct thresholds *thresholds)
{
    if (cov <= thresholds->low)
        return BEHAVIOUR_LOW;
    return cov >= thresholds->high ? BEHAVIOUR_HIGH : BEHAVIOUR_MIDDLE;
}

enum behaviour behaviour_of_calls(const struct moments *calls, const struct thresholds *thresholds)
{
    return behaviour_of(moments_variation(calls), thresholds);
}

static void narrow(struct likely_range *common, double value, double error, double tolerance)
{
    double reach = value * tolerance / 2 + 2 * error;

    common->least = fmax(common->least, value - reach);
    common->most = fmin(common->most, value + reach);
}

static bool can_hold(const struct likeness *likeness)
{
    unsigned classes = likeness->classes;

    return (classes & (classes - 1)) == 0 && likeness->mean.least <= likeness->mean.most &&
           (classes != 1U << BEHAVIOUR_HIGH || likeness->stddev.least <= likeness->stddev.most);
}

bool likeness_add(struct likeness *likeness, const struct moments *calls,
                  const struct thresholds *thresholds)
{
    if (calls->count == 0)
        return can_hold(likeness);
    if (likeness->classes == 0)
        likeness->mean = likeness->stddev = (struct likely_range){-INFINITY, INFINITY};

    double mean = moments_mean(calls);
    double stddev = moments_stddev(calls);
    /* The mean's. The deviation's is as large once the kurtosis is 5, and costs have long tails. */
    double error = stddev / sqrt((double)calls->count);
    moments_merge(&likeness->pooled, calls);
    likeness->classes |= 1U << behaviour_of(variation(mean, stddev), thresholds);
    narrow(&likeness->mean, mean, error, thresholds->tolerance);
    narrow(&likeness->stddev, stddev, error, thresholds->tolerance);
    return can_hold(likeness);
}

bool likeness_holds(const struct likeness *likeness, const struct thresholds *thresholds)
{
    return can_hold(likeness) &&
           likeness->classes == 1U << behaviour_of_calls(&likeness->pooled, thresholds);
}
