#include "runtime/flow/stopwatch.h"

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

struct stopwatch stopwatch_start(const struct worker *worker)
{
    struct stopwatch stopwatch = {0};

    stopwatch.has_gauges = read_gauges(worker, stopwatch.gauges);
    stopwatch.wall_ns = flow_clock_ns(CLOCK_MONOTONIC);
    stopwatch.cpu_ns = flow_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    return stopwatch;
}

void stopwatch_stop(const struct stopwatch *stopwatch, const struct worker *worker,
                    struct actor *actor, uint64_t firings)
{
    uint64_t cpu_ns = flow_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    uint64_t wall_ns = flow_clock_ns(CLOCK_MONOTONIC);
    uint64_t gauges[FLOW_GAUGES] = {0};
    bool has_gauges = stopwatch->has_gauges && read_gauges(worker, gauges);
    union times times = {stopwatch_sums(actor)};

    times.sums.firings += firings;
    times.sums.components++;
    times.sums.cpu_ns += cpu_ns - stopwatch->cpu_ns;
    times.sums.wall_ns += wall_ns - stopwatch->wall_ns;
    if (has_gauges) {
        times.sums.gauged_firings += firings;
        for (size_t i = 0; i < FLOW_GAUGES; i++)
            times.sums.gauges[i] += gauges[i] - stopwatch->gauges[i];
    }
    publish(actor, &times);
}
