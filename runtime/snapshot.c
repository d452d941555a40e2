/* Merging. snapshot-stack.c reads the threads, and snapshot-order.c finishes the result. */
#include "runtime/common/text.h"
#include "runtime/peek.h"
#include "runtime/snapshot-parts.h"

#include <string.h>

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

struct merged_function *merge_function(struct snapshot *snapshot, struct merged_function found)
{
    struct merged_function *function =
        enrol(&snapshot->functions, found.key, sizeof *function, snapshot->arena);

    if (function && (!function->file || path_is_better(found.file, function->file))) {
        found.periods = function->periods;
        found.is_too_quick = function->is_too_quick;
        *function = found;
    }
    return function;
}

struct merged_context *merge_place(struct snapshot *snapshot, struct merged_context *parent,
                                   struct merged_function *function, struct qosprof_site site)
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

bool merge_recursion(struct snapshot *snapshot, struct merged_recursion found)
{
    struct merged_recursion *recursion =
        enrol(&snapshot->recursions, call_identity(found.from, found.to, found.site),
              sizeof *recursion, snapshot->arena);
    if (recursion)
        *recursion = found;
    return recursion != NULL;
}

bool merge_loop(struct snapshot *snapshot, struct merged_context *merged, struct merged_loop loop)
{
    if (merged->loop_count == merged->loop_capacity) {
        struct merged_loop *larger =
            arena_allocate(snapshot->arena, 2 * merged->loop_count + 1, sizeof *larger);
        if (!larger)
            return false;
        if (merged->loop_count)
            memcpy(larger, merged->loops, merged->loop_count * sizeof *larger);
        merged->loops = larger;
        merged->loop_capacity = 2 * merged->loop_count + 1;
    }
    merged->loops[merged->loop_count++] = loop;
    return true;
}

bool merge_region(struct snapshot *snapshot, const char *name, const struct totals *totals,
                  const struct totals *periods)
{
    struct merged_region *region =
        enrol(&snapshot->regions, hash_text(name), sizeof *region, snapshot->arena);
    if (!region)
        return false;
    region->name = name;
    totals_merge(&region->totals, totals, snapshot->arena);
    totals_merge(&region->periods, periods, snapshot->arena);
    return true;
}

struct merged_observation *merge_observation(struct snapshot *snapshot,
                                             struct merged_context *merged,
                                             const struct activation_sums *whole)
{
    struct activation_sums copy;

    PEEK(&copy, whole);
    if (!merged->observation)
        merged->observation = arena_allocate(snapshot->arena, 1, sizeof *merged->observation);
    if (merged->observation)
        activation_sums_add(&merged->observation->whole, &copy);
    return merged->observation;
}

bool merge_part(struct snapshot *snapshot, struct merged_observation *observation,
                const struct merged_context *context, uint32_t loop_id,
                const struct part_sums *sums)
{
    struct merged_part part = {.context = context, .loop_id = loop_id};

    PEEK(&part.sums, sums);
    if (!part.sums.times && !part.sums.cost)
        return true;
    struct merged_part *parts =
        arena_grow(snapshot->arena, observation->parts, observation->part_count,
                   &observation->part_capacity, sizeof *parts);
    if (!parts)
        return false;
    observation->parts = parts;
    parts[observation->part_count++] = part;
    return true;
}

/* `places` holds where each earlier context went. */
static bool add_context(struct snapshot *snapshot, const struct merged_context *context,
                        struct merged_context **places)
{
    struct merged_context *merged =
        merge_place(snapshot, context->parent ? places[context->parent->index] : NULL,
                    merge_function(snapshot, *context->function), context->site);
    if (!merged)
        return false;

    places[context->index] = merged;
    totals_merge(&merged->totals, &context->totals, snapshot->arena);
    merged->is_estimate |= context->is_estimate;
    for (size_t i = 0; i < context->loop_count; i++)
        if (!merge_loop(snapshot, merged, context->loops[i]))
            return false;
    return true;
}

static bool add_observation(struct snapshot *snapshot, const struct merged_context *context,
                            struct merged_context *const *places)
{
    const struct merged_observation *from = context->observation;
    if (!from)
        return true;

    struct merged_observation *into =
        merge_observation(snapshot, places[context->index], &from->whole);
    for (size_t i = 0; into && i < from->part_count; i++) {
        const struct merged_part *part = &from->parts[i];
        if (!merge_part(snapshot, into, places[part->context->index], part->loop_id, &part->sums))
            return false;
    }
    return into != NULL;
}

void merge_periods(struct snapshot *snapshot, uint64_t key, const struct totals *periods,
                   bool is_too_quick)
{
    struct merged_function *function = table_get(&snapshot->functions.by_identity, key);
    if (!function)
        return;
    totals_merge(&function->periods, periods, snapshot->arena);
    function->is_too_quick |= is_too_quick;
}

bool snapshot_add(struct snapshot *snapshot, const struct snapshot *finished)
{
    struct merged_context **places =
        arena_allocate(snapshot->arena, finished->contexts.count, sizeof(void *));
    bool added = places != NULL;

    for (size_t i = 0; added && i < finished->contexts.count; i++)
        added = add_context(snapshot, finished->contexts.items[i], places);
    for (size_t i = 0; added && i < finished->contexts.count; i++)
        added = add_observation(snapshot, finished->contexts.items[i], places);
    for (size_t i = 0; i < finished->functions.count; i++) {
        const struct merged_function *function = finished->functions.items[i];
        merge_periods(snapshot, function->key, &function->periods, function->is_too_quick);
    }
    for (size_t i = 0; added && i < finished->recursions.count; i++) {
        const struct merged_recursion *one = finished->recursions.items[i];
        added =
            merge_recursion(snapshot, (struct merged_recursion){places[one->from->index],
                                                                places[one->to->index], one->site});
    }
    for (size_t i = 0; added && i < finished->regions.count; i++) {
        const struct merged_region *region = finished->regions.items[i];
        added = merge_region(snapshot, region->name, &region->totals, &region->periods);
    }
    snapshot->folded.calls += finished->folded.calls;
    snapshot->folded.work += finished->folded.work;
    snapshot->probe_readings += finished->probe_readings;
    snapshot->probe_allowance += finished->probe_allowance;
    return added;
}
