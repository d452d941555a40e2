#include "runtime/regions.h"

#include "runtime/amounts.h"
#include "runtime/message.h"
#include "runtime/recording.h"
#include "runtime/thread.h"

#include <string.h>

void regions_abandon(struct regions *regions)
{
    for (struct region *region = regions->newest; region; region = region->older)
        region->open = 0;
}

void regions_clear(struct regions *regions)
{
    regions_abandon(regions);
    for (struct region *region = regions->newest; region; region = region->older) {
        totals_clear(&region->totals);
        pace_clear(&region->pace);
    }
}

static void warn_once(const char *name)
{
    static _Atomic bool has_warned;
    struct guest_visit visit;

    if (atomic_exchange(&has_warned, true))
        return;
    guest_begin(&visit);
    message("QOSPROF_MEMORY_MIB: the profile is full, so the region '" USER_TEXT
            "' and other new ones are not counted",
            name);
    guest_end(&visit);
}

/* Past the memory limit, a new name counts nowhere. */
static COLD struct region *add_region(struct stack *stack, uint64_t key, const char *name)
{
    struct guest_visit visit;
    struct arena *arena = stack->tree.arena;

    if (trees_are_full()) {
        warn_once(name);
        return NULL;
    }
    guest_begin(&visit);
    struct region *region = arena_allocate(arena, 1, sizeof *region);
    if (region && (region->name = arena_copy(arena, name, strlen(name))) &&
        table_put(&stack->regions.by_name, key, region, arena)) {
        trees_charge(sizeof *region + strlen(name));
        region->older = stack->regions.newest;
        atomic_store_explicit(&stack->regions.newest, region, memory_order_release);
    }
    guest_end(&visit);
    stopwatch_excuse(&stack->watch);
    return table_get(&stack->regions.by_name, key);
}

/* Makes a stack of this thread's busy, or returns NULL if nothing is to be counted. */
static struct stack *take_stack(const char *name)
{
    if (!name || !recording_is_on() || guest_is_visiting())
        return NULL;

    struct stack *stack = thread_take_stack();
    if (stack)
        stack_catch_up(stack);
    return stack;
}

EXPORTED void __qosprof_region_begin(const char *name)
{
    if (tracing_is_on())
        trace_region(name, true);

    struct stack *stack = take_stack(name);
    if (!stack)
        return;

    uint64_t key = hash_text(name);
    struct region *region = table_get(&stack->regions.by_name, key);
    uint64_t reading = stack_read(stack, stack->top->visible.now);
    if (region || (region = add_region(stack, key, name))) {
        if (clock_kind == COUNTS_WALL && !region->open)
            pace_note(&region->pace, stack);
        region->beginnings[region->begun % REGION_DEPTH].reading = reading;
        region->beginnings[region->begun++ % REGION_DEPTH].total = region->totals.total;
        region->open += region->open < REGION_DEPTH;
    }
    stack_set_busy(stack, false);
}

/* An execution inside another of its name is not in the total twice. */
EXPORTED void __qosprof_region_end(const char *name)
{
    if (tracing_is_on())
        trace_region(name, false);

    struct stack *stack = take_stack(name);
    if (!stack)
        return;

    uint64_t reading = stack_read(stack, stack->top->visible.now);
    struct region *region = table_get(&stack->regions.by_name, hash_text(name));
    if (region && region->open) {
        uint64_t latest = --region->begun % REGION_DEPTH;
        uint64_t began = region->beginnings[latest].reading;
        uint64_t cost = distance(began, reading);
        region->open--;
        region->totals.total = region->beginnings[latest].total + cost;
        totals_add(&region->totals, cost, stack);
    }
    stack_set_busy(stack, false);
}
