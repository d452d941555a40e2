/* One thread's calling-context tree.
 *
 * A call of a function that is active already counts in that function's active context. So no path
 * holds a function twice, and no function's contexts overlap in time.
 *
 * Only its thread changes a tree. Nothing is ever removed, and the lists are published with
 * release stores, so another thread can walk them at any moment. */
#ifndef QOSPROF_TREE_H
#define QOSPROF_TREE_H

#include "runtime/common/table.h"
#include "runtime/include/qosprof-abi.h"
#include "runtime/pace.h"
#include "runtime/sampler.h"
#include "runtime/subject.h"
#include "runtime/totals.h"

/* One for each key of a function. */
struct activity {
    struct context *active; /* NULL while no call is on the stack. First, so a mark leads here */
    uint64_t key;
    struct pace pace;
    const struct watch *watch; /* of the latest outermost call, for detection */
    struct activity *older;
};

/* A copy of a descriptor, which goes away if its library is unloaded. */
struct function {
    struct qosprof_function header;
    const struct qosprof_slot *slots;
    const struct qosprof_site *sites;
    const char *text;
    const struct slot_place *places;
    size_t slot_bytes;
    struct activity *activity;
    const struct trace_name *traced; /* NULL unless a trace has its calls */
};

/* A context has one of these for each descriptor that ran in it. */
struct block {
    struct block *next;
    const struct function *function;
    struct stack *stack;
    uint64_t serial;
    struct block *stand_in; /* these three are for interruption.h */
    bool is_stand_in;
    bool is_interrupted;
    const struct edge **last_calls; /* by site number; each may be NULL */
    _Alignas(uint128) char counters[];
};

struct context {
    struct totals totals;
    bool may_have_open_loops;
    bool has_untimed_loops; /* that make calls */
    uint64_t activations;   /* that have ended */
    struct untimed untimed;
    struct sampler sampler;
    struct subject subject;
    struct block *_Atomic blocks;
    struct context *parent; /* NULL for a root */
    struct context *newest_child;
    struct context *older_sibling;
    uint64_t serial;
    const struct function *function;
    struct qosprof_site site;
    struct context *older;
    size_t index; /* in order of creation, so above its parent's */
};

/* A frame copies these from its edge, in one word. */
struct call_traits {
    uint32_t site_numbers; /* the length of last_calls */
    /* False for a piece that GCC split off the caller. In a frame, also for a call that began
     * before the counts did. */
    bool is_call;
    bool is_plain; /* a call, and the outermost of its function */
} __attribute__((aligned(8)));

/* Where a call leads. It never changes. */
struct edge {
    uint64_t digest;
    struct context **active;
    const struct context *folds_into; /* what *active must be for the edge to apply */
    void *counters;
    const struct edge **last_calls;
    struct context *to;
    struct context **marks; /* as active, but NULL for a call that folds into another */
    struct call_traits traits;

    const struct edge **origin; /* the site's entry in the caller's last_calls */
    struct edge *next_in_bucket;
    struct context *from;
    const struct function *function;
    struct qosprof_site site;
    const struct edge *older_recursion;
};

/* Calls that found the trees full. Their work is part of the self of the context that made them. */
struct folded {
    uint64_t calls;
    uint64_t work;
};

/* Set the arena and the stack; the rest starts as zero. */
struct tree {
    struct edge **buckets;
    unsigned bucket_shift;
    size_t edge_count;
    struct arena *arena;
    struct stack *stack;
    struct edge outside; /* what the caller of a root came by */
    const struct edge *last_root;
    struct edge folding; /* what a folded call comes by: it leads to no context of the tree */
    struct context nowhere;
    struct context *nowhere_mark;
    const struct edge *no_call;
    struct folded folded;
    struct table functions;
    struct table activities;
    uint64_t serial; /* of the newest context or block; they count from 1 */
    struct activity *_Atomic newest_activity;
    struct context *_Atomic newest;
    const struct edge *_Atomic newest_recursion;
};

/* For all trees together. Call it before there is any. */
void trees_set_limit(uint64_t bytes);

/* The trees take no more contexts. That leaves an eighth of the limit for their histograms. */
bool trees_are_full(void);

/* These two are for what grows in a context. */
bool trees_have_room(void);
void trees_charge(size_t bytes);

/* They hold under a quarter of the limit. */
bool trees_are_small(void);

/* A new call from there would pass the limit, or is inside one that did. */
bool tree_must_fold(const struct tree *tree, const struct edge *caller);

/* False if there is no memory. */
bool tree_start(struct tree *tree);

/* A site that the descriptor does not list has all zeros. */
struct qosprof_site function_site(const struct function *function, uint64_t number);

/* The descriptor's address would not do, since a library that is loaded later may put another
 * there. */
static inline bool edge_applies(const struct edge *edge, const struct qosprof_function *descriptor)
{
    return !UNLIKELY(edge->digest != descriptor->digest) &&
           !UNLIKELY(*edge->active != edge->folds_into);
}

/* A call from the context that `caller` leads to, at a site number below its site_numbers. NULL if
 * the call is new. Either way of getting an edge makes it the site's last call. */
const struct edge *tree_find(const struct tree *tree, const struct edge *caller, uint64_t site,
                             const struct qosprof_function *descriptor);

/* Adds a call that tree_find did not find. Returns NULL if there is no memory. */
const struct edge *tree_add(struct tree *tree, const struct edge *caller, uint64_t site,
                            const struct qosprof_function *descriptor);

/* Gives one of the context's blocks its stand_in, if there is memory. */
void tree_add_stand_in(struct tree *tree, struct context *context, struct block *block);

/* Zeroes every count. A loop that is under way counts from that instant. */
void tree_clear(struct tree *tree, struct instant instant);

#endif
