/* The function whose calls are the frames, in a program that does not beat. It is reached by a
 * detour, as a traced one is, so neither it nor what it calls runs any probes. */
#ifndef QOSPROF_HOLD_FRAME_FUNCTION_H
#define QOSPROF_HOLD_FRAME_FUNCTION_H

#include "runtime/clock.h"
#include "runtime/detect.h"
#include "runtime/include/qosprof-abi.h"

/* NULL, or its name. It is set before any gate opens, and then stays. */
extern INTERNAL const char *frame_function;

/* If so, the probes leave their fast paths. */
static inline bool frame_function_is_named(void)
{
    return frame_function != NULL;
}

/* Outside a visit: an outermost call of some function has begun. */
void frame_function_note_call(const struct qosprof_function *descriptor);

/* Call the rest holding the process's lock. */
uint8_t frame_function_gate_bits(const struct roster_view *roster);

/* By the gates that have been set so far: NULL, or a sentence on why its calls cannot be counted.
 */
const char *frame_function_problem(struct arena *arena);

#endif
