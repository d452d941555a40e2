/* A flow's life: its start, its end and its memory. */
#include <stdlib.h>

#include "runtime/common/time-ns.h"
#include "runtime/flow/fifo.h"
#include "runtime/flow/mapping.h"
#include "runtime/flow/preparation.h"
#include "runtime/flow/worker.h"

_Thread_local bool flow_in_handler;

int flow_observe(struct qosprof_flow *flow, const struct flow_observer *observer)
{
    if (!flow_is_building(flow, "monitoring"))
        return -1;
    if (flow->has_observer)
        return flow_refuse(flow, "flow '%s' has a monitor already; expected one", flow->name);
    flow->observer = *observer;
    flow->has_observer = true;
    return 0;
}

static void enter_phase(struct qosprof_flow *flow, enum flow_phase phase)
{
    pthread_mutex_lock(&flow->lock);
    flow->phase = phase;
    pthread_cond_broadcast(&flow->changed);
    pthread_mutex_unlock(&flow->lock);
}

static void dismiss_workers(struct qosprof_flow *flow)
{
    enter_phase(flow, PHASE_DISMISSED);
    for (size_t i = 0; i < flow->thread_count; i++)
        pthread_join(flow->workers[i].thread, NULL);
}

int qosprof_flow_start(struct qosprof_flow *flow)
{
    if (flow_in_handler)
        return flow_refuse(flow, "%s: a monitor's handler cannot start a flow", __func__);
    if (!flow_is_building(flow, __func__) || !workers_create(flow) || !preparation_make(flow) ||
        !mapping_make(flow))
        return -1;
    if (!workers_launch(flow)) {
        flow->is_over = true;
        dismiss_workers(flow);
        return -1;
    }
    enter_phase(flow, PHASE_STARTING);
    if (flow->observer.started)
        flow->observer.started(flow->observer.data, flow);
    flow->start_ns = read_time_ns(CLOCK_MONOTONIC);
    enter_phase(flow, PHASE_RUNNING);
    return 0;
}

static void finish(struct qosprof_flow *flow)
{
    bool is_running = flow->phase == PHASE_RUNNING;

    if (flow->was_awaited)
        return;
    pthread_mutex_lock(&flow->lock);
    while (is_running && flow->done_workers < flow->thread_count)
        pthread_cond_wait(&flow->changed, &flow->lock);
    pthread_mutex_unlock(&flow->lock);
    flow->was_awaited = true;
    if (flow->observer.finished)
        flow->observer.finished(flow->observer.data, flow);
    if (is_running)
        dismiss_workers(flow);
}

int qosprof_flow_wait(struct qosprof_flow *flow)
{
    if (!flow)
        return -1;
    if (worker_is_caller(flow))
        return flow_refuse(flow, "%s: an actor cannot wait for its own flow", __func__);
    if (flow_in_handler)
        return flow_refuse(flow, "%s: a monitor's handler cannot wait for a flow", __func__);
    if (flow->phase == PHASE_BUILDING)
        flow_fail(flow, "%s: flow '%s' has not been started", __func__, flow->name);
    finish(flow);
    return flow->has_failed ? -1 : 0;
}

int qosprof_flow_run(struct qosprof_flow *flow)
{
    return qosprof_flow_start(flow) == 0 ? qosprof_flow_wait(flow) : -1;
}

void qosprof_flow_destroy(struct qosprof_flow *flow)
{
    if (!flow)
        return;
    qosprof_flow_cancel(flow);
    if (worker_is_caller(flow)) {
        flow_fail(flow, "%s: an actor cannot destroy its own flow", __func__);
        return;
    }
    if (flow_in_handler) {
        flow_fail(flow, "%s: a monitor's handler cannot destroy a flow", __func__);
        return;
    }
    finish(flow);
    for (size_t i = 0; i < flow->channel_count; i++)
        fifo_close(&flow->channels[i]);
    arena_release(&flow->arena);
    pthread_cond_destroy(&flow->changed);
    pthread_mutex_destroy(&flow->lock);
    free(flow);
}
