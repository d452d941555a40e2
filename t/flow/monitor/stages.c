/* The monitor's decisions, in a simulated world. */
#include "t/flow/monitor/world.h"

#include "runtime/flow/monitor/remedies.h"

#include <math.h>
#include <stdlib.h>

/* 100 frames a second, so each actor's budget is 10 ms. */
#define PLAYER(...)                                                                                \
    {                                                                                              \
        .required = 100, .is_paced = true, .actors = { __VA_ARGS__ }                               \
    }

static struct qosprof_flow flow;
static struct qosprof_flow other;

static void start(size_t cores, struct qosprof_flow described)
{
    if (world.board.watch_count)
        board_leave(&flow.watch);
    world_begin(cores);
    flow = described;
    world_start(&flow);
}

#define START(cores, ...) start(cores, (struct qosprof_flow)__VA_ARGS__)

/* ---- No false alarms ---- */

Test(calm, only_the_counter_is_read_while_a_rate_is_held_however_few_its_tokens)
{
    static const double rates[] = {0.2, 1, 7, 29.97, 44100};

    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++)
        for (unsigned variant = 0; variant < 4; variant++) {
            double rate = rates[i];
            START(2, {.required = rate,
                      .is_paced = variant & 1,
                      .input_rate = variant & 1 ? 0 : rate,
                      .batch = variant & 2 ? 16 : 1,
                      .actors = {{"a", 900 / rate, 0}, {"b", 900 / rate, 1}}});
            world.jitter = 0.4;
            world_run(rate < 2 ? 200 : 20);
            cr_assert_gt(flow.tokens, 0);
            expect_story("");
            cr_assert(flow.timed_s == 0 && world.cpu_readings == 0);
        }
}

Test(calm, a_slow_start_and_the_end_of_the_stream_are_no_shortfall)
{
    START(1, PLAYER({"a", 1, .is_stuck = true}));
    world_run(0.9);
    flow.actors[0].is_stuck = false;
    world_run(2);
    flow.is_draining = true;
    world_run(5);
    expect_story("");
}

Test(calm, a_suspension_is_none_even_between_two_ticks)
{
    START(1, PLAYER({"a", 1}));
    world_run(1.01);
    for (int i = 0; i < 40; i++) {
        flow_suspend(&flow, FLOW_BY_USER);
        world_run(i ? 0.07 : 3.07);
        flow_resume(&flow, FLOW_BY_USER);
        world_run(0.03);
    }
    world_run(2);
    expect_story("");
}

Test(calm, nor_is_a_process_that_was_stopped)
{
    START(1, PLAYER({"a", 1}));
    world_run(1);
    world.now_s += 30;
    world_run(2);
    expect_story("");
}

Test(calm, one_stall_is_reported_and_leads_to_no_action)
{
    START(2, PLAYER({"a", 4, 0}, {"b", 4, 0, .sleep_ms = 1}));
    world_run(1);
    flow.actors[1].is_stuck = true;
    world_run(0.2);
    flow.actors[1].is_stuck = false;
    world_run(3);
    expect_story("short, recovered");
}

/* ---- Diagnoses ---- */

Test(diagnosis, a_small_shortfall_is_found_at_any_rate_and_never_called_recovered)
{
    static const double rates[] = {1, 30, 44100};

    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        START(2,
              {.required = rates[i], .actors = {{"a", 1 / rates[i]}, {"b", 1060 / rates[i], 1}}});
        world_run(20 + 400 / rates[i]);
        expect_story("short, bottleneck b, undetermined b, cannot-hold");
    }
}

Test(diagnosis, a_slowed_actor_is_named_and_timing_then_grows_rare)
{
    START(3, PLAYER({"filter", 2, 0}, {"combine", 3, 1}, {"sample", 1, 2}));
    world_run(2);
    flow.actors[1].ms = 45;
    world_run(60);
    expect_story("short, bottleneck combine, undetermined combine, cannot-hold");
    expect_line("bottleneck", "\"cost_ns\":45000000,\"budget_ns\":10000000");
    expect_line("undetermined", "there are no counters");
    cr_assert_lt(flow.timed_s, 5);
    flow.actors[1].ms = 3;
    world_run(1);
    expect_story("recovered");
    cr_assert_eq(flow.timing, FLOW_TIME_NOTHING);
}

Test(diagnosis, misses_tell_a_memory_bound_actor_from_a_compute_bound_one)
{
    START(2, PLAYER({"a", 20, 0, .misses = 200000}, {"b", 15, 1, .misses = 1000}));
    world.counts_misses = true;
    world_run(3);
    expect_story("short, bottleneck a, bottleneck b, memory-bound a, compute-bound b, cannot-hold");
    expect_line("memory-bound", "\"misses\":200000,\"memory_share\":0.6,");
}

Test(diagnosis, a_firing_that_began_before_misses_were_counted_does_not_end_the_count)
{
    START(2, PLAYER({"a", 20, 0, .misses = 200000, .uncounted = 20}, {"b", 15, 1, .misses = 1000}));
    world.counts_misses = true;
    world_run(4);
    expect_story("short, bottleneck a, bottleneck b, memory-bound a, compute-bound b, cannot-hold");
}

Test(diagnosis, an_actor_that_never_returns_is_named)
{
    START(2, PLAYER({"a", 1, 0}, {"b", 1, 1, .is_stuck = true}));
    world_run(6);
    expect_story("short, bottleneck b, undetermined b, cannot-hold");
    START(2, PLAYER({"a", 1, 0, .sleep_ms = 1, .is_stuck = true}, {"b", 1, 1}));
    world_run(6);
    expect_story("short, waiting a");
}

Test(diagnosis, a_source_that_waits_for_input_causes_no_move_and_no_loss)
{
    for (int hog = 0; hog < 2; hog++) {
        START(2, {.required = 100, .input_rate = 60, .actors = {{"a", 1}, {"b", 2}, {"c", 1, 1}}});
        perforating_set_plan(&world.board, "plan", -1);
        world.hogs[1] = hog;
        world_run(10);
        expect_story("short, waiting a");
        flow.input_rate = 100;
        world_run(2);
        expect_story("recovered");
    }
}

Test(diagnosis, an_actor_that_sleeps_in_its_firings_gets_a_core_of_its_own)
{
    START(2, PLAYER({"a", 3, 0}, {"b", 1, 0, .sleep_ms = 8}, {"c", 1, 1}));
    world_run(3);
    expect_story("short, waiting b, rebalance, move a, recovered");
}

Test(diagnosis, too_much_work_for_all_the_cores_is_an_overload)
{
    START(2, PLAYER({"a", 7, 0}, {"b", 7, 0}, {"c", 7, 1}, {"d", 7, 1}));
    world_run(20);
    expect_story("short, overload, cannot-hold");
    expect_line("overload", "\"demand\":2.8,\"capacity\":2");
}

Test(diagnosis, a_quota_shows_in_the_run_queue_alone)
{
    START(1, PLAYER({"a", 8}));
    world.quota = 0.5;
    world_run(3);
    expect_story("short, contention 0, cannot-hold");
    expect_line("contention", "CPU quota");
}

/* ---- Placement ---- */

Test(placement, a_bad_mapping_is_an_imbalance_and_is_mended)
{
    START(2, PLAYER({"a", 6, 0}, {"b", 5, 0}, {"c", 3, 0}, {"d", 2, 1}));
    world_run(20);
    expect_story("short, imbalance 0, rebalance, move a, recovered");
}

Test(placement, all_actors_leave_a_hogs_core_and_it_is_used_again_afterwards)
{
    for (int blind = 0; blind < 3; blind++) {
        START(3, PLAYER({"a", 3, 0}, {"b", 4, 1}, {"c", 2, 1}, {"d", 0.01, 1}, {"e", 5, 2}));
        world.hides_queues = blind == 1;
        world.hides_idle = blind == 2;
        world_run(2);
        world.hogs[1] = 1;
        world_run(1.5);
        expect_story("short, contention 1, rebalance, move b, move c, move d, recovered");
        cr_assert_eq(flow.rate, 100);
        /* Without idle times, an unused core cannot be seen at all. */
        if (world.hides_idle)
            continue;
        double timed_s = flow.timed_s;
        world_run(20);
        expect_story("");
        world.hogs[1] = 0;
        world_run(2);
        cr_assert_eq(world_count("reclaim"), 1);
        cr_assert_gt(flow.wants[1], 0.25);
        unsigned readings = world.cpu_readings;
        world_run(5);
        cr_assert(flow.timed_s == timed_s && world.cpu_readings == readings);
    }
}

Test(placement, a_load_that_gives_way_does_not_keep_actors_from_its_core)
{
    START(2, PLAYER({"a", 3.5, 0}, {"b", 5, 1}, {"c", 0.5, 1}));
    world.niced[0] = 1;
    world.hogs[1] = 1;
    world_run(10);
    expect_story("short, contention 1, rebalance, move b, move c, recovered");
}

Test(placement, a_hogs_core_keeps_what_the_others_cannot_carry)
{
    START(2, PLAYER({"a", 4, 0}, {"b", 2, 0}, {"c", 3, 1}, {"d", 3, 1}, {"e", 1, 1}));
    world.hogs[1] = 1;
    world_run(20);
    expect_story("short, contention 1, rebalance, move c, recovered");
}

Test(placement, a_hog_that_comes_and_goes_causes_ever_fewer_moves)
{
    START(2, PLAYER({"a", 2, 0}, {"b", 6, 1}));
    for (int i = 0; i < 40; i++) {
        world.hogs[1] = 1;
        world_run(1.5);
        world.hogs[1] = 0;
        world_run(1.5);
    }
    cr_assert_leq(world_count("reclaim"), 3);
    cr_assert_gt((double)flow.tokens, 0.98 * 12000);
}

Test(placement, noise_moves_nothing_back_and_forth_in_an_overload)
{
    START(2, PLAYER({"a", 7, 0}, {"b", 6.5, 0}, {"c", 7, 1}, {"d", 6, 1}, {"e", 0.5, 1}));
    world.jitter = 0.15;
    world_run(120);
    cr_assert_leq(world_count("rebalance"), 1);
}

Test(placement, nor_does_a_load_that_wanders_between_the_cores)
{
    START(2, PLAYER({"a", 7, 0}, {"b", 4, 0}, {"c", 2, 0}, {"d", 7, 1}, {"e", 4, 1}, {"f", 2, 1}));
    for (int i = 0; i < 170; i++) {
        world.hogs[i % 2] = 0.25;
        world.hogs[1 - i % 2] = 0;
        world_run(0.7);
    }
    cr_assert_leq(world_count("rebalance"), 2);
}

Test(placement, with_its_actions_off_the_monitor_only_reports)
{
    START(2, PLAYER({"a", 6, 0}, {"b", 6, 0}));
    world.board.settings[QOSPROF_MONITOR_MOVE_ACTORS] = 0;
    world_run(5);
    expect_story("short, imbalance 0, cannot-hold");
}

Test(placement, light_actors_that_wait_for_each_other_are_gathered_on_one_core)
{
    START(2, {.required = 1e4, .wake_ms = 0.2, .actors = {{"a", 0.02, 0}, {"b", 0.02, 1}}});
    world_run(10);
    expect_story("short, handover, gather, move b, recovered");
}

Test(placement, and_are_spread_again_if_that_was_slower)
{
    START(2, {.required = 1e4, .handover_ms = 0.1, .actors = {{"a", 0.02, 0}, {"b", 0.02, 1}}});
    world_run(30);
    expect_story("short, handover, gather, move b, rebalance, move a, cannot-hold");
}

static void use_two_nodes(void)
{
    setenv("HWLOC_SYNTHETIC", "package:2 [numa] core:1 pu:1", 1);
    world.board.has_read_numa = false;
}

Test(placement, fifos_follow_their_actors_between_nodes)
{
    START(2, PLAYER({"a", 2, 0}, {"b", 3, 1}, {"c", 3, 1}));
    use_two_nodes();
    world.hogs[1] = 1;
    world_run(3);
    expect_story("short, contention 1, rebalance, move b, move c, fifo-move 0, fifo-move 1, "
                 "recovered");
    expect_line("fifo-move", "\"node\":0");
    world.hogs[1] = 0;
    world_run(3);
    expect_story("reclaim, move b, fifo-move 0");
    expect_line("fifo-move", "\"node\":1");
}

Test(placement, a_refusal_to_move_a_fifo_is_reported_once)
{
    START(2, PLAYER({"a", 2, 0}, {"b", 13, 1}));
    use_two_nodes();
    world.numa_refusal = "Operation not permitted";
    world_run(10);
    expect_story("short, bottleneck b, undetermined b, fifo-refused 0, cannot-hold");
}

/* ---- Batches ---- */

Test(batch, it_grows_until_the_rate_is_held_and_no_further)
{
    START(2, {.required = 1e5,
              .handover_ms = 0.03,
              .max_batch = 256,
              .actors = {{"a", 0.005, 0}, {"b", 0.005, 1}}});
    world_run(10);
    expect_story("short, handover, batch, batch, recovered");
    cr_assert_eq(flow.batch, 16);
}

Test(batch, one_that_gains_nothing_is_taken_back)
{
    START(2,
          {.required = 1000, .loop_ms = 1.4, .max_batch = 8, .actors = {{"a", .7}, {"b", .7, 1}}});
    world_run(30);
    expect_story("short, handover, batch, batch, cannot-hold");
    cr_assert_eq(flow.batch, 1);
}

/* ---- Several flows ---- */

static void start_pair(double other_required, int other_priority)
{
    START(1, PLAYER({"a", 7}));
    flow.name = "video";
    other = (struct qosprof_flow){.name = "index",
                                  .required = other_required,
                                  .is_paced = other_required > 0,
                                  .priority = other_priority,
                                  .actors = {{"x", 4}}};
    world_start(&other);
}

Test(priority, a_lower_flow_is_suspended_until_there_is_room)
{
    start_pair(100, -1);
    world_run(20);
    expect_story("video short, video contention 0, index suspend, video recovered");
    expect_line("contention", "\"other_flow\":\"index\"");
    flow.actors[0].ms = 4;
    world_run(20);
    expect_story("index resume");
    cr_assert(flow.rate == 100 && other.rate == 100);
}

Test(priority, or_until_the_higher_one_ends_and_the_users_suspension_stays)
{
    start_pair(0, -1);
    world_run(5);
    cr_assert_eq(other.suspenders, FLOW_BY_MONITOR);
    flow_suspend(&other, FLOW_BY_USER);
    board_leave(&flow.watch);
    cr_assert_eq(other.suspenders, FLOW_BY_USER);
}

Test(priority, a_flow_of_the_same_or_higher_priority_is_never_suspended)
{
    start_pair(0, 0);
    world_run(10);
    expect_story("video short, video contention 0, video cannot-hold");
}

Test(priority, placement_comes_first_and_two_flows_do_not_flee_together)
{
    START(2, PLAYER({"a", 7, 0}));
    flow.name = "video";
    other = (struct qosprof_flow)PLAYER({"x", 7, 0});
    other.name = "index";
    other.priority = -1;
    world_start(&other);
    world_run(20);
    expect_story("video short, index short, video contention 0, video rebalance, video move a, "
                 "video recovered, index recovered");
}

/* ---- Perforation ---- */

Test(perforation, it_follows_placement_starts_at_the_bottleneck_and_ends_with_the_pressure)
{
    START(2, PLAYER({"a", 3, 0}, {"b", 15, 0, .is_perforable = true}));
    perforating_set_plan(&world.board, "plan", -1);
    world_run(20);
    expect_story("short, bottleneck b, undetermined b, rebalance, move a, focus b, perforate, "
                 "perforate, recovered");
    cr_assert_str_eq(world.focus, "fire_anything");
    flow.actors[1].ms = 5;
    world_run(5);
    expect_story("perforate, exact");
    cr_assert_eq(flow.timing, FLOW_TIME_NOTHING);
}

Test(perforation, it_ends_with_the_last_flow_that_needs_a_rate)
{
    START(1, PLAYER({"b", 15, .is_perforable = true}));
    perforating_set_plan(&world.board, "plan", -1);
    world_run(20);
    cr_assert_gt(world.level, 0);
    world_story();
    board_leave(&flow.watch);
    expect_story("exact, ended");
    cr_assert_eq(world.level, 0);
}

Test(perforation, it_is_not_used_where_placement_is_enough)
{
    START(2, PLAYER({"a", 2, 0}, {"b", 7, 1, .is_perforable = true}));
    perforating_set_plan(&world.board, "plan", -1);
    world.hogs[1] = 1;
    world_run(10);
    expect_story("short, contention 1, rebalance, move b, recovered");
}

Test(perforation, nor_where_the_firings_are_not_what_takes_the_time)
{
    START(1, {.required = 100, .handover_ms = 20, .actors = {{"b", 1, .is_perforable = true}}});
    perforating_set_plan(&world.board, "plan", -1);
    world_run(10);
    expect_story("short, handover, cannot-hold");
}

Test(perforation, the_monitor_says_once_that_the_bound_is_not_enough)
{
    START(1, PLAYER({"b", 40, .is_perforable = true}));
    perforating_set_plan(&world.board, "plan", -1);
    world_run(30);
    expect_story("short, bottleneck b, undetermined b, focus b, perforate, perforate, perforate, "
                 "cannot-hold");
}

/* ---- The log ---- */

Test(log, a_name_stays_text)
{
    START(1, {.name = "a\"b\\\n\xff\xc3\xa9", .actors = {{"a", 1}}});
    cr_assert_str_eq(world_last_line("started"),
                     "{\"format\":\"qosprof-monitor\",\"version\":1,\"time_ns\":0,"
                     "\"flow\":\"a\\\"b\\\\\\u000a\\ufffd\xc3\xa9\",\"event\":\"started\","
                     "\"required\":0,\"priority\":0,\"text\":\"no rate is required\"}");
}
