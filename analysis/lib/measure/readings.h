/* Turns the meter's tallies into samples. */
#ifndef QOSPROF_MEASURE_READINGS_H
#define QOSPROF_MEASURE_READINGS_H

#include "analysis/lib/measure/bench.h"
#include "analysis/lib/measure/evidence.h"

/* Which of a mode's quantities gives a figure. */
struct figure_feed {
    enum figure_id figure;
    size_t quantity;
};

struct intake {
    struct evidence *evidence;
    const struct bench *bench;
    enum figure_source source;
    struct figure_feed feeds[FIGURE_COUNT];
    size_t feed_count;
    uint64_t round;
    bool is_repeated; /* so it counts towards saturation, and saturated functions are left alone */
};

void intake_feed(struct intake *intake, enum figure_id figure, size_t quantity);

/* A record_reader, over an intake. A figure whose quantity has a problem is withdrawn and is no
 * longer fed, since the other processes' calls would pass for all. */
void intake_read(struct fields *fields, const json_t *reading, void *data);

/* Withdraws every figure that it feeds. */
void intake_withdraw(struct intake *intake, const char *reason);

#endif
