/* Each thread's stack of the calls that are being measured. calls.c says where one begins and ends;
 * this reads the gauges for it, and finds those that ended unseen. A thread uses only its own.
 *
 * It holds the calls of the fibre that is running; a parked one keeps a copy. But code that was not
 * built with qcc may switch fibres unseen, between any two instructions. So what is read from the
 * stack may be another call's by its next use, and must be harmless even then. */
#ifndef QOSPROF_METER_OPEN_CALLS_H
#define QOSPROF_METER_OPEN_CALLS_H

#include "runtime/guest.h"
#include "runtime/meter/choice.h"

enum {
    CLOSED_GATE_LIMIT = 4
};

struct open_call {
    struct chosen *function;
    uint64_t ticket;
    const void *token;       /* its frame or counters; NULL for a detour */
    const uint8_t *gate;     /* of a detour */
    uintptr_t callers_stack; /* at or below which it lives; 0 if that is not known */
    uintptr_t return_address;
    uint64_t recursions;
    uint8_t *closed_gates[CLOSED_GATE_LIMIT];
    unsigned closed_gate_count;
    bool is_spoilt;  /* it is lost, however it ends */
    uint64_t weight; /* in a simulation */
    double probed_cost;
    struct gauge_mark mark;
    struct measured_call measured; /* its parameters are those that were set during it */
};

struct thread_calls {
    struct gauges gauges;
    struct parameters parameters;
    uint64_t tickets;
    volatile size_t depth;
    struct open_call open[]; /* no function is there twice */
};

/* NULL until the thread can work. */
extern THREAD_LOCAL struct thread_calls *own_calls;

static inline struct open_call *open_calls_top(void)
{
    size_t depth = own_calls ? own_calls->depth : 0;
    return depth ? &own_calls->open[depth - 1] : NULL;
}

/* Once, after choice_load. False if there is no memory. */
bool open_calls_start(void);

/* False in a signal handler that has interrupted the meter, and if there is no memory. */
bool open_calls_can_work(void);

/* The same. If not, the call is counted as lost, unless the runtime itself has made it. */
bool open_calls_can_follow(struct chosen *function);

/* Between these two, nothing counts for the calls that are open. */
void open_calls_pause(void);
void open_calls_resume(void);

/* In a pause. NULL past the limit, and the call is then lost. */
struct open_call *open_calls_push(struct chosen *function, const void *token, uint64_t work);

/* Notes where a call lives on the stack, so that a jump out of it can be seen later. */
void open_call_locate(struct open_call *call, uintptr_t callers_stack);

/* The open call that a new one of the function is inside, or NULL. */
struct open_call *open_calls_outer(const struct chosen *function);

/* Whether any fibre of the process has parked. */
bool open_calls_have_fibres(void);

/* By its token, or else by its ticket. It may be gone: lost, or begun before a fork. */
void open_calls_end(const void *token, uint64_t ticket, uint64_t work);

#endif
