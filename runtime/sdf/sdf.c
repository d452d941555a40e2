#include "runtime/sdf/solver.h"

static bool out_of_memory(struct sdf_solver *solver)
{
    return sdf_fail(solver->error, SDF_NO_MEMORY, SDF_NONE, "out of memory");
}

void *sdf_allocate(struct sdf_solver *solver, size_t count, size_t size)
{
    void *items = arena_allocate(solver->arena, count ? count : 1, size);
    if (!items)
        out_of_memory(solver);
    return items;
}

bool sdf_add_step(struct sdf_solver *solver, struct sdf_step step)
{
    struct sdf_solution *solution = solver->solution;
    struct sdf_step *steps = arena_grow(solver->arena, solution->steps, solution->step_count,
                                        &solver->step_capacity, sizeof *steps);
    if (!steps)
        return out_of_memory(solver);
    steps[solution->step_count++] = step;
    solution->steps = steps;
    return true;
}

static bool check_end(const struct sdf_graph *graph, size_t channel, size_t actor, uint64_t rate,
                      struct sdf_error *error)
{
    const char *name = graph->channels[channel].name;
    if (actor == SDF_NONE)
        return true;
    if (actor >= graph->actor_count)
        return sdf_fail(error, SDF_INVALID, channel, "channel '%s' has actor %zu, of only %zu",
                        name, actor, graph->actor_count);
    if (rate == 0)
        return sdf_fail(error, SDF_INVALID, channel,
                        "channel '%s' has a rate of 0 at actor '%s'; expected 1 or more", name,
                        graph->actor_names[actor]);
    return true;
}

static bool check_graph(const struct sdf_graph *graph, struct sdf_error *error)
{
    if (graph->actor_count == 0)
        return sdf_fail(error, SDF_INVALID, SDF_NONE, "the graph has no actors");
    if (graph->actor_count > SDF_MAX_ACTORS || graph->channel_count > SDF_MAX_CHANNELS)
        return sdf_fail(error, SDF_TOO_LARGE, SDF_NONE,
                        "the graph has %zu actors and %zu channels; the limits are %d and %d",
                        graph->actor_count, graph->channel_count, SDF_MAX_ACTORS, SDF_MAX_CHANNELS);
    for (size_t i = 0; i < graph->channel_count; i++) {
        const struct sdf_channel *channel = &graph->channels[i];
        if (channel->from == SDF_NONE && channel->to == SDF_NONE)
            return sdf_fail(error, SDF_INVALID, i, "channel '%s' has no actor at either end",
                            channel->name);
        if (!check_end(graph, i, channel->from, channel->push, error) ||
            !check_end(graph, i, channel->to, channel->pop, error))
            return false;
    }
    return true;
}

/* The actor under which a channel is listed, or SDF_NONE. */
static size_t linked_actor(const struct sdf_channel *channel, bool is_input)
{
    if (channel->from == channel->to || channel->from == SDF_NONE || channel->to == SDF_NONE)
        return SDF_NONE;
    return is_input ? channel->to : channel->from;
}

static bool link_channels(struct sdf_solver *solver, struct sdf_links *links, bool is_input)
{
    const struct sdf_graph *graph = solver->graph;
    links->first = sdf_allocate(solver, graph->actor_count + 1, sizeof(size_t));
    links->channels = sdf_allocate(solver, graph->channel_count, sizeof(size_t));
    if (!links->first || !links->channels)
        return false;
    for (size_t i = 0; i < graph->channel_count; i++) {
        size_t actor = linked_actor(&graph->channels[i], is_input);
        if (actor != SDF_NONE)
            links->first[actor]++;
    }
    for (size_t actor = 0; actor < graph->actor_count; actor++)
        links->first[actor + 1] += links->first[actor];
    for (size_t i = graph->channel_count; i--;) {
        size_t actor = linked_actor(&graph->channels[i], is_input);
        if (actor != SDF_NONE)
            links->channels[--links->first[actor]] = i;
    }
    return true;
}

bool sdf_solve(const struct sdf_graph *graph, struct arena *arena, struct sdf_solution *solution,
               struct sdf_error *error)
{
    struct sdf_solver solver = {
        .graph = graph, .arena = arena, .solution = solution, .error = error};
    *solution = (struct sdf_solution){0};
    if (!check_graph(graph, error))
        return false;
    solution->actors = sdf_allocate(&solver, graph->actor_count, sizeof *solution->actors);
    solution->channels = sdf_allocate(&solver, graph->channel_count, sizeof *solution->channels);
    solution->iterations_per_second = sdf_allocate(&solver, graph->actor_count, sizeof(double));
    return solution->actors && solution->channels && solution->iterations_per_second &&
           link_channels(&solver, &solver.inputs, true) &&
           link_channels(&solver, &solver.outputs, false) && sdf_balance(&solver) &&
           sdf_schedule(&solver) && sdf_propagate(graph, solution, error);
}

bool sdf_walk(const struct sdf_step *steps, size_t step_count,
              bool (*fire)(void *context, size_t actor, uint64_t count), void *context)
{
    for (size_t i = 0; i < step_count; i += 1 + steps[i].length) {
        if (steps[i].actor != SDF_NONE) {
            if (!fire(context, steps[i].actor, steps[i].count))
                return false;
            continue;
        }
        for (uint64_t turn = 0; turn < steps[i].count; turn++)
            if (!sdf_walk(steps + i + 1, steps[i].length, fire, context))
                return false;
    }
    return true;
}
