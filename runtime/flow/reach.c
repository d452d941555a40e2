#include "runtime/flow/reach.h"

#include <string.h>

enum direction {
    DOWNSTREAM,
    UPSTREAM,
};

/* Whether the search goes on from this actor. It must not say so twice. */
typedef bool visitor(struct qosprof_flow *flow, struct actor *actor);

static bool mark_live(struct qosprof_flow *flow, struct actor *actor)
{
    if (flow->marks[actor->index] || actor->has_ended)
        return false;
    flow->marks[actor->index] = true;
    return true;
}

static bool mark_finite(struct qosprof_flow *flow, struct actor *actor)
{
    bool is_new = !actor->is_finite;

    (void)flow;
    actor->is_finite = true;
    return is_new;
}

/* Returns whether the first actor was new. */
static bool flood(struct qosprof_flow *flow, struct actor *first, enum direction direction,
                  visitor *visit)
{
    size_t count = 0;

    if (!visit(flow, first))
        return false;
    for (flow->queue[count++] = first; count > 0;) {
        const struct actor *actor = flow->queue[--count];
        const struct port *ports = actor->ports + (direction == UPSTREAM ? 0 : actor->input_count);
        size_t port_count = direction == UPSTREAM ? actor->input_count : actor->output_count;

        for (size_t i = 0; i < port_count; i++)
            if (visit(flow, ports[i].peer))
                flow->queue[count++] = ports[i].peer;
    }
    return true;
}

static void clear_marks(struct qosprof_flow *flow)
{
    memset(flow->marks, 0, flow->actor_count * sizeof *flow->marks);
}

static bool *end_flag(struct actor *actor, enum direction direction)
{
    return direction == DOWNSTREAM ? &actor->is_source : &actor->is_outlet;
}

/* No earlier flood reaches an actor that begins one. So it is a root unless a later flood does. */
static void find_roots(struct qosprof_flow *flow, enum direction direction)
{
    clear_marks(flow);
    for (size_t i = 0; i < flow->actor_count; i++)
        *end_flag(flow->actors[i], direction) = flood(flow, flow->actors[i], direction, mark_live);
    clear_marks(flow);
    for (size_t i = flow->actor_count; i-- > 0;) {
        bool *is_root = end_flag(flow->actors[i], direction);
        *is_root = *is_root && flood(flow, flow->actors[i], direction, mark_live);
    }
}

void reach_find_ends(struct qosprof_flow *flow)
{
    find_roots(flow, DOWNSTREAM);
    find_roots(flow, UPSTREAM);
}

void reach_mark_finite(struct qosprof_flow *flow, struct actor *actor)
{
    flood(flow, actor, DOWNSTREAM, mark_finite);
}

void reach_mark_wanted(struct qosprof_flow *flow)
{
    clear_marks(flow);
    for (size_t i = 0; i < flow->actor_count; i++)
        if (flow->actors[i]->is_outlet || flow->actors[i]->is_finite)
            flood(flow, flow->actors[i], UPSTREAM, mark_live);
}
