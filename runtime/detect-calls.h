/* Follows each thread's calls along the chains, and calls the program back.
 *
 * A watched function has a frame on the thread's usual stack, so recursion, exceptions, signals and
 * fibres are treated as a profile treats them. What differs is that the functions in between may be
 * asleep. The thread's word covers that: it is WORD_DIRECT only while the top frame is on a chain
 * and nothing with probes has been entered since. */
#ifndef QOSPROF_DETECT_CALLS_H
#define QOSPROF_DETECT_CALLS_H

#include "runtime/clock.h"
#include "runtime/detect-file.h"
#include "runtime/guest.h"

#include <stdatomic.h>

struct block;
struct frame;
struct function;

/* What detection keeps in a frame. */
struct frame_watch {
    size_t word_before;
    uintptr_t callers_stack; /* at or below which the call lives; 0 if that is not known */
};

struct listener {
    qosprof_handler *handler;
    void *data;
};

/* NULL until signatures are first loaded, and never again: to stop, load an empty set. Neither a
 * set nor a listener is ever freed, since any thread may be using it. */
extern INTERNAL const struct signature_set *_Atomic detected_set;
extern INTERNAL const struct listener *_Atomic detect_listener;

/* If so, the probes leave their fast paths, and call the hooks below. */
static inline bool detection_has_begun(void)
{
    return atomic_load_explicit(&detected_set, memory_order_relaxed) != NULL;
}

/* For the switchboards. */
size_t detect_word_offset(void);

/* The calling thread is inside some call, so its next ones need no detour. */
void detect_note_caller(void);

/* Such a stack may lie anywhere, so its addresses say nothing of the others. */
bool detect_is_on_signal_stack(void);

/* Calls in a handler count nowhere. */
bool detect_is_in_handler(void);

/* The frame is the top one, and its stack is busy. A trace needs these two as well, for its
 * detours. */
void detect_call(struct frame *frame);
void detect_return(struct frame *frame);

/* A call has found no memory for a frame. */
void detect_dropped_call(void);

/* The thread goes on in this frame, after a jump. */
void detect_resume(const struct frame *frame);

/* Around a switch of fibres, which a timer may make in a handler of matches. The second takes the
 * fibre's top frame, or NULL if it has none, and what the first returned. */
uintptr_t detect_park(void);
void detect_unpark(const struct frame *frame, uintptr_t token);

/* A leaf begins or has ended, and its stack is busy. Returns whether its next call must be told. */
bool detect_leaf(const struct block *block, uint32_t slot, bool begins);

/* A leaf of version 1, which cannot tell of its calls, is about to be counted. */
void detect_old_leaf(const struct function *host, uint32_t slot);

#endif
