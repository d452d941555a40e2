/* Finishing a snapshot. */
#include "runtime/amounts.h"
#include "runtime/common/sort.h"
#include "runtime/snapshot.h"

#include <string.h>

static int compare_functions(const void *left, const void *right)
{
    const struct merged_function *a = *(struct merged_function *const *)left;
    const struct merged_function *b = *(struct merged_function *const *)right;
    int order = strcmp(a->name, b->name);
    if (!order)
        order = compare_numbers(a->signature, b->signature);
    return order ? order : compare_numbers(a->key, b->key);
}

static int compare_sites(const struct qosprof_site *a, const struct qosprof_site *b)
{
    int order = compare_numbers(a->line, b->line);
    if (!order)
        order = compare_numbers(a->column, b->column);
    if (!order)
        order = compare_numbers(a->detail, b->detail);
    return order ? order : compare_numbers(a->loop_key, b->loop_key);
}

/* Only the order among siblings matters. */
static int compare_contexts(const void *left, const void *right)
{
    const struct merged_context *a = *(struct merged_context *const *)left;
    const struct merged_context *b = *(struct merged_context *const *)right;
    int order = compare_sites(&a->site, &b->site);
    return order ? order : compare_numbers(a->function->index, b->function->index);
}

static int compare_recursions(const void *left, const void *right)
{
    const struct merged_recursion *a = *(struct merged_recursion *const *)left;
    const struct merged_recursion *b = *(struct merged_recursion *const *)right;
    int order = compare_numbers(a->from->index, b->from->index);
    if (!order)
        order = compare_numbers(a->to->index, b->to->index);
    return order ? order : compare_sites(&a->site, &b->site);
}

static int compare_loops(const void *left, const void *right)
{
    return compare_numbers(((const struct merged_loop *)left)->id,
                           ((const struct merged_loop *)right)->id);
}

static int compare_regions(const void *left, const void *right)
{
    return strcmp((*(struct merged_region *const *)left)->name,
                  (*(struct merged_region *const *)right)->name);
}

static void sort_roster(struct roster *roster, int (*compare)(const void *a, const void *b))
{
    sort_items(roster->items, roster->count, sizeof *roster->items, compare);
}

/* Links each context to its children, in the roster's order, and returns the first root. */
static struct merged_context *link_children(const struct roster *contexts)
{
    struct merged_context *first_root = NULL;

    for (size_t i = contexts->count; i > 0; i--) {
        struct merged_context *context = contexts->items[i - 1];
        struct merged_context **first =
            context->parent ? &context->parent->first_child : &first_root;
        context->next_sibling = *first;
        *first = context;
    }
    return first_root;
}

static struct merged_context *next_depth_first(struct merged_context *context)
{
    if (context->first_child)
        return context->first_child;
    while (context && !context->next_sibling)
        context = context->parent;
    return context ? context->next_sibling : NULL;
}

static void combine_loops(struct merged_context *context)
{
    struct merged_loop *loops = context->loops;
    size_t count = 0;

    sort_items(loops, context->loop_count, sizeof *loops, compare_loops);
    for (size_t i = 0; i < context->loop_count; i++) {
        if (!count || loops[count - 1].id != loops[i].id) {
            loops[count++] = loops[i];
            continue;
        }
        struct qosprof_loop_counters *sum = &loops[count - 1].counters;
        sum->invocations += loops[i].counters.invocations;
        sum->iterations += loops[i].counters.iterations;
        sum->skipped += loops[i].counters.skipped;
        sum->total += loops[i].counters.total;
        loops[count - 1].is_estimate |= loops[i].is_estimate;
    }
    context->loop_count = count;
}

static int compare_parts(const void *left, const void *right)
{
    const struct merged_part *a = left;
    const struct merged_part *b = right;
    int order = compare_numbers(a->context->index, b->context->index);
    return order ? order : compare_numbers(a->loop_id, b->loop_id);
}

/* One activation may have reached a leaf through two of its host's blocks. */
static void combine_parts(struct merged_observation *observation)
{
    struct merged_part *parts = observation->parts;
    size_t count = 0;

    cap(&observation->whole.weight, INT64_MAX);
    cap(&observation->whole.observed, observation->whole.weight);
    sort_items(parts, observation->part_count, sizeof *parts, compare_parts);
    for (size_t i = 0; i < observation->part_count; i++) {
        if (count && compare_parts(&parts[count - 1], &parts[i]) == 0)
            part_sums_add(&parts[count - 1].sums, &parts[i].sums);
        else
            parts[count++] = parts[i];
        cap(&parts[count - 1].sums.reached, observation->whole.weight);
        cap(&parts[count - 1].sums.first, parts[count - 1].sums.reached);
    }
    observation->part_count = count;
}

static void reconcile(struct merged_context *context)
{
    struct totals *totals = &context->totals;

    totals_reconcile(totals);
    for (size_t i = 0; i < context->loop_count; i++) {
        struct qosprof_loop_counters *loop = &context->loops[i].counters;
        cap(&loop->total, totals->total);
        cap(&loop->iterations, INT64_MAX);
        cap(&loop->skipped, loop->iterations);
    }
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

/* The time of untimed calls is in their caller's self. If the estimates of its children add up to
 * more than that, they shrink to fit. Parents come first in the roster. */
static void settle_estimates(struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->contexts.count; i++) {
        struct merged_context *context = snapshot->contexts.items[i];
        if (context->parent)
            context->parent->childrens_untimed_cost += context->untimed.cost;
    }
    for (size_t i = 0; i < snapshot->contexts.count; i++) {
        struct merged_context *context = snapshot->contexts.items[i];
        struct merged_context *parent = context->parent;
        uint64_t cost = context->untimed.cost;
        if (parent) {
            uint64_t room = (int64_t)parent->totals.self > 0 ? parent->totals.self : 0;
            cap(&cost, scale(room, cost, parent->childrens_untimed_cost));
            parent->childrens_untimed_cost -= context->untimed.cost;
            parent->totals.self -= cost;
        }
        if (context->untimed.calls)
            totals_extrapolate(&context->totals, context->untimed.calls, cost,
                               samplers_short_cost(), snapshot->arena);
        context->totals.total += cost;
        context->totals.self += cost;
    }
}

void snapshot_finish(struct snapshot *snapshot)
{
    settle_estimates(snapshot);
    cover_leaves(snapshot);
    sort_roster(&snapshot->functions, compare_functions);
    for (size_t i = 0; i < snapshot->functions.count; i++) {
        struct merged_function *function = snapshot->functions.items[i];
        function->index = i;
        totals_reconcile(&function->periods);
    }

    sort_roster(&snapshot->contexts, compare_contexts);
    struct merged_context *context = link_children(&snapshot->contexts);
    for (size_t i = 0; context; i++, context = next_depth_first(context)) {
        snapshot->contexts.items[i] = context;
        context->index = i;
        combine_loops(context);
        reconcile(context);
    }
    for (size_t i = 0; i < snapshot->contexts.count; i++) {
        context = snapshot->contexts.items[i];
        if (context->observation)
            combine_parts(context->observation);
    }
    sort_roster(&snapshot->recursions, compare_recursions);
    sort_roster(&snapshot->regions, compare_regions);
    for (size_t i = 0; i < snapshot->regions.count; i++) {
        struct merged_region *region = snapshot->regions.items[i];
        totals_reconcile(&region->totals);
        totals_reconcile(&region->periods);
    }
}
