#include "runtime/flow/monitor/survey.h"

#include "runtime/common/numbers.h"

#include <stdlib.h>

#define LEAST_CAPACITY 0.02
#define ALWAYS_READY 0.85 /* a thread that ran or queued for this share hardly slept */
#define EQUAL_SHARE 0.5   /* what the scheduler gives one of two threads */
#define GIVES_WAY 0.85
#define FREE_BELOW 0.15

struct core_counts {
    double queued_s; /* below 0 if it is not known */
    double by_flow_s[MONITOR_FLOW_LIMIT];
};

static int compare_cores(const void *a, const void *b)
{
    return ((const struct core_load *)a)->cpu - ((const struct core_load *)b)->cpu;
}

static struct core_load *find_core(const struct survey *survey, int cpu)
{
    struct core_load key;
    key.cpu = cpu;
    return bsearch(&key, survey->cores, survey->core_count, sizeof key, compare_cores);
}

static void list_cores(struct survey *survey)
{
    for (size_t worker = 0; worker < survey->worker_count; worker++) {
        int cpu = flow_worker_facts(survey->flow, worker).cpu;
        if (find_core(survey, cpu))
            continue;
        size_t place = survey->core_count++;
        for (; place && survey->cores[place - 1].cpu > cpu; place--)
            survey->cores[place] = survey->cores[place - 1];
        survey->cores[place] = (struct core_load){.cpu = cpu, .worker = worker, .capacity = 1};
    }
    for (size_t worker = 0; worker < survey->worker_count; worker++) {
        struct core_load *core = find_core(survey, flow_worker_facts(survey->flow, worker).cpu);
        survey->core_of_worker[worker] = (size_t)(core - survey->cores);
        core->worker_count++;
    }
}

static void list_actors(struct survey *survey, size_t channel_count)
{
    for (size_t i = 0; i < survey->actor_count; i++)
        survey->actors[i] = (struct actor_load){
            .is_source = true, .budget_ns = flow_actor_facts(survey->flow, i).budget_ns};
    for (size_t i = 0; i < channel_count; i++) {
        struct flow_channel_facts channel = flow_channel_facts(survey->flow, i);
        if (channel.from != channel.to)
            survey->actors[channel.to].is_source = false;
    }
}

bool survey_init(struct survey *survey, struct qosprof_flow *flow, size_t slot)
{
    struct flow_facts facts = flow_facts(flow);
    size_t workers = facts.worker_count;

    *survey = (struct survey){
        .actors = calloc(facts.actor_count, sizeof *survey->actors),
        .actor_count = facts.actor_count,
        .cores = calloc(workers, sizeof *survey->cores),
        .flow = flow,
        .slot = slot,
        .worker_count = workers,
        .core_of_worker = calloc(workers, sizeof *survey->core_of_worker),
        .timing_cost_ns = machine_timing_cost_ns(),
        .cpus = {calloc(2 * workers, sizeof(struct cpu_times))},
        .counts = {calloc(2 * workers, sizeof(struct core_counts))},
    };
    if (!survey->actors || !survey->cores || !survey->core_of_worker || !survey->cpus[0] ||
        !survey->counts[0])
        return false;
    survey->cpus[1] = survey->cpus[0] + workers;
    survey->counts[1] = survey->counts[0] + workers;
    list_cores(survey);
    list_actors(survey, facts.channel_count);
    survey_locate(survey);
    return true;
}

void survey_release(struct survey *survey)
{
    free(survey->actors);
    free(survey->cores);
    free(survey->core_of_worker);
    free(survey->cpus[0]);
    free(survey->counts[0]);
    *survey = (struct survey){0};
}

static void count_workers(const struct survey *survey, struct core_counts *counts,
                          const struct qosprof_flow *flow, size_t slot)
{
    size_t worker_count = flow_facts(flow).worker_count;

    for (size_t i = 0; i < worker_count; i++) {
        struct flow_worker_facts worker = flow_worker_facts(flow, i);
        const struct core_load *core = find_core(survey, worker.cpu);
        if (!core)
            continue;
        struct core_counts *count = &counts[core - survey->cores];
        count->by_flow_s[slot] += larger(0, machine_cpu_s(worker.cpu_clock));
        /* Workers that share a CPU queue for each other, which says nothing of other loads. */
        if (slot == survey->slot)
            count->queued_s = core->worker_count == 1 ? machine_queued_s(worker.thread_id) : -1;
    }
}

static void read_cores(struct survey *survey, int side, struct qosprof_flow *const *flows)
{
    for (size_t i = 0; i < survey->core_count; i++) {
        survey->cpus[side][i].cpu = survey->cores[i].cpu;
        survey->counts[side][i] = (struct core_counts){0};
    }
    machine_read_cpus(survey->cpus[side], survey->core_count);
    for (size_t slot = 0; slot < MONITOR_FLOW_LIMIT; slot++)
        if (flows[slot])
            count_workers(survey, survey->counts[side], flows[slot], slot);
}

static void set_depth(struct survey *survey, enum survey_depth depth)
{
    if (depth >= SURVEY_ACTORS || survey->depth >= SURVEY_ACTORS)
        flow_set_timing(survey->flow, depth == SURVEY_MEMORY   ? FLOW_TIME_GAUGES
                                      : depth == SURVEY_ACTORS ? FLOW_TIME_ACTORS
                                                               : FLOW_TIME_NOTHING);
    survey->depth = depth;
}

void survey_drop(struct survey *survey)
{
    set_depth(survey, SURVEY_NONE);
}

void survey_open(struct survey *survey, enum survey_depth depth, const struct reading *now,
                 struct qosprof_flow *const *flows)
{
    set_depth(survey, depth);
    survey->start = *now;
    if (depth >= SURVEY_CORES)
        read_cores(survey, 0, flows);
    for (size_t i = 0; depth >= SURVEY_ACTORS && i < survey->actor_count; i++) {
        struct flow_actor_facts facts = flow_actor_facts(survey->flow, i);
        survey->actors[i].times = facts.times;
        survey->actors[i].firings = facts.firings;
        survey->actors[i].was_firing = facts.is_firing;
    }
}

/* A firing that was under way as a memory survey opened is timed, but has no count of misses. */
static uint64_t measured_firings(const struct survey *survey, struct flow_times times)
{
    return survey->depth == SURVEY_MEMORY ? times.gauged_firings : times.firings;
}

bool survey_has_all_actors(const struct survey *survey)
{
    for (size_t i = 0; i < survey->actor_count; i++)
        if (measured_firings(survey, flow_actor_facts(survey->flow, i).times) ==
            measured_firings(survey, survey->actors[i].times))
            return false;
    return true;
}

static double share_of(double seconds, double window_s)
{
    return smaller(1, larger(0, seconds / window_s));
}

/* A thread that is always ready shows what it can get. One that sleeps could have the idle time, or
 * take its share from the other load: nearly all, if that gives way at once as a niced one does. */
static void estimate_capacity(struct core_load *core)
{
    double ready = core->used + core->queued;
    double speed = ready > 0 ? core->used / ready : 0;

    if (ready >= ALWAYS_READY || (ready >= TELLING_SHARE && speed >= GIVES_WAY))
        core->fair = speed;
    else if (ready >= TELLING_SHARE)
        core->fair = smaller(speed, EQUAL_SHARE);
    core->capacity = core->fair ? core->fair : EQUAL_SHARE;
    if (ready < ALWAYS_READY)
        core->capacity = larger(core->capacity, 1 - core->foreign);
    core->capacity = larger(core->capacity, LEAST_CAPACITY);
    if (core->foreign < FREE_BELOW)
        core->fair = 0;
}

static void weigh_core(struct survey *survey, size_t index, double window_s)
{
    struct core_load *core = &survey->cores[index];
    const struct core_counts *before = &survey->counts[0][index];
    const struct core_counts *after = &survey->counts[1][index];
    const struct cpu_times *cpu_before = &survey->cpus[0][index];
    const struct cpu_times *cpu_after = &survey->cpus[1][index];
    bool has_idle = cpu_before->is_known && cpu_after->is_known;
    bool has_queue = before->queued_s >= 0 && after->queued_s >= 0;
    double stolen_s = has_idle ? cpu_after->stolen_s - cpu_before->stolen_s : 0;

    for (size_t slot = 0; slot < MONITOR_FLOW_LIMIT; slot++)
        core->by_flow[slot] = share_of(after->by_flow_s[slot] - before->by_flow_s[slot], window_s);
    core->used = core->by_flow[survey->slot];
    core->queued =
        has_queue ? share_of(after->queued_s - before->queued_s + stolen_s, window_s) : 0;
    core->foreign = core->queued;
    if (has_idle)
        core->foreign =
            larger(0, 1 - core->used - share_of(cpu_after->idle_s - cpu_before->idle_s, window_s));
    if (!has_queue)
        core->queued = smaller(core->foreign, core->used);
    estimate_capacity(core);
}

static void weigh_actor(struct survey *survey, size_t index, double window_s)
{
    struct actor_load *actor = &survey->actors[index];
    const struct core_load *core = &survey->cores[actor->core];
    struct flow_actor_facts facts = flow_actor_facts(survey->flow, index);
    double firings = (double)(facts.times.firings - actor->times.firings);
    double components = (double)(facts.times.components - actor->times.components);
    double brief = (double)(facts.times.brief_components - actor->times.brief_components);
    double cpu_ns = (double)(facts.times.cpu_ns - actor->times.cpu_ns);
    double wall_ns = (double)(facts.times.wall_ns - actor->times.wall_ns);
    double gauged = (double)(facts.times.gauged_firings - actor->times.gauged_firings);

    actor->is_timed = firings > 0;
    actor->is_stuck = actor->was_firing && facts.is_firing && facts.firings == actor->firings;
    actor->misses = gauged ? (double)(facts.times.gauges[0] - actor->times.gauges[0]) / gauged : -1;
    actor->blocked = 0;
    if (actor->is_timed) {
        double own_ns = larger(0, cpu_ns - (components - brief) * survey->timing_cost_ns);
        double preempted = core->queued + (core->worker_count > 1 ? core->used : 0);
        actor->cost_ns = own_ns / firings;
        actor->component_ns = own_ns / components;
        actor->blocked = larger(0, share_of((wall_ns - cpu_ns) / 1e9, window_s) - preempted);
    } else if (actor->is_stuck) {
        actor->cost_ns = actor->component_ns = core->used * window_s * 1e9;
        actor->blocked = larger(0, 1 - core->used - core->queued);
    }
    actor->demand = actor->budget_ns > 0 ? actor->cost_ns / actor->budget_ns : 0;
}

void survey_close(struct survey *survey, const struct reading *now,
                  struct qosprof_flow *const *flows)
{
    double window_s = now->at_s - survey->start.at_s;

    survey->rate = pulse_rate(&survey->start, now);
    read_cores(survey, 1, flows);
    survey_locate(survey);
    for (size_t i = 0; i < survey->core_count; i++)
        weigh_core(survey, i, window_s);
    for (size_t i = 0; survey->depth >= SURVEY_ACTORS && i < survey->actor_count; i++)
        weigh_actor(survey, i, window_s);
    survey_locate(survey);
    survey_drop(survey);
}

void survey_locate(struct survey *survey)
{
    for (size_t i = 0; i < survey->core_count; i++) {
        survey->cores[i].demand = 0;
        survey->cores[i].actor_count = 0;
    }
    for (size_t i = 0; i < survey->actor_count; i++) {
        struct actor_load *actor = &survey->actors[i];
        actor->core = survey->core_of_worker[flow_actor_facts(survey->flow, i).worker];
        survey->cores[actor->core].demand += actor->demand;
        survey->cores[actor->core].actor_count++;
    }
}

double survey_strain(const struct survey *survey)
{
    double most = 0;

    for (size_t i = 0; i < survey->core_count; i++)
        most = larger(most, survey->cores[i].demand / survey->cores[i].capacity);
    return most;
}
