#include "runtime/flow/bell.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/common/time-ns.h"

enum {
    DISARMED,
    ARMED,
    ASLEEP,
};

enum {
    /* To outlast the waking of a peer. Otherwise two workers would sleep by turns for ever. */
    SPIN_NS = 40000,
    MOST_MISSES = 8,
};

void bell_arm(struct bell *bell)
{
    bell->state = ARMED;
}

void bell_disarm(struct bell *bell)
{
    bell->state = DISARMED;
}

/* After n misses in a row, the next 2^(n-1) - 1 waits do not spin. */
static void spin(struct bell *bell)
{
    uint64_t end_ns = read_time_ns(CLOCK_MONOTONIC) + SPIN_NS;

    do {
        if (bell->state != ARMED) {
            bell->misses = 0;
            return;
        }
    } while (read_time_ns(CLOCK_MONOTONIC) < end_ns);
    bell->sleeps_to_go = (1u << bell->misses) - 1;
    bell->misses += bell->misses < MOST_MISSES;
}

void bell_wait(struct bell *bell, uint64_t alarm_ns, bool may_spin)
{
    struct timespec alarm = {(time_t)(alarm_ns / 1000000000), (long)(alarm_ns % 1000000000)};
    uint32_t armed = ARMED;

    if (bell->sleeps_to_go > 0)
        bell->sleeps_to_go--;
    else if (may_spin && !alarm_ns)
        spin(bell);
    if (atomic_compare_exchange_strong(&bell->state, &armed, ASLEEP))
        syscall(SYS_futex, &bell->state, FUTEX_WAIT_BITSET_PRIVATE, ASLEEP,
                alarm_ns ? &alarm : NULL, NULL, FUTEX_BITSET_MATCH_ANY);
}

void bell_ring(struct bell *bell)
{
    if (bell->state != DISARMED && atomic_exchange(&bell->state, DISARMED) == ASLEEP) {
        int saved = errno;
        syscall(SYS_futex, &bell->state, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
        errno = saved;
    }
}
