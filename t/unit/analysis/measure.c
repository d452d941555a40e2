#include "t/unit/analysis/support.h"

#include <math.h>

#include "analysis/lib/measure/intervals.h"
#include "analysis/lib/measure/samples.h"
#include "analysis/lib/measure/saturation.h"
#include "analysis/lib/measure/simulation.h"

/* The round after which it is saturated, or 0. Each round has a least and a greatest value. */
static uint64_t saturation_point(enum figure_id id, const double (*rounds)[2], size_t count)
{
    struct saturation saturation = {0};

    for (size_t i = 0; i < count; i++) {
        saturation_note(&saturation, id, rounds[i][0], rounds[i][1]);
        saturation_end_round(&saturation);
        if (saturation_is_reached(&saturation))
            return saturation.rounds;
    }
    return 0;
}

#define POINT(id, ...)                                                                             \
    saturation_point(id, (const double[][2]){__VA_ARGS__},                                         \
                     COUNT_OF(((const double[][2]){__VA_ARGS__})))

Test(saturation, takes_four_quiet_rounds_in_a_row)
{
    cr_expect_eq(POINT(FIGURE_CYCLES, {1e4, 2e4}, {1e4, 2e4}, {1e4, 2e4}, {1e4, 2e4}), 0);
    cr_expect_eq(
        POINT(FIGURE_CYCLES, {1e4, 2e4}, {9100, 21900}, {15e3, 15e3}, {1e4, 2e4}, {1e4, 2e4}), 5);
    cr_expect_eq(POINT(FIGURE_CYCLES, {1e4, 2e4}, {1e4, 2e4}, {1e4, 22100}, {1e4, 2e4}, {1e4, 2e4},
                       {1e4, 2e4}, {1e4, 22100}),
                 7);
    cr_expect_eq(POINT(FIGURE_CYCLES, {1e4, 2e4}, {8900, 2e4}, {1e4, 2e4}, {1e4, 2e4}, {1e4, 2e4},
                       {1e4, 2e4}),
                 6);
}

Test(saturation, ignores_the_greatest_wall_time_and_tiny_moves)
{
    cr_expect_eq(POINT(FIGURE_TIME, {1e4, 1e5}, {1e4, 1e6}, {1e4, 1e7}, {1e4, 1e8}, {1e4, 1e9}), 5);
    cr_expect_eq(POINT(FIGURE_CPU_TIME, {1e4, 1e5}, {1e4, 1e6}, {1e4, 1e7}, {1e4, 1e8}, {1e4, 1e9}),
                 0);
    cr_expect_eq(POINT(FIGURE_CPU_TIME, {50, 90}, {20, 400}, {0, 900}, {50, 90}, {50, 90}), 5);
}

static void add(struct samples *samples, double from, double upto, uint64_t round, double calls,
                double each)
{
    *APPEND(samples->items, samples->count) =
        (struct sample){0, from, upto, (from + upto) / 2, round, calls, calls * each, each, each};
}

Test(samples, give_the_median_of_the_rounds_and_the_range_of_all)
{
    struct samples samples = {0};

    for (uint64_t round = 0; round < 3; round++) {
        add(&samples, 4, 8, round, 1, round == 1 ? 9000 : 50 + (double)round * 4);
        add(&samples, 1, 1, round, 3, 10);
    }
    samples_sort(&samples);

    struct pooled all = samples_pool(&samples, 0, -INFINITY, INFINITY);
    cr_expect(all.calls == 4 && all.avg == 22 && all.min == 10 && all.max == 9000);
    cr_expect(all.mean == 2.25);
    cr_expect(samples_pool(&samples, 0, 0, 7).calls == 3, "an interval that straddles is left out");
    cr_expect_eq(samples_pool(&samples, 0, 5, 9).count, 0);
    cr_expect_eq(samples_pool(&samples, 1, 0, 9).count, 0);
    samples_clear(&samples);
}

Test(intervals, are_joined_where_they_overlap_and_then_grouped)
{
    struct interval items[] = {{9, 9}, {1, 4}, {2, 2}, {4, 5}, {-1, -1}, {7, 7}, {20, 30}};
    struct intervals intervals = {items, COUNT_OF(items)};

    intervals_join(&intervals);
    cr_assert_eq(intervals.count, 5);
    struct intervals groups = intervals_group(&intervals, 2);
    cr_assert_eq(groups.count, 2);
    cr_expect(groups.items[0].from == -1 && groups.items[0].upto == 5);
    cr_expect(groups.items[1].from == 7 && groups.items[1].upto == 30);
    free(groups.items);
}

Test(simulation, has_caches_with_a_power_of_two_of_sets)
{
    expect_owned(simulation_cache(32 << 10, 64), "32768,8,64");
    expect_owned(simulation_cache(48 << 10, 64), "49152,12,64");
    expect_owned(simulation_cache(1280 << 10, 64), "1310720,10,64");
    expect_owned(simulation_cache(36608 << 10, 64), "37748736,9,64");
    expect_owned(simulation_cache(UINT64_C(3) << 30, 128), "1073741824,8,128");
}
