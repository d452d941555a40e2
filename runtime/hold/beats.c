#include "runtime/hold/beats.h"

#include "runtime/common/numbers.h"
#include "runtime/common/time-ns.h"
#include "runtime/guest.h"
#include "runtime/hold/hold.h"
#include "runtime/process.h"
#include "runtime/queue-time.h"
#include "runtime/trace-probes.h"

#include <stdatomic.h>

#define NEVER UINT64_MAX

struct reading {
    uint64_t now_ns;
    uint64_t busy_ns;   /* the thread's: running, or waiting for a processor */
    const void *thread; /* NULL before the first beat */
};

static _Atomic uint64_t due_ns = NEVER; /* the first beat from then on ends the period */
static _Atomic uint64_t frames;

/* The process's lock guards these three. */
static bool has_ended_a_frame;
static double beats_a_second;
static struct reading start;

void beats_restart(double rate)
{
    beats_a_second = rate;
    start.thread = NULL;
    frames = 0;
    due_ns = rate ? 0 : NEVER;
}

bool beats_had_one_only(void)
{
    return start.thread && !frames && !has_ended_a_frame;
}

static struct reading take_reading(void)
{
    static THREAD_LOCAL char thread;
    uint64_t queued_ns;

    if (!queue_time_of_this_thread(&queued_ns))
        queued_ns = 0;
    uint64_t cpu_ns = read_time_ns(CLOCK_THREAD_CPUTIME_ID);
    return (struct reading){
        .now_ns = read_time_ns(CLOCK_MONOTONIC), .busy_ns = cpu_ns + queued_ns, .thread = &thread};
}

/* Two threads' times cannot be compared, and such a period counts as not busy. */
static struct period end_period(void)
{
    struct reading end = take_reading();
    struct period period = {.frames = atomic_exchange(&frames, 0)};
    double allowed_ns = 1e9 * (double)period.frames / beats_a_second;

    if (!start.thread || !period.frames) {
        period.frames = 0;
    } else {
        has_ended_a_frame = true;
        period.load = (double)(end.now_ns - start.now_ns) / allowed_ns;
        if (end.thread == start.thread && end.busy_ns > start.busy_ns)
            period.busy = smaller(period.load, (double)(end.busy_ns - start.busy_ns) / allowed_ns);
    }
    start = end;
    due_ns = end.now_ns + BEATS_SHORTEST_PERIOD_NS;
    return period;
}

static void trace(struct period period, double rate, enum qosprof_hold_event event,
                  const struct qosprof_holding *state)
{
    if (!tracing_is_on())
        return;
    if (period.frames) {
        if (rate && period.load)
            __qosprof_counter("hold.rate", rate / period.load);
        __qosprof_counter("hold.load", period.load);
        __qosprof_counter("hold.level", state->level);
        __qosprof_counter("hold.loss", state->loss);
    }
    if (event)
        __qosprof_mark_value(hold_mark_name(event), state->level);
}

/* Lets go of the lock, since nothing is traced in a visit. */
static enum qosprof_hold_event conclude(struct steering *steering, struct period period,
                                        struct qosprof_holding *state)
{
    enum qosprof_hold_event event = hold_observe(steering, &period);
    struct qosprof_holding now = hold_state();
    double rate = beats_a_second;

    process_unlock();
    trace(period, rate, event, &now);
    if (state)
        *state = now;
    return event;
}

enum qosprof_hold_event beats_add(void)
{
    if (atomic_load_explicit(&due_ns, memory_order_relaxed) == NEVER || guest_is_visiting())
        return QOSPROF_HOLD_NOTHING;
    frames++;

    uint64_t now_ns = read_time_ns(CLOCK_MONOTONIC);
    if (now_ns < due_ns)
        return QOSPROF_HOLD_NOTHING;

    struct steering *steering = process_lock();
    if (now_ns >= due_ns)
        return conclude(steering, end_period(), NULL);
    process_unlock();
    return QOSPROF_HOLD_NOTHING;
}

enum qosprof_hold_event beats_report(double load, struct qosprof_holding *state)
{
    if (!hold_has_begun() || guest_is_visiting())
        return QOSPROF_HOLD_NOTHING;

    struct steering *steering = process_lock();
    struct period period = {.frames = load >= 0 && !beats_a_second, .load = smaller(load, 1e6)};
    period.busy = period.load;
    period.is_rest = load < 0 && !beats_a_second;
    return conclude(steering, period, state);
}
