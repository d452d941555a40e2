/* When a short function's periods are given up, so that its calls may go untimed. */
#include "support.h"

#include "runtime/pace.h"

static bool allows_gaps(uint64_t period_ns, uint64_t periods, uint64_t readings)
{
    struct pace pace = {.periods.calls = {.sum = (uint128)period_ns * periods, .count = periods}};
    struct stopwatch watch = {.elapsed = 1000000000, .readings = readings};

    clock_kind = COUNTS_WALL;
    clock_set_probe_cost(CALL_PROBE, 20);
    bool allows = pace_allow_gaps(&pace, &watch);
    cr_assert_eq(pace.is_too_quick, allows);
    cr_assert_eq(pace.periods.calls.count, allows ? 0 : periods);
    return allows;
}

Test(pace, brief_periods_are_given_up_only_where_readings_slow_the_thread)
{
    cr_assert(allows_gaps(20000, 5000, 6000000));
    cr_assert_not(allows_gaps(20000, 5000, 4000000));
    cr_assert_not(allows_gaps(200000, 5000, 6000000));
    cr_assert_not(allows_gaps(20000, 4000, 6000000));
}
