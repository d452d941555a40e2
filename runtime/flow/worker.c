#include "runtime/flow/worker.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/flow/component.h"

/* Linux has at most 8192 CPUs, and cpu_set_t only 1024. */
enum {
    MAX_CPUS = 8192
};

struct cpus {
    cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
};

static _Thread_local const struct worker *calling_worker;

bool worker_is_caller(const struct qosprof_flow *flow)
{
    return calling_worker && (!flow || calling_worker->flow == flow);
}

static struct cpus only(int cpu)
{
    struct cpus cpus = {0};

    CPU_SET_S((size_t)cpu, sizeof cpus, cpus.sets);
    return cpus;
}

/* This fails if the CPU has been taken from the process. The thread then runs where it may. */
static void pin(pid_t thread_id, int cpu)
{
    struct cpus cpus = only(cpu);

    sched_setaffinity(thread_id, sizeof cpus, cpus.sets);
}

/* The flag follows the move, so the worker's own move home is always the later. */
void worker_lend_cpu(struct worker *worker, int cpu)
{
    if (worker == calling_worker || worker->cpu == cpu)
        return;
    pin(worker->thread_id, cpu);
    worker->is_away = true;
    worker_wake(worker);
}

void worker_wake(struct worker *worker)
{
    bell_ring(&worker->bell);
}

void workers_wake_all(struct qosprof_flow *flow)
{
    size_t count = flow->worker_count;

    for (size_t i = 0; i < count; i++)
        worker_wake(&flow->workers[i]);
}

static void take_orders(struct worker *worker)
{
    struct qosprof_flow *flow = worker->flow;
    struct orders *orders = &worker->orders;

    orders->epoch = flow->epoch;
    orders->batch = flow->batch;
    orders->timing = flow->timing;
    orders->is_stopping = flow->is_stopping;
    orders->is_suspended = flow->suspenders && !orders->is_stopping;
    orders->is_over = flow->is_over;
    worker->actor_count = 0;
    for (size_t i = 0; i < flow->actor_count; i++)
        if (flow->order[i]->worker == worker->index && !flow->order[i]->has_ended)
            worker->actors[worker->actor_count++] = flow->order[i];
}

/* Returns whether another round may find something to do without being woken. */
static bool go_round(struct worker *worker)
{
    bool has_worked = false;

    worker->alarm_ns = 0;
    if (worker->orders.is_suspended)
        return false;
    for (size_t i = 0; i < worker->actor_count; i++) {
        has_worked |= component_run(worker, worker->actors[i]);
        if (worker->flow->epoch != worker->orders.epoch)
            return true;
    }
    return has_worked;
}

static void work(struct worker *worker)
{
    bool is_last_look = false;

    for (take_orders(worker);;) {
        if (worker->flow->epoch != worker->orders.epoch)
            take_orders(worker);
        if (worker->orders.is_over)
            return;
        if (worker->is_away && atomic_exchange(&worker->is_away, false))
            pin(0, worker->cpu);

        bool has_worked = go_round(worker);
        if (is_last_look) {
            if (!has_worked)
                bell_wait(&worker->bell, worker->alarm_ns, !worker->shares_cpu);
            bell_disarm(&worker->bell);
            is_last_look = false;
        } else if (!has_worked) {
            bell_arm(&worker->bell);
            is_last_look = true;
        }
    }
}

static void report_and_await(struct qosprof_flow *flow, size_t *reports, enum flow_phase phase)
{
    pthread_mutex_lock(&flow->lock);
    if (++*reports >= flow->thread_count)
        pthread_cond_broadcast(&flow->changed);
    while (flow->phase < phase)
        pthread_cond_wait(&flow->changed, &flow->lock);
    pthread_mutex_unlock(&flow->lock);
}

static void *run_thread(void *data)
{
    struct worker *worker = data;
    struct qosprof_flow *flow = worker->flow;
    char name[16];

    calling_worker = worker;
    worker->thread_id = (pid_t)syscall(SYS_gettid);
    pthread_getcpuclockid(pthread_self(), &worker->cpu_clock);
    snprintf(name, sizeof name, "flow-%u", (unsigned)worker->index % FLOW_MAX_WORKERS);
    pthread_setname_np(pthread_self(), name);
    report_and_await(flow, &flow->ready_workers, PHASE_RUNNING);
    if (flow->phase != PHASE_RUNNING)
        return NULL;
    work(worker);
    if (flow->observer.worker_ends)
        flow->observer.worker_ends(flow->observer.data, worker->index);
    report_and_await(flow, &flow->done_workers, PHASE_DISMISSED);
    return NULL;
}

static int next_cpu(const struct cpus *allowed, int cpu)
{
    do
        cpu = (cpu + 1) % MAX_CPUS;
    while (!CPU_ISSET_S((size_t)cpu, sizeof *allowed, allowed->sets));
    return cpu;
}

bool workers_create(struct qosprof_flow *flow)
{
    struct cpus allowed = {0};

    if (sched_getaffinity(0, sizeof allowed, allowed.sets) != 0) {
        flow_fail(flow, "cannot find the CPUs that this thread may use: %s", strerror(errno));
        return false;
    }
    size_t cpu_count = (size_t)CPU_COUNT_S(sizeof allowed, allowed.sets);
    size_t count = flow->wanted_workers ? flow->wanted_workers : cpu_count;
    if (count > FLOW_MAX_WORKERS)
        count = FLOW_MAX_WORKERS;
    flow->workers = flow_allocate(flow, count, sizeof *flow->workers);
    if (!flow->workers)
        return false;

    int cpu = -1;
    for (size_t i = 0; i < count; i++) {
        struct worker *worker = &flow->workers[i];
        worker->flow = flow;
        worker->index = i;
        worker->cpu = cpu = next_cpu(&allowed, cpu);
        worker->shares_cpu = count > cpu_count;
        worker->actors = flow_allocate(flow, flow->actor_count, sizeof(struct actor *));
        if (!worker->actors)
            return false;
    }
    flow->worker_count = count;
    return true;
}

static int launch(struct worker *worker)
{
    struct cpus cpus = only(worker->cpu);
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);

    if (error)
        return error;
    error = pthread_attr_setaffinity_np(&attributes, sizeof cpus, cpus.sets);
    if (!error)
        error = pthread_create(&worker->thread, &attributes, run_thread, worker);
    pthread_attr_destroy(&attributes);
    return error;
}

bool workers_launch(struct qosprof_flow *flow)
{
    int error = 0;

    pthread_mutex_lock(&flow->lock);
    while (flow->thread_count < flow->worker_count &&
           (error = launch(&flow->workers[flow->thread_count])) == 0)
        flow->thread_count++;
    while (flow->ready_workers < flow->thread_count)
        pthread_cond_wait(&flow->changed, &flow->lock);
    pthread_mutex_unlock(&flow->lock);
    if (error)
        flow_fail(flow, "cannot start worker %zu on CPU %d: %s", flow->thread_count,
                  flow->workers[flow->thread_count].cpu, strerror(error));
    return !error;
}
