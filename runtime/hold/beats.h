/* Times the frames, and passes them to the controller. Frames that are short are taken several at a
 * time, as one period. */
#ifndef QOSPROF_HOLD_BEATS_H
#define QOSPROF_HOLD_BEATS_H

#include "runtime/include/qosprof.h"

#include <stdbool.h>

enum {
    BEATS_SHORTEST_PERIOD_NS = 10 * 1000 * 1000 /* a few of the scheduler's slices */
};

/* Holding the process's lock. Beats are ignored while the rate is 0, as it is at first. */
void beats_restart(double rate);

/* Whether a frame began and none ever ended. Hold the process's lock. */
bool beats_had_one_only(void);

/* Outside a visit, from any thread: a frame begins, or a period with this load has ended. `state`
 * may be NULL. */
enum qosprof_hold_event beats_add(void);
enum qosprof_hold_event beats_report(double load, struct qosprof_holding *state);

#endif
