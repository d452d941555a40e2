/* What a profile counts. Generated code always keeps the work clock. Any other clock is read by the
 * probes, through a stopwatch that leaves out their own cost. */
#ifndef QOSPROF_CLOCK_H
#define QOSPROF_CLOCK_H

#include "runtime/amounts.h"
#include "runtime/common/text.h"
#include "runtime/guest.h"
#include "runtime/tsc.h"

#include <stdint.h>

enum clock_kind {
    COUNTS_WORK,
    COUNTS_WALL,
    COUNTS_CPU,
    COUNTS_PAPI,
};

struct clock_choice {
    enum clock_kind kind;
    const char *name;  /* as in a profile */
    const char *event; /* PAPI's */
};

/* False if the text names no clock. */
bool clock_parse(struct span text, struct clock_choice *choice, struct arena *arena);

/* Call it once, in a visit, before any probe. Returns NULL, or why the clock cannot be had. */
const char *clock_start(const struct clock_choice *choice, struct arena *arena);

/* On a variable's declaration, this saves a look in the global offset table. */
#define INTERNAL __attribute__((visibility("hidden")))

extern INTERNAL enum clock_kind clock_kind;

static inline bool clock_is_work(void)
{
    return clock_kind == COUNTS_WORK;
}

/* Where wall time comes from; NULL on other clocks. */
const char *clock_source(void);

/* The first reason why the counts cannot be trusted, which must last; NULL while there is none. */
void clock_fail(const char *why);
const char *clock_failure(void);

/* All in a visit. The last two are around the readings of a forked child's handler. */
void clock_end_thread(void);
void clock_note_fork(void);
void clock_end_fork(void);

/* On the work clock, the two are the same. */
struct instant {
    uint64_t work;
    uint64_t reading; /* of the profile's clock */
};

enum probe_kind {
    CALL_PROBE,
    QUICK_CALL_PROBE, /* by a fast path */
    LEAF_PROBE,
    LOOP_PROBE,
    SAMPLE_PROBE, /* the end of a call whose start was excused */
    UNTIMED_CALL, /* both of its probes, which take no reading */
    PROBE_KINDS,
};

/* Starts as zero. Only one thread at a time may change it, and no signal handler meanwhile. Its
 * members are in the source's own ticks, and the functions return the clock's units. */
struct stopwatch {
    uint64_t last; /* what the source said */
    uint64_t elapsed;
    uint64_t owed; /* of the probes' cost, where a coarse source had not moved */
    uint64_t allowance;
    uint64_t readings;
    uint64_t untimed_calls; /* since the last reading */
    uint64_t cpu_ns;        /* what the kernel last said of this thread */
    uint64_t unchecked;     /* ticks since then */
    /* Between the last two readings; 0 if code without probes may have run. */
    uint64_t seen_interval;
    bool has_called_out; /* since the last reading */
};

uint64_t stopwatch_seen_interval(const struct stopwatch *watch);

/* The rest of this group is for stopwatch_read. */
extern INTERNAL uint64_t wall_tick_ns; /* times 2^32; 0 unless `wall` reads the cycle counter */
extern INTERNAL uint64_t probe_ticks[PROBE_KINDS];

uint64_t stopwatch_read_any(struct stopwatch *watch, enum probe_kind probe);

/* Processors' cycle counters may differ by a little, and a new thread's own clocks start again. */
static inline uint64_t ticks_since(uint64_t last, uint64_t ticks)
{
    return (int64_t)(ticks - last) > 0 ? ticks - last : 0;
}

/* Counts what is left of an interval, once this probe and `more` ticks are allowed for. */
static inline void stopwatch_count(struct stopwatch *watch, uint64_t passed, enum probe_kind probe,
                                   uint64_t more)
{
    uint64_t owed = probe_ticks[probe] + more + at_most(watch->owed, probe_ticks[probe]);
    uint64_t allowed = at_most(passed, owed);

    watch->owed = owed - allowed;
    watch->allowance += allowed;
    watch->readings++;
    watch->seen_interval = passed - allowed;
    watch->elapsed += passed - allowed;
}

/* Never less than the reading before. */
static inline __attribute__((always_inline)) uint64_t stopwatch_read(struct stopwatch *watch,
                                                                     enum probe_kind probe)
{
    if (UNLIKELY(!wall_tick_ns) || UNLIKELY(watch->untimed_calls | watch->has_called_out))
        return stopwatch_read_any(watch, probe);

    uint64_t ticks = tsc_read();
    stopwatch_count(watch, ticks_since(watch->last, ticks), probe, 0);
    watch->last = ticks;
    return (uint64_t)((uint128)watch->elapsed * wall_tick_ns >> 32);
}

/* Leaves out all that has happened since the last reading. The first is for the runtime's own slow
 * work, which counts as the probes' cost. The second is for a watch that was not running. */
void stopwatch_excuse(struct stopwatch *watch);
void stopwatch_resume(struct stopwatch *watch);

/* Counting begins anew. A watch that joins later leaves out all that came before. Wall time can be
 * counted from this moment even so; other clocks count from the joining. */
void clock_begin_epoch(void);
void stopwatch_join_epoch(struct stopwatch *watch);

/* For a snapshot; it changes nothing. Of another thread's watch, only wall time can be brought up
 * to date. */
uint64_t stopwatch_peek(const struct stopwatch *watch, bool is_own);
uint64_t stopwatch_last(const struct stopwatch *watch);

/* When the last reading was made, with no allowance and from no particular moment. */
uint64_t stopwatch_moment(const struct stopwatch *watch);

uint64_t stopwatch_allowance(const struct stopwatch *watch);

/* In ticks, for each reading. */
void clock_set_probe_cost(enum probe_kind probe, uint64_t ticks);

/* In the clock's units. */
uint64_t clock_probe_cost(enum probe_kind probe);

#endif
