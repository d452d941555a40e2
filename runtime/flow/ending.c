#include "runtime/flow/ending.h"

#include "runtime/flow/reach.h"
#include "runtime/flow/worker.h"

static bool may_be_endless(const struct actor *actor)
{
    return !actor->is_finite && !actor->is_unwanted;
}

static bool has_endless_input(const struct actor *actor)
{
    for (size_t i = 0; i < actor->input_count; i++)
        if (may_be_endless(actor->ports[i].peer))
            return true;
    return false;
}

static void dismiss_unwanted(struct qosprof_flow *flow)
{
    reach_mark_wanted(flow);
    for (size_t i = 0; i < flow->actor_count; i++) {
        struct actor *actor = flow->actors[i];
        if (!flow->marks[i] && may_be_endless(actor)) {
            actor->is_unwanted = true;
            /* GCC 12 makes a plain load of an atomic that is itself a subscript. */
            worker_wake(&flow->workers[atomic_load(&actor->worker)]);
        }
    }
}

void ending_end_actor(struct qosprof_flow *flow, struct actor *actor)
{
    pthread_mutex_lock(&flow->lock);
    actor->has_ended = true;
    reach_mark_finite(flow, actor);
    if (has_endless_input(actor))
        dismiss_unwanted(flow);
    bool is_last = ++flow->ended_actors == flow->actor_count;
    pthread_mutex_unlock(&flow->lock);
    if (is_last)
        qosprof_flow_cancel(flow);
}
