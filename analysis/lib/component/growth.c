#include "analysis/lib/component/growth.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/text.h"

/* The best fit must have under this share of a plainer one's error, to be preferred to it. */
#define CLEAR_GAIN 0.5
/* Errors below this are rounding. */
#define EXACT 1e-9

const char *const growth_shape_names[SHAPE_COUNT] = {
    [SHAPE_CONSTANT] = "1", [SHAPE_LOG] = "log n",       [SHAPE_ROOT] = "sqrt n",
    [SHAPE_LINEAR] = "n",   [SHAPE_N_LOG_N] = "n log n", [SHAPE_SQUARE] = "n^2",
    [SHAPE_CUBE] = "n^3",
};

/* With few noisy points several shapes fit about as well. The commonest in programs then wins. */
static const enum growth_shape preferred[SHAPE_COUNT] = {
    SHAPE_CONSTANT, SHAPE_LINEAR, SHAPE_SQUARE, SHAPE_N_LOG_N, SHAPE_LOG, SHAPE_CUBE, SHAPE_ROOT,
};

static double shape_at(enum growth_shape shape, double x)
{
    switch (shape) {
    case SHAPE_LOG:
        return x > 0 ? log2(x) : NAN;
    case SHAPE_ROOT:
        return sqrt(x);
    case SHAPE_LINEAR:
        return x;
    case SHAPE_N_LOG_N:
        return x == 0 ? 0 : x * log2(x);
    case SHAPE_SQUARE:
        return x * x;
    case SHAPE_CUBE:
        return x * x * x;
    default:
        return 0;
    }
}

double growth_at(const struct growth *growth, double x)
{
    double y = growth->constant + growth->factor * shape_at(growth->shape, x);
    return y < 0 ? 0 : y;
}

struct points {
    const struct growth_point *items;
    size_t count;
    double least_y; /* above 0. An error at a y of 0 is taken relative to this */
};

static double scale_of(const struct points *points, size_t i)
{
    return fmax(points->items[i].y, points->least_y);
}

/* Least squares on relative errors, so that the largest inputs do not decide alone. The error is
 * not finite if the shape does not suit the points' x. */
static void fit_shape(struct growth *growth, const struct points *points)
{
    double weights = 0;
    double mean_x = 0;
    double mean_y = 0;
    double xx = 0;
    double xy = 0;
    double squares = 0;

    for (size_t i = 0; i < points->count; i++) {
        double weight = pow(points->least_y / scale_of(points, i), 2);
        double dx = shape_at(growth->shape, points->items[i].x) - mean_x;
        double dy = points->items[i].y - mean_y;
        double earlier_share = weights / (weights + weight);

        weights += weight;
        mean_x += dx * weight / weights;
        mean_y += dy * weight / weights;
        xx += weight * earlier_share * dx * dx;
        xy += weight * earlier_share * dx * dy;
    }
    growth->factor = growth->shape == SHAPE_CONSTANT ? 0 : xy / xx;
    growth->constant = mean_y - growth->factor * mean_x;
    if (fabs(growth->constant) < EXACT * points->least_y)
        growth->constant = 0;

    for (size_t i = 0; i < points->count; i++) {
        const struct growth_point *point = &points->items[i];
        squares += pow((growth_at(growth, point->x) - point->y) / scale_of(points, i), 2);
    }
    growth->error = isfinite(growth->constant) ? sqrt(squares / (double)points->count) : NAN;
    if (growth->error < EXACT)
        growth->error = 0;
}

bool growth_fit(struct growth *growth, const struct growth_point *items, size_t count)
{
    struct points points = {items, count, INFINITY};
    struct growth blank = {.point_count = count, .from = INFINITY, .upto = -INFINITY};
    struct growth fits[SHAPE_COUNT];
    double least_error = INFINITY;
    bool has_middle = false;

    for (size_t i = 0; i < count; i++) {
        blank.from = fmin(blank.from, items[i].x);
        blank.upto = fmax(blank.upto, items[i].x);
        if (items[i].y > 0)
            points.least_y = fmin(points.least_y, items[i].y);
    }
    for (size_t i = 0; i < count; i++)
        has_middle |= items[i].x > blank.from && items[i].x < blank.upto;
    if (!has_middle)
        return false;
    if (isinf(points.least_y))
        points.least_y = 1;

    for (size_t i = 0; i < SHAPE_COUNT; i++) {
        fits[i] = blank;
        fits[i].shape = preferred[i];
        fit_shape(&fits[i], &points);
        least_error = fmin(least_error, fits[i].error);
    }
    for (size_t i = 0; i < SHAPE_COUNT; i++) {
        if (isfinite(fits[i].error) && fits[i].error * CLEAR_GAIN <= least_error) {
            *growth = fits[i];
            return true;
        }
    }
    return false;
}

char *growth_text(const struct growth *growth, const char *parameter)
{
    struct text text = {0};

    if (growth->shape == SHAPE_CONSTANT)
        return xformat("%.4g", growth->constant);
    if (growth->constant == 0)
        text_format(&text, "%.4g ", growth->factor);
    else
        text_format(&text, "%.4g %c %.4g ", growth->constant, growth->factor < 0 ? '-' : '+',
                    fabs(growth->factor));
    for (const char *next = growth_shape_names[growth->shape]; *next; next++) {
        if (*next == 'n')
            text_append(&text, parameter);
        else
            text_append_bytes(&text, next, 1);
    }
    return text_take(&text);
}
