#include "runtime/flow/component.h"

#include "runtime/flow/ending.h"
#include "runtime/flow/fifo.h"
#include "runtime/flow/pacing.h"
#include "runtime/flow/stopwatch.h"

struct actor_firing {
    struct qosprof_firing seen;
    const struct actor *actor;
};

const struct actor *firing_actor(const struct qosprof_firing *firing)
{
    return ((const struct actor_firing *)firing)->actor;
}

/* At most `count`. The producer's end is read first, so that no last token is missed. */
static uint64_t firings_with_tokens(const struct actor *actor, uint64_t fired, uint64_t count,
                                    bool *has_run_dry)
{
    for (size_t i = 0; i < actor->input_count && count > 0; i++) {
        const struct port *port = &actor->ports[i];
        bool is_final = port->peer->has_ended;
        uint64_t tokens = channel_fill(port->channel, port->peer->fired, fired);

        if (tokens < count * port->channel->consume)
            count = tokens / port->channel->consume;
        *has_run_dry = is_final && count == 0;
    }
    return count;
}

/* Room for one iteration is enough to rule out a deadlock, so a smaller batch can narrow a FIFO at
 * any time. Nobody reads what goes to an ended actor. */
static uint64_t firings_with_room(const struct actor *actor, uint64_t fired, uint64_t count,
                                  unsigned batch)
{
    for (size_t i = 0; i < actor->output_count && count > 0; i++) {
        const struct port *port = &actor->ports[actor->input_count + i];
        const struct channel *channel = port->channel;
        if (port->peer->has_ended)
            continue;
        uint64_t limit = channel->initial + channel->tokens_per_batch_step * batch;
        uint64_t tokens = channel_fill(channel, fired, port->peer->fired);
        uint64_t room = tokens < limit ? limit - tokens : 0;

        if (room < count * channel->produce)
            count = room / channel->produce;
    }
    return count;
}

static struct qosprof_firing describe_firing(struct qosprof_flow *flow, const struct actor *actor)
{
    return (struct qosprof_firing){
        .in = (const void *const *)actor->cursors,
        .out = actor->cursors + actor->input_count,
        .state = actor->state,
        .flow = flow,
        .in_count = actor->input_count,
        .out_count = actor->output_count,
        .in_tokens = actor->rates,
        .out_tokens = actor->rates + actor->input_count,
    };
}

/* Returns how many it made: fewer if one does not say OK, or if there are new orders. */
static uint64_t fire(struct worker *worker, struct actor *actor, uint64_t fired, uint64_t count,
                     int *status)
{
    const _Atomic uint64_t *epoch = &worker->flow->epoch;
    const struct port *ports = actor->ports;
    void **cursors = actor->cursors;
    size_t input_count = actor->input_count;
    size_t port_count = input_count + actor->output_count;
    struct actor_firing firing = {describe_firing(worker->flow, actor), actor};
    uint64_t made = 0;

    do {
        for (size_t i = 0; i < input_count; i++)
            fifo_prepare_read(&ports[i], cursors[i]);
        firing.seen.number = fired + made;
        *status = actor->fire(&firing.seen);
        if (*status != QOSPROF_FLOW_OK)
            break;
        for (size_t i = 0; i < port_count; i++)
            cursors[i] = fifo_advance(&ports[i], cursors[i]);
    } while (++made < count &&
             atomic_load_explicit(epoch, memory_order_relaxed) == worker->orders.epoch);
    return made;
}

static uint64_t fire_timed(struct worker *worker, struct actor *actor, uint64_t fired,
                           uint64_t count, int *status)
{
    struct stopwatch stopwatch = stopwatch_start(worker, actor);
    uint64_t made = fire(worker, actor, fired, count, status);

    if (*status == QOSPROF_FLOW_OK)
        stopwatch_stop(&stopwatch, worker, actor, made);
    return made;
}

static void wake_peers(const struct worker *worker, const struct actor *actor)
{
    for (size_t i = 0; i < actor->input_count + actor->output_count; i++) {
        size_t other = actor->ports[i].peer->worker;
        if (other != worker->index)
            worker_wake(&worker->flow->workers[other]);
    }
}

static void fail(struct qosprof_flow *flow, const struct actor *actor, int status)
{
    flow_fail(flow, "actor '%s' failed in firing %llu: it returned %d", actor->name,
              (unsigned long long)actor->fired, status);
    qosprof_flow_cancel(flow);
}

static bool run_held(struct worker *worker, struct actor *actor)
{
    const struct orders *orders = &worker->orders;
    uint64_t fired = atomic_load_explicit(&actor->fired, memory_order_relaxed);
    uint64_t whole = actor->repetitions * orders->batch;
    bool must_end = actor->is_unwanted || (actor->is_source && orders->is_stopping);
    int status = QOSPROF_FLOW_END;

    uint64_t count =
        must_end ? 0 : firings_with_tokens(actor, fired, whole - fired % whole, &must_end);
    if (!must_end) {
        count = firings_with_room(actor, fired, count, orders->batch);
        if (count > 0 && actor->is_paced)
            count = pacing_allow(worker, actor, count);
        if (count == 0)
            return false;
        count = orders->timing == FLOW_TIME_NOTHING
                    ? fire(worker, actor, fired, count, &status)
                    : fire_timed(worker, actor, fired, count, &status);
        actor->fired = fired + count;
        if (actor->is_paced)
            pacing_count(actor, count);
    }
    if (status == QOSPROF_FLOW_END)
        ending_end_actor(worker->flow, actor);
    else if (status != QOSPROF_FLOW_OK)
        fail(worker->flow, actor, status);
    wake_peers(worker, actor);
    return true;
}

/* After a move, the old worker may still hold the actor. It then wakes the new one as it lets go.
 * The epoch is read while holding, so whoever suspends either sees a holder or is obeyed. */
bool component_run(struct worker *worker, struct actor *actor)
{
    struct qosprof_flow *flow = worker->flow;
    struct worker *nobody = NULL;

    if (!atomic_compare_exchange_strong(&actor->holder, &nobody, worker))
        return false;
    bool has_worked =
        flow->epoch == worker->orders.epoch && !actor->has_ended && run_held(worker, actor);
    actor->holder = NULL;

    size_t owner = actor->worker;
    if (owner != worker->index)
        worker_wake(&flow->workers[owner]);
    return has_worked;
}
