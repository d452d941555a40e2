/* Pacing a source, and timing firings. */
#include "t/flow/cases/cases.h"

#include <stdatomic.h>
#include <unistd.h>

static int note_earliness(const struct qosprof_firing *firing)
{
    EXPECT(now_ns(CLOCK_MONOTONIC) - *(uint64_t *)firing->state >= firing->number * 10000000);
    return firing->number == 10 ? QOSPROF_FLOW_END : QOSPROF_FLOW_OK;
}

static int dawdle(const struct qosprof_firing *firing)
{
    usleep(firing->number == 0 ? 80000 : 0);
    return firing->number == 3 ? QOSPROF_FLOW_END : QOSPROF_FLOW_OK;
}

static void pace_pair(qosprof_fire *source, void *state, double tokens_per_second)
{
    make_pair(2, source, state);
    qosprof_flow_require(flow, 0, tokens_per_second);
    qosprof_flow_pace(flow, 0);
    EXPECT(qosprof_flow_start(flow) == 0);
}

static void pacing(void)
{
    uint64_t start_ns = now_ns(CLOCK_MONOTONIC);

    pace_pair(note_earliness, &start_ns, 100);
    EXPECT(qosprof_flow_wait(flow) == 0 && flow_token_count(flow) == 10);
    EXPECT(flow_actor_facts(flow, 1).budget_ns == 1e7);
    pace_pair(dawdle, NULL, 100);
    EXPECT(qosprof_flow_wait(flow) == 0);
    EXPECT(flow_pacing(flow).lost_ns >= 19000000);

    pace_pair(idle, NULL, 1e-6);
    while (flow_pacing(flow).waits == 0)
        usleep(100);
    await_rest(0);
    qosprof_flow_stop(flow);
    EXPECT(qosprof_flow_wait(flow) == 0 && flow_token_count(flow) == 1);
    EXPECT(flow_pacing(flow).waits == 1);
}

static _Thread_local uint64_t gauge;
static _Atomic unsigned ended_workers;

static int burn(const struct qosprof_firing *firing)
{
    uint64_t start_ns = now_ns(CLOCK_THREAD_CPUTIME_ID);

    while (now_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns < 100000)
        continue;
    usleep(100);
    gauge += 3;
    return firing->number == 40 ? QOSPROF_FLOW_END : QOSPROF_FLOW_OK;
}

static void start_timing(void *data, struct qosprof_flow *started)
{
    EXPECT(flow_token_count(started) == 0);
    flow_set_timing(started, *(enum flow_timing *)data);
}

static bool read_gauge(void *data, size_t worker, uint64_t counts[FLOW_GAUGES])
{
    (void)data;
    EXPECT(flow_worker_facts(flow, worker).thread_id == gettid());
    counts[1] = gauge;
    return true;
}

static void count_worker(void *data, size_t worker)
{
    (void)data;
    ended_workers += 1U << worker;
}

static void check_workers(void *data, struct qosprof_flow *finished)
{
    (void)data;
    EXPECT(finished == flow && atomic_exchange(&ended_workers, 0) == 3);
}

/* After brief firings, one sleeps for 20 ms and one works for 2. */
static int surprise(const struct qosprof_firing *firing)
{
    struct timespec began, now;

    if (firing->number == 100)
        usleep(20000);
    if (firing->number == 200) {
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &began);
        do
            clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
        while ((now.tv_sec - began.tv_sec) * 1000000000 + now.tv_nsec - began.tv_nsec < 2000000);
    }
    return firing->number < 300 ? QOSPROF_FLOW_OK : QOSPROF_FLOW_END;
}

static void brief_timing(void)
{
    make_pair(1, surprise, NULL);
    flow_set_timing(flow, FLOW_TIME_ACTORS);
    EXPECT(qosprof_flow_run(flow) == 0);
    struct flow_times times = flow_actor_facts(flow, 0).times;
    EXPECT(times.firings == 300 && times.brief_components > 0);
    EXPECT(times.cpu_ns >= 1800000 && times.wall_ns >= times.cpu_ns + 19000000);
}

static void timing(void)
{
    for (enum flow_timing level = FLOW_TIME_NOTHING; level <= FLOW_TIME_GAUGES; level++) {
        make_pair(2, burn, NULL);
        qosprof_flow_batch(flow, 4);
        flow_observe(flow, &(struct flow_observer){&level, start_timing, check_workers, read_gauge,
                                                   count_worker});
        EXPECT(qosprof_flow_run(flow) == 0 && ended_workers == 0);
        struct flow_times times = flow_actor_facts(flow, 0).times;
        EXPECT(times.firings == (level ? 40 : 0) && times.components == times.firings / 4);
        EXPECT(times.cpu_ns >= times.firings * 100000 && times.wall_ns >= times.cpu_ns);
        EXPECT(times.gauges[1] == (level == FLOW_TIME_GAUGES ? 120 : 0));
    }
    struct flow_channel_facts channel = flow_channel_facts(flow, 0);
    EXPECT(((uintptr_t)channel.memory | channel.memory_bytes) % (size_t)getpagesize() == 0);
}

const struct test_case timing_cases[] = {
    {"pacing", pacing},
    {"timing", timing},
    {"brief_timing", brief_timing},
    {0},
};
