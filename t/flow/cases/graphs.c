/* Building a graph, and the ways in which a run ends. */
#include "t/flow/cases/cases.h"

#include <math.h>
#include <signal.h>

static void leftovers(void)
{
    static uint64_t firings = 5;

    renew(2);
    qosprof_flow_actor(flow, "a", idle, &firings);
    qosprof_flow_actor(flow, "b", idle, NULL);
    qosprof_flow_actor(flow, "c", idle, NULL);
    qosprof_flow_channel(flow, 0, 3, 1, 2, 4);
    qosprof_flow_channel(flow, 1, 1, 2, 4, 4);
    EXPECT(qosprof_flow_run(flow) == 0 && qosprof_flow_wait(flow) == 0);
    EXPECT(qosprof_flow_repetitions(flow, 0) == 8 && qosprof_flow_repetitions(flow, 1) == 12);
    EXPECT(qosprof_flow_firings(flow, 1) == 7 && qosprof_flow_firings(flow, 2) == 1);
    EXPECT(qosprof_flow_tokens(flow, 0) == 1 && qosprof_flow_tokens(flow, 1) == 3);
    EXPECT(qosprof_flow_firings(flow, 3) == 0 && qosprof_flow_worker_of(flow, -1) == -1);
    EXPECT(flow_token_count(flow) == 4 && flow_state(flow) == FLOW_ENDED);
}

static void bad_graphs(void)
{
    make_pair(1, idle, NULL);
    qosprof_flow_name_channel(flow, qosprof_flow_channel(flow, 0, 2, 1, 1, 1), "twice");
    EXPECT_ERROR(qosprof_flow_run(flow), "'twice'");
    make_pair(1, idle, NULL);
    qosprof_flow_channel(flow, 1, 1, 0, 1, 1);
    EXPECT_ERROR(qosprof_flow_run(flow), "deadlock");
    EXPECT_ERROR(qosprof_flow_wait(flow), "a -> b -> a");
    make_pair(1, idle, NULL);
    qosprof_flow_require(flow, 0, 25);
    qosprof_flow_require(flow, qosprof_flow_channel(flow, 0, 1, 1, 1, 1), 30);
    EXPECT_ERROR(qosprof_flow_run(flow), "channel 'a->b#1' requires 30");
    make_pair(1, idle, NULL);
    qosprof_flow_channel(flow, 1, 0, 1, 1, 1);
    EXPECT_ERROR(qosprof_flow_run(flow), "channel 'b->b' has a rate of 0");
    make_pair(1, idle, NULL);
    qosprof_flow_channel(flow, 0, 1, 1, 1, SIZE_MAX);
    EXPECT_ERROR(qosprof_flow_run(flow), "channel 'a->b#1' needs");
    make_pair(1, idle, NULL);
    qosprof_flow_channel(flow, 0, SIZE_MAX, 1, SIZE_MAX, 0);
    EXPECT_ERROR(qosprof_flow_run(flow), "'a->b#1'");
    make_pair(1, idle, NULL);
    qosprof_flow_pace(flow, 0);
    EXPECT_ERROR(qosprof_flow_run(flow), "actor 'a' is paced, but has no rate");
    make_pair(2, idle, NULL);
    qosprof_flow_place(flow, 1, 2);
    EXPECT_ERROR(qosprof_flow_run(flow), "actor 'b': found worker 2; expected 0 to 1");
    renew(1);
    EXPECT_ERROR(qosprof_flow_run(flow), "no actors");
}

#define EXPECT_REFUSAL(call, text)                                                                 \
    (make_pair(1, idle, NULL), EXPECT_ERROR(call, text), EXPECT_ERROR(qosprof_flow_run(flow), text))

static void bad_calls(void)
{
    EXPECT_ERROR(qosprof_flow_actor(NULL, "a", idle, NULL), "no memory");
    EXPECT_ERROR(qosprof_flow_run(NULL), "no memory");
    EXPECT_REFUSAL(qosprof_flow_actor(flow, "a", idle, NULL), "two actors named 'a'");
    EXPECT_REFUSAL(qosprof_flow_actor(flow, NULL, idle, NULL), "no name");
    EXPECT_REFUSAL(qosprof_flow_actor(flow, "c", NULL, NULL), "expected a function");
    EXPECT_REFUSAL(qosprof_flow_channel(flow, 0, 1, 2, 1, 1), "found actor 2");
    EXPECT_REFUSAL(qosprof_flow_initial(flow, 1, 1, NULL), "found channel 1");
    EXPECT_REFUSAL(qosprof_flow_initial(flow, 0, SIZE_MAX, ""), "past the limit");
    EXPECT_REFUSAL(qosprof_flow_require(flow, 0, NAN), "channel 'a->b' requires nan");
    EXPECT_REFUSAL(qosprof_flow_cost(flow, 0, -1), "costs -1");
    EXPECT_REFUSAL(qosprof_flow_workers(flow, 1025), "0 to 1024");
    EXPECT_REFUSAL(qosprof_flow_batch(flow, 0), "found 0");
    EXPECT_REFUSAL(qosprof_flow_max_batch(flow, 0), "found 0");
    EXPECT_REFUSAL(qosprof_flow_wait(flow), "has not been started");

    make_pair(1, idle, NULL);
    int second = qosprof_flow_channel(flow, 0, 1, 1, 1, 1);
    EXPECT(qosprof_flow_name_channel(flow, 0, "left") == 0);
    EXPECT(qosprof_flow_name_channel(flow, second, "a->b") == 0);
    EXPECT_ERROR(qosprof_flow_name_channel(flow, second, "left"), "two channels named 'left'");

    make_pair(1, idle, NULL);
    EXPECT(qosprof_flow_start(flow) == 0);
    EXPECT_ERROR(qosprof_flow_start(flow), "has started");
    EXPECT_ERROR(qosprof_flow_actor(flow, "c", idle, NULL), "has started");
    EXPECT_ERROR(qosprof_flow_batch(flow, 2), "qosprof_flow_max_batch");
    EXPECT_ERROR(qosprof_flow_place(flow, 0, 1), "found worker 1");
    qosprof_flow_stop(flow);
    EXPECT(qosprof_flow_wait(flow) == 0);
}

static void limit(void)
{
    make_chain(10000);
    EXPECT(qosprof_flow_run(flow) == 0 && qosprof_flow_firings(flow, 9999) == 3);
    make_chain(10001);
    EXPECT_ERROR(qosprof_flow_run(flow), "limit of 10000 actors");
}

static int misbehave(const struct qosprof_firing *firing)
{
    if (firing->number < 7)
        return QOSPROF_FLOW_OK;
    EXPECT_ERROR(qosprof_flow_wait(firing->flow), "its own flow");
    return firing->state ? qosprof_flow_fail(firing, "no %s", (char *)firing->state) : 42;
}

static void failure(void)
{
    EXPECT(qosprof_flow_fail(&(struct qosprof_firing){0}, "alone") == QOSPROF_FLOW_FAILED);
    make_pair(2, misbehave, "disk");
    EXPECT_ERROR(qosprof_flow_run(flow), "actor 'a' failed in firing 7: no disk");
    EXPECT(qosprof_flow_firings(flow, 0) == 7);
    make_pair(2, misbehave, NULL);
    EXPECT_ERROR(qosprof_flow_run(flow), "actor 'a' failed in firing 7: it returned 42");
}

static void stop_on_signal(int number)
{
    (void)number;
    qosprof_flow_stop(flow);
}

static void stopping(void)
{
    make_pair(2, idle, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = stop_on_signal}, NULL);
    EXPECT(qosprof_flow_start(flow) == 0);
    await_firings(1, 10);
    EXPECT(qosprof_flow_suspend(flow) == 0);
    raise(SIGUSR1);
    EXPECT_ERROR(qosprof_flow_suspend(flow), "has been stopped");
    EXPECT(qosprof_flow_wait(flow) == 0 && qosprof_flow_tokens(flow, 0) == 0);

    make_pair(2, idle, NULL);
    qosprof_flow_stop(flow);
    EXPECT(qosprof_flow_run(flow) == 0 && qosprof_flow_firings(flow, 0) == 0);

    make_pair(2, idle, NULL);
    qosprof_flow_suspend(flow);
    EXPECT(qosprof_flow_start(flow) == 0);
    qosprof_flow_cancel(flow);
    EXPECT(qosprof_flow_wait(flow) == 0 && qosprof_flow_firings(flow, 0) == 0);

    make_pair(2, idle, NULL);
    EXPECT(qosprof_flow_start(flow) == 0);
}

const struct test_case graph_cases[] = {
    {"leftovers", leftovers},
    {"bad_graphs", bad_graphs},
    {"bad_calls", bad_calls},
    {"limit", limit},
    {"failure", failure},
    {"stopping", stopping},
    {0},
};
