/* How much costs vary. This is the part of runtime/common/moments.h that needs libm. */
#ifndef QOSPROF_STATISTICS_DEVIATION_H
#define QOSPROF_STATISTICS_DEVIATION_H

#include "runtime/common/moments.h"

/* The population's. */
double moments_stddev(const struct moments *moments);

/* The coefficient of variation; 0 if the mean is. */
double variation(double mean, double stddev);
double moments_variation(const struct moments *moments);

#endif
