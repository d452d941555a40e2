#include "runtime/flow/pacing.h"

#include "runtime/common/numbers.h"
#include "runtime/common/time-ns.h"

/* A sleep for each firing would cost too much when they are quick. */
static const double least_stretch_ns = 1e6;
/* Enough to make up for being preempted, but no long rush after a suspension. */
static const double least_catch_up_ns = 50e6;
static const double longest_sleep_ns = 3600e9;

static void set_alarm(struct worker *worker, double since_start_ns)
{
    uint64_t alarm_ns = worker->flow->start_ns + (uint64_t)since_start_ns + 1;

    if (worker->alarm_ns == 0 || alarm_ns < worker->alarm_ns)
        worker->alarm_ns = alarm_ns;
}

uint64_t pacing_allow(struct worker *worker, struct actor *actor, uint64_t count)
{
    struct qosprof_flow *flow = worker->flow;
    double now_ns = (double)(read_time_ns(CLOCK_MONOTONIC) - flow->start_ns);

    if (now_ns < actor->due_ns) {
        if (!actor->was_early)
            flow->pace_waits++;
        actor->was_early = true;
        set_alarm(worker, smaller(actor->due_ns, now_ns + longest_sleep_ns));
        return 0;
    }
    actor->was_early = false;

    double batch_ns = worker->orders.batch * actor->budget_ns;
    double lost_ns = now_ns - actor->due_ns - larger(batch_ns, least_catch_up_ns);
    if (lost_ns > 0) {
        actor->due_ns += lost_ns;
        flow->pace_lost_ns += (uint64_t)lost_ns;
    }
    double allowed = larger(worker->orders.batch,
                            (now_ns - actor->due_ns + least_stretch_ns) / actor->budget_ns);
    return allowed < (double)count ? (uint64_t)allowed : count;
}
