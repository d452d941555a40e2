/* The beta distribution, on which the binomial one and Student's rest. */
#ifndef QOSPROF_STATISTICS_BETA_H
#define QOSPROF_STATISTICS_BETA_H

/* The regularised incomplete beta function, for x above 0 and below 1. */
long double beta_share(long double a, long double b, long double x);

#endif
