/* The mathematics of a synchronous dataflow graph, for the flow library and for `qosprof flow`.
 *
 *   struct sdf_solution solution;
 *   struct sdf_error error;
 *   if (!sdf_solve(&graph, &arena, &solution, &error))
 *       puts(error.message);
 *
 * It needs libc and runtime/common/arena.c, and keeps no state. The graph is only read. All that is
 * returned lives in the arena. Actors and channels are known by their index. */
#ifndef QOSPROF_SDF_H
#define QOSPROF_SDF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "runtime/common/arena.h"

#define SDF_NONE SIZE_MAX
#define SDF_MAX_COUNT ((uint64_t)INT64_MAX) /* of an actor's firings, or of a channel's tokens */

enum {
    SDF_MAX_ACTORS = 100000,
    SDF_MAX_CHANNELS = 500000,
    SDF_MAX_STEPS = 1000000
};

struct sdf_channel {
    const char *name;
    size_t from, to;    /* the same for a self-loop; SDF_NONE for an end outside the graph */
    uint64_t push, pop; /* tokens for each firing of `from` and of `to`; unused at an outside end */
    uint64_t initial_tokens;
};

/* Tokens a second on a channel, or firings a second of an actor. */
struct sdf_requirement {
    bool is_on_channel;
    size_t index;
    double per_second;
};

struct sdf_graph {
    const char *const *actor_names;
    size_t actor_count;
    const struct sdf_channel *channels;
    size_t channel_count;
    const struct sdf_requirement *requirements; /* those of one part must agree to 1 in 10^6 */
    size_t requirement_count;
};

/* A component, actor^count; or, if actor is SDF_NONE, a loop that runs the next `length` steps
 * `count` times. Loops nest, and only a feedback cycle makes one: without such a cycle the schedule
 * is one component for each actor. Self-loops do not count, since firings follow each other. */
struct sdf_step {
    size_t actor;
    uint64_t count;
    size_t length;
};

struct sdf_actor_figures {
    uint64_t repetitions; /* firings in one iteration; the least that balance its part */
    size_t part;          /* connected parts are numbered from 0, by their first actors */
    size_t cycle;         /* shared by actors that feed each other; SDF_NONE if on no such cycle */
    double frequency_hz;  /* this and the budget are 0 if its part has no requirement */
    double budget_ns;     /* for one firing */
};

struct sdf_channel_figures {
    uint64_t tokens_per_iteration;
    /* The room that the schedule needs on one thread, if a firing holds its inputs while it writes
     * its outputs. initial_tokens + tokens_per_iteration is enough for any order, and is at most
     * SDF_MAX_COUNT. */
    uint64_t buffer_tokens;
    double tokens_per_second; /* the local throughput; 0 if its part has no requirement */
};

struct sdf_solution {
    struct sdf_actor_figures *actors;
    struct sdf_channel_figures *channels;
    double *iterations_per_second; /* of each part; 0 if it has no requirement */
    size_t part_count;
    struct sdf_step *steps; /* one iteration of every part */
    size_t step_count;
    bool is_single_appearance;
};

enum sdf_fault {
    SDF_INVALID = 1, /* no actor, an index out of range, a rate of 0 */
    SDF_INCONSISTENT,
    SDF_DEADLOCK,
    SDF_CONFLICT,
    SDF_OVERFLOW,
    SDF_TOO_LARGE,
    SDF_NO_MEMORY,
};

struct sdf_error {
    enum sdf_fault fault;
    size_t channel;      /* the one to blame, or SDF_NONE */
    const size_t *cycle; /* its channels in order, for SDF_INCONSISTENT and SDF_DEADLOCK */
    size_t cycle_length;
    char message[1024]; /* names the channel and the cycle; no full stop or newline */
};

/* False, with *error set, if the graph cannot run for ever in bounded memory. */
bool sdf_solve(const struct sdf_graph *graph, struct arena *arena, struct sdf_solution *solution,
               struct sdf_error *error);

/* Works a solution's frequencies, budgets and throughputs out again, after graph->requirements have
 * changed. It allocates nothing. After a failure those figures are all 0. */
bool sdf_propagate(const struct sdf_graph *graph, struct sdf_solution *solution,
                   struct sdf_error *error);

/* Calls `fire` for each component of one iteration in turn, with the loops unrolled. Stops, and
 * returns false, when `fire` does. */
bool sdf_walk(const struct sdf_step *steps, size_t step_count,
              bool (*fire)(void *context, size_t actor, uint64_t count), void *context);

#endif
