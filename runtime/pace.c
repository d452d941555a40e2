#include "runtime/pace.h"

#include "runtime/amounts.h"
#include "runtime/stack.h"

enum {
    /* A function is too quick if it has had this many periods, with a mean below the second. */
    TRIAL_PERIODS = 4096,
    SHORTEST_MEAN_NS = 2000,
    /* The same, for a short one where readings add one part in this many to the time. */
    SHORTEST_SLOWED_MEAN_NS = 100000,
    SLOWING_RATIO = 10,
};

void pace_note(struct pace *pace, struct stack *stack)
{
    uint64_t now_ns = stopwatch_moment(&stack->watch);

    if (pace->last_ns && pace->last_tenancy == stack->tenancy)
        totals_add(&pace->periods, distance(pace->last_ns, now_ns), stack);
    pace->last_ns = now_ns;
    pace->last_tenancy = stack->tenancy;
}

static void give_up_below(struct pace *pace, uint64_t mean_ns)
{
    const struct moments *periods = &pace->periods.calls;

    if (periods->count >= TRIAL_PERIODS && periods->sum < (uint128)periods->count * mean_ns) {
        pace_clear(pace);
        pace->is_too_quick = true;
    }
}

void pace_note_call(struct pace *pace, struct stack *stack)
{
    pace_note(pace, stack);
    give_up_below(pace, SHORTEST_MEAN_NS);
}

bool pace_allow_gaps(struct pace *pace, const struct stopwatch *watch)
{
    if (clock_kind != COUNTS_WALL || !pace)
        return clock_kind != COUNTS_WALL;
    if (watch->readings * clock_probe_cost(CALL_PROBE) > stopwatch_last(watch) / SLOWING_RATIO)
        give_up_below(pace, SHORTEST_SLOWED_MEAN_NS);
    return pace->is_too_quick;
}

void pace_clear(struct pace *pace)
{
    totals_clear(&pace->periods);
    pace->last_ns = 0;
    pace->is_too_quick = false;
}
