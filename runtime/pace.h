/* The periods of a function or a region: the times from one start to the next, in one thread.
 *
 * They are of the wall clock, with nothing taken off for the probes. A program that waits for its
 * next frame waits that much less, so its rate would otherwise seem higher than it was. */
#ifndef QOSPROF_PACE_H
#define QOSPROF_PACE_H

#include "runtime/clock.h"
#include "runtime/totals.h"

/* Starts as zero. */
struct pace {
    struct totals periods; /* `total` and `self` are unused */
    uint64_t last_ns;
    uint64_t last_tenancy; /* the stack's; a start in another has no period */
    bool is_too_quick; /* to be worth the cost; the periods are then dropped, and the profile says
                          so */
};

/* One more start, at the stack's last reading. The stack is busy. */
void pace_note(struct pace *pace, struct stack *stack);

/* The same, for a function. One that starts every microsecond or so has no rate to hold. */
void pace_note_call(struct pace *pace, struct stack *stack);

/* For a function whose calls are short. False while each start must be timed, for the periods. They
 * are given up if they are brief, and the readings slow the thread enough to change them. The pace
 * may be NULL. */
bool pace_allow_gaps(struct pace *pace, const struct stopwatch *watch);

void pace_clear(struct pace *pace);

#endif
