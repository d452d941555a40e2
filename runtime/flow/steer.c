/* Changes to a running flow. Each is a store and a new epoch, which workers notice between firings.
 */
#include "runtime/flow/worker.h"

static void announce(struct qosprof_flow *flow)
{
    flow->epoch++;
    workers_wake_all(flow);
}

void flow_set_timing(struct qosprof_flow *flow, enum flow_timing timing)
{
    flow->timing = timing;
    flow->epoch++;
}

/* No batch can be why all the workers sleep, so none is woken. */
void flow_set_batch(struct qosprof_flow *flow, unsigned iterations)
{
    flow->batch = iterations;
    flow->epoch++;
}

void flow_move(struct qosprof_flow *flow, size_t actor, size_t worker)
{
    struct worker *target = &flow->workers[worker];

    if (atomic_exchange(&flow->actors[actor]->worker, worker) == worker)
        return;
    flow->epoch++;
    worker_wake(target);

    struct worker *holder = flow->actors[actor]->holder;
    if (holder && holder != target) {
        pthread_mutex_lock(&flow->lock);
        if (flow->phase == PHASE_RUNNING)
            worker_lend_cpu(holder, target->cpu);
        pthread_mutex_unlock(&flow->lock);
    }
}

void flow_suspend(struct qosprof_flow *flow, enum flow_suspender who)
{
    flow->suspensions++;
    flow->suspenders |= (unsigned)who;
    flow->epoch++;
}

void flow_resume(struct qosprof_flow *flow, enum flow_suspender who)
{
    flow->suspenders &= ~(unsigned)who;
    announce(flow);
}

int qosprof_flow_batch(struct qosprof_flow *flow, unsigned iterations)
{
    if (!flow_is_usable(flow))
        return -1;
    unsigned limit = flow->phase == PHASE_BUILDING ? FLOW_MAX_BATCH : flow->max_batch;
    if (iterations < 1 || iterations > limit)
        return flow_refuse(flow, "%s: found %u; expected 1 to %u%s", __func__, iterations, limit,
                           limit == FLOW_MAX_BATCH ? "" : ", which qosprof_flow_max_batch sets");
    flow_set_batch(flow, iterations);
    return 0;
}

int qosprof_flow_place(struct qosprof_flow *flow, int actor, unsigned worker)
{
    if (!flow_has_actor(flow, actor, __func__))
        return -1;
    bool is_building = flow->phase == PHASE_BUILDING;
    size_t count = is_building ? FLOW_MAX_WORKERS : flow->worker_count;
    if (worker >= count)
        return flow_refuse(flow, "actor '%s': found worker %u; expected 0 to %zu",
                           flow->actors[actor]->name, worker, count - 1);
    if (is_building)
        flow->actors[actor]->worker = worker;
    else
        flow_move(flow, (size_t)actor, worker);
    return 0;
}

static bool user_has_suspended(const struct qosprof_flow *flow)
{
    return flow->suspenders & FLOW_BY_USER && !flow->is_stopping;
}

/* Looking now and then spares each component the cost of telling. */
int qosprof_flow_suspend(struct qosprof_flow *flow)
{
    static const struct timespec a_moment = {0, 50000};

    if (!flow_is_usable(flow))
        return -1;
    flow_suspend(flow, FLOW_BY_USER);
    if (worker_is_caller(NULL) || flow_in_handler)
        return 0;
    for (size_t i = 0; i < flow->actor_count; i++)
        while (flow->actors[i]->holder && user_has_suspended(flow))
            nanosleep(&a_moment, NULL);
    if (flow->is_stopping && flow->phase != PHASE_BUILDING)
        return flow_refuse(flow, "%s: flow '%s' has been stopped, which overrules a suspension",
                           __func__, flow->name);
    return 0;
}

int qosprof_flow_resume(struct qosprof_flow *flow)
{
    if (!flow_is_usable(flow))
        return -1;
    flow_resume(flow, FLOW_BY_USER);
    return 0;
}

void qosprof_flow_stop(struct qosprof_flow *flow)
{
    if (!flow)
        return;
    flow->is_stopping = true;
    announce(flow);
}

void qosprof_flow_cancel(struct qosprof_flow *flow)
{
    if (!flow)
        return;
    flow->is_over = true;
    announce(flow);
}
