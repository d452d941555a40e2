/* The governor against simulated programs, on simulated time. */
#include "support.h"

#include "runtime/common/numbers.h"
#include "runtime/common/table.h"
#include "runtime/hold/governor.h"

enum {
    SEEDS = 20,
    LEVELS = 7,
};

enum kind {
    FLAT_OUT,
    PACED,        /* sleeps away what is left of a frame */
    PACED_UNSEEN, /* likewise, and other threads do the work */
    KIND_COUNT,
};

struct world {
    struct governor governor;
    struct level levels[LEVELS];
    double costs[LEVELS]; /* the real ones */
    enum kind kind;
    double noise; /* a frame takes up to this share more or less */
    uint64_t seed, random;
};

/* What happened in some frames. */
struct story {
    size_t events[QOSPROF_HOLD_STOPPED + 1];
    size_t moves;
    size_t frames_at[LEVELS];
    double load; /* the mean */
};

#define CHECK(world, condition)                                                                    \
    cr_assert(condition, "seed %d, kind %d, level %zu: %s", (int)(world).seed, (world).kind,       \
              (world).governor.level, #condition)

static double draw(struct world *world, double low, double high)
{
    world->random += 0x9e3779b97f4a7c15;
    return low + (high - low) * (double)(hash_mix(world->random) >> 11) / (double)(1ULL << 53);
}

/* The plan is right, and the fastest level takes 0.35 or so. */
static void make(struct world *world, uint64_t seed, enum kind kind, double noise)
{
    *world = (struct world){.kind = kind, .noise = noise, .seed = seed, .random = hash_mix(seed)};
    world->governor = (struct governor){.levels = world->levels, .level_count = LEVELS};
    for (size_t i = 0; i < LEVELS; i++) {
        world->costs[i] = i ? world->costs[i - 1] * draw(world, 0.78, 0.9) : 1;
        world->levels[i] = (struct level){.planned_cost = world->costs[i], .is_on_front = true};
    }
}

static void pass_frame(struct world *world, double exact_need, struct story *story)
{
    size_t level = world->governor.level;
    double need = exact_need * world->costs[level] * (1 + draw(world, -1, 1) * world->noise);
    double load = world->kind == FLAT_OUT ? need : larger(need, 1);
    enum qosprof_hold_event event =
        governor_observe(&world->governor, load, world->kind == PACED_UNSEEN ? 0.01 * need : need);

    CHECK(*world, world->governor.level < LEVELS);
    CHECK(*world, event || world->governor.level == level);
    story->events[event]++;
    story->moves += world->governor.level != level;
    story->frames_at[level]++;
    story->load += load;
}

static struct story ramp(struct world *world, size_t frames, double from, double to)
{
    struct story story = {0};

    for (size_t i = 0; i < frames; i++)
        pass_frame(world, from + (to - from) * (double)i / (double)frames, &story);
    story.load /= (double)frames;
    return story;
}

static struct story steady(struct world *world, size_t frames, double exact_need)
{
    return ramp(world, frames, exact_need, exact_need);
}

/* Frames at a level that loses more than one with this load would. */
static size_t wasted_frames(const struct world *world, const struct story *story, double need,
                            double load)
{
    size_t level = 0, count = 0;

    while (level < LEVELS && need * world->costs[level] > load)
        level++;
    while (++level < LEVELS)
        count += story->frames_at[level];
    return count;
}

static double bearable_need(struct world *world)
{
    return draw(world, 1.1, 0.9 / world->costs[LEVELS - 1]);
}

#define EACH_WORLD(world, noise)                                                                   \
    static struct world world;                                                                     \
    for (uint64_t number = 0;                                                                      \
         number < SEEDS * KIND_COUNT &&                                                            \
         (make(&(world), number / KIND_COUNT, number % KIND_COUNT, noise), 1);                     \
         number++)

Test(governor, leaves_a_program_exact_that_keeps_up)
{
    EACH_WORLD(world, 0.15)
    {
        CHECK(world, steady(&world, 600, draw(&world, 0.1, 0.9)).events[0] == 600);
    }
}

Test(governor, meets_a_step_in_a_few_frames_with_the_least_loss_and_then_undoes_it)
{
    EACH_WORLD(world, 0.02)
    {
        double need = bearable_need(&world);
        steady(&world, 50, 0.8);
        steady(&world, 12, need);
        struct story story = steady(&world, 20, need);
        CHECK(world, story.load <= 1.05);
        CHECK(world, wasted_frames(&world, &story, need, 0.95) == 0);
        steady(&world, world.kind == PACED_UNSEEN ? 600 : 30, 0.8);
        CHECK(world, world.governor.level == 0);
    }
}

Test(governor, stays_put_when_the_need_is_between_two_levels)
{
    EACH_WORLD(world, 0.02)
    {
        double need = 2 / (world.costs[2] + world.costs[3]);
        steady(&world, 50, 0.8);
        struct story story = steady(&world, 2000, need);
        CHECK(world, story.moves <= (world.kind == PACED_UNSEEN ? 9 : 1));
        CHECK(world, story.frames_at[3] > 1900);
    }
}

Test(governor, settles_though_frames_vary)
{
    size_t wasted = 0;

    EACH_WORLD(world, 0.3)
    {
        double need = bearable_need(&world);
        steady(&world, 50, 0.7);
        steady(&world, 500, need);
        struct story story = steady(&world, 2000, need);
        CHECK(world, story.moves <= 20);
        CHECK(world, story.load <= 1.05);
        wasted += world.kind == PACED_UNSEEN ? 0 : wasted_frames(&world, &story, need, 0.8);
    }
    cr_assert(wasted < 2 * SEEDS * 2000 / 100, "%zu frames lose more than they need", wasted);
}

Test(governor, follows_a_ramp_up_and_down)
{
    EACH_WORLD(world, 0.05)
    {
        double top = 0.9 / world.costs[LEVELS - 1];
        struct story up = ramp(&world, 1000, 0.7, top);
        struct story down = ramp(&world, 1000, top, 0.7);
        CHECK(world, up.load <= 1.03 && down.load <= 1.03);
        CHECK(world, up.events[QOSPROF_HOLD_CANNOT] == 0);
        CHECK(world, world.kind == PACED_UNSEEN || up.moves + down.moves <= 3 * LEVELS);
        steady(&world, world.kind == PACED_UNSEEN ? 2000 : 300, 0.7);
        CHECK(world, world.governor.level == 0);
    }
}

Test(governor, ignores_a_pause_and_a_pair_of_slow_frames)
{
    EACH_WORLD(world, 0.05)
    {
        size_t moves = steady(&world, 2, 5).moves + steady(&world, 300, 0.8).moves;
        moves += steady(&world, 1, 1000).moves + steady(&world, 300, 0.8).moves;
        moves += steady(&world, 2, 8).moves + steady(&world, 300, 0.8).moves;
        CHECK(world, moves == 0);
    }
}

Test(governor, holds_the_mean_where_every_twelfth_frame_is_heavy)
{
    EACH_WORLD(world, 0.02)
    {
        struct story story = {0};
        for (size_t i = 0; i < 3000 && world.kind == FLAT_OUT; i++) {
            if (i == 1000)
                story = (struct story){0};
            pass_frame(&world, i % 12 ? 0.9 : 7, &story);
        }
        CHECK(world, story.load / 2000 <= 1.05);
        CHECK(world, story.moves <= 12);
    }
}

Test(governor, learns_speedups_that_the_plan_has_wrong)
{
    EACH_WORLD(world, 0.02)
    {
        double need = bearable_need(&world), scale = draw(&world, 0.4, 1.25);
        for (size_t i = 1; i < LEVELS; i++)
            world.levels[i].planned_cost = larger(0.1, 1 - scale * (1 - world.costs[i]));
        steady(&world, 50, 0.8);
        CHECK(world, steady(&world, 600, need).events[QOSPROF_HOLD_CANNOT] == 0);
        struct story story = steady(&world, 1000, need);
        CHECK(world, story.load <= 1.04 && story.moves <= 8);
        CHECK(world, world.kind == PACED_UNSEEN || wasted_frames(&world, &story, need, 0.92) == 0);
    }
}

Test(governor, says_once_an_episode_that_it_cannot_hold)
{
    EACH_WORLD(world, 0.1)
    {
        for (int episode = 0; episode < 2; episode++) {
            steady(&world, 50, 0.7);
            struct story story = steady(&world, 1500, 1.3 / world.costs[LEVELS - 1]);
            CHECK(world, story.events[QOSPROF_HOLD_CANNOT] == 1);
            CHECK(world, story.frames_at[LEVELS - 1] > 1400 && world.governor.cannot_hold);
            story = steady(&world, 600, 0.7);
            CHECK(world, story.events[QOSPROF_HOLD_RECOVERED] == 1 && world.governor.level == 0);
        }
    }
}

Test(governor, takes_no_loss_that_buys_no_time)
{
    EACH_WORLD(world, 0.01)
    {
        for (size_t i = 0; i < LEVELS; i++)
            world.costs[i] = 1;
        struct story story = steady(&world, 2000, 1.5);
        CHECK(world, story.events[QOSPROF_HOLD_CANNOT] == 1);
        CHECK(world, story.frames_at[0] > 1850);
    }
}

Test(governor, passes_over_a_level_that_is_slower_than_exact)
{
    EACH_WORLD(world, 0.02)
    {
        double need = 0.95 / world.costs[2];
        world.costs[2] = 1.3;
        steady(&world, 60, need);
        struct story story = steady(&world, 500, need);
        CHECK(world, story.load <= 1.03 && story.frames_at[2] < 20);
    }
}

Test(governor, gets_back_to_exact_though_the_pressure_ended_just_as_it_moved)
{
    EACH_WORLD(world, 0.02)
    {
        steady(&world, 50, 0.9);
        while (!world.governor.level)
            steady(&world, 1, 2);
        steady(&world, 800, 0.9);
        CHECK(world, world.governor.level == 0);
    }
}

Test(governor, gets_back_to_exact_soon_though_that_leaves_little_room)
{
    size_t slow = 0;

    EACH_WORLD(world, 0.05)
    {
        steady(&world, 50, 0.93);
        steady(&world, 100, bearable_need(&world));
        steady(&world, 60, 0.93);
        slow += world.kind != PACED_UNSEEN && world.governor.level;
        steady(&world, 540, 0.93);
        CHECK(world, world.governor.level == 0);
    }
    cr_assert(slow <= 2 * SEEDS / 40, "%zu runs took over 60 frames", slow);
}

Test(governor, does_not_take_the_end_of_a_burst_for_a_speedup)
{
    size_t bursts = 0, slow = 0;

    EACH_WORLD(world, 0.03)
    {
        for (int i = 0; i < 5 && world.kind != PACED_UNSEEN; i++, bursts++) {
            steady(&world, 100, 0.92);
            steady(&world, (size_t)draw(&world, 3, 12), draw(&world, 1.15, 2));
            steady(&world, 80, 0.92);
            slow += world.governor.level != 0;
        }
    }
    cr_assert(slow <= bursts / 50, "%zu of %zu bursts cost over 80 frames", slow, bursts);
}

Test(governor, starts_from_the_preferred_levels_and_widens_if_they_fall_short)
{
    static struct world world;

    make(&world, 1, FLAT_OUT, 0);
    world.levels[3] = (struct level){.planned_cost = world.costs[3], .is_preferred = true};
    governor_refocus(&world.governor);
    steady(&world, 20, 1.06);
    CHECK(world, world.governor.level == 3);
    steady(&world, 50, 0.5);
    struct story story = steady(&world, 50, 0.98 / world.costs[5]);
    CHECK(world, story.frames_at[3] && world.governor.level == 5);
}
