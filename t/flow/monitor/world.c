#include "t/flow/monitor/world.h"

#include "runtime/hold/entries.h"

#include <math.h>
#include <stdlib.h>

#define STEP_S 0.005

enum {
    FLOW_LIMIT = 4,
    EVENT_LIMIT = 4096,
};

struct world world;
static struct qosprof_flow *flows[FLOW_LIMIT];
static size_t flow_count;
static char story[1 << 16];
static char *lines[EVENT_LIMIT];
static size_t line_count;
static double next_tick_s;

static double jittered(double value)
{
    return value * (1 + world.jitter * (2 * drand48() - 1));
}

static size_t actor_count(const struct qosprof_flow *flow)
{
    size_t count = 0;
    while (count < WORLD_ACTORS && flow->actors[count].name)
        count++;
    return count;
}

static double cost_ms(const struct world_actor *actor)
{
    return actor->ms * (actor->is_perforable ? 1 - 0.2 * world.level : 1);
}

/* ---- Time passing ---- */

/* What a thread could get of a core: others take what they want, up to an equal share. */
static double available(const struct qosprof_flow *flow, size_t core)
{
    double least = 0;
    double most = 1;

    for (int i = 0; i < 14; i++) {
        double share = (least + most) / 2;
        double taken = share + fmin(share, world.hogs[core]);
        for (size_t other = 0; other < flow_count; other++)
            taken += flows[other] != flow ? fmin(share, flows[other]->wants[core]) : 0;
        *(taken > 1 ? &most : &least) = share;
    }
    return fmin(most, world.quota ? world.quota : 1);
}

static void deliver(struct qosprof_flow *flow, double source_sleep_ms, const double *stretch)
{
    uint64_t whole = (uint64_t)(flow->progress + 1e-9) / flow->batch * flow->batch;
    uint64_t firings = whole > flow->tokens ? whole - flow->tokens : 0;

    flow->tokens += firings;
    if (flow->is_paced && flow->rate >= flow->required)
        flow->pacing.waits += firings / flow->batch;
    for (size_t i = 0; flow->timing && i < actor_count(flow); i++) {
        struct world_actor *actor = &flow->actors[i];
        double cpu_ns = (double)firings * jittered(cost_ms(actor)) * 1e6;
        double sleep_ms = actor->sleep_ms + (i ? 0 : source_sleep_ms);
        actor->times.firings += firings;
        actor->times.components += firings / flow->batch;
        actor->times.cpu_ns += (uint64_t)cpu_ns;
        actor->times.wall_ns +=
            (uint64_t)(cpu_ns * stretch[actor->core] + (double)firings * sleep_ms * 1e6);
        if (flow->timing == FLOW_TIME_GAUGES && actor->uncounted) {
            actor->uncounted -= firings < actor->uncounted ? (unsigned)firings : actor->uncounted;
        } else if (flow->timing == FLOW_TIME_GAUGES) {
            actor->times.gauged_firings += firings;
            actor->times.gauges[0] += (uint64_t)((double)firings * actor->misses);
        }
    }
}

static double top_rate(const struct qosprof_flow *flow)
{
    double rate = flow->is_paced ? flow->required : INFINITY;

    for (size_t i = 0; i < actor_count(flow); i++)
        if (flow->actors[i].is_stuck || flow->suspenders || flow->is_draining)
            return 0;
    for (size_t i = 1; i < actor_count(flow); i++)
        if (flow->wake_ms && flow->actors[i].core != flow->actors[i - 1].core)
            rate = fmin(rate, 1e3 / flow->wake_ms);
    rate = fmin(rate, flow->input_rate ? flow->input_rate : INFINITY);
    return fmin(rate, flow->loop_ms ? 1e3 / flow->loop_ms : INFINITY);
}

static void step_flow(struct qosprof_flow *flow, double *busy)
{
    double cpu_ms[WORLD_CORES] = {0};
    double wall_ms[WORLD_CORES] = {0};
    double stretch[WORLD_CORES];
    bool spins[WORLD_CORES] = {0};

    for (size_t i = 0; i < actor_count(flow); i++) {
        const struct world_actor *actor = &flow->actors[i];
        cpu_ms[actor->core] += cost_ms(actor) + flow->handover_ms / flow->batch;
        wall_ms[actor->core] += actor->sleep_ms;
        spins[actor->core] |= actor->is_stuck && !actor->sleep_ms;
    }
    flow->rate = top_rate(flow);
    for (size_t core = 0; core < world.core_count; core++) {
        stretch[core] = 1 / available(flow, core);
        wall_ms[core] += cpu_ms[core] * stretch[core];
        flow->rate = fmin(flow->rate, 1e3 / wall_ms[core]);
    }
    for (size_t core = 0; core < world.core_count; core++) {
        double used = spins[core] ? 1 / stretch[core] : flow->rate * cpu_ms[core] / 1e3;
        flow->wants[core] = used * stretch[core] > 0.999 ? 1 : used;
        flow->cpu_s[core] += used * STEP_S;
        flow->queued_s[core] += used * (stretch[core] - 1) * STEP_S;
        busy[core] += used;
    }
    if (flow->is_paced && flow->rate < flow->required)
        flow->pacing.lost_ns += 1000;
    flow->timed_s += flow->timing ? STEP_S : 0;
    flow->progress += flow->rate * STEP_S;
    bool lacks_input = flow->input_rate && flow->rate == flow->input_rate;
    deliver(flow, lacks_input ? 1e3 / flow->rate - wall_ms[flow->actors[0].core] : 0, stretch);
}

void world_run(double seconds)
{
    for (long steps = lround(seconds / STEP_S); steps; steps--) {
        double busy[WORLD_CORES] = {0};
        for (size_t i = 0; i < flow_count; i++)
            step_flow(flows[i], busy);
        for (size_t core = 0; core < world.core_count; core++)
            world.idle_s[core] +=
                fmax(0, 1 - busy[core] - world.hogs[core] - world.niced[core]) * STEP_S;
        world.now_s += STEP_S;
        if (world.now_s + 1e-9 >= next_tick_s) {
            board_tick(&world.board);
            next_tick_s = world.now_s + jittered(board_period_s(&world.board));
        }
    }
}

/* ---- Events ---- */

static void hear(const struct qosprof_monitor_event *event, void *data)
{
    char *end = story + strlen(story);

    (void)data;
    cr_assert_lt(line_count, EVENT_LIMIT);
    lines[line_count++] = strdup(event->json);
    if (getenv("WORLD_LOG"))
        fprintf(stderr, "%s\n", event->json);
    if (strcmp(event->kind, "started") == 0 || strcmp(event->kind, "survey") == 0)
        return;
    end += sprintf(end, "%s", *story ? ", " : "");
    if (flow_count > 1)
        end += sprintf(end, "%s ", event->flow->name);
    end += sprintf(end, "%s", event->kind);
    if (event->actor >= 0)
        sprintf(end, " %s", event->flow->actors[event->actor].name);
    else if (event->cpu >= 0 || event->channel >= 0)
        sprintf(end, " %d", event->cpu >= 0 ? event->cpu : event->channel);
}

const char *world_story(void)
{
    static char told[sizeof story];

    memcpy(told, story, sizeof told);
    *story = '\0';
    return told;
}

static bool is_of_kind(const char *line, const char *kind)
{
    char member[64];
    snprintf(member, sizeof member, "\"event\":\"%s\"", kind);
    return strstr(line, member) != NULL;
}

unsigned world_count(const char *kind)
{
    unsigned count = 0;
    for (size_t i = 0; i < line_count; i++)
        count += is_of_kind(lines[i], kind);
    return count;
}

const char *world_last_line(const char *kind)
{
    for (size_t i = line_count; i--;)
        if (is_of_kind(lines[i], kind))
            return lines[i];
    return "(no such event)";
}

void world_begin(size_t core_count)
{
    world = (struct world){.core_count = core_count, .now_s = 1000, .top_level = 3};
    flow_count = 0;
    *story = '\0';
    while (line_count)
        free(lines[--line_count]);
    next_tick_s = world.now_s + 0.1;
    board_init(&world.board);
    world.board.sink.handler = hear;
    /* One node, unless a test loads a topology. */
    world.board.has_read_numa = true;
}

void world_start(struct qosprof_flow *flow)
{
    flow->batch = flow->batch ? flow->batch : 1;
    flow->max_batch = flow->max_batch ? flow->max_batch : flow->batch;
    flow->watch = (struct watch){.board = &world.board, .flow = flow, .priority = flow->priority};
    flows[flow_count++] = flow;
    cr_assert(board_join(&flow->watch));
}

/* ---- flow.h ---- */

enum flow_state flow_state(const struct qosprof_flow *flow)
{
    return flow->is_draining ? FLOW_DRAINING : flow->suspenders ? FLOW_SUSPENDED : FLOW_RUNNING;
}

const char *flow_name(const struct qosprof_flow *flow)
{
    return flow->name ? flow->name : "flow";
}

struct flow_facts flow_facts(const struct qosprof_flow *flow)
{
    return (struct flow_facts){.actor_count = actor_count(flow),
                               .channel_count = actor_count(flow) - 1,
                               .worker_count = world.core_count,
                               .tokens_per_second = flow->required,
                               .tokens_per_iteration = 1,
                               .is_paced = flow->is_paced,
                               .batch = flow->batch,
                               .max_batch = flow->max_batch};
}

uint64_t flow_token_count(const struct qosprof_flow *flow)
{
    return flow->tokens;
}

struct flow_pacing flow_pacing(const struct qosprof_flow *flow)
{
    return flow->pacing;
}

static int fire_anything(const struct qosprof_firing *firing)
{
    return firing != NULL;
}

struct flow_actor_facts flow_actor_facts(const struct qosprof_flow *flow, size_t actor)
{
    const struct world_actor *found = &flow->actors[actor];

    return (struct flow_actor_facts){.name = found->name,
                                     .fire = found->is_perforable ? fire_anything : NULL,
                                     .repetitions = 1,
                                     .budget_ns = flow->required ? 1e9 / flow->required : 0,
                                     .worker = found->core,
                                     .is_firing = found->is_stuck,
                                     .firings = flow->tokens,
                                     .times = found->times};
}

struct flow_channel_facts flow_channel_facts(const struct qosprof_flow *flow, size_t channel)
{
    return (struct flow_channel_facts){.name = flow->actors[channel].name,
                                       .from = channel,
                                       .to = channel + 1,
                                       .memory_bytes = 4096};
}

struct flow_worker_facts flow_worker_facts(const struct qosprof_flow *flow, size_t worker)
{
    size_t number = 0;

    while (flows[number] != flow)
        number++;
    int id = (int)(number * WORLD_CORES + worker);
    return (struct flow_worker_facts){(int)worker, id, id};
}

void flow_set_timing(struct qosprof_flow *flow, enum flow_timing timing)
{
    flow->timing = timing;
}

void flow_move(struct qosprof_flow *flow, size_t actor, size_t worker)
{
    flow->actors[actor].core = worker;
}

void flow_set_batch(struct qosprof_flow *flow, unsigned iterations)
{
    cr_assert(iterations >= 1 && iterations <= flow->max_batch);
    flow->batch = iterations;
}

void flow_suspend(struct qosprof_flow *flow, enum flow_suspender who)
{
    flow->pacing.suspensions++;
    flow->suspenders |= who;
}

void flow_resume(struct qosprof_flow *flow, enum flow_suspender who)
{
    flow->suspenders &= ~(unsigned)who;
}

/* ---- In place of the real ones, through the linker's --wrap ---- */

double __wrap_machine_now_s(void)
{
    return world.now_s;
}

double __wrap_machine_cpu_s(clockid_t id)
{
    return flows[id / WORLD_CORES]->cpu_s[id % WORLD_CORES];
}

double __wrap_machine_queued_s(pid_t id)
{
    return world.hides_queues ? -1 : flows[id / WORLD_CORES]->queued_s[id % WORLD_CORES];
}

double __wrap_machine_timing_cost_ns(void)
{
    return 0;
}

/* Like /proc/stat, it counts hundredths of a second. */
void __wrap_machine_read_cpus(struct cpu_times *cpus, size_t count)
{
    world.cpu_readings++;
    for (size_t i = 0; i < count; i++) {
        cpus[i].is_known = !world.hides_idle;
        cpus[i].idle_s = floor(world.idle_s[i] * 100 + 1e-6) / 100;
    }
}

const char *__wrap_miss_source_probe(struct miss_source *source)
{
    (void)source;
    return world.counts_misses ? NULL : "there are no counters";
}

const char *__wrap_numa_move_memory(void *memory, size_t bytes, int node)
{
    (void)memory;
    cr_assert(bytes > 0 && node >= 0);
    return world.numa_refusal;
}

/* ---- The simplest controller that keeps the contract ---- */

static bool cannot_hold;

_Thread_local bool flow_in_handler;

int __qosprof_hold(const char *plan, double rate, double max_loss, struct qosprof_problem *problem)
{
    (void)plan, (void)max_loss, (void)problem;
    world.level = 0;
    return rate == 0 ? 0 : -1;
}

int __qosprof_hold_focus(const char *function)
{
    snprintf(world.focus, sizeof world.focus, "%s", function);
    return 1;
}

enum qosprof_hold_event __qosprof_hold_report(double load, struct qosprof_holding *state)
{
    enum qosprof_hold_event event = QOSPROF_HOLD_NOTHING;

    if (load == HOLD_NO_LOAD) {
        event = world.level ? QOSPROF_HOLD_EXACT : QOSPROF_HOLD_NOTHING;
        world.level = 0;
        cannot_hold = false;
    } else if (load > 1 && world.level < world.top_level) {
        world.level++;
        event = QOSPROF_HOLD_FASTER;
    } else if (cannot_hold != (load > 1)) {
        cannot_hold = load > 1;
        event = cannot_hold ? QOSPROF_HOLD_CANNOT : QOSPROF_HOLD_RECOVERED;
    } else if (load < 0.6 && world.level) {
        event = --world.level ? QOSPROF_HOLD_BETTER : QOSPROF_HOLD_EXACT;
    }
    *state = (struct qosprof_holding){
        .perforate = "", .event = event, .cannot_hold = cannot_hold, .level = world.level};
    return event;
}
