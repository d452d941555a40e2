/* A flow's one failure, and each thread's last refusal. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "runtime/flow/graph.h"
#include "runtime/flow/worker.h"

static _Thread_local char refusal[FLOW_ERROR_BYTES];

static void keep_first_failure(struct qosprof_flow *flow, const char *text)
{
    pthread_mutex_lock(&flow->lock);
    if (!flow->has_failed) {
        snprintf(flow->error, sizeof flow->error, "%s", text);
        flow->has_failed = true;
    }
    pthread_mutex_unlock(&flow->lock);
}

int flow_fail(struct qosprof_flow *flow, const char *format, ...)
{
    char text[FLOW_ERROR_BYTES];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    keep_first_failure(flow, text);
    return -1;
}

int flow_refuse(struct qosprof_flow *flow, const char *format, ...)
{
    char text[FLOW_ERROR_BYTES];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (flow && flow->phase == PHASE_BUILDING)
        keep_first_failure(flow, text);
    else
        memcpy(refusal, text, sizeof refusal);
    return -1;
}

int qosprof_flow_fail(const struct qosprof_firing *firing, const char *format, ...)
{
    char text[FLOW_ERROR_BYTES];
    va_list arguments;

    /* A test of the actor may have made the firing. */
    if (!firing->flow)
        return QOSPROF_FLOW_FAILED;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    flow_fail(firing->flow, "actor '%s' failed in firing %llu: %s", firing_actor(firing)->name,
              (unsigned long long)firing->number, text);
    qosprof_flow_cancel(firing->flow);
    return QOSPROF_FLOW_FAILED;
}

const char *qosprof_flow_error(const struct qosprof_flow *flow)
{
    if (!flow)
        return "there is no memory for a flow";
    if (flow->has_failed)
        return flow->error;
    return flow->phase == PHASE_BUILDING ? "" : refusal;
}

bool flow_is_usable(const struct qosprof_flow *flow)
{
    return flow && !(flow->has_failed && flow->phase == PHASE_BUILDING);
}

bool flow_is_building(struct qosprof_flow *flow, const char *call)
{
    if (!flow_is_usable(flow))
        return false;
    if (flow->phase == PHASE_BUILDING && !flow->was_awaited)
        return true;
    flow_refuse(flow, "%s: flow '%s' has started; expected this call before that", call,
                flow->name);
    return false;
}

bool flow_has_actor(struct qosprof_flow *flow, int actor, const char *call)
{
    if (!flow_is_usable(flow))
        return false;
    if (actor >= 0 && (size_t)actor < flow->actor_count)
        return true;
    flow_refuse(flow, "%s: found actor %d; expected a number that qosprof_flow_actor returned",
                call, actor);
    return false;
}
