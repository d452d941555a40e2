#include "runtime/flow/preparation.h"

#include "runtime/flow/fifo.h"
#include "runtime/flow/reach.h"
#include "runtime/sdf/sdf.h"

static bool solve(struct qosprof_flow *flow, struct sdf_solution *solution)
{
    const char **names = flow_allocate(flow, flow->actor_count, sizeof *names);
    struct sdf_channel *channels = flow_allocate(flow, flow->channel_count, sizeof *channels);
    struct sdf_requirement *required = flow_allocate(flow, flow->channel_count, sizeof *required);
    struct sdf_graph graph = {names, flow->actor_count, channels, flow->channel_count, required, 0};
    struct sdf_error error;

    if (!names || !channels || !required)
        return false;
    for (size_t i = 0; i < flow->actor_count; i++)
        names[i] = flow->actors[i]->name;
    for (size_t i = 0; i < flow->channel_count; i++) {
        const struct channel *own = &flow->channels[i];
        channels[i] = (struct sdf_channel){own->name,    own->from->index, own->to->index,
                                           own->produce, own->consume,     own->initial};
        if (own->tokens_per_second > 0)
            required[graph.requirement_count++] =
                (struct sdf_requirement){true, i, own->tokens_per_second};
    }
    if (sdf_solve(&graph, &flow->arena, solution, &error))
        return true;
    flow_fail(flow, "%s", error.message);
    return false;
}

static bool take_figures(struct qosprof_flow *flow, const struct sdf_solution *solution)
{
    for (size_t i = 0; i < flow->channel_count; i++)
        flow->channels[i].tokens_per_iteration = solution->channels[i].tokens_per_iteration;
    for (size_t i = 0; i < flow->actor_count; i++) {
        struct actor *actor = flow->actors[i];
        actor->repetitions = solution->actors[i].repetitions;
        actor->budget_ns = solution->actors[i].budget_ns;
        if (actor->is_paced && !(actor->budget_ns > 0)) {
            flow_fail(flow,
                      "actor '%s' is paced, but has no rate; expected qosprof_flow_require on a "
                      "channel that is connected to it",
                      actor->name);
            return false;
        }
    }
    return true;
}

static void find_order(struct qosprof_flow *flow, const struct sdf_solution *solution)
{
    size_t count = 0;

    for (size_t i = 0; i < solution->step_count; i++) {
        size_t actor = solution->steps[i].actor;
        if (actor != SDF_NONE && !flow->marks[actor]) {
            flow->marks[actor] = true;
            flow->order[count++] = flow->actors[actor];
        }
    }
}

static void add_port(struct actor *actor, size_t place, const struct channel *channel,
                     struct actor *peer, uint64_t rate)
{
    actor->ports[place] =
        (struct port){.channel = channel, .peer = peer, .step_bytes = rate * channel->token_bytes};
    actor->rates[place] = rate;
}

static bool add_ports(struct qosprof_flow *flow)
{
    size_t *inputs = flow_allocate(flow, flow->actor_count, sizeof *inputs);
    size_t *outputs = flow_allocate(flow, flow->actor_count, sizeof *outputs);

    if (!inputs || !outputs)
        return false;
    for (size_t i = 0; i < flow->actor_count; i++) {
        struct actor *actor = flow->actors[i];
        size_t count = actor->input_count + actor->output_count;
        actor->ports = flow_allocate(flow, count, sizeof *actor->ports);
        actor->cursors = flow_allocate(flow, count, sizeof *actor->cursors);
        actor->rates = flow_allocate(flow, count, sizeof *actor->rates);
        if (!actor->ports || !actor->cursors || !actor->rates)
            return false;
    }
    for (size_t i = 0; i < flow->channel_count; i++) {
        const struct channel *channel = &flow->channels[i];
        struct actor *from = channel->from;
        struct actor *to = channel->to;
        add_port(to, inputs[to->index]++, channel, from, channel->consume);
        add_port(from, from->input_count + outputs[from->index]++, channel, to, channel->produce);
    }
    return true;
}

/* An actor's stage is the length of the longest path to it that follows the schedule, from 1. */
static void find_stages(const struct qosprof_flow *flow, size_t *stages)
{
    for (size_t i = 0; i < flow->actor_count; i++) {
        const struct actor *actor = flow->order[i];
        size_t latest = 0;
        for (size_t j = 0; j < actor->input_count; j++)
            if (stages[actor->ports[j].peer->index] > latest)
                latest = stages[actor->ports[j].peer->index];
        stages[actor->index] = latest + 1;
    }
}

/* In batches: one being written and one being read. A channel that bypasses stages also holds what
 * those are working on, or it would keep them from working at the same time. */
static uint64_t depth(const struct qosprof_flow *flow, size_t from_stage, size_t to_stage)
{
    size_t span = to_stage > from_stage ? to_stage - from_stage : 1;

    return 1 + (span < flow->worker_count ? span : flow->worker_count);
}

static bool open_fifos(struct qosprof_flow *flow)
{
    size_t *stages = flow_allocate(flow, flow->actor_count, sizeof *stages);

    if (!stages)
        return false;
    find_stages(flow, stages);
    if (flow->max_batch < flow->batch)
        flow->max_batch = flow->batch;
    for (size_t i = 0; i < flow->channel_count; i++) {
        struct channel *channel = &flow->channels[i];
        if (!fifo_open(flow, channel,
                       depth(flow, stages[channel->from->index], stages[channel->to->index])))
            return false;
    }
    return true;
}

static void aim_ports(struct actor *actor)
{
    for (size_t i = 0; i < actor->input_count + actor->output_count; i++) {
        const struct channel *channel = actor->ports[i].channel;
        actor->ports[i].ring_end = channel->ring + channel->ring_bytes;
        actor->cursors[i] = i < actor->input_count ? fifo_first_read(channel) : channel->ring;
    }
}

bool preparation_make(struct qosprof_flow *flow)
{
    struct sdf_solution solution;

    flow->order = flow_allocate(flow, flow->actor_count, sizeof(struct actor *));
    flow->queue = flow_allocate(flow, flow->actor_count, sizeof(struct actor *));
    flow->marks = flow_allocate(flow, flow->actor_count, sizeof *flow->marks);
    if (flow->has_failed || !solve(flow, &solution) || !take_figures(flow, &solution))
        return false;
    find_order(flow, &solution);
    if (!add_ports(flow) || !open_fifos(flow))
        return false;
    for (size_t i = 0; i < flow->actor_count; i++)
        aim_ports(flow->actors[i]);
    reach_find_ends(flow);
    return true;
}
