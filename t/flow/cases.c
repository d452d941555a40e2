/* cases NAME: one claim about the dataflow library. It prints nothing if the claim holds. */
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/flow/bell.h"
#include "runtime/flow/flow.h"

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define EXPECT_ERROR(call, text) expect_error(call, text, __LINE__)

static struct qosprof_flow *flow;

static void expect(bool is_so, const char *what, int line)
{
    if (is_so)
        return;
    fprintf(stderr, "%s:%d: expected %s (%s)\n", __FILE__, line, what, qosprof_flow_error(flow));
    _exit(1);
}

static void expect_error(int status, const char *text, int line)
{
    expect(status == -1 && strstr(qosprof_flow_error(flow), text), text, line);
}

static uint64_t now_ns(clockid_t clock)
{
    struct timespec now;

    EXPECT(clock_gettime(clock, &now) == 0);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void await_firings(int actor, uint64_t count)
{
    while (qosprof_flow_firings(flow, actor) < count)
        usleep(100);
}

/* Its state is how often it fires, or NULL for no end. */
static int idle(const struct qosprof_firing *firing)
{
    const uint64_t *limit = firing->state;

    return limit && firing->number == *limit ? QOSPROF_FLOW_END : QOSPROF_FLOW_OK;
}

static void renew(unsigned workers)
{
    qosprof_flow_destroy(flow);
    flow = qosprof_flow_create("test");
    qosprof_flow_workers(flow, workers);
}

/* a -> b */
static void make_pair(unsigned workers, qosprof_fire *first, void *state)
{
    renew(workers);
    qosprof_flow_actor(flow, "a", first, state);
    qosprof_flow_actor(flow, "b", idle, NULL);
    qosprof_flow_channel(flow, 0, 1, 1, 1, 1);
}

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
    EXPECT(qosprof_flow_start(flow) == 0);
    EXPECT_ERROR(qosprof_flow_start(flow), "has started");
    EXPECT_ERROR(qosprof_flow_actor(flow, "c", idle, NULL), "has started");
    EXPECT_ERROR(qosprof_flow_batch(flow, 2), "qosprof_flow_max_batch");
    EXPECT_ERROR(qosprof_flow_place(flow, 0, 1), "found worker 1");
    qosprof_flow_stop(flow);
    EXPECT(qosprof_flow_wait(flow) == 0);
}

static void make_chain(int length)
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

/* The thread's only CPU, or -1 if it has several. */
static int pinned_cpu(pid_t thread_id)
{
    cpu_set_t set;
    int cpu = 0;

    EXPECT(sched_getaffinity(thread_id, sizeof set, &set) == 0);
    while (!CPU_ISSET(cpu, &set))
        cpu++;
    return CPU_COUNT(&set) == 1 ? cpu : -1;
}

static void pinning(void)
{
    cpu_set_t allowed;
    cpu_set_t used = {0};

    sched_getaffinity(0, sizeof allowed, &allowed);
    make_pair(0, idle, NULL);
    EXPECT(qosprof_flow_start(flow) == 0);
    EXPECT(qosprof_flow_worker_count(flow) == (unsigned)CPU_COUNT(&allowed));
    for (size_t i = 0; i < qosprof_flow_worker_count(flow); i++) {
        struct flow_worker_facts worker = flow_worker_facts(flow, i);
        EXPECT(pinned_cpu(worker.thread_id) == worker.cpu);
        CPU_SET(worker.cpu, &used);
    }
    EXPECT(CPU_EQUAL(&used, &allowed));
    sched_getaffinity(0, sizeof used, &used);
    EXPECT(CPU_EQUAL(&used, &allowed));
}

static void mapping(void)
{
    make_chain(4);
    EXPECT(qosprof_flow_run(flow) == 0);
    for (int i = 0; i < 4; i++)
        EXPECT(qosprof_flow_worker_of(flow, i) == i / 2);
    make_chain(4);
    for (int i = 0; i < 4; i++)
        qosprof_flow_cost(flow, i, i == 1 ? 30 : 10);
    EXPECT(qosprof_flow_run(flow) == 0);
    for (int i = 0; i < 4; i++)
        EXPECT(qosprof_flow_worker_of(flow, i) == (i != 1));
    for (unsigned batch = 1; batch <= 100; batch *= 100) {
        make_chain(2);
        qosprof_flow_workers(flow, 0);
        qosprof_flow_batch(flow, batch);
        qosprof_flow_cost(flow, 0, 100);
        qosprof_flow_cost(flow, 1, 100);
        EXPECT(qosprof_flow_run(flow) == 0);
        EXPECT(qosprof_flow_worker_of(flow, 1) ==
               (batch > 1 && qosprof_flow_worker_count(flow) > 1));
    }
}

static sem_t has_entered, may_leave;

static int linger(const struct qosprof_firing *firing)
{
    if (firing->number == 1) {
        sem_post(&has_entered);
        sem_wait(&may_leave);
    }
    return QOSPROF_FLOW_OK;
}

static int await_linger(const struct qosprof_firing *firing)
{
    sem_wait(&has_entered);
    sem_post(&may_leave);
    (void)firing;
    return QOSPROF_FLOW_END;
}

/* Neither firing can return unless both are under way. */
static void pipelining(void)
{
    renew(2);
    qosprof_flow_actor(flow, "a", linger, NULL);
    qosprof_flow_actor(flow, "b", await_linger, NULL);
    qosprof_flow_channel(flow, 0, 1, 1, 1, 1);
    EXPECT(qosprof_flow_run(flow) == 0);
}

static void lending(void)
{
    make_pair(2, linger, NULL);
    EXPECT(qosprof_flow_start(flow) == 0);
    struct flow_worker_facts old = flow_worker_facts(flow, 0);
    sem_wait(&has_entered);
    EXPECT(flow_actor_facts(flow, 0).is_firing && qosprof_flow_place(flow, 0, 1) == 0);
    EXPECT(pinned_cpu(old.thread_id) == flow_worker_facts(flow, 1).cpu);
    sem_post(&may_leave);
    await_firings(1, 100);
    while (pinned_cpu(old.thread_id) != old.cpu)
        usleep(100);
}

/* Waits until the worker takes no CPU time at all for a while. */
static void await_rest(size_t worker)
{
    clockid_t clock = flow_worker_facts(flow, worker).cpu_clock;

    for (uint64_t before = 0; before != now_ns(clock); usleep(20000))
        before = now_ns(clock);
}

static void sleeping(void)
{
    make_pair(3, idle, NULL);
    EXPECT(qosprof_flow_start(flow) == 0);
    await_rest(2);
    qosprof_flow_suspend(flow);
    await_rest(0);
    await_rest(1);
    make_pair(2, linger, NULL);
    EXPECT(qosprof_flow_start(flow) == 0);
    await_rest(1);
    sem_post(&may_leave);
}

static void *ring_later(void *bell)
{
    usleep(1000);
    bell_ring(bell);
    return NULL;
}

static void wait_long(struct bell *bell)
{
    pthread_t ringer;

    bell_arm(bell);
    EXPECT(pthread_create(&ringer, NULL, ring_later, bell) == 0);
    bell_wait(bell, 0, true);
    pthread_join(ringer, NULL);
}

static void ringing(void)
{
    struct bell bell = {0};

    bell_arm(&bell);
    bell_ring(&bell);
    bell_wait(&bell, 0, true);
    EXPECT(bell.misses == 0);
    bell_arm(&bell);
    bell_wait(&bell, now_ns(CLOCK_MONOTONIC) + 1000, true);
    bell_disarm(&bell);
    while (bell.sleeps_to_go < 3)
        wait_long(&bell);
    unsigned misses = bell.misses;
    wait_long(&bell);
    EXPECT(bell.misses == misses && bell.sleeps_to_go == 2);
}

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

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        {"leftovers", leftovers}, {"bad_graphs", bad_graphs},     {"bad_calls", bad_calls},
        {"limit", limit},         {"failure", failure},           {"stopping", stopping},
        {"pinning", pinning},     {"mapping", mapping},           {"pipelining", pipelining},
        {"lending", lending},     {"sleeping", sleeping},         {"pacing", pacing},
        {"timing", timing},       {"brief_timing", brief_timing}, {"ringing", ringing},
    };

    sem_init(&has_entered, 0, 0);
    sem_init(&may_leave, 0, 0);
    for (size_t i = 0; argc == 2 && i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            qosprof_flow_destroy(flow);
            return 0;
        }
    }
    fputs("usage: cases NAME\n", stderr);
    return 2;
}
