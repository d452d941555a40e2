#include "analysis/lib/measure/saturation.h"

#include <math.h>

#define TOLERANCE 0.1

/* A move that one interrupt could cause says nothing of a short function. */
static double least_move(enum figure_id id)
{
    switch (figure_kinds[id].unit) {
    case UNIT_NS:
        return 1000;
    case UNIT_EVENTS:
        return 100;
    default:
        return 0;
    }
}

void saturation_note(struct saturation *saturation, enum figure_id id, double min, double max)
{
    struct figure_range *range = &saturation->now[id];

    range->min = range->is_known ? fmin(range->min, min) : min;
    range->max = range->is_known ? fmax(range->max, max) : max;
    range->is_known = true;
}

static bool has_moved(enum figure_id id, double earlier, double now)
{
    return fabs(now - earlier) > fmax(TOLERANCE * earlier, least_move(id));
}

/* The greatest wall time is the doing of other processes, and has no bound. */
static bool has_grown(const struct saturation *saturation, enum figure_id id)
{
    const struct figure_range *earlier = &saturation->earlier[id], *now = &saturation->now[id];

    return earlier->is_known != now->is_known || has_moved(id, earlier->min, now->min) ||
           (id != FIGURE_TIME && has_moved(id, earlier->max, now->max));
}

void saturation_end_round(struct saturation *saturation)
{
    bool is_quiet = saturation->rounds++ > 0;

    for (enum figure_id id = 0; id < FIGURE_COUNT; id++) {
        is_quiet &= !has_grown(saturation, id);
        saturation->earlier[id] = saturation->now[id];
    }
    saturation->quiet_rounds = is_quiet ? saturation->quiet_rounds + 1 : 0;
}

bool saturation_is_reached(const struct saturation *saturation)
{
    return saturation->quiet_rounds >= SATURATION_QUIET_ROUNDS;
}
