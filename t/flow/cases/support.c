#include "t/flow/cases/cases.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct qosprof_flow *flow;

void expect(bool is_so, const char *what, const char *file, int line)
{
    if (is_so)
        return;
    fprintf(stderr, "%s:%d: expected %s (%s)\n", file, line, what, qosprof_flow_error(flow));
    _exit(1);
}

void expect_error(int status, const char *text, const char *file, int line)
{
    expect(status == -1 && strstr(qosprof_flow_error(flow), text), text, file, line);
}

uint64_t now_ns(clockid_t clock)
{
    struct timespec now;

    EXPECT(clock_gettime(clock, &now) == 0);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void await_firings(int actor, uint64_t count)
{
    while (qosprof_flow_firings(flow, actor) < count)
        usleep(100);
}

int idle(const struct qosprof_firing *firing)
{
    const uint64_t *limit = firing->state;

    return limit && firing->number == *limit ? QOSPROF_FLOW_END : QOSPROF_FLOW_OK;
}

void renew(unsigned workers)
{
    qosprof_flow_destroy(flow);
    flow = qosprof_flow_create("test");
    qosprof_flow_workers(flow, workers);
}

void make_pair(unsigned workers, qosprof_fire *first, void *state)
{
    renew(workers);
    qosprof_flow_actor(flow, "a", first, state);
    qosprof_flow_actor(flow, "b", idle, NULL);
    qosprof_flow_channel(flow, 0, 1, 1, 1, 1);
}

void make_chain(int length)
{
    static uint64_t firings = 3;
    char name[16];

    renew(2);
    for (int i = 0; i < length; i++) {
        snprintf(name, sizeof name, "%d", i);
        qosprof_flow_actor(flow, name, idle, i ? NULL : &firings);
        if (i > 0)
            qosprof_flow_channel(flow, i - 1, 1, i, 1, 8);
    }
}

void await_rest(size_t worker)
{
    clockid_t clock = flow_worker_facts(flow, worker).cpu_clock;

    for (uint64_t before = 0; before != now_ns(clock); usleep(20000))
        before = now_ns(clock);
}
