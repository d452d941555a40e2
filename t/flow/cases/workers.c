/* Where workers run, and how they wait. */
#include "t/flow/cases/cases.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <unistd.h>

#include "runtime/flow/bell.h"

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

__attribute__((constructor)) static void make_semaphores(void)
{
    sem_init(&has_entered, 0, 0);
    sem_init(&may_leave, 0, 0);
}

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

const struct test_case worker_cases[] = {
    {"pinning", pinning},
    {"mapping", mapping},
    {"pipelining", pipelining},
    {"lending", lending},
    {"sleeping", sleeping},
    {"ringing", ringing},
    {0},
};
