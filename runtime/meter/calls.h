/* Follows each fibre's outermost calls of the chosen functions. A call is known by a detour, which
 * runs its asleep body, or by the frame or leaf of its probes. These hooks keep errno, and lose
 * what a signal handler calls while one of them runs. */
#ifndef QOSPROF_METER_CALLS_H
#define QOSPROF_METER_CALLS_H

#include "runtime/include/qosprof-abi.h"
#include "runtime/meter/mode.h"

struct chosen;
struct frame;
struct thread;

/* Once, in a visit. Returns NULL, or why no call can be followed. */
const char *calls_start(void);

/* A ticket is no frame's address, and is not odd. */
static inline bool calls_owns_ticket(uint64_t ticket)
{
    return ticket % 4 == 2;
}

/* Calls that lived at or below this address have ended, unseen. */
void calls_note_stack(uintptr_t callers_stack);

/* Returns 0 for a call that is not measured. It may then have changed the gate. */
uint64_t calls_begin_detour(const struct qosprof_function *descriptor, const uint8_t *gate,
                            uintptr_t callers_stack);
void calls_end_detour(uint64_t ticket);

/* For any frame, chosen or not, which is the top one. `work` is the work clock. */
void calls_begin_frame(struct frame *frame, const struct qosprof_function *descriptor);
void calls_end_frame(struct frame *frame, uint64_t work);

/* For a leaf, which is known by its counters. `work` is what it did. */
void calls_begin_leaf(struct chosen *function, const void *counters);
void calls_end_leaf(const void *counters, uint64_t work);

/* Around a switch of fibres, while the record is not the running one. The fibre's calls count
 * nothing in between. If it has no record, they are lost. */
void calls_park(struct thread *record);
void calls_unpark(struct thread *record);

/* NULL, or why the readings so far mean nothing. */
const char *calls_failure(void);

/* Outside a visit: the process is exiting in this thread, whose calls end here. */
void calls_end_all(void);

/* In the child of a fork, before the gates are set afresh. */
void calls_note_fork(void);

#endif
