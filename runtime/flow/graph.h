/* A flow as the executor's own files see it.
 *
 * A FIFO has no counter or lock. What it holds follows from how often its two actors have fired, so
 * one store hands over all that a component wrote and frees all that it read. An actor's other
 * mutable parts, the user's state included, belong to the worker that holds it. */
#ifndef QOSPROF_FLOW_GRAPH_H
#define QOSPROF_FLOW_GRAPH_H

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>

#include "runtime/common/arena.h"
#include "runtime/common/table.h"
#include "runtime/flow/flow.h"

enum {
    FLOW_MAX_ACTORS = 10000,
    FLOW_MAX_CHANNELS = 30000,
    FLOW_MAX_WORKERS = 1024,
    FLOW_MAX_BATCH = 1 << 20,
    FLOW_MAX_NAME_BYTES = 200,
    FLOW_ERROR_BYTES = 1024,
    FLOW_LINE_BYTES = 64,
    FLOW_TIME_WORDS = sizeof(struct flow_times) / sizeof(uint64_t),
};

#define FLOW_MAX_FIFO_BYTES (UINT64_C(1) << 36)
#define FLOW_UNPLACED SIZE_MAX

struct channel {
    const char *name;
    struct actor *from;
    struct actor *to;
    uint64_t produce;
    uint64_t consume;
    uint64_t initial;
    size_t token_bytes;
    const void *initial_tokens; /* NULL for zeros */
    double tokens_per_second;   /* required, or 0 */

    /* From the start. */
    uint64_t tokens_per_iteration;
    uint64_t tokens_per_batch_step; /* the FIFO may hold `initial` and `batch` times this */
    char *ring;
    size_t ring_bytes;
    size_t mapped_bytes;
};

/* One end of a channel. */
struct port {
    const struct channel *channel;
    struct actor *peer;
    size_t step_bytes;
    char *ring_end;
};

struct actor {
    const char *name;
    qosprof_fire *fire;
    void *state;
    size_t index;
    double cost_ns; /* 0 if unknown */
    bool is_paced;
    size_t input_count;
    size_t output_count;

    /* From the start. */
    uint64_t repetitions;
    double budget_ns;
    struct port *ports; /* the inputs, then the outputs */
    void **cursors;     /* the next firing's tokens, in the same order */
    size_t *rates;      /* likewise */
    bool is_source;     /* it, or one actor of a cycle, is where tokens come from */
    bool is_outlet;     /* the same, for where they go */

    _Atomic size_t worker;
    _Atomic bool is_unwanted;
    _Atomic bool has_ended; /* set after its last store to `fired` */
    bool is_finite;         /* it follows an ended actor; under the flow's lock */

    alignas(FLOW_LINE_BYTES) _Atomic uint64_t fired;

    alignas(FLOW_LINE_BYTES) struct worker *_Atomic holder;
    double due_ns; /* if paced: of its next firing, since the start */
    bool was_early;
    bool was_brief;                 /* its last timed component */
    _Atomic unsigned times_version; /* its low bit says which copy is current */
    _Atomic uint64_t times[2][FLOW_TIME_WORDS];
};

enum flow_phase {
    PHASE_BUILDING,
    PHASE_STARTING,
    PHASE_RUNNING,
    PHASE_DISMISSED, /* the workers' threads may be gone */
};

struct qosprof_flow {
    struct arena arena;
    const char *name;
    struct actor **actors;
    size_t actor_count;
    size_t actor_capacity;
    struct channel *channels;
    size_t channel_count;
    size_t channel_capacity;
    struct table actor_names;
    struct table channel_names;
    size_t counted_channel; /* 1 + the index of the first with a requirement, or 0 */
    unsigned wanted_workers;
    unsigned max_batch; /* 0 until it is given, or the start */
    struct flow_observer observer;
    bool has_observer;
    bool is_paced;
    bool was_awaited;

    /* From the start. */
    struct actor **order; /* by first firing in the schedule */
    struct actor **queue; /* reach.h's */
    bool *marks;          /* the same */
    struct worker *workers;
    _Atomic size_t worker_count; /* 0 until all of them can be used */
    size_t thread_count;
    uint64_t start_ns;

    /* What the workers follow. Whoever changes any of it, or a mapping, then adds to the epoch. */
    alignas(FLOW_LINE_BYTES) _Atomic uint64_t epoch;
    _Atomic unsigned batch;
    _Atomic unsigned suspenders;
    _Atomic enum flow_timing timing;
    _Atomic bool is_stopping;
    _Atomic bool is_over;

    alignas(FLOW_LINE_BYTES) _Atomic uint64_t pace_waits;
    _Atomic uint64_t pace_lost_ns;
    _Atomic uint64_t suspensions;

    /* No firing takes the lock, unless it fails or ends its actor. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    _Atomic enum flow_phase phase;
    size_t ready_workers;
    size_t done_workers;
    _Atomic size_t ended_actors;
    _Atomic bool has_failed;
    char error[FLOW_ERROR_BYTES]; /* it never changes once has_failed is set */
};

/* What the channel holds, if its actors have fired so often. Exact even if a product wraps. */
static inline uint64_t channel_fill(const struct channel *channel, uint64_t from_fired,
                                    uint64_t to_fired)
{
    return channel->initial + from_fired * channel->produce - to_fired * channel->consume;
}

/* Zeroed memory that shares no cache line, and lasts as long as the flow. If there is none, the
 * flow fails and the result is NULL. */
void *flow_allocate(struct qosprof_flow *flow, size_t count, size_t size);

/* Each of these is false, with the call refused, if the flow has failed before its start or the
 * other condition is not met. `call` names the public function. */
bool flow_is_usable(const struct qosprof_flow *flow);
bool flow_is_building(struct qosprof_flow *flow, const char *call);
bool flow_has_actor(struct qosprof_flow *flow, int actor, const char *call);

/* The flow fails, unless it has already. Returns -1. */
int flow_fail(struct qosprof_flow *flow, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
