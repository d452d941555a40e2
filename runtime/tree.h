/* One thread's calling-context tree.
 *
 * A call of a function that is active already counts in that function's active context. So no path
 * holds a function twice, and no function's contexts overlap in time.
 *
 * Only its thread changes a tree. Nothing is ever removed, and the three lists are published with
 * release stores, so another thread can walk them at any moment. */
#ifndef QOSPROF_TREE_H
#define QOSPROF_TREE_H

#include "runtime/common/moments.h"
#include "runtime/common/table.h"
#include "runtime/include/qosprof-abi.h"

/* A copy of a descriptor, which goes away if its library is unloaded. */
struct function {
    struct qosprof_function header;
    const uint64_t *loop_keys;
    const char *name;
    const char *file;
    struct context **active; /* shared by all with this key; NULL while none is on the stack */
};

struct site {
    uint32_t line;
    uint32_t column;
    uint32_t detail;
    uint64_t loop_key; /* or 0 */
};

struct totals {
    struct moments calls;
    uint64_t total;
    uint64_t self;
};

/* A context has one of these for each descriptor that ran in it. */
struct loop_block {
    struct loop_block *next;
    const struct function *function;
    struct qosprof_loop_counters counters[];
};

struct context {
    struct totals totals;
    bool may_have_open_loops;
    struct loop_block *_Atomic blocks;
    const struct context *parent; /* NULL for a root */
    const struct function *function;
    struct site site;
    struct context *older;
    size_t index; /* in order of creation, so above its parent's */
};

/* Where a call leads. It never changes. */
struct edge {
    const struct context *from;
    uint64_t packed_site;
    const struct qosprof_function *descriptor;
    uint64_t key;
    uint32_t loop_count;
    bool is_call; /* false for a piece that GCC split off the caller */
    struct context **active;
    const struct context *folds_into; /* what *active must be for the edge to apply */
    struct context *to;
    struct qosprof_loop_counters *loops;
    struct edge *next_in_bucket;

    const struct function *function;
    struct site site;
    const struct edge *older_recursion;
};

/* Set the arena; the rest starts as zero. */
struct tree {
    struct edge **buckets;
    unsigned bucket_shift;
    size_t edge_count;
    struct arena *arena;
    struct table functions;
    struct table activities;
    struct context *_Atomic newest;
    const struct edge *_Atomic newest_recursion;
};

/* False if there is no memory. */
bool tree_start(struct tree *tree);

static inline size_t tree_bucket(const struct tree *tree, const struct context *from, uint64_t site,
                                 const struct qosprof_function *descriptor)
{
    uint64_t mixed = ((uintptr_t)from << 12) + (uintptr_t)descriptor + (site ^ site >> 29);
    return mixed * UINT64_C(0x9e3779b97f4a7c15) >> tree->bucket_shift;
}

/* The descriptor's address is not enough, since a library that is loaded later may put another
 * there. */
static inline bool edge_matches(const struct edge *edge, const struct context *from, uint64_t site,
                                const struct qosprof_function *descriptor)
{
    return edge->packed_site == site && edge->descriptor == descriptor && edge->from == from &&
           *edge->active == edge->folds_into && edge->key == descriptor->key &&
           edge->loop_count == descriptor->loop_count;
}

/* NULL if the call is new. */
static inline const struct edge *tree_find(const struct tree *tree, const struct context *from,
                                           uint64_t site, const struct qosprof_function *descriptor)
{
    const struct edge *edge = tree->buckets[tree_bucket(tree, from, site, descriptor)];
    while (edge && __builtin_expect(!edge_matches(edge, from, site, descriptor), 0))
        edge = edge->next_in_bucket;
    return edge;
}

/* Adds a call that tree_find did not find. `caller` is the edge that the caller came by, or NULL
 * for a root. Returns NULL if there is no memory. */
const struct edge *tree_add(struct tree *tree, const struct edge *caller, uint64_t site,
                            const struct qosprof_function *descriptor);

/* Ends the executions of the context's loops that are under way, at that reading. */
void context_close_loops(struct context *context, uint64_t now);

/* Zeroes every count. A loop that is under way counts its work from that reading. */
void tree_clear(struct tree *tree, uint64_t now);

#endif
