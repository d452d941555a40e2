#include "runtime/flow/mapping.h"

#include <stdlib.h>

/* A batch that takes less than this gains nothing from a second core. */
static const double least_shared_ns = 2e3;

struct load {
    double ns; /* an iteration */
    struct actor *actor;
};

static int heavier_first(const void *left, const void *right)
{
    const struct load *a = left;
    const struct load *b = right;

    if (a->ns != b->ns)
        return a->ns > b->ns ? -1 : 1;
    return a->actor->index < b->actor->index ? -1 : 1;
}

/* Of the actors that have an estimate; 0 if none has. */
static double mean_load_ns(const struct qosprof_flow *flow)
{
    double sum_ns = 0;
    size_t count = 0;

    for (size_t i = 0; i < flow->actor_count; i++) {
        sum_ns += flow->actors[i]->cost_ns * (double)flow->actors[i]->repetitions;
        count += flow->actors[i]->cost_ns > 0;
    }
    return count ? sum_ns / (double)count : 0;
}

static size_t lightest(const double *loads_ns, size_t count)
{
    size_t best = 0;

    for (size_t i = 1; i < count; i++)
        if (loads_ns[i] < loads_ns[best])
            best = i;
    return best;
}

/* Graham's rule: the heaviest actor that is left goes to the worker with the least so far. */
static bool balance(struct qosprof_flow *flow, double unknown_ns)
{
    struct load *loads = flow_allocate(flow, flow->actor_count, sizeof *loads);
    double *workers_ns = flow_allocate(flow, flow->worker_count, sizeof *workers_ns);
    size_t count = 0;

    if (!loads || !workers_ns)
        return false;
    for (size_t i = 0; i < flow->actor_count; i++) {
        struct actor *actor = flow->actors[i];
        double ns = actor->cost_ns > 0 ? actor->cost_ns * (double)actor->repetitions : unknown_ns;
        if (actor->worker == FLOW_UNPLACED)
            loads[count++] = (struct load){ns, actor};
        else
            workers_ns[actor->worker] += ns;
    }
    qsort(loads, count, sizeof *loads, heavier_first);
    for (size_t i = 0; i < count; i++) {
        size_t worker = lightest(workers_ns, flow->worker_count);
        loads[i].actor->worker = worker;
        workers_ns[worker] += loads[i].ns;
    }
    return true;
}

/* With nothing known, neighbours stay together, so that few tokens cross between cores. */
static void cut_evenly(struct qosprof_flow *flow, size_t workers)
{
    size_t used = workers < flow->actor_count ? workers : flow->actor_count;

    for (size_t i = 0; i < flow->actor_count; i++)
        if (flow->order[i]->worker == FLOW_UNPLACED)
            flow->order[i]->worker = i * used / flow->actor_count;
}

/* Only if every actor has an estimate, and the user has left the workers to us. */
static bool is_too_light_to_share(const struct qosprof_flow *flow, double mean_ns)
{
    for (size_t i = 0; i < flow->actor_count; i++)
        if (flow->actors[i]->cost_ns == 0 || flow->actors[i]->worker != FLOW_UNPLACED)
            return false;
    return !flow->wanted_workers &&
           mean_ns * (double)flow->actor_count * flow->batch < least_shared_ns;
}

bool mapping_make(struct qosprof_flow *flow)
{
    for (size_t i = 0; i < flow->actor_count; i++) {
        size_t worker = flow->actors[i]->worker;
        if (worker != FLOW_UNPLACED && worker >= flow->worker_count) {
            flow_fail(flow, "actor '%s': found worker %zu; expected 0 to %zu",
                      flow->actors[i]->name, worker, flow->worker_count - 1);
            return false;
        }
    }
    double mean_ns = mean_load_ns(flow);
    if (is_too_light_to_share(flow, mean_ns))
        cut_evenly(flow, 1);
    else if (mean_ns > 0)
        return balance(flow, mean_ns);
    else
        cut_evenly(flow, flow->worker_count);
    return true;
}
