/* Merging. snapshot-order.c puts the result in order. */
#include "runtime/snapshot.h"

#include "runtime/common/sort.h"
#include "runtime/snapshot-order.h"

#include <string.h>

/* One stack, as it is merged. Its thread may go on adding contexts, which are left out. */
struct source {
    struct snapshot *snapshot;
    const struct context **contexts; /* by index */
    struct merged_context **merged;  /* likewise; NULL until it has something to show */
    size_t count;
    uint64_t now;
};

/* Returns the item with this identity, which is new and zeroed if there was none, or NULL. */
static void *enrol(struct roster *roster, uint64_t identity, size_t size, struct arena *arena)
{
    void *item = table_get(&roster->by_identity, identity);
    if (item)
        return item;

    void **items =
        arena_grow(arena, roster->items, roster->count, &roster->capacity, sizeof *items);
    if (!items)
        return NULL;
    roster->items = items;
    item = arena_allocate(arena, 1, size);
    if (!item || !table_put(&roster->by_identity, identity, item, arena))
        return NULL;
    return items[roster->count++] = item;
}

static uint64_t call_identity(const void *from, const void *to, struct qosprof_site site)
{
    uint64_t parts[] = {(uintptr_t)to, site.line, site.column, site.detail, site.loop_key};
    uint64_t identity = hash_mix((uintptr_t)from);

    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        identity = hash_mix(identity + parts[i]);
    return identity;
}

/* Units may spell a header's path differently. As in the catalog, the shortest stands. */
static bool is_better_path(const char *candidate, const char *file)
{
    int order = compare_numbers(strlen(candidate), strlen(file));
    return (order ? order : strcmp(candidate, file)) < 0;
}

static struct merged_function *merge_function(struct snapshot *snapshot,
                                              const struct qosprof_source *which, const char *text)
{
    const char *name = text + which->name_offset;
    const char *file = name + strlen(name) + 1;
    struct merged_function *function =
        enrol(&snapshot->functions, which->key, sizeof *function, snapshot->arena);

    if (function && (!function->file || is_better_path(file, function->file)))
        *function =
            (struct merged_function){which->key, which->signature, which->line, name, file, 0};
    return function;
}

/* NULL if the function is, or if there is no memory. */
static struct merged_context *merge_place(struct snapshot *snapshot, struct merged_context *parent,
                                          struct merged_function *function,
                                          struct qosprof_site site)
{
    if (!function)
        return NULL;

    struct merged_context *merged =
        enrol(&snapshot->contexts, call_identity(parent, function, site), sizeof *merged,
              snapshot->arena);
    if (merged) {
        merged->parent = parent;
        merged->function = function;
        merged->site = site;
    }
    return merged;
}

static bool merge_recursion(struct snapshot *snapshot, struct merged_recursion found)
{
    struct merged_recursion *recursion =
        enrol(&snapshot->recursions, call_identity(found.from, found.to, found.site),
              sizeof *recursion, snapshot->arena);
    if (recursion)
        *recursion = found;
    return recursion != NULL;
}

static bool has_run(const struct qosprof_loop_counters *loop)
{
    return loop->invocations | loop->iterations | loop->total | loop->open;
}

static bool merge_loop(struct source *source, struct merged_context *merged, uint64_t key,
                       struct qosprof_loop_counters counters)
{
    const struct catalog_loop *loop = catalog_find(source->snapshot->catalog, key);
    if (!loop)
        return true;

    if (merged->loop_count == merged->loop_capacity) {
        struct merged_loop *larger =
            arena_allocate(source->snapshot->arena, 2 * merged->loop_count + 1, sizeof *larger);
        if (!larger)
            return false;
        if (merged->loop_count)
            memcpy(larger, merged->loops, merged->loop_count * sizeof *larger);
        merged->loops = larger;
        merged->loop_capacity = 2 * merged->loop_count + 1;
    }
    counters.total += counters.open ? source->now : 0;
    counters.open = 0;
    if ((int64_t)counters.total < 0)
        counters.total = 0;
    /* A loop that is still running has counted its skips, but perhaps not its iterations. */
    if (counters.iterations < counters.skipped)
        counters.iterations = counters.skipped;
    merged->loops[merged->loop_count++] = (struct merged_loop){loop->id, counters};
    return true;
}

static struct moments moments_of(struct qosprof_leaf_counters leaf)
{
    return (struct moments){.sum = leaf.sum,
                            .squares = (uint128)leaf.squares_high << 64 | leaf.squares_low,
                            .count = leaf.count,
                            .min = ~leaf.inverted_min,
                            .max = leaf.max};
}

/* The caller has counted a leaf's work as its own. A recursive call can be a leaf too, where GCC
 * has found that it recurs no further. Returns its context, or NULL if there is no memory. */
static struct merged_context *merge_leaf(struct snapshot *snapshot, struct merged_context *caller,
                                         const struct block *block, uint32_t index)
{
    const struct qosprof_slot *slot = &block->function->slots[index];
    struct merged_function *function =
        merge_function(snapshot, &slot->source, block->function->text);
    struct qosprof_site site = function_site(block->function, slot->site);
    struct moments calls = moments_of(block->counters[index].leaf);

    struct merged_context *active = caller;
    while (active && active->function != function)
        active = active->parent;
    if (active && !merge_recursion(snapshot, (struct merged_recursion){caller, active, site}))
        return NULL;
    struct merged_context *leaf = active ? active : merge_place(snapshot, caller, function, site);
    if (!leaf)
        return NULL;

    moments_merge(&leaf->totals.calls, &calls);
    leaf->totals.total += active ? 0 : (uint64_t)calls.sum;
    leaf->totals.self += (uint64_t)calls.sum;
    caller->totals.self -= (uint64_t)calls.sum;
    return leaf;
}

/* What is inside a leaf waits until its first call has ended. */
static bool merge_block(struct source *source, struct merged_context *merged,
                        const struct block *block)
{
    struct snapshot *snapshot = source->snapshot;
    uint32_t count = block->function->header.slot_count;
    struct merged_context **owners = arena_allocate(snapshot->arena, 1 + count, sizeof(void *));
    if (!owners)
        return false;

    owners[0] = merged;
    for (uint32_t i = 0; i < count; i++) {
        const struct qosprof_slot *slot = &block->function->slots[i];
        const union qosprof_counters *counters = &block->counters[i];
        struct merged_context *owner = owners[slot->owner];
        if (!owner)
            continue;
        if (slot->site == QOSPROF_SLOT_IS_LOOP) {
            if (has_run(&counters->loop) &&
                !merge_loop(source, owner, slot->source.key, counters->loop))
                return false;
        } else if (counters->leaf.count) {
            if (!(owners[1 + i] = merge_leaf(snapshot, owner, block, i)))
                return false;
        }
    }
    return true;
}

static bool merge_context(struct source *source, const struct context *context)
{
    struct merged_context *parent = context->parent ? source->merged[context->parent->index] : NULL;
    struct merged_function *function = merge_function(
        source->snapshot, &context->function->header.source, context->function->text);
    struct merged_context *merged = merge_place(source->snapshot, parent, function, context->site);
    if (!merged)
        return false;

    source->merged[context->index] = merged;
    moments_merge(&merged->totals.calls, &context->totals.calls);
    merged->totals.total += context->totals.total;
    merged->totals.self += context->totals.self;
    for (const struct block *block = context->blocks; block; block = block->next)
        if (!merge_block(source, merged, block))
            return false;
    return true;
}

static struct merged_context *merged_of(const struct source *source, const struct context *context)
{
    return context && context->index < source->count ? source->merged[context->index] : NULL;
}

/* Lists the contexts that have counted something or are active, and their ancestors. The others are
 * from before a fork. */
static void list_live_contexts(struct source *source, const struct context *context)
{
    for (; context; context = context->older) {
        if (context->totals.calls.count || context->totals.total ||
            *context->function->active == context)
            source->contexts[context->index] = context;
        if (source->contexts[context->index] && context->parent)
            source->contexts[context->parent->index] = context->parent;
    }
}

static void merge_active_calls(struct source *source, const struct frame *top)
{
    uint64_t callee_work = 0;

    for (; top->caller; top = top->caller) {
        struct frame frame = *top;
        struct merged_context *merged = merged_of(source, frame.context);
        frame.callee_work += callee_work;
        if (merged)
            callee_work = frame_count(&frame, source->now, &merged->totals);
    }
}

static bool merge_recursions(struct source *source, const struct edge *edge)
{
    for (; edge; edge = edge->older_recursion) {
        struct merged_recursion found = {merged_of(source, edge->from), merged_of(source, edge->to),
                                         edge->site};
        if (found.from && found.to && !merge_recursion(source->snapshot, found))
            return false;
    }
    return true;
}

static bool merge_stack(struct snapshot *snapshot, const struct stack *stack)
{
    const struct frame *top = __atomic_load_n(&stack->top, __ATOMIC_ACQUIRE);
    const struct context *newest = stack->tree.newest;
    struct source source = {snapshot, .count = newest ? newest->index + 1 : 0,
                            .now = top->visible.now};

    source.contexts = arena_allocate(snapshot->arena, source.count, sizeof(struct context *));
    source.merged = arena_allocate(snapshot->arena, source.count, sizeof(struct merged_context *));
    if (!source.contexts || !source.merged)
        return false;
    snapshot->folded.calls += stack->tree.folded.calls;
    snapshot->folded.work += stack->tree.folded.work;
    list_live_contexts(&source, newest);
    for (size_t i = 0; i < source.count; i++)
        if (source.contexts[i] && !merge_context(&source, source.contexts[i]))
            return false;
    merge_active_calls(&source, top);
    return merge_recursions(&source, stack->tree.newest_recursion);
}

/* A thread that is still running has counted leaves since its last reading, and a reading misses a
 * signal handler. Even so, no context has less work than its leaves. */
static void cover_leaves(struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->contexts.count; i++) {
        struct merged_context *context = snapshot->contexts.items[i];
        if ((int64_t)context->totals.self >= 0)
            continue;
        for (struct merged_context *up = context; up; up = up->parent)
            up->totals.total -= context->totals.self;
        context->totals.self = 0;
    }
}

bool snapshot_take(struct snapshot *snapshot, const struct thread *threads)
{
    for (const struct thread *thread = threads; thread; thread = thread->older)
        for (const struct stack *stack = thread->stack; stack;
             stack = __atomic_load_n(&stack->for_handlers, __ATOMIC_ACQUIRE))
            if (!merge_stack(snapshot, stack))
                return false;
    cover_leaves(snapshot);
    snapshot_put_in_order(snapshot);
    return true;
}
