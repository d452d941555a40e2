/* The latest values of one figure, and how much it varies. It starts as zero. */
#ifndef QOSPROF_HOLD_HISTORY_H
#define QOSPROF_HOLD_HISTORY_H

#include <stddef.h>

enum {
    HISTORY_SHORTEST = 4,
    HISTORY_LONGEST = 256,
};

struct history {
    double values[HISTORY_LONGEST];
    size_t count;  /* since it was last cleared */
    double jitter; /* the mean relative step from one value to the next */
    size_t step_count;
};

void history_add(struct history *history, double value);

/* Forgets the values, and keeps the jitter. */
void history_clear(struct history *history);

/* These are of the last `window` values, or of all if there are fewer; 0 if there is none. */
double history_mean(const struct history *history, size_t window);

/* The two largest count as the third does, so that a pause or a pair of slow frames is no trend. */
double history_calm_mean(const struct history *history, size_t window);

/* Where the figure stands now, if it may have shifted during the window. */
double history_present(const struct history *history, size_t window);

/* The standard error of a mean of so many values, from 1 to the longest, as a fraction of it. */
double history_error(const struct history *history, size_t window);

#endif
