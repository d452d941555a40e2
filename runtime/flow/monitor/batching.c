/* A larger batch spreads the cost of handing tokens over, and adds latency. */
#include "runtime/flow/monitor/remedies.h"

#define SHORT_COMPONENT_NS 50e3 /* against the few microseconds that waking a worker takes */
#define LEAST_GAIN 1.05
#define GROWTH 4

static void set_batch(struct watch *watch, unsigned batch, const char *why)
{
    struct event event;

    flow_set_batch(watch->flow, batch);
    watch_event(&event, watch, "batch");
    json_put_figure(&event, "batch", batch);
    event_send(&event, "the batch goes from %u to %u iterations, %s", watch->facts.batch, batch,
               why);
}

static bool has_short_components(const struct survey *survey)
{
    double total_ns = 0;

    for (size_t i = 0; i < survey->actor_count; i++)
        total_ns += survey->actors[i].component_ns;
    return total_ns < SHORT_COMPONENT_NS * (double)survey->actor_count;
}

bool batching_grow(struct watch *watch)
{
    unsigned batch = watch->facts.batch;
    unsigned most = watch->facts.max_batch;

    if (!watch->board->settings[QOSPROF_MONITOR_GROW_BATCH] || watch->batch_is_settled ||
        batch >= most || watch->latest.cause == CAUSE_WAITING ||
        (watch->latest.cause != CAUSE_HANDOVER && !has_short_components(&watch->survey)))
        return false;
    watch->batch_before = batch;
    watch->rate_before = watch->survey.rate;
    set_batch(watch, batch > most / GROWTH ? most : batch * GROWTH,
              "to hand tokens over less often");
    return true;
}

bool batching_take_back(struct watch *watch)
{
    unsigned before = watch->batch_before;

    watch->batch_before = 0;
    if (!before || watch->survey.rate > watch->rate_before * LEAST_GAIN)
        return false;
    watch->batch_is_settled = true;
    set_batch(watch, before, "since the larger one gained nothing");
    return true;
}
