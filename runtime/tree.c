#include "runtime/tree.h"

#include <stdatomic.h>
#include <string.h>

enum {
    FIRST_BUCKET_BITS = 8
};

static size_t bucket_count(const struct tree *tree)
{
    return (size_t)1 << (64 - tree->bucket_shift);
}

bool tree_start(struct tree *tree)
{
    tree->bucket_shift = 64 - FIRST_BUCKET_BITS;
    tree->buckets = arena_allocate(tree->arena, bucket_count(tree), sizeof(struct edge *));
    return tree->buckets != NULL;
}

static void file_edge(struct tree *tree, struct edge *edge)
{
    struct edge **bucket =
        &tree->buckets[tree_bucket(tree, edge->from, edge->packed_site, edge->descriptor)];
    edge->next_in_bucket = *bucket;
    *bucket = edge;
}

/* Without memory for more buckets, the chains just get longer. */
static void spread_edges(struct tree *tree)
{
    struct edge **old = tree->buckets;
    size_t old_count = bucket_count(tree);
    struct edge **larger = arena_allocate(tree->arena, 2 * old_count, sizeof(struct edge *));
    if (!larger)
        return;

    tree->buckets = larger;
    tree->bucket_shift--;
    for (size_t i = 0; i < old_count; i++) {
        for (struct edge *edge; (edge = old[i]);) {
            old[i] = edge->next_in_bucket;
            file_edge(tree, edge);
        }
    }
}

static struct context **find_activity(struct tree *tree, uint64_t key)
{
    struct context **active = table_get(&tree->activities, key);
    if (active)
        return active;
    active = arena_allocate(tree->arena, 1, sizeof(struct context *));
    return active && table_put(&tree->activities, key, active, tree->arena) ? active : NULL;
}

static struct function *copy_function(struct tree *tree, const struct qosprof_function *descriptor)
{
    const char *tail = (const char *)(descriptor + 1);
    size_t name_offset = descriptor->loop_count * sizeof(uint64_t);
    size_t file_offset = name_offset + strlen(tail + name_offset) + 1;
    const char *copy = arena_copy(tree->arena, tail, file_offset + strlen(tail + file_offset));
    struct function *function = arena_allocate(tree->arena, 1, sizeof *function);
    struct context **active = find_activity(tree, descriptor->key);
    if (!copy || !function || !active)
        return NULL;

    *function = (struct function){*descriptor, (const void *)copy, copy + name_offset,
                                  copy + file_offset, active};
    return function;
}

static const struct function *find_function(struct tree *tree,
                                            const struct qosprof_function *descriptor)
{
    uint64_t identity =
        hash_mix(hash_mix((uintptr_t)descriptor) + descriptor->key) + descriptor->loop_count;
    struct function *function = table_get(&tree->functions, identity);
    if (function)
        return function;
    function = copy_function(tree, descriptor);
    return function && table_put(&tree->functions, identity, function, tree->arena) ? function
                                                                                    : NULL;
}

static uint32_t site_field(uint64_t site, int shift, int next_shift)
{
    return (uint32_t)(site >> shift & ((UINT64_C(1) << (next_shift - shift)) - 1));
}

static struct site unpack_site(uint64_t site, const struct edge *caller)
{
    if (!caller || site == QOSPROF_SITE_SAME_CALL)
        return (struct site){0};

    uint32_t loop = site_field(site, QOSPROF_SITE_LOOP_SHIFT, QOSPROF_SITE_COLUMN_SHIFT);
    return (struct site){
        .line = site_field(site, QOSPROF_SITE_LINE_SHIFT, 64),
        .column = site_field(site, QOSPROF_SITE_COLUMN_SHIFT, QOSPROF_SITE_LINE_SHIFT),
        .detail = site_field(site, QOSPROF_SITE_DETAIL_SHIFT, QOSPROF_SITE_LOOP_SHIFT),
        .loop_key = loop && loop <= caller->loop_count ? caller->function->loop_keys[loop - 1] : 0};
}

static struct context *add_context(struct tree *tree, const struct edge *edge)
{
    struct context *context = arena_allocate(tree->arena, 1, sizeof *context);
    if (!context)
        return NULL;

    context->parent = edge->from;
    context->function = edge->function;
    context->site = edge->site;
    context->older = tree->newest;
    context->index = context->older ? context->older->index + 1 : 0;
    atomic_store_explicit(&tree->newest, context, memory_order_release);
    return context;
}

static struct loop_block *find_block(struct tree *tree, struct context *context,
                                     const struct function *function)
{
    struct loop_block *block = context->blocks;
    while (block && block->function != function)
        block = block->next;
    if (block)
        return block;

    size_t counter_bytes = function->header.loop_count * sizeof *block->counters;
    block = arena_allocate(tree->arena, 1, sizeof *block + counter_bytes);
    if (!block)
        return NULL;
    block->next = context->blocks;
    block->function = function;
    atomic_store_explicit(&context->blocks, block, memory_order_release);
    return block;
}

static void keep_edge(struct tree *tree, struct edge *edge)
{
    if (++tree->edge_count > bucket_count(tree) / 2)
        spread_edges(tree);
    file_edge(tree, edge);
    if (edge->folds_into && edge->is_call) {
        edge->older_recursion = tree->newest_recursion;
        atomic_store_explicit(&tree->newest_recursion, edge, memory_order_release);
    }
}

const struct edge *tree_add(struct tree *tree, const struct edge *caller, uint64_t site,
                            const struct qosprof_function *descriptor)
{
    const struct function *function = find_function(tree, descriptor);
    struct edge *edge = function ? arena_allocate(tree->arena, 1, sizeof *edge) : NULL;
    if (!edge)
        return NULL;

    bool is_piece = site == QOSPROF_SITE_SAME_CALL && caller && caller->function == function;
    *edge = (struct edge){.from = caller ? caller->to : NULL,
                          .packed_site = site,
                          .descriptor = descriptor,
                          .key = descriptor->key,
                          .loop_count = descriptor->loop_count,
                          .is_call = !is_piece,
                          .active = function->active,
                          .folds_into = *function->active,
                          .function = function,
                          .site = unpack_site(site, caller)};
    edge->to = edge->folds_into ? *function->active : add_context(tree, edge);
    struct loop_block *block = edge->to ? find_block(tree, edge->to, function) : NULL;
    if (!block)
        return NULL;
    edge->loops = block->counters;
    keep_edge(tree, edge);
    return edge;
}

static void for_each_loop(struct context *context, uint64_t now,
                          void (*change)(struct qosprof_loop_counters *loop, uint64_t now))
{
    for (struct loop_block *block = context->blocks; block; block = block->next)
        for (uint32_t i = 0; i < block->function->header.loop_count; i++)
            change(&block->counters[i], now);
}

static void close_loop(struct qosprof_loop_counters *loop, uint64_t now)
{
    if (loop->open)
        loop->total += now;
    loop->open = 0;
}

void context_close_loops(struct context *context, uint64_t now)
{
    for_each_loop(context, now, close_loop);
    context->may_have_open_loops = false;
}

static void clear_loop(struct qosprof_loop_counters *loop, uint64_t now)
{
    *loop = (struct qosprof_loop_counters){.open = loop->open, .total = loop->open ? -now : 0};
}

void tree_clear(struct tree *tree, uint64_t now)
{
    for (struct context *context = tree->newest; context; context = context->older) {
        context->totals = (struct totals){0};
        for_each_loop(context, now, clear_loop);
    }
}
