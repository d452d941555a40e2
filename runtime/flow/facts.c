/* What a flow tells its user and its monitor. */
#include "runtime/flow/stopwatch.h"

enum flow_state flow_state(const struct qosprof_flow *flow)
{
    if (flow->phase == PHASE_BUILDING)
        return FLOW_BUILDING;
    if (flow->is_over)
        return FLOW_ENDED;
    if (flow->is_stopping)
        return FLOW_DRAINING;
    if (flow->suspenders)
        return FLOW_SUSPENDED;
    return flow->ended_actors ? FLOW_DRAINING : FLOW_RUNNING;
}

const char *flow_name(const struct qosprof_flow *flow)
{
    return flow->name;
}

static const struct channel *counted_channel(const struct qosprof_flow *flow)
{
    size_t number = flow->counted_channel ? flow->counted_channel : flow->channel_count;

    return number ? &flow->channels[number - 1] : NULL;
}

struct flow_facts flow_facts(const struct qosprof_flow *flow)
{
    const struct channel *counted = counted_channel(flow);

    return (struct flow_facts){
        .actor_count = flow->actor_count,
        .channel_count = flow->channel_count,
        .worker_count = flow->worker_count,
        .tokens_per_second = counted ? counted->tokens_per_second : 0,
        .tokens_per_iteration = counted ? counted->tokens_per_iteration : 1,
        .is_paced = flow->is_paced,
        .batch = flow->batch,
        .max_batch = flow->max_batch,
    };
}

uint64_t flow_token_count(const struct qosprof_flow *flow)
{
    const struct channel *counted = counted_channel(flow);

    return counted ? counted->to->fired * counted->consume : flow->actors[0]->fired;
}

struct flow_pacing flow_pacing(const struct qosprof_flow *flow)
{
    return (struct flow_pacing){flow->pace_waits, flow->pace_lost_ns, flow->suspensions};
}

struct flow_actor_facts flow_actor_facts(const struct qosprof_flow *flow, size_t actor)
{
    const struct actor *found = flow->actors[actor];

    return (struct flow_actor_facts){
        .name = found->name,
        .fire = found->fire,
        .repetitions = found->repetitions,
        .budget_ns = found->budget_ns,
        .worker = found->worker,
        .is_firing = found->holder != NULL,
        .firings = found->fired,
        .times = stopwatch_sums(found),
    };
}

struct flow_channel_facts flow_channel_facts(const struct qosprof_flow *flow, size_t channel)
{
    const struct channel *found = &flow->channels[channel];

    return (struct flow_channel_facts){
        .name = found->name,
        .from = found->from->index,
        .to = found->to->index,
        .memory = found->ring,
        .memory_bytes = found->mapped_bytes,
        .bytes_per_iteration = found->tokens_per_iteration * found->token_bytes,
    };
}

struct flow_worker_facts flow_worker_facts(const struct qosprof_flow *flow, size_t worker)
{
    const struct worker *found = &flow->workers[worker];

    return (struct flow_worker_facts){found->cpu, found->thread_id, found->cpu_clock};
}

static bool has_started(const struct qosprof_flow *flow)
{
    return flow && flow->phase != PHASE_BUILDING;
}

static const struct actor *started_actor(const struct qosprof_flow *flow, int actor)
{
    return has_started(flow) && (size_t)actor < flow->actor_count ? flow->actors[actor] : NULL;
}

uint64_t qosprof_flow_repetitions(const struct qosprof_flow *flow, int actor)
{
    const struct actor *found = started_actor(flow, actor);

    return found ? found->repetitions : 0;
}

uint64_t qosprof_flow_firings(const struct qosprof_flow *flow, int actor)
{
    const struct actor *found = started_actor(flow, actor);

    return found ? found->fired : 0;
}

/* The consumer is read first, so that the result is never negative. */
uint64_t qosprof_flow_tokens(const struct qosprof_flow *flow, int channel)
{
    if (!has_started(flow) || (size_t)channel >= flow->channel_count)
        return 0;
    const struct channel *found = &flow->channels[channel];
    uint64_t taken = found->to->fired;

    return channel_fill(found, found->from->fired, taken);
}

unsigned qosprof_flow_worker_count(const struct qosprof_flow *flow)
{
    return has_started(flow) ? (unsigned)flow->worker_count : 0;
}

int qosprof_flow_worker_of(const struct qosprof_flow *flow, int actor)
{
    const struct actor *found = started_actor(flow, actor);

    return found ? (int)found->worker : -1;
}
