/* Curves y = constant + factor * shape(x), fitted to a figure against a parameter. */
#ifndef QOSPROF_COMPONENT_GROWTH_H
#define QOSPROF_COMPONENT_GROWTH_H

#include <stdbool.h>
#include <stddef.h>

enum growth_shape {
    SHAPE_CONSTANT,
    SHAPE_LOG, /* logarithms are to base 2 */
    SHAPE_ROOT,
    SHAPE_LINEAR,
    SHAPE_N_LOG_N,
    SHAPE_SQUARE,
    SHAPE_CUBE,
    SHAPE_COUNT,
};

extern const char *const growth_shape_names[SHAPE_COUNT]; /* "1", "log n", "n^2" and so on */

struct growth {
    enum growth_shape shape;
    double constant;
    double factor;
    double error; /* the root mean square of the points' relative errors, as a fraction */
    size_t point_count;
    double from; /* the least x, and the greatest */
    double upto;
};

struct growth_point {
    double x;
    double y; /* not negative */
};

/* Fails unless there are three values of x or more. Takes the shape with the least error, or a
 * commoner one that has at most twice that. */
bool growth_fit(struct growth *growth, const struct growth_point *points, size_t count);

/* Never negative. NaN where the shape has no value, as for the logarithm of 0. */
double growth_at(const struct growth *growth, double x);

/* "120 + 3.5 n log n", with the parameter's name for n. The caller frees it. */
char *growth_text(const struct growth *growth, const char *parameter);

#endif
