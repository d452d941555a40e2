/* How one thread waits until another has something for it.
 *
 * The waiter arms its bell, looks once more, and then waits or disarms it. Others change something,
 * and then ring. All of that is sequentially consistent, so one of the two sees the other. */
#ifndef QOSPROF_FLOW_BELL_H
#define QOSPROF_FLOW_BELL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Zeroed, it is disarmed. */
struct bell {
    _Atomic uint32_t state; /* a futex */
    unsigned misses;        /* the rest is the waiter's own */
    unsigned sleeps_to_go;
};

void bell_arm(struct bell *bell);
void bell_disarm(struct bell *bell);

/* Returns when it has been rung, at the alarm (on the monotonic clock; 0 for none), or for no
 * reason. With `may_spin`, it stays on its CPU for a moment first, as long as that pays. */
void bell_wait(struct bell *bell, uint64_t alarm_ns, bool may_spin);

/* For any thread, and safe in a signal handler. */
void bell_ring(struct bell *bell);

#endif
