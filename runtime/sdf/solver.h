/* What the stages of sdf_solve share. A stage that returns false has set the error. */
#ifndef QOSPROF_SDF_SOLVER_H
#define QOSPROF_SDF_SOLVER_H

#include "runtime/sdf/sdf.h"

/* Actor a has channels[first[a]] up to channels[first[a + 1]]. */
struct sdf_links {
    size_t *first, *channels;
};

struct sdf_solver {
    const struct sdf_graph *graph;
    struct arena *arena;
    struct sdf_solution *solution;
    struct sdf_error *error;
    struct sdf_links inputs, outputs; /* only channels that join two different actors */
    size_t step_capacity;
};

/* Repetitions, parts and tokens per iteration. */
bool sdf_balance(struct sdf_solver *solver);

/* Steps, cycles and buffers. */
bool sdf_schedule(struct sdf_solver *solver);

/* For actors that have no single-appearance schedule. */
struct sdf_rounds;
struct sdf_rounds *sdf_rounds_new(struct sdf_solver *solver);

/* Adds steps that fire each member counts[member] times, which must balance the channels among
 * them, and sizes those channels. */
bool sdf_rounds_play(struct sdf_rounds *rounds, const size_t *members, size_t member_count,
                     const uint64_t *counts);

/* Zeroed room in the solver's arena. NULL, with the error set, if there is none. */
void *sdf_allocate(struct sdf_solver *solver, size_t count, size_t size);

bool sdf_add_step(struct sdf_solver *solver, struct sdf_step step);

/* These return false. The second adds the cycle, which begins at `actor`, to a failure. */
bool sdf_fail(struct sdf_error *error, enum sdf_fault fault, size_t channel, const char *format,
              ...) __attribute__((format(printf, 4, 5)));
bool sdf_blame_cycle(struct sdf_solver *solver, size_t actor, const size_t *cycle, size_t length);

/* Fails for a cycle of starved channels, the first of which holds `tokens`. */
bool sdf_deadlock(struct sdf_solver *solver, const size_t *cycle, size_t length, uint64_t tokens);

static inline uint64_t sdf_gcd(uint64_t a, uint64_t b)
{
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static inline size_t sdf_other_end(const struct sdf_channel *channel, size_t actor)
{
    return channel->from == actor ? channel->to : channel->from;
}

#endif
