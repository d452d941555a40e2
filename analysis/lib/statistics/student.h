/* Student's t distribution. */
#ifndef QOSPROF_STATISTICS_STUDENT_H
#define QOSPROF_STATISTICS_STUDENT_H

/* The chance that Student's t is this far from 0, or further. */
double student_tails(double t, double freedom);

/* The t that has these tails. It is infinite with no degree of freedom. */
double student_limit(double tails, double freedom);

#endif
