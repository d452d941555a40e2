/* Reading a thread's CPU time is a system call, and two would add a tenth to a component of 10 us.
 * A component that brief was hardly preempted, so its wall time serves. An actor whose last one was
 * brief therefore starts without the call, and the worker's anchor tells what it would have read.
 */
#include "runtime/flow/stopwatch.h"

#include "runtime/common/time-ns.h"

enum {
    BRIEF_NS = 50000,
    ANCHOR_LIFE_NS = 200000, /* also the most that the first long component can be undercounted */
};

union times {
    struct flow_times sums;
    uint64_t words[FLOW_TIME_WORDS];
};

/* The holder writes the copy that is not current. So a reading is torn only if the version moved.
 */
struct flow_times stopwatch_sums(const struct actor *actor)
{
    union times times;
    unsigned version;

    do {
        version = actor->times_version;
        for (size_t i = 0; i < FLOW_TIME_WORDS; i++)
            times.words[i] = actor->times[version & 1][i];
    } while (version != actor->times_version);
    return times.sums;
}

static void publish(struct actor *actor, const union times *times)
{
    unsigned version = actor->times_version + 1;

    for (size_t i = 0; i < FLOW_TIME_WORDS; i++)
        atomic_store_explicit(&actor->times[version & 1][i], times->words[i], memory_order_release);
    atomic_store_explicit(&actor->times_version, version, memory_order_release);
}

static bool read_gauges(const struct worker *worker, uint64_t counts[FLOW_GAUGES])
{
    const struct flow_observer *observer = &worker->flow->observer;

    return worker->orders.timing == FLOW_TIME_GAUGES && observer->read_gauges &&
           observer->read_gauges(observer->data, worker->index, counts);
}

struct stopwatch stopwatch_start(struct worker *worker, const struct actor *actor)
{
    struct stopwatch stopwatch = {0};

    stopwatch.has_gauges = read_gauges(worker, stopwatch.gauges);
    stopwatch.wall_ns = read_time_ns(CLOCK_MONOTONIC);
    if (!actor->was_brief || stopwatch.wall_ns - worker->anchor_wall_ns > ANCHOR_LIFE_NS) {
        worker->anchor_cpu_ns = read_time_ns(CLOCK_THREAD_CPUTIME_ID);
        if (actor->was_brief)
            stopwatch.wall_ns = read_time_ns(CLOCK_MONOTONIC);
        worker->anchor_wall_ns = stopwatch.wall_ns;
    }
    stopwatch.cpu_ns = worker->anchor_cpu_ns + (stopwatch.wall_ns - worker->anchor_wall_ns);
    return stopwatch;
}

static void add_times(struct flow_times *sums, const struct stopwatch *stopwatch,
                      struct actor *actor)
{
    uint64_t wall_ns = read_time_ns(CLOCK_MONOTONIC) - stopwatch->wall_ns;

    if (actor->was_brief && wall_ns < BRIEF_NS) {
        sums->brief_components++;
        sums->cpu_ns += wall_ns;
    } else {
        uint64_t cpu_ns = read_time_ns(CLOCK_THREAD_CPUTIME_ID);
        wall_ns = read_time_ns(CLOCK_MONOTONIC) - stopwatch->wall_ns;
        sums->cpu_ns += cpu_ns > stopwatch->cpu_ns ? cpu_ns - stopwatch->cpu_ns : 0;
    }
    sums->components++;
    sums->wall_ns += wall_ns;
    actor->was_brief = wall_ns < BRIEF_NS;
}

void stopwatch_stop(const struct stopwatch *stopwatch, const struct worker *worker,
                    struct actor *actor, uint64_t firings)
{
    union times times = {stopwatch_sums(actor)};
    uint64_t gauges[FLOW_GAUGES] = {0};

    add_times(&times.sums, stopwatch, actor);
    times.sums.firings += firings;
    if (stopwatch->has_gauges && read_gauges(worker, gauges)) {
        times.sums.gauged_firings += firings;
        for (size_t i = 0; i < FLOW_GAUGES; i++)
            times.sums.gauges[i] += gauges[i] - stopwatch->gauges[i];
    }
    publish(actor, &times);
}
