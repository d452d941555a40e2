#include "analysis/lib/statistics/deviation.h"

#include <math.h>

double moments_stddev(const struct moments *moments)
{
    return sqrt(moments_variance(moments));
}

double variation(double mean, double stddev)
{
    return mean > 0 ? stddev / mean : 0;
}

double moments_variation(const struct moments *moments)
{
    return variation(moments_mean(moments), moments_stddev(moments));
}
