/* What the monitor can see of a flow, and do to it.
 *
 * Execution is self-timed: there is no barrier. Each worker goes round its own actors in the
 * schedule's order, and runs a component of each that has tokens and room: up to `batch`
 * iterations' firings in a row. It sleeps when none has. So a worker without actors is never woken,
 * and no change here pauses the others.
 *
 * Unless a comment says otherwise, any thread may call these from the observer's `started` until
 * its `finished` returns, indexes must be valid, and nothing waits for an actor. */
#ifndef QOSPROF_FLOW_FLOW_H
#define QOSPROF_FLOW_FLOW_H

#include <stdbool.h>
#include <sys/types.h>
#include <time.h>

#include "runtime/include/qosprof-flow.h"

/* ---- Joining ---- */

enum {
    FLOW_GAUGES = 4
};

/* Any member may be NULL. */
struct flow_observer {
    void *data;
    /* In qosprof_flow_start, once the workers exist. Nothing fires until it returns. */
    void (*started)(void *data, struct qosprof_flow *flow);
    /* Once, in qosprof_flow_wait or _destroy, even if the flow never started. No actor is firing,
     * and the workers still exist. After it the observer must leave the flow alone. */
    void (*finished)(void *data, struct qosprof_flow *flow);
    /* On the worker's thread, before and after each component, while FLOW_TIME_GAUGES is on. It
     * gives running counts, whose differences are summed for the actor; false leaves that out. */
    bool (*read_gauges)(void *data, size_t worker, uint64_t counts[FLOW_GAUGES]);
    /* On the worker's thread, after its last component and before `finished`. */
    void (*worker_ends)(void *data, size_t worker);
};

/* Before the start; it is copied. A flow has one. Returns 0, or -1 with the flow's error set. */
int flow_observe(struct qosprof_flow *flow, const struct flow_observer *observer);

/* Refuses a public call, at any time, as qosprof-flow.h says. Returns -1. */
int flow_refuse(struct qosprof_flow *flow, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* True while this thread runs the program's handler of an observer's event. The observer then holds
 * a lock that actors and the flow's start and end may need, so no call may wait for those. */
extern _Thread_local bool flow_in_handler;

/* ---- Seeing ---- */

enum flow_state {
    FLOW_BUILDING,
    FLOW_RUNNING,
    FLOW_SUSPENDED,
    FLOW_DRAINING, /* an actor has ended, or a stop was asked for */
    FLOW_ENDED,
};

/* These two are for any time. */
enum flow_state flow_state(const struct qosprof_flow *flow);
const char *flow_name(const struct qosprof_flow *flow);

struct flow_facts {
    size_t actor_count;
    size_t channel_count;
    size_t worker_count;
    /* Of the first channel that was given a requirement. With none, of the last channel, and the
     * rate is 0. A graph without channels counts its actor's firings. */
    double tokens_per_second;
    uint64_t tokens_per_iteration;
    bool is_paced;
    unsigned batch;
    unsigned max_batch;
};

struct flow_facts flow_facts(const struct qosprof_flow *flow);

/* The global counter: the tokens that that channel's consumer has taken. It rises a component at a
 * time, and costs nothing, since the FIFOs need it anyway. */
uint64_t flow_token_count(const struct qosprof_flow *flow);

/* Whether a paced flow waits by choice or is too slow. They only grow. A late actor catches up, but
 * never by more than a batch or 50 ms, whichever is longer. */
struct flow_pacing {
    uint64_t waits;       /* components that were ready before they were due */
    uint64_t lost_ns;     /* lateness that was given up */
    uint64_t suspensions; /* calls of flow_suspend, paced or not */
};

struct flow_pacing flow_pacing(const struct qosprof_flow *flow);

/* Sums over the components that were timed; consistent with each other. */
struct flow_times {
    uint64_t firings;
    uint64_t components;
    uint64_t brief_components; /* of those: their wall time stands for their CPU time */
    uint64_t cpu_ns;           /* the thread's CPU time, read outside the loop of firings */
    uint64_t wall_ns;          /* with preemption, and with what the actor itself waited for */
    uint64_t gauged_firings;
    uint64_t gauges[FLOW_GAUGES];
};

struct flow_actor_facts {
    const char *name;
    qosprof_fire *fire;
    uint64_t repetitions;
    double budget_ns; /* for one firing; 0 without a requirement */
    size_t worker;
    bool is_firing; /* a worker holds it: for a component, or for a glance at its FIFOs */
    uint64_t firings;
    struct flow_times times;
};

struct flow_actor_facts flow_actor_facts(const struct qosprof_flow *flow, size_t actor);

struct flow_channel_facts {
    const char *name;
    size_t from;
    size_t to;
    void *memory;        /* a private, anonymous mapping of its own */
    size_t memory_bytes; /* whole pages */
    uint64_t bytes_per_iteration;
};

struct flow_channel_facts flow_channel_facts(const struct qosprof_flow *flow, size_t channel);

struct flow_worker_facts {
    int cpu; /* workers share CPUs only if the user asked for more than there are */
    pid_t thread_id;
    clockid_t cpu_clock; /* reading it fails once the run has ended */
};

struct flow_worker_facts flow_worker_facts(const struct qosprof_flow *flow, size_t worker);

/* ---- Doing ---- */

enum flow_timing {
    FLOW_TIME_NOTHING,
    FLOW_TIME_ACTORS,
    FLOW_TIME_GAUGES, /* the clocks too */
};

/* It holds from each worker's next firing. */
void flow_set_timing(struct qosprof_flow *flow, enum flow_timing timing);

/* The new worker takes over after the firing that is under way, if any. So that a preempted worker
 * can finish that one, it is lent the new worker's CPU meanwhile. */
void flow_move(struct qosprof_flow *flow, size_t actor, size_t worker);

/* From 1 to max_batch. */
void flow_set_batch(struct qosprof_flow *flow, unsigned iterations);

/* The flow runs while nobody has it suspended. These are for any time. */
enum flow_suspender {
    FLOW_BY_USER = 1,
    FLOW_BY_MONITOR = 2,
};

void flow_suspend(struct qosprof_flow *flow, enum flow_suspender who);
void flow_resume(struct qosprof_flow *flow, enum flow_suspender who);

#endif
