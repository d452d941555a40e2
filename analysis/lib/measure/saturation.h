/* When more rounds would tell no more of a function: the saturation point.
 *
 * A round is quiet if it moves no end of any range outwards by more than a tenth. A function is
 * saturated after four quiet rounds in a row. */
#ifndef QOSPROF_MEASURE_SATURATION_H
#define QOSPROF_MEASURE_SATURATION_H

#include <stdint.h>

#include "analysis/lib/component/figure.h"

enum {
    SATURATION_QUIET_ROUNDS = 4
};

struct figure_range {
    bool is_known;
    double min;
    double max;
};

/* Starts as {0}. */
struct saturation {
    struct figure_range earlier[FIGURE_COUNT]; /* over the rounds that have ended */
    struct figure_range now[FIGURE_COUNT];     /* over this one too */
    uint64_t rounds;
    uint64_t quiet_rounds;
};

void saturation_note(struct saturation *saturation, enum figure_id id, double min, double max);
void saturation_end_round(struct saturation *saturation);
bool saturation_is_reached(const struct saturation *saturation);

#endif
