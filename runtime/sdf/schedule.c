/* Orders the firings, by the loose interdependence method of Bhattacharyya, Buck, Ha and Lee.
 *
 * A channel whose initial tokens cover all of its consumer's firings orders nothing. By the other
 * channels, the actors fall into strongly connected groups, which run one after another:
 *
 *   one actor                       a component
 *   counts with a common factor     a loop, whose body is ordered in the same way
 *   otherwise                       no single-appearance schedule exists: see rounds.c
 *
 * Each loop at least halves the counts, so at most 63 nest. */
#include <string.h>

#include "runtime/sdf/solver.h"

/* An actor's state in Tarjan's search, which has its own stack because a chain may be long. */
struct visit {
    size_t group;        /* unique to the set that it was last put in */
    size_t number, low;  /* number is 0 until it is reached */
    size_t caller, next; /* next is a place in its inputs */
};

struct scheduler {
    struct sdf_solver *solver;
    const struct sdf_graph *graph;
    struct sdf_rounds *rounds;
    uint64_t *counts; /* each actor's firings in the body that is being ordered */
    struct visit *visits;
    size_t *pending, pending_count, *sorted, sorted_count;
    size_t last_number, last_group;
    bool heeds_tokens;
};

static bool orders(const struct scheduler *scheduler, const struct sdf_channel *channel)
{
    return !scheduler->heeds_tokens ||
           channel->initial_tokens < scheduler->counts[channel->to] * channel->pop;
}

static size_t enter(struct scheduler *scheduler, size_t actor, size_t caller)
{
    struct visit *visit = &scheduler->visits[actor];
    visit->number = visit->low = ++scheduler->last_number;
    visit->caller = caller;
    visit->next = scheduler->solver->inputs.first[actor];
    scheduler->pending[scheduler->pending_count++] = actor;
    return actor;
}

static size_t leave(struct scheduler *scheduler, size_t actor)
{
    struct visit *visits = scheduler->visits, *visit = &visits[actor];
    if (visit->low == visit->number) {
        size_t member, group = ++scheduler->last_group;
        do {
            member = scheduler->pending[--scheduler->pending_count];
            visits[member].group = group;
            scheduler->sorted[scheduler->sorted_count++] = member;
        } while (member != actor);
    } else if (visit->low < visits[visit->caller].low) {
        visits[visit->caller].low = visit->low;
    }
    return visit->caller;
}

/* Goes against the channels, so a group is finished after all that feed it. */
static void search(struct scheduler *scheduler, size_t root, size_t group)
{
    const struct sdf_links *inputs = &scheduler->solver->inputs;
    for (size_t actor = enter(scheduler, root, SDF_NONE); actor != SDF_NONE;) {
        struct visit *visit = &scheduler->visits[actor];
        if (visit->next == inputs->first[actor + 1]) {
            actor = leave(scheduler, actor);
            continue;
        }
        const struct sdf_channel *channel =
            &scheduler->graph->channels[inputs->channels[visit->next++]];
        const struct visit *producer = &scheduler->visits[channel->from];
        if (producer->group != group || !orders(scheduler, channel))
            continue;
        if (!producer->number)
            actor = enter(scheduler, channel->from, actor);
        else if (producer->number < visit->low)
            visit->low = producer->number;
    }
}

/* Splits one group into new ones, numbered in the order to run them, and sorts members by that. */
static void split(struct scheduler *scheduler, size_t *members, size_t count)
{
    size_t group = scheduler->visits[members[0]].group;
    scheduler->sorted_count = 0;
    for (size_t i = 0; i < count; i++)
        scheduler->visits[members[i]].number = 0;
    for (size_t i = 0; i < count; i++)
        if (!scheduler->visits[members[i]].number)
            search(scheduler, members[i], group);
    memcpy(members, scheduler->sorted, count * sizeof *members);
}

static size_t first_group_size(const struct scheduler *scheduler, const size_t *members,
                               size_t count)
{
    size_t size = 1, group = scheduler->visits[members[0]].group;
    while (size < count && scheduler->visits[members[size]].group == group)
        size++;
    return size;
}

/* Sizes the channels that a split has just cut: all of one end's firings precede the other's. */
static void size_cut_channels(struct scheduler *scheduler, const size_t *members, size_t count)
{
    const struct sdf_links *outputs = &scheduler->solver->outputs;
    size_t lowest = scheduler->visits[members[0]].group;
    for (const size_t *member = members; member < members + count; member++)
        for (size_t i = outputs->first[*member]; i < outputs->first[*member + 1]; i++) {
            size_t index = outputs->channels[i];
            const struct sdf_channel *channel = &scheduler->graph->channels[index];
            size_t from = scheduler->visits[*member].group;
            size_t to = scheduler->visits[channel->to].group;
            if (to >= lowest && to != from)
                scheduler->solver->solution->channels[index].buffer_tokens =
                    channel->initial_tokens +
                    (from < to ? scheduler->counts[*member] * channel->push : 0);
        }
}

static bool order(struct scheduler *scheduler, size_t *members, size_t count);

static bool order_group(struct scheduler *scheduler, size_t *members, size_t count)
{
    struct sdf_solver *solver = scheduler->solver;
    uint64_t *counts = scheduler->counts, factor = 0;
    if (count == 1)
        return sdf_add_step(solver, (struct sdf_step){members[0], counts[members[0]], 0});
    for (size_t i = 0; i < count; i++)
        factor = sdf_gcd(factor, counts[members[i]]);
    if (factor == 1) {
        solver->solution->is_single_appearance = false;
        if (!scheduler->rounds)
            scheduler->rounds = sdf_rounds_new(solver);
        return scheduler->rounds && sdf_rounds_play(scheduler->rounds, members, count, counts);
    }
    for (size_t i = 0; i < count; i++)
        counts[members[i]] /= factor;
    size_t loop = solver->solution->step_count;
    if (!sdf_add_step(solver, (struct sdf_step){SDF_NONE, factor, 0}) ||
        !order(scheduler, members, count))
        return false;
    solver->solution->steps[loop].length = solver->solution->step_count - loop - 1;
    return true;
}

static bool order(struct scheduler *scheduler, size_t *members, size_t count)
{
    split(scheduler, members, count);
    size_cut_channels(scheduler, members, count);
    for (size_t size; count; members += size, count -= size) {
        size = first_group_size(scheduler, members, count);
        if (!order_group(scheduler, members, size))
            return false;
    }
    return true;
}

/* The first split heeds no tokens, so that a producer precedes its consumer outside of cycles. */
static bool order_all(struct scheduler *scheduler, size_t *members, size_t count)
{
    struct sdf_actor_figures *actors = scheduler->solver->solution->actors;
    split(scheduler, members, count);
    size_cut_channels(scheduler, members, count);
    scheduler->heeds_tokens = true;
    for (size_t size, cycle = 0; count; members += size, count -= size) {
        size = first_group_size(scheduler, members, count);
        for (size_t i = 0; i < size; i++)
            actors[members[i]].cycle = size > 1 ? cycle : SDF_NONE;
        cycle += size > 1;
        if (!order(scheduler, members, size))
            return false;
    }
    return true;
}

/* Self-loops, and channels with an end outside the graph. */
static bool size_unlinked(struct sdf_solver *solver, size_t index)
{
    const struct sdf_channel *channel = &solver->graph->channels[index];
    struct sdf_channel_figures *figures = &solver->solution->channels[index];
    if (channel->from == SDF_NONE || channel->to == SDF_NONE)
        figures->buffer_tokens = channel->initial_tokens + figures->tokens_per_iteration;
    if (channel->from != channel->to)
        return true;
    figures->buffer_tokens = channel->initial_tokens + channel->push;
    if (channel->initial_tokens >= channel->pop)
        return true;
    size_t *cycle = sdf_allocate(solver, 1, sizeof *cycle);
    if (!cycle)
        return false;
    *cycle = index;
    return sdf_deadlock(solver, cycle, 1, channel->initial_tokens);
}

bool sdf_schedule(struct sdf_solver *solver)
{
    size_t count = solver->graph->actor_count;
    size_t *members = sdf_allocate(solver, count, sizeof *members);
    struct scheduler scheduler = {
        .solver = solver,
        .graph = solver->graph,
        .counts = sdf_allocate(solver, count, sizeof *scheduler.counts),
        .visits = sdf_allocate(solver, count, sizeof *scheduler.visits),
        .pending = sdf_allocate(solver, count, sizeof *scheduler.pending),
        .sorted = sdf_allocate(solver, count, sizeof *scheduler.sorted),
    };
    if (!members || !scheduler.counts || !scheduler.visits || !scheduler.pending ||
        !scheduler.sorted)
        return false;
    for (size_t i = 0; i < solver->graph->channel_count; i++)
        if (!size_unlinked(solver, i))
            return false;
    for (size_t actor = 0; actor < count; actor++) {
        members[actor] = actor;
        scheduler.counts[actor] = solver->solution->actors[actor].repetitions;
    }
    solver->solution->is_single_appearance = true;
    return order_all(&scheduler, members, count);
}
