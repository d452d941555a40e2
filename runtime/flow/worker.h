/* A pinned thread that fires the actors mapped to it. */
#ifndef QOSPROF_FLOW_WORKER_H
#define QOSPROF_FLOW_WORKER_H

#include "runtime/flow/bell.h"
#include "runtime/flow/graph.h"

/* A worker's copy of what it must follow, good while the flow's epoch stays the same. */
struct orders {
    uint64_t epoch;
    unsigned batch;
    enum flow_timing timing;
    bool is_stopping;
    bool is_suspended;
    bool is_over;
};

struct worker {
    struct qosprof_flow *flow;
    size_t index;
    int cpu;
    bool shares_cpu; /* there are more workers than CPUs */
    pthread_t thread;
    pid_t thread_id;
    clockid_t cpu_clock;

    alignas(FLOW_LINE_BYTES) struct bell bell;
    _Atomic bool is_away; /* on another worker's CPU */

    /* Its thread's own. */
    alignas(FLOW_LINE_BYTES) struct orders orders;
    uint64_t anchor_cpu_ns; /* the stopwatch's last reading of both clocks */
    uint64_t anchor_wall_ns;
    struct actor **actors;
    size_t actor_count;
    uint64_t alarm_ns; /* when a paced actor is next due, on the monotonic clock; or 0 */
};

/* Each is false if the flow fails. The first gives each worker a CPU. After the second, the threads
 * wait for PHASE_RUNNING; thread_count says how many there are, even after a failure. */
bool workers_create(struct qosprof_flow *flow);
bool workers_launch(struct qosprof_flow *flow);

/* Call these after a change that may give it something to do. They are safe in a signal handler. */
void worker_wake(struct worker *worker);
void workers_wake_all(struct qosprof_flow *flow);

/* It runs on that CPU until it next holds no actor. Hold the flow's lock, in PHASE_RUNNING. */
void worker_lend_cpu(struct worker *worker, int cpu);

/* Whether the calling thread is a worker of this flow, or of any if that is NULL. */
bool worker_is_caller(const struct qosprof_flow *flow);

/* Of a firing that the library made. */
const struct actor *firing_actor(const struct qosprof_firing *firing);

#endif
