/* How a library that times its own periods drives the controller. The entry points are weak: test
 * one before the first call, since the program may have no runtime. Any thread may call them,
 * though not from a signal handler, and they keep errno.
 *
 * Perforation belongs to the process, so it has one controller. Report the worst load of all that
 * it runs. The controller writes its own decisions to the trace, and to QOSPROF_HOLD_LOG. */
#ifndef QOSPROF_HOLD_ENTRIES_H
#define QOSPROF_HOLD_ENTRIES_H

#include "runtime/include/qosprof.h"

#define HOLD_ENTRY __attribute__((weak, visibility("default")))

/* NOLINTBEGIN(readability-redundant-declaration): qosprof.h has two, which may not be weak */

/* Takes the front of a report from `qosprof explore`, and starts exact. A `max_loss` below 0 stands
 * for the plan's. `rate` is 0 if the caller reports loads, and otherwise the beats a second. A plan
 * of NULL or "" stops the controller, and leaves the program exact. Returns 0; or -1, having
 * changed nothing, with a sentence in `problem`, which may be NULL. */
HOLD_ENTRY int __qosprof_hold(const char *plan, double rate, double max_loss,
                              struct qosprof_problem *problem);

/* From now on, prefers the settings whose loops are in or under this function; NULL or "" for no
 * preference. Returns how many such settings are within the bound. With 0, the whole front is used.
 * Naming the same function again costs little and changes nothing. */
HOLD_ENTRY int __qosprof_hold_focus(const char *function);

/* As a load: nothing needs a rate for now, so the program is exact at once. */
#define HOLD_NO_LOAD (-1.0)

/* One period has passed, all of it under the present setting. `load` is the time that its work
 * needed over the time that it may take: required rate / achieved rate while behind, and 1 - slack
 * (the busy share of the busiest thread, waits for the pace left out) while ahead. Go on reporting
 * while all is well, or the program never gets back to exact. It takes 4 periods or more to decide.
 *
 * Returns the event that this period led to, which is in force by then; mostly
 * QOSPROF_HOLD_NOTHING. `state` may be NULL. */
HOLD_ENTRY enum qosprof_hold_event __qosprof_hold_report(double load,
                                                         struct qosprof_holding *state);

/* Returns 0, or -1 if there has never been a plan. */
HOLD_ENTRY int __qosprof_holding(struct qosprof_holding *state);

/* NOLINTEND(readability-redundant-declaration) */

#endif
