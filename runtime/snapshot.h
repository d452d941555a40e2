/* Threads' trees merged into one, in an order that depends only on what was counted.
 *
 * Taking one changes nothing in the threads: calls and loops that are under way count as if they
 * ended at the last reading. A thread that runs meanwhile may be a few calls off. */
#ifndef QOSPROF_SNAPSHOT_H
#define QOSPROF_SNAPSHOT_H

#include "runtime/common/catalog.h"
#include "runtime/common/findings.h"
#include "runtime/thread.h"

struct merged_function {
    uint64_t key;
    uint64_t signature;
    uint32_t line;
    const char *name;
    const char *file;
    size_t index;
    struct totals periods;
    bool is_too_quick; /* in some thread, whose periods are missing */
};

struct merged_loop {
    uint32_t id;
    struct qosprof_loop_counters counters; /* none is open, and total is on the profile's clock */
    bool is_estimate;
};

struct merged_part {
    struct part_sums sums;
    const struct merged_context *context;
    uint32_t loop_id; /* 0 for the context itself */
};

struct merged_observation {
    struct activation_sums whole;
    struct merged_part *parts; /* by context and loop, once the snapshot is in order */
    size_t part_count;
    size_t part_capacity;
};

/* Calls that were not timed, and their likely cost. */
struct estimate {
    uint64_t calls;
    uint64_t cost;
};

struct merged_context {
    struct merged_context *parent; /* NULL for a root */
    struct merged_function *function;
    struct qosprof_site site;
    struct totals totals;
    struct estimate untimed; /* finishing puts these in the totals */
    uint64_t childrens_untimed_cost;
    bool is_estimate;
    struct merged_loop *loops; /* by id, once the snapshot is in order */
    size_t loop_count;
    size_t loop_capacity;
    struct merged_observation *observation; /* or NULL */
    size_t index;
    struct merged_context *first_child;
    struct merged_context *next_sibling;
};

struct merged_recursion {
    const struct merged_context *from;
    const struct merged_context *to;
    struct qosprof_site site;
};

struct merged_region {
    const char *name;
    struct totals totals;
    struct totals periods;
};

/* An array of pointers that a hash of their identity finds. */
struct roster {
    void **items;
    size_t count;
    size_t capacity;
    struct table by_identity;
};

/* Set the first two members; the rest start as zero. */
struct snapshot {
    struct arena *arena;
    const struct catalog *catalog;
    struct roster functions;  /* of struct merged_function, each at its index */
    struct roster contexts;   /* of struct merged_context, likewise, and depth first */
    struct roster recursions; /* of struct merged_recursion */
    struct roster regions;    /* of struct merged_region, by name */
    struct folded folded;
    uint64_t probe_readings;
    uint64_t probe_allowance;
};

/* Each adds to a snapshot that is not finished, and is false if there is no memory. */
bool snapshot_add_thread(struct snapshot *snapshot, const struct thread *thread);
bool snapshot_add(struct snapshot *snapshot, const struct snapshot *finished);

/* Sorts and numbers what was added, and makes each context's counts agree with each other. */
void snapshot_finish(struct snapshot *snapshot);

#endif
