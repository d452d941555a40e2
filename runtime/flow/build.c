/* The calls that describe a graph. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/flow/graph.h"
#include "runtime/flow/heap-arena.h"

static void *or_fail(struct qosprof_flow *flow, void *memory)
{
    if (!memory)
        flow_fail(flow, "there is no memory for the graph");
    return memory;
}

void *flow_allocate(struct qosprof_flow *flow, size_t count, size_t size)
{
    char *memory =
        arena_allocate(&flow->arena, count * size / FLOW_LINE_BYTES + 2, FLOW_LINE_BYTES);

    return or_fail(flow, memory ? memory + -(uintptr_t)memory % FLOW_LINE_BYTES : NULL);
}

/* NULL if the flow fails. */
static const char *keep_name(struct qosprof_flow *flow, const char *name, const char *call)
{
    size_t length = name ? strnlen(name, FLOW_MAX_NAME_BYTES + 1) : 0;

    if (length >= 1 && length <= FLOW_MAX_NAME_BYTES)
        return or_fail(flow, arena_copy(&flow->arena, name, length));
    flow_fail(flow, "%s: found %s; expected a name of 1 to %d bytes", call,
              length ? "a longer name" : "no name", FLOW_MAX_NAME_BYTES);
    return NULL;
}

/* The key under which the name is kept in the table, or would be. */
static uint64_t name_key(const struct table *names, const char *name)
{
    uint64_t key = hash_text(name);

    while (table_get(names, key) && strcmp(table_get(names, key), name) != 0)
        key++;
    return key;
}

static bool is_taken(const struct table *names, const char *name)
{
    return table_get(names, name_key(names, name)) != NULL;
}

static bool take_name(struct qosprof_flow *flow, struct table *names, const char *name,
                      const char *kind)
{
    if (!name)
        return false;
    if (is_taken(names, name)) {
        flow_fail(flow, "found two %ss named '%s'; expected names that differ", kind, name);
        return false;
    }
    return table_put(names, name_key(names, name), (void *)name, &flow->arena) ||
           or_fail(flow, NULL);
}

struct qosprof_flow *qosprof_flow_create(const char *name)
{
    struct qosprof_flow *flow = aligned_alloc(alignof(struct qosprof_flow), sizeof *flow);

    if (!flow)
        return NULL;
    *flow = (struct qosprof_flow){
        .arena = heap_arena(),
        .batch = 1,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    name = keep_name(flow, name, __func__);
    flow->name = name ? name : "";
    return flow;
}

int qosprof_flow_actor(struct qosprof_flow *flow, const char *name, qosprof_fire *fire, void *state)
{
    if (!flow_is_building(flow, __func__))
        return -1;
    name = keep_name(flow, name, __func__);
    if (!take_name(flow, &flow->actor_names, name, "actor"))
        return -1;
    if (!fire)
        return flow_fail(flow, "actor '%s': found NULL; expected a function", name);
    if (flow->actor_count == FLOW_MAX_ACTORS)
        return flow_fail(flow, "actor '%s' is past the limit of %d actors", name, FLOW_MAX_ACTORS);

    struct actor *actor = flow_allocate(flow, 1, sizeof *actor);
    struct actor **actors = arena_grow(&flow->arena, flow->actors, flow->actor_count,
                                       &flow->actor_capacity, sizeof(struct actor *));
    if (!actor || !or_fail(flow, actors))
        return -1;
    *actor = (struct actor){.name = name,
                            .fire = fire,
                            .state = state,
                            .index = flow->actor_count,
                            .worker = FLOW_UNPLACED};
    flow->actors = actors;
    actors[flow->actor_count] = actor;
    return (int)flow->actor_count++;
}

static const char *default_name(struct qosprof_flow *flow, int from, int to)
{
    const char *name =
        arena_format(&flow->arena, "%s->%s", flow->actors[from]->name, flow->actors[to]->name);

    while (name && is_taken(&flow->channel_names, name))
        name = arena_format(&flow->arena, "%s#%zu", name, flow->channel_count);
    return or_fail(flow, (void *)name);
}

int qosprof_flow_channel(struct qosprof_flow *flow, int from, size_t produce, int to,
                         size_t consume, size_t token_bytes)
{
    if (!flow_is_building(flow, __func__) || !flow_has_actor(flow, from, __func__) ||
        !flow_has_actor(flow, to, __func__))
        return -1;
    const char *name = default_name(flow, from, to);
    if (!take_name(flow, &flow->channel_names, name, "channel"))
        return -1;
    if (flow->channel_count == FLOW_MAX_CHANNELS)
        return flow_fail(flow, "channel '%s' is past the limit of %d channels", name,
                         FLOW_MAX_CHANNELS);

    struct channel *channels = arena_grow(&flow->arena, flow->channels, flow->channel_count,
                                          &flow->channel_capacity, sizeof *channels);
    if (!or_fail(flow, channels))
        return -1;
    flow->channels = channels;
    channels[flow->channel_count] = (struct channel){
        .name = name,
        .from = flow->actors[from],
        .to = flow->actors[to],
        .produce = produce,
        .consume = consume,
        .token_bytes = token_bytes,
    };
    flow->actors[from]->output_count++;
    flow->actors[to]->input_count++;
    return (int)flow->channel_count++;
}

/* These two give NULL if the call is refused. */
static struct channel *channel_to_change(struct qosprof_flow *flow, int channel, const char *call)
{
    if (!flow_is_building(flow, call))
        return NULL;
    if (channel >= 0 && (size_t)channel < flow->channel_count)
        return &flow->channels[channel];
    flow_fail(flow, "%s: found channel %d; expected a number that qosprof_flow_channel returned",
              call, channel);
    return NULL;
}

static struct actor *actor_to_change(struct qosprof_flow *flow, int actor, const char *call)
{
    return flow_is_building(flow, call) && flow_has_actor(flow, actor, call) ? flow->actors[actor]
                                                                             : NULL;
}

/* The table keeps the names that channels have given up too, so that no default one comes twice. */
static bool was_given_up(const struct qosprof_flow *flow, const char *name)
{
    if (!is_taken(&flow->channel_names, name))
        return false;
    for (size_t i = 0; i < flow->channel_count; i++)
        if (strcmp(flow->channels[i].name, name) == 0)
            return false;
    return true;
}

int qosprof_flow_name_channel(struct qosprof_flow *flow, int channel, const char *name)
{
    struct channel *found = channel_to_change(flow, channel, __func__);

    name = found ? keep_name(flow, name, __func__) : NULL;
    if (!name)
        return -1;
    if (strcmp(name, found->name) != 0 && !was_given_up(flow, name) &&
        !take_name(flow, &flow->channel_names, name, "channel"))
        return -1;
    found->name = name;
    return 0;
}

int qosprof_flow_initial(struct qosprof_flow *flow, int channel, size_t count, const void *tokens)
{
    struct channel *found = channel_to_change(flow, channel, __func__);
    void *copy = NULL;

    if (!found)
        return -1;
    if (count > FLOW_MAX_FIFO_BYTES / (found->token_bytes ? found->token_bytes : 1))
        return flow_fail(flow, "channel '%s': %zu initial tokens are past the limit of %d GiB",
                         found->name, count, (int)(FLOW_MAX_FIFO_BYTES >> 30));
    if (tokens) {
        copy = or_fail(flow, arena_allocate(&flow->arena, count, found->token_bytes));
        if (!copy)
            return -1;
        memcpy(copy, tokens, count * found->token_bytes);
    }
    found->initial = count;
    found->initial_tokens = copy;
    return 0;
}

int qosprof_flow_require(struct qosprof_flow *flow, int channel, double tokens_per_second)
{
    struct channel *found = channel_to_change(flow, channel, __func__);

    if (!found)
        return -1;
    if (!(tokens_per_second > 0 && isfinite(tokens_per_second)))
        return flow_fail(flow,
                         "channel '%s' requires %g tokens a second; expected a number above 0",
                         found->name, tokens_per_second);
    found->tokens_per_second = tokens_per_second;
    if (!flow->counted_channel)
        flow->counted_channel = (size_t)channel + 1;
    return 0;
}

int qosprof_flow_pace(struct qosprof_flow *flow, int actor)
{
    struct actor *found = actor_to_change(flow, actor, __func__);

    if (!found)
        return -1;
    found->is_paced = true;
    flow->is_paced = true;
    return 0;
}

int qosprof_flow_cost(struct qosprof_flow *flow, int actor, double ns)
{
    struct actor *found = actor_to_change(flow, actor, __func__);

    if (!found)
        return -1;
    if (!(ns > 0 && ns <= 1e15))
        return flow_fail(flow, "actor '%s' costs %g ns; expected a number above 0, up to 1e15",
                         found->name, ns);
    found->cost_ns = ns;
    return 0;
}

int qosprof_flow_workers(struct qosprof_flow *flow, unsigned count)
{
    if (!flow_is_building(flow, __func__))
        return -1;
    if (count > FLOW_MAX_WORKERS)
        return flow_fail(flow, "%s: found %u; expected 0 to %d", __func__, count, FLOW_MAX_WORKERS);
    flow->wanted_workers = count;
    return 0;
}

int qosprof_flow_max_batch(struct qosprof_flow *flow, unsigned iterations)
{
    if (!flow_is_building(flow, __func__))
        return -1;
    if (iterations < 1 || iterations > FLOW_MAX_BATCH)
        return flow_fail(flow, "%s: found %u; expected 1 to %d", __func__, iterations,
                         FLOW_MAX_BATCH);
    flow->max_batch = iterations;
    return 0;
}
