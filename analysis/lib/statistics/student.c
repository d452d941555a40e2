#include "analysis/lib/statistics/student.h"

#include <math.h>

#include "analysis/lib/statistics/beta.h"

enum {
    HALVINGS = 64
};

double student_tails(double t, double freedom)
{
    double x = freedom / (freedom + t * t);
    return x >= 1 || x <= 0 ? x : (double)beta_share(freedom / 2, 0.5, x);
}

double student_limit(double tails, double freedom)
{
    double low = 0;
    double high = 1;

    if (freedom <= 0)
        return INFINITY;
    while (student_tails(high, freedom) > tails)
        high *= 2;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(student_tails(middle, freedom) > tails ? &low : &high) = middle;
    }
    return high;
}
