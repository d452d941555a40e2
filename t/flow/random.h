/* Seeded random graphs, with actors whose every result depends on all that they have read. */
#ifndef T_FLOW_RANDOM_H
#define T_FLOW_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_ACTORS = 10,
    MAX_CHANNELS = 24,
    MAX_INITIAL_BYTES = 1 << 14,
};

#define ENDLESS UINT64_MAX

struct random_channel {
    int from, to;
    size_t produce, consume, token_bytes, initial;
    unsigned char initial_tokens[MAX_INITIAL_BYTES];
};

struct random_graph {
    int actor_count, channel_count;
    uint64_t last_firing[MAX_ACTORS]; /* the number of the one that ends it, or ENDLESS */
    struct random_channel channels[MAX_CHANNELS];
};

uint64_t random_below(uint64_t *seed, uint64_t limit);

/* It is consistent and free of deadlock, and each outlet comes to an end. */
void random_graph(uint64_t seed, struct random_graph *graph);

/* Sets reaches[a][b] if there is a path from a to b, or they are the same. */
void random_paths(const struct random_graph *graph, bool reaches[MAX_ACTORS][MAX_ACTORS]);

/* One firing. Returns the actor's new state. */
uint64_t random_fire(const struct random_graph *graph, int actor, uint64_t state,
                     const void *const *in, void *const *out);

/* What an actor does with FIFOs that have no bound, and only one thread. */
struct history {
    uint64_t firings;
    bool has_ended;   /* otherwise it could have gone on */
    uint64_t *states; /* after each firing; the caller frees them */
};

/* No actor fires more often than its entry in `most`. */
void oracle_run(const struct random_graph *graph, const uint64_t *most, struct history *histories);

#endif
