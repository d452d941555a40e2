#include "runtime/pace.h"

#include "runtime/amounts.h"
#include "runtime/stack.h"

enum {
    /* A function is too quick if it has had this many periods, with a mean below the second. */
    TRIAL_PERIODS = 4096,
    SHORTEST_MEAN_NS = 2000,
};

void pace_note(struct pace *pace, struct stack *stack)
{
    uint64_t now_ns = stopwatch_moment(&stack->watch);

    if (pace->last_ns && pace->last_tenancy == stack->tenancy)
        totals_add(&pace->periods, distance(pace->last_ns, now_ns), stack);
    pace->last_ns = now_ns;
    pace->last_tenancy = stack->tenancy;
}

void pace_note_call(struct pace *pace, struct stack *stack)
{
    const struct moments *periods = &pace->periods.calls;

    pace_note(pace, stack);
    if (periods->count >= TRIAL_PERIODS &&
        periods->sum < (uint128)periods->count * SHORTEST_MEAN_NS) {
        pace_clear(pace);
        pace->is_too_quick = true;
    }
}

bool pace_may_miss_calls(const struct pace *pace)
{
    return clock_kind != COUNTS_WALL || (pace && pace->is_too_quick);
}

void pace_clear(struct pace *pace)
{
    totals_clear(&pace->periods);
    pace->last_ns = 0;
    pace->is_too_quick = false;
}
