#include "runtime/tree.h"

#include "runtime/clock.h"
#include "runtime/meter/choice.h"
#include "runtime/observer.h"
#include "runtime/trace-probes.h"

#include <stdatomic.h>
#include <string.h>

enum {
    FIRST_BUCKET_BITS = 8
};

static _Atomic uint64_t limit_bytes = UINT64_MAX;
static _Atomic uint64_t used_bytes;

void trees_set_limit(uint64_t bytes)
{
    limit_bytes = bytes;
}

static bool hold_less_than(uint64_t bytes)
{
    return atomic_load_explicit(&used_bytes, memory_order_relaxed) < bytes;
}

bool trees_are_full(void)
{
    return !hold_less_than(limit_bytes - limit_bytes / 8);
}

bool trees_have_room(void)
{
    return hold_less_than(limit_bytes);
}

bool trees_are_small(void)
{
    return hold_less_than(limit_bytes / 4);
}

void trees_charge(size_t bytes)
{
    atomic_fetch_add_explicit(&used_bytes, bytes, memory_order_relaxed);
}

/* A root has no caller to fold into. There is at most one for each function and thread. */
bool tree_must_fold(const struct tree *tree, const struct edge *caller)
{
    return caller != &tree->outside && trees_are_full();
}

static void *allocate(struct tree *tree, size_t count, size_t size)
{
    trees_charge(count * size);
    return arena_allocate(tree->arena, count, size);
}

static size_t bucket_count(const struct tree *tree)
{
    return (size_t)1 << (64 - tree->bucket_shift);
}

bool tree_start(struct tree *tree)
{
    tree->outside = (struct edge){.last_calls = &tree->last_root, .traits.site_numbers = 1};
    /* The flag sends each folded call's end to stack_pop_carefully. */
    tree->nowhere = (struct context){.may_have_open_loops = true, .index = SIZE_MAX};
    tree->folding = (struct edge){.active = &tree->nowhere_mark,
                                  .folds_into = &tree->nowhere,
                                  .to = &tree->nowhere,
                                  .last_calls = &tree->no_call,
                                  .traits.site_numbers = 1};
    tree->bucket_shift = 64 - FIRST_BUCKET_BITS;
    tree->buckets = allocate(tree, bucket_count(tree), sizeof(struct edge *));
    return tree->buckets != NULL;
}

static struct edge **bucket_of(const struct tree *tree, const struct edge **origin, uint64_t digest)
{
    uint64_t mixed = ((uintptr_t)origin + digest) * UINT64_C(0x9e3779b97f4a7c15);
    return &tree->buckets[mixed >> tree->bucket_shift];
}

const struct edge *tree_find(const struct tree *tree, const struct edge *caller, uint64_t site,
                             const struct qosprof_function *descriptor)
{
    const struct edge **origin = &caller->last_calls[site];
    const struct edge *edge = *bucket_of(tree, origin, descriptor->digest);

    while (edge && !(edge->origin == origin && edge_applies(edge, descriptor)))
        edge = edge->next_in_bucket;
    return *origin = edge;
}

static void file_edge(struct tree *tree, struct edge *edge)
{
    struct edge **bucket = bucket_of(tree, edge->origin, edge->digest);
    edge->next_in_bucket = *bucket;
    *bucket = edge;
}

/* Without memory for more buckets, the chains just get longer. */
static void spread_edges(struct tree *tree)
{
    struct edge **old = tree->buckets;
    size_t old_count = bucket_count(tree);
    struct edge **larger = allocate(tree, 2 * old_count, sizeof(struct edge *));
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

static struct activity *find_activity(struct tree *tree, uint64_t key)
{
    struct activity *activity = table_get(&tree->activities, key);
    if (activity)
        return activity;
    activity = allocate(tree, 1, sizeof *activity);
    if (!activity || !table_put(&tree->activities, key, activity, tree->arena))
        return NULL;

    activity->key = key;
    activity->older = tree->newest_activity;
    atomic_store_explicit(&tree->newest_activity, activity, memory_order_release);
    return activity;
}

static void find_leaves_activities(struct tree *tree, const struct function *function,
                                   struct slot_place *places)
{
    for (uint32_t i = 0; clock_kind == COUNTS_WALL && i < function->header.slot_count; i++)
        if (!slot_is_loop(&function->slots[i]))
            places[i].activity = find_activity(tree, function->slots[i].source.key);
}

static void find_traced_names(struct function *function, struct slot_place *places)
{
    function->traced = trace_name_if_chosen(function->text + function->header.source.name_offset);
    for (uint32_t i = 0; i < function->header.slot_count; i++) {
        const struct qosprof_slot *slot = &function->slots[i];
        if (!slot_is_loop(slot))
            places[i].traced = trace_name_if_chosen(function->text + slot->source.name_offset);
        if (places[i].traced && !slot_has_due(slot))
            trace_old_leaf();
    }
}

static void find_metered_leaves(const struct function *function, struct slot_place *places)
{
    for (uint32_t i = 0; i < function->header.slot_count; i++)
        if (!slot_is_loop(&function->slots[i]) && slot_has_due(&function->slots[i]))
            places[i].metered = choice_find(function->slots[i].source.key);
}

static struct function *copy_function(struct tree *tree, const struct qosprof_function *descriptor)
{
    size_t sites_offset = descriptor->slot_count * sizeof(struct qosprof_slot);
    size_t text_offset = sites_offset + descriptor->site_count * sizeof(struct qosprof_site);
    const char *copy = arena_copy(tree->arena, (const char *)(descriptor + 1),
                                  text_offset + descriptor->text_bytes);
    struct function *function = allocate(tree, 1, sizeof *function);
    struct activity *activity = find_activity(tree, descriptor->source.key);
    struct slot_place *places = allocate(tree, descriptor->slot_count, sizeof *places);
    if (!copy || !function || !activity || !places)
        return NULL;

    *function = (struct function){.header = *descriptor,
                                  .slots = (const void *)copy,
                                  .sites = (const void *)(copy + sites_offset),
                                  .text = copy + text_offset,
                                  .places = places,
                                  .activity = activity};
    function->slot_bytes = slots_lay_out(function, places);
    find_leaves_activities(tree, function, places);
    if (tracing_is_on())
        find_traced_names(function, places);
    if (meter_is_on())
        find_metered_leaves(function, places);
    return function;
}

static const struct function *find_function(struct tree *tree,
                                            const struct qosprof_function *descriptor)
{
    struct function *function = table_get(&tree->functions, descriptor->digest);
    if (function)
        return function;
    function = copy_function(tree, descriptor);
    bool kept = function && table_put(&tree->functions, descriptor->digest, function, tree->arena);
    return kept ? function : NULL;
}

struct qosprof_site function_site(const struct function *function, uint64_t number)
{
    uint64_t index = number - QOSPROF_SITE_FIRST;
    return function && index < function->header.site_count ? function->sites[index]
                                                           : (struct qosprof_site){0};
}

static struct context *add_context(struct tree *tree, const struct edge *edge)
{
    struct context *context = allocate(tree, 1, sizeof *context);
    if (!context)
        return NULL;

    context->parent = edge->from;
    context->function = edge->function;
    context->site = edge->site;
    context->serial = ++tree->serial;
    if (context->parent) {
        context->older_sibling = context->parent->newest_child;
        context->parent->newest_child = context;
    }
    context->older = tree->newest;
    context->index = context->older ? context->older->index + 1 : 0;
    atomic_store_explicit(&tree->newest, context, memory_order_release);
    return context;
}

static struct block *add_block(struct tree *tree, struct context *context,
                               const struct function *function)
{
    size_t call_bytes = (QOSPROF_SITE_FIRST + function->header.site_count) * sizeof(struct edge *);
    struct block *block = allocate(tree, 1, sizeof *block + function->slot_bytes + call_bytes);
    if (!block)
        return NULL;
    block->last_calls = (void *)&block->counters[function->slot_bytes];
    block->next = context->blocks;
    block->function = function;
    block->stack = tree->stack;
    block->serial = ++tree->serial;
    slots_clear(block, (struct instant){0});
    observers_note_growth(context);
    sampler_doubt(&context->sampler);
    atomic_store_explicit(&context->blocks, block, memory_order_release);
    return block;
}

static struct block *find_block(struct tree *tree, struct context *context,
                                const struct function *function)
{
    struct block *block = context->blocks;
    while (block && (block->function != function || block->is_stand_in))
        block = block->next;
    return block ? block : add_block(tree, context, function);
}

void tree_add_stand_in(struct tree *tree, struct context *context, struct block *block)
{
    block->stand_in = add_block(tree, context, block->function);
    if (block->stand_in)
        block->stand_in->is_stand_in = true;
}

static void keep_edge(struct tree *tree, struct edge *edge)
{
    if (++tree->edge_count > bucket_count(tree) / 2)
        spread_edges(tree);
    file_edge(tree, edge);
    if (edge->folds_into && edge->traits.is_call) {
        observers_note_recursion(edge->to, tree->arena);
        edge->older_recursion = tree->newest_recursion;
        atomic_store_explicit(&tree->newest_recursion, edge, memory_order_release);
    }
}

const struct edge *tree_add(struct tree *tree, const struct edge *caller, uint64_t site,
                            const struct qosprof_function *descriptor)
{
    const struct function *function = find_function(tree, descriptor);
    struct edge *edge = function ? allocate(tree, 1, sizeof *edge) : NULL;
    if (!edge)
        return NULL;

    bool is_piece = site == QOSPROF_SITE_SAME_CALL && caller->function == function;
    *edge = (struct edge){.digest = descriptor->digest,
                          .active = &function->activity->active,
                          .folds_into = function->activity->active,
                          .traits.site_numbers = QOSPROF_SITE_FIRST + descriptor->site_count,
                          .traits.is_call = !is_piece,
                          .origin = &caller->last_calls[site],
                          .from = caller->to,
                          .function = function,
                          .site = function_site(caller->function, site)};
    edge->traits.is_plain = !is_piece && !edge->folds_into;
    edge->marks = edge->folds_into ? NULL : edge->active;
    edge->to = edge->folds_into ? function->activity->active : add_context(tree, edge);
    struct block *block = edge->to ? find_block(tree, edge->to, function) : NULL;
    if (!block)
        return NULL;
    edge->counters = block->counters;
    edge->last_calls = block->last_calls;
    keep_edge(tree, edge);
    return *edge->origin = edge;
}

void tree_clear(struct tree *tree, struct instant instant)
{
    tree->folded = (struct folded){0};
    for (struct activity *activity = tree->newest_activity; activity; activity = activity->older)
        pace_clear(&activity->pace);
    for (struct context *context = tree->newest; context; context = context->older) {
        totals_clear(&context->totals);
        context->activations = 0;
        context->untimed = (struct untimed){0};
        context->sampler = (struct sampler){0};
        observers_clear(&context->subject);
        for (struct block *block = context->blocks; block; block = block->next)
            slots_clear(block, instant);
    }
}
