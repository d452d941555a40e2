/* Reads a thread's stacks into a snapshot, perhaps while the thread runs. */
#include "runtime/amounts.h"
#include "runtime/leaves.h"
#include "runtime/loops.h"
#include "runtime/observer.h"
#include "runtime/peek.h"
#include "runtime/snapshot-parts.h"

#include <string.h>

/* One stack, as it is merged. Its thread may go on adding contexts, which are left out. */
struct source {
    struct snapshot *snapshot;
    const struct context **contexts; /* by index */
    struct merged_context **merged;  /* likewise; NULL until it has something to show */
    size_t count;
    struct table results; /* for each block's address, what became of its slots */
    struct instant now;
    /* Of an earlier epoch. All that counts is the wall time of the calls that it waits in. */
    bool is_stale;
    bool is_stuck; /* in its untimed calls, if it has any, since the last reading */
    uint64_t last_reading;
};

static struct merged_function *merge_source(struct snapshot *snapshot,
                                            const struct qosprof_source *which, const char *text)
{
    const char *name = text + which->name_offset;
    return merge_function(snapshot, (struct merged_function){.key = which->key,
                                                             .signature = which->signature,
                                                             .line = which->line,
                                                             .name = name,
                                                             .file = name + strlen(name) + 1});
}

static void merge_untimed(struct merged_context *merged, const struct context *context)
{
    struct sampler sampler;

    PEEK(&sampler, &context->sampler);
    merged->is_estimate |= sampler_has_skipped(&sampler);
    merged->untimed.calls += peek_count(&context->untimed.calls);
    merged->untimed.cost += sampler_estimate(&sampler, peek_count(&context->untimed.work));
}

/* What became of a slot. */
struct slot_result {
    struct merged_context *context; /* a leaf's; NULL until its first call has ended */
    struct slot_cost cost;
    uint32_t loop_id; /* 0 for a leaf, and for a loop that has not run */
    bool is_folded;   /* into an ancestor, or inside a leaf that is */
};

static bool read_loop(struct source *source, struct merged_context *owner,
                      const struct block *block, uint32_t index, struct slot_result *results)
{
    const struct qosprof_source *which = &block->function->slots[index].source;
    const struct catalog_loop *loop = catalog_find(source->snapshot->catalog, which->key);
    struct qosprof_loop_counters counters;
    struct slot_cost cost = loops_read(block, index, source->now,
                                       which->line ? &results[which->line].cost : NULL, &counters);

    results[1 + index].cost = cost;
    if (!loop || !(counters.invocations | counters.iterations | counters.total | counters.open))
        return true;
    results[1 + index].loop_id = loop->id;
    counters.total = cost.cost;
    counters.open = 0;
    /* A loop that is still running has counted its skips, but perhaps not its iterations. */
    if (counters.iterations < counters.skipped)
        counters.iterations = counters.skipped;
    return merge_loop(source->snapshot, owner,
                      (struct merged_loop){loop->id, counters, cost.is_estimate});
}

/* The caller has counted a leaf's work as its own. A recursive call can be a leaf too, where GCC
 * has found that it recurs no further. */
static bool read_leaf(struct snapshot *snapshot, struct merged_context *caller,
                      const struct block *block, uint32_t index, struct slot_result *result)
{
    struct leaf_counts counts = leaves_read(block, index, snapshot->arena);
    struct totals totals = counts.totals;
    result->cost = counts.whole;
    if (!totals.calls.count)
        return true;

    const struct qosprof_slot *slot = &block->function->slots[index];
    struct merged_function *function = merge_source(snapshot, &slot->source, block->function->text);
    struct qosprof_site site = function_site(block->function, slot->site);
    struct merged_context *active = caller;
    while (active && active->function != function)
        active = active->parent;
    if (active && !merge_recursion(snapshot, (struct merged_recursion){caller, active, site}))
        return false;
    result->is_folded |= active != NULL;
    result->context = active ? active : merge_place(snapshot, caller, function, site);
    if (!result->context)
        return false;

    result->context->is_estimate |= counts.whole.is_estimate;
    result->context->untimed.calls += counts.untimed_calls;
    /* A folded leaf's time is in the ancestor's total already. */
    if (!active)
        result->context->untimed.cost += counts.whole.cost - (uint64_t)totals.calls.sum;
    totals.self = (uint64_t)totals.calls.sum;
    totals.total = active ? 0 : totals.self;
    totals_merge(&result->context->totals, &totals, snapshot->arena);
    caller->totals.self -= totals.self;
    return true;
}

static bool merge_block(struct source *source, struct merged_context *merged,
                        const struct block *block)
{
    struct snapshot *snapshot = source->snapshot;
    uint32_t count = block->function->header.slot_count;
    struct slot_result *results = arena_allocate(snapshot->arena, 1 + count, sizeof *results);
    bool read =
        results && (!count || observers_mode() == OBSERVE_NOTHING ||
                    table_put(&source->results, (uintptr_t)block, results, snapshot->arena));

    if (read)
        results[0].context = merged;
    for (uint32_t i = 0; read && i < count; i++) {
        const struct qosprof_slot *slot = &block->function->slots[i];
        struct merged_context *owner = results[slot_owner(slot)].context;
        results[1 + i].is_folded = results[slot_owner(slot)].is_folded;
        if (owner)
            read = slot_is_loop(slot) ? read_loop(source, owner, block, i, results)
                                      : read_leaf(snapshot, owner, block, i, &results[1 + i]);
    }
    return read;
}

static bool merge_context(struct source *source, const struct context *context)
{
    struct merged_context *parent = context->parent ? source->merged[context->parent->index] : NULL;
    struct merged_function *function =
        merge_source(source->snapshot, &context->function->header.source, context->function->text);
    struct merged_context *merged = merge_place(source->snapshot, parent, function, context->site);
    if (!merged)
        return false;

    source->merged[context->index] = merged;
    if (source->is_stale)
        return true;
    totals_merge(&merged->totals, &context->totals, source->snapshot->arena);
    merge_untimed(merged, context);
    for (const struct block *block = context->blocks; block; block = block->next)
        if (!merge_block(source, merged, block))
            return false;
    return true;
}

static struct merged_context *merged_of(const struct source *source, const struct context *context)
{
    size_t index = SIZE_MAX;

    /* A frame may hold a context that is newer than the source. */
    if (context)
        PEEK(&index, &context->index);
    return index < source->count ? source->merged[index] : NULL;
}

/* False if the place has nothing to show. */
static bool locate(const struct source *source, struct place place, struct merged_context **context,
                   uint32_t *loop_id)
{
    *loop_id = 0;
    if (place.context)
        return (*context = merged_of(source, place.context)) != NULL;

    const struct slot_result *results = table_get(&source->results, (uintptr_t)place.block);
    if (!results || results[1 + place.slot].is_folded)
        return false;
    *loop_id = results[1 + place.slot].loop_id;
    *context =
        results[*loop_id ? slot_owner(&place.block->function->slots[place.slot]) : 1 + place.slot]
            .context;
    return *context != NULL;
}

static bool read_observer(const struct source *source, struct place place,
                          const struct subject *subject)
{
    const struct observer *observer = subject ? subject->observer : NULL;
    struct merged_context *context;
    uint32_t loop_id;
    if (!observer || !peek_count(&observer->whole.weight) ||
        !locate(source, place, &context, &loop_id))
        return true;

    struct merged_observation *into =
        merge_observation(source->snapshot, context, &observer->whole);
    for (const struct part *part = observer->parts; into && part; part = part->next)
        if (locate(source, part->place, &context, &loop_id) &&
            !merge_part(source->snapshot, into, context, loop_id, &part->sums))
            return false;
    return into != NULL;
}

static bool read_observers(const struct source *source, const struct context *context)
{
    for (const struct block *block = context->blocks; block; block = block->next)
        for (uint32_t i = 0; i < block->function->header.slot_count; i++)
            if (!read_observer(source, (struct place){.block = block, .slot = i},
                               leaves_subject(block, i)))
                return false;
    return read_observer(source, (struct place){.context = (struct context *)context},
                         &context->subject);
}

/* Lists the contexts that have counted something or are active, and their ancestors. The others are
 * from before a fork or a restart. */
static void list_live_contexts(struct source *source, const struct context *context)
{
    for (; context; context = context->older) {
        struct context *active;
        PEEK(&active, &context->function->activity->active);
        bool has_counts =
            peek_count(&context->totals.calls.count) || peek_count(&context->totals.total);
        if ((has_counts && !source->is_stale) || active == context)
            source->contexts[context->index] = context;
        if (source->contexts[context->index] && context->parent)
            source->contexts[context->parent->index] = context->parent;
    }
}

static void merge_active_calls(struct source *source, const struct frame *top)
{
    uint64_t callee_work = 0;
    struct frame frame;

    for (PEEK(&frame, top); frame.caller; PEEK(&frame, frame.caller)) {
        struct merged_context *merged = merged_of(source, frame.context);
        if (frame.timing == UNTIMED && source->is_stuck) {
            frame.start = source->last_reading;
        } else if (frame.timing == UNTIMED && !source->is_stale) {
            if (merged)
                merged->untimed.calls++;
            continue;
        }
        if (source->is_stale)
            frame = (struct frame){
                .start = source->last_reading, .marks = frame.marks, .caller = frame.caller};
        frame.callee_work += callee_work;
        if (merged)
            callee_work = frame_count(&frame, source->now.reading, &merged->totals);
        if (merged && frame.traits.is_call)
            totals_merge_calls(&merged->totals, 1, callee_work, source->snapshot->arena);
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

static bool merge_regions(struct snapshot *snapshot, const struct region *region)
{
    for (; region; region = region->older)
        if (peek_count(&region->totals.calls.count) &&
            !merge_region(snapshot, region->name, &region->totals, &region->pace.periods))
            return false;
    return true;
}

static void merge_paces(struct snapshot *snapshot, const struct activity *activity)
{
    for (; activity; activity = activity->older) {
        bool is_too_quick;
        PEEK(&is_too_quick, &activity->pace.is_too_quick);
        merge_periods(snapshot, activity->key, &activity->pace.periods, is_too_quick);
    }
}

/* A fibre's clock stands still while it is parked. */
static uint64_t reading_of(const struct stopwatch *watch, const struct thread *thread,
                           uint64_t work)
{
    bool is_parked;

    PEEK(&is_parked, &thread->is_parked);
    if (clock_is_work())
        return work;
    if (is_parked)
        return stopwatch_last(watch);
    return stopwatch_peek(watch, thread_is_running(thread));
}

static bool merge_stack(struct snapshot *snapshot, const struct stack *stack,
                        const struct thread *thread)
{
    struct frame *top;
    struct stopwatch watch;

    bool is_stale = __atomic_load_n(&stack->epoch, __ATOMIC_ACQUIRE) != present_epoch();
    if (is_stale && clock_kind != COUNTS_WALL)
        return true;
    PEEK(&top, &stack->top);
    PEEK(&watch, &stack->watch);
    if (is_stale)
        stopwatch_join_epoch(&watch);
    const struct context *newest = stack->tree.newest;
    struct source source = {snapshot, .count = newest ? newest->index + 1 : 0,
                            .now.work = peek_count(&top->visible.now), .is_stale = is_stale,
                            .last_reading = stopwatch_last(&watch)};

    source.now.reading = reading_of(&watch, thread, source.now.work);
    source.is_stuck = !watch.has_called_out &&
                      samplers_gaps_are_below(distance(source.last_reading, source.now.reading));

    source.contexts = arena_allocate(snapshot->arena, source.count, sizeof(struct context *));
    source.merged = arena_allocate(snapshot->arena, source.count, sizeof(struct merged_context *));
    if (!source.contexts || !source.merged)
        return false;
    list_live_contexts(&source, newest);
    for (size_t i = 0; i < source.count; i++)
        if (source.contexts[i] && !merge_context(&source, source.contexts[i]))
            return false;
    merge_active_calls(&source, top);
    if (is_stale)
        return true;
    for (size_t i = 0; i < source.count; i++)
        if (source.contexts[i] && !read_observers(&source, source.contexts[i]))
            return false;
    merge_paces(snapshot, stack->tree.newest_activity);
    snapshot->folded.calls += peek_count(&stack->tree.folded.calls);
    snapshot->folded.work += peek_count(&stack->tree.folded.work);
    snapshot->probe_readings += watch.readings;
    snapshot->probe_allowance += stopwatch_allowance(&watch);
    return merge_recursions(&source, stack->tree.newest_recursion) &&
           merge_regions(snapshot, stack->regions.newest);
}

bool snapshot_add_thread(struct snapshot *snapshot, const struct thread *thread)
{
    for (const struct stack *stack = thread->stack; stack;
         stack = __atomic_load_n(&stack->for_handlers, __ATOMIC_ACQUIRE))
        if (!merge_stack(snapshot, stack, thread))
            return false;
    return true;
}
