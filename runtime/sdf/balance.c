/* Solves the balance equations, repetitions(from) * push = repetitions(to) * pop.
 *
 * A breadth-first tree gives each actor's firings as a fraction of its root's. Every other channel
 * closes a cycle with that tree, and must agree with it. */
#include <inttypes.h>

#include "runtime/sdf/solver.h"

/* In lowest terms. */
struct ratio {
    uint64_t above, below;
};

struct node {
    struct ratio firings; /* all 0 until the actor is reached */
    size_t channel;       /* towards the root */
    size_t depth;
};

struct balance {
    struct sdf_solver *solver;
    const struct sdf_graph *graph;
    struct node *nodes;
    size_t *queue; /* the actors of the current part */
    size_t queued;
};

static bool multiply(uint64_t a, uint64_t b, uint64_t *product)
{
    return !__builtin_mul_overflow(a, b, product) && *product <= SDF_MAX_COUNT;
}

static bool scale(struct ratio ratio, uint64_t above, uint64_t below, struct ratio *result)
{
    uint64_t common = sdf_gcd(above, below);
    above /= common;
    below /= common;
    uint64_t left = sdf_gcd(ratio.above, below), right = sdf_gcd(above, ratio.below);
    return multiply(ratio.above / left, above / right, &result->above) &&
           multiply(ratio.below / right, below / left, &result->below);
}

static bool too_many_firings(struct balance *balance, size_t channel)
{
    return sdf_fail(balance->solver->error, SDF_OVERFLOW, channel,
                    "overflow: with the rates of channel '%s', an actor would fire more than "
                    "2^63 - 1 times an iteration",
                    balance->graph->channels[channel].name);
}

static size_t parent(const struct balance *balance, size_t actor)
{
    return sdf_other_end(&balance->graph->channels[balance->nodes[actor].channel], actor);
}

/* The channel, then the tree's path from its consumer back to its producer. */
static size_t close_cycle(const struct balance *balance, size_t index, size_t *cycle)
{
    const struct sdf_channel *channel = &balance->graph->channels[index];
    const struct node *nodes = balance->nodes;
    size_t room = balance->graph->actor_count + 1, length = 0, tail = room;
    cycle[length++] = index;
    for (size_t ahead = channel->to, behind = channel->from; ahead != behind;) {
        if (nodes[ahead].depth >= nodes[behind].depth) {
            cycle[length++] = nodes[ahead].channel;
            ahead = parent(balance, ahead);
        } else {
            cycle[--tail] = nodes[behind].channel;
            behind = parent(balance, behind);
        }
    }
    while (tail < room)
        cycle[length++] = cycle[tail++];
    return length;
}

static bool inconsistent(struct balance *balance, size_t index)
{
    const struct sdf_graph *graph = balance->graph;
    const struct sdf_channel *channel = &graph->channels[index];
    struct sdf_solver *solver = balance->solver;
    size_t *cycle = sdf_allocate(solver, graph->actor_count + 1, sizeof *cycle);
    struct ratio from = balance->nodes[channel->from].firings, needed;
    const char *advice = "another ratio";
    if (scale(balance->nodes[channel->to].firings, from.below, from.above, &needed))
        advice = arena_format(solver->arena, "the ratio %" PRIu64 ":%" PRIu64, needed.above,
                              needed.below);
    if (!cycle)
        return false;
    sdf_fail(solver->error, SDF_INCONSISTENT, index,
             "inconsistent rates: on channel '%s', '%s' produces %" PRIu64
             " and '%s' consumes %" PRIu64 ", but its cycle needs %s",
             channel->name, graph->actor_names[channel->from], channel->push,
             graph->actor_names[channel->to], channel->pop, advice ? advice : "another ratio");
    return sdf_blame_cycle(solver, channel->from, cycle, close_cycle(balance, index, cycle));
}

static bool follow(struct balance *balance, size_t actor, const struct sdf_links *links)
{
    const struct node *here = &balance->nodes[actor];
    for (size_t i = links->first[actor]; i < links->first[actor + 1]; i++) {
        size_t index = links->channels[i];
        const struct sdf_channel *channel = &balance->graph->channels[index];
        size_t other = sdf_other_end(channel, actor);
        struct node *there = &balance->nodes[other];
        struct ratio firings;
        bool fits = channel->from == actor
                        ? scale(here->firings, channel->push, channel->pop, &firings)
                        : scale(here->firings, channel->pop, channel->push, &firings);
        if (there->firings.below) {
            if (!fits || firings.above != there->firings.above ||
                firings.below != there->firings.below)
                return inconsistent(balance, index);
            continue;
        }
        if (!fits)
            return too_many_firings(balance, index);
        *there = (struct node){firings, index, here->depth + 1};
        balance->queue[balance->queued++] = other;
    }
    return true;
}

/* The root fires as often as the least common multiple of the denominators. */
static bool make_whole(struct balance *balance)
{
    struct sdf_solution *solution = balance->solver->solution;
    uint64_t root = 1;
    for (size_t i = 1; i < balance->queued; i++) {
        const struct node *node = &balance->nodes[balance->queue[i]];
        if (!multiply(root / sdf_gcd(root, node->firings.below), node->firings.below, &root))
            return too_many_firings(balance, node->channel);
    }
    for (size_t i = 0; i < balance->queued; i++) {
        const struct node *node = &balance->nodes[balance->queue[i]];
        struct sdf_actor_figures *actor = &solution->actors[balance->queue[i]];
        actor->part = solution->part_count;
        if (!multiply(root / node->firings.below, node->firings.above, &actor->repetitions))
            return too_many_firings(balance, node->channel);
    }
    solution->part_count++;
    return true;
}

static bool balance_part(struct balance *balance, size_t root)
{
    balance->nodes[root] = (struct node){{1, 1}, SDF_NONE, 0};
    balance->queue[0] = root;
    balance->queued = 1;
    for (size_t i = 0; i < balance->queued; i++)
        if (!follow(balance, balance->queue[i], &balance->solver->outputs) ||
            !follow(balance, balance->queue[i], &balance->solver->inputs))
            return false;
    return make_whole(balance);
}

static bool count_tokens(struct balance *balance, size_t index)
{
    const struct sdf_channel *channel = &balance->graph->channels[index];
    struct sdf_solution *solution = balance->solver->solution;
    if (channel->from == channel->to && channel->push != channel->pop)
        return inconsistent(balance, index);
    bool is_input = channel->from == SDF_NONE;
    uint64_t firings = solution->actors[is_input ? channel->to : channel->from].repetitions;
    uint64_t *tokens = &solution->channels[index].tokens_per_iteration;
    if (multiply(firings, is_input ? channel->pop : channel->push, tokens) &&
        channel->initial_tokens <= SDF_MAX_COUNT - *tokens)
        return true;
    return sdf_fail(balance->solver->error, SDF_OVERFLOW, index,
                    "overflow: channel '%s' would carry more than 2^63 - 1 tokens an iteration",
                    channel->name);
}

bool sdf_balance(struct sdf_solver *solver)
{
    const struct sdf_graph *graph = solver->graph;
    struct balance balance = {
        .solver = solver,
        .graph = graph,
        .nodes = sdf_allocate(solver, graph->actor_count, sizeof *balance.nodes),
        .queue = sdf_allocate(solver, graph->actor_count, sizeof *balance.queue),
    };
    if (!balance.nodes || !balance.queue)
        return false;
    for (size_t actor = 0; actor < graph->actor_count; actor++)
        if (!balance.nodes[actor].firings.below && !balance_part(&balance, actor))
            return false;
    for (size_t channel = 0; channel < graph->channel_count; channel++)
        if (!count_tokens(&balance, channel))
            return false;
    return true;
}
