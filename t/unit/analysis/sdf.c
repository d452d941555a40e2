#include "runtime/sdf/sdf.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum {
    A,
    B,
    C,
    D,
    E,
    F,
    MOST_ACTORS = 8,
    MOST_CHANNELS = 16
};

static const char *const names[MOST_ACTORS] = {"A", "B", "C", "D", "E", "F", "G", "H"};

static void release(void *block, size_t bytes)
{
    (void)bytes;
    free(block);
}

static struct arena arena = {.acquire = malloc, .release = release};
static struct sdf_graph graph;
static struct sdf_solution solution;
static struct sdf_error error;

static void finish(void)
{
    arena_release(&arena);
}

TestSuite(sdf, .fini = finish);

static bool solve(size_t actor_count, const struct sdf_channel *channels, size_t channel_count)
{
    arena_release(&arena);
    graph = (struct sdf_graph){names, actor_count, channels, channel_count, NULL, 0};
    return sdf_solve(&graph, &arena, &solution, &error);
}

static bool require(const struct sdf_requirement *requirements, size_t count)
{
    graph.requirements = requirements;
    graph.requirement_count = count;
    return sdf_propagate(&graph, &solution, &error);
}

/* Rates that give the paper's vector. */
static const struct sdf_channel toy[] = {
    {"ab", A, B, 1, 1, 0},         {"ac", A, C, 1, 1, 0}, {"bd", B, D, 3, 1, 0},
    {"ce", C, E, 4, 1, 0},         {"df", D, F, 1, 3, 0}, {"ef", E, F, 1, 4, 0},
    {"out", F, SDF_NONE, 2, 0, 0},
};

Test(sdf, the_example_of_the_paper)
{
    static const uint64_t expected[] = {1, 1, 1, 3, 4, 1};
    cr_assert(solve(6, toy, COUNT(toy)));
    cr_assert(require(&(struct sdf_requirement){true, 6, 50}, 1));
    cr_assert_eq(solution.step_count, 6);
    for (size_t i = 0; i < 6; i++) {
        cr_expect_eq(solution.actors[i].repetitions, expected[i]);
        cr_expect(solution.steps[i].actor == i && solution.steps[i].count == expected[i]);
        cr_expect_float_eq(solution.actors[i].frequency_hz, 25.0 * (double)expected[i], 1e-9);
    }
    cr_expect_float_eq(solution.actors[E].budget_ns, 1e7, 1e-3);
    cr_expect_float_eq(solution.channels[2].tokens_per_second, 75, 1e-9);
}

Test(sdf, requirements_of_one_part_must_agree)
{
    cr_assert(solve(8, toy, COUNT(toy)));
    struct sdf_requirement several[] = {{false, 6, 7}, {false, D, 75}, {true, 6, 50}};
    cr_assert(require(several, 3));
    cr_expect_eq(solution.part_count, 3);
    cr_expect_float_eq(solution.actors[6].frequency_hz, 7, 1e-9);
    cr_expect_float_eq(solution.actors[7].budget_ns, 0, 1e-9);
    several[2].per_second = 60;
    cr_assert_not(require(several, 3));
    cr_expect(error.fault == SDF_CONFLICT && error.channel == 6);
    cr_expect_str_eq(error.message, "conflicting requirements: channel 'out' requires 60 tokens a "
                                    "second, but the 75 firings a second of actor 'D' make it 50");
    cr_expect_float_eq(solution.actors[D].frequency_hz, 0, 1e-9);
}

Test(sdf, faults_name_the_channel_and_the_cycle)
{
    struct sdf_channel ring[] = {
        {"ab", A, B, 2, 1, 0}, {"bc", B, C, 1, 1, 0}, {"ca", C, A, 1, 3, 1}};
    cr_assert_not(solve(3, ring, 3));
    cr_expect_str_eq(
        error.message,
        "inconsistent rates: on channel 'bc', 'B' produces 1 and 'C' consumes 1, but its "
        "cycle needs the ratio 3:2; the cycle is B -> C -> A -> B");
    ring[2].pop = 2;
    cr_assert_not(solve(3, ring, 3));
    cr_expect_eq(error.fault, SDF_DEADLOCK);
    cr_expect_eq(error.cycle_length, 3);
    ring[0].push = 0;
    cr_assert_not(solve(3, ring, 3));
    cr_expect(error.fault == SDF_INVALID && error.channel == 0);
}

Test(sdf, overflow_is_found_in_firings_and_in_tokens)
{
    const uint64_t big = UINT64_C(1) << 32;
    const struct sdf_channel cases[][2] = {
        {{"ab", A, B, big, 1, 0}, {"x", B, C, big, 1, 0}},
        {{"ab", A, B, 1, big, 0}, {"x", A, C, 1, big + 1, 0}},
        {{"ab", A, B, 1, big, 0}, {"x", A, C, big + 1, 1, 0}},
        {{"ab", A, B, big, 1, 0}, {"x", B, C, big, big, 0}},
        {{"ab", A, B, 1, 1, 0}, {"x", B, C, 1, 1, SDF_MAX_COUNT}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        cr_assert_not(solve(3, cases[i], 2));
        cr_expect(error.fault == SDF_OVERFLOW && strstr(error.message, "'x'"), "%zu", i);
    }
}

Test(sdf, the_schedule_does_not_grow_with_the_firings)
{
    const uint64_t n = 1000000000;
    const struct sdf_channel loose[] = {
        {"ab", A, B, n * n, 1, 0}, {"bc", B, C, 1, 1, 0}, {"cb", C, B, 1, 1, 1}};
    cr_assert(solve(3, loose, 3));
    cr_expect(solution.step_count == 4 && solution.steps[1].count == n * n);
    struct sdf_channel tight[] = {{"ab", A, B, n, n + 1, 0}, {"ba", B, A, n + 1, n, 2 * n}};
    cr_assert(solve(2, tight, 2));
    cr_expect_leq(solution.step_count, 8);
    tight[1].initial_tokens--;
    cr_assert_not(solve(2, tight, 2));
    cr_expect_eq(error.fault, SDF_DEADLOCK);
}

Test(sdf, a_schedule_with_no_pattern_stops_at_the_limit)
{
    const uint64_t p = 701408733, q = 1134903170; /* Fibonacci numbers */
    const struct sdf_channel tight[] = {{"ab", A, B, p, q, 0}, {"ba", B, A, q, p, p + q - 1}};
    cr_assert_not(solve(2, tight, 2));
    cr_expect(error.fault == SDF_TOO_LARGE && error.channel < 2);
}

/* The checker shares nothing with the solver, and fires one actor once at a time. */
struct replay {
    uint64_t tokens[MOST_CHANNELS], peaks[MOST_CHANNELS], firings[MOST_ACTORS];
};

static struct replay begin_replay(void)
{
    struct replay replay = {0};
    for (size_t i = 0; i < graph.channel_count; i++)
        replay.tokens[i] = replay.peaks[i] = graph.channels[i].initial_tokens;
    return replay;
}

static bool fire(void *context, size_t actor, uint64_t count)
{
    struct replay *replay = context;
    for (; count; count--, replay->firings[actor]++) {
        for (size_t i = 0; i < graph.channel_count; i++)
            if (graph.channels[i].to == actor && replay->tokens[i] < graph.channels[i].pop)
                return false;
        for (size_t i = 0; i < graph.channel_count; i++) {
            replay->tokens[i] += graph.channels[i].from == actor ? graph.channels[i].push : 0;
            if (replay->tokens[i] > replay->peaks[i])
                replay->peaks[i] = replay->tokens[i];
            replay->tokens[i] -= graph.channels[i].to == actor ? graph.channels[i].pop : 0;
        }
    }
    return true;
}

static uint64_t gcd(uint64_t a, uint64_t b)
{
    return b ? gcd(b, a % b) : a;
}

static bool schedule_holds(void)
{
    struct replay replay = begin_replay();
    uint64_t factors[MOST_ACTORS] = {0};
    bool holds = sdf_walk(solution.steps, solution.step_count, fire, &replay);
    for (size_t i = 0; i < graph.channel_count; i++)
        holds &= replay.tokens[i] == graph.channels[i].initial_tokens &&
                 replay.peaks[i] == solution.channels[i].buffer_tokens;
    for (size_t i = 0; i < graph.actor_count; i++) {
        holds &= replay.firings[i] && replay.firings[i] == solution.actors[i].repetitions;
        factors[solution.actors[i].part] = gcd(factors[solution.actors[i].part], replay.firings[i]);
    }
    for (size_t part = 0; part < solution.part_count; part++)
        holds &= factors[part] == 1;
    size_t components = 0;
    for (size_t i = 0; i < solution.step_count; i++)
        components += solution.steps[i].actor != SDF_NONE;
    return holds && solution.is_single_appearance == (components == graph.actor_count);
}

/* Whether the error's cycle is closed; and, where it must be, directed or out of balance. */
static bool cycle_holds(void)
{
    size_t start = graph.channels[error.channel].from, actor = start;
    uint64_t gained = 1, lost = 1;
    bool holds = error.cycle[0] == error.channel;
    for (size_t i = 0; i < error.cycle_length; i++) {
        const struct sdf_channel *channel = &graph.channels[error.cycle[i]];
        bool is_forward = channel->from == actor;
        holds &= is_forward || (channel->to == actor && error.fault == SDF_INCONSISTENT);
        gained *= is_forward ? channel->push : channel->pop;
        lost *= is_forward ? channel->pop : channel->push;
        actor = is_forward ? channel->to : channel->from;
    }
    return holds && actor == start && (gained != lost) == (error.fault == SDF_INCONSISTENT);
}

static bool can_fire_all(const uint64_t *counts)
{
    struct replay replay = begin_replay();
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (size_t i = 0; i < graph.actor_count; i++)
            has_moved |= replay.firings[i] < counts[i] && fire(&replay, i, 1);
    }
    return !memcmp(replay.firings, counts, graph.actor_count * sizeof *counts);
}

static uint64_t draw(uint64_t *state, uint64_t limit)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*state >> 33) % limit;
}

static struct sdf_channel draw_channel(uint64_t *state, const uint64_t *counts, size_t actor_count)
{
    size_t from = draw(state, actor_count), to = draw(state, actor_count);
    uint64_t common = gcd(counts[from], counts[to]), scale = 1 + draw(state, 2);
    uint64_t push = counts[to] / common * scale, pop = counts[from] / common * scale;
    uint64_t tokens = draw(state, draw(state, 4) ? 3 * (push + pop) : 2 * pop * counts[to]);
    return (struct sdf_channel){"c", from, to, push + !draw(state, 60), pop, tokens};
}

Test(sdf, random_graphs_replay_or_are_refused_with_proof)
{
    size_t looped = 0, tight = 0, faults[SDF_NO_MEMORY + 1] = {0};
    for (uint64_t seed = 1; seed <= 20000; seed++) {
        uint64_t state = seed, counts[MOST_ACTORS];
        size_t actor_count = 1 + draw(&state, MOST_ACTORS);
        size_t channel_count = draw(&state, 2 * actor_count + 1);
        struct sdf_channel channels[MOST_CHANNELS];
        for (size_t i = 0; i < actor_count; i++)
            counts[i] = (1 + draw(&state, 9)) << draw(&state, 3);
        for (size_t i = 0; i < channel_count; i++)
            channels[i] = draw_channel(&state, counts, actor_count);
        bool holds;
        if (solve(actor_count, channels, channel_count)) {
            holds = schedule_holds();
            tight += !solution.is_single_appearance;
            looped += solution.is_single_appearance && solution.step_count > actor_count;
        } else {
            faults[error.fault]++;
            for (size_t i = 0; i < actor_count; i++)
                counts[i] = solution.actors[i].repetitions;
            holds = cycle_holds() && (error.fault == SDF_INCONSISTENT || !can_fire_all(counts));
        }
        if (!holds)
            cr_assert_fail("seed %llu", (unsigned long long)seed);
    }
    cr_expect(looped > 100 && tight > 100, "%zu %zu", looped, tight);
    cr_expect(faults[SDF_DEADLOCK] > 100 && faults[SDF_INCONSISTENT] > 100);
}
