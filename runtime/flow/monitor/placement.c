/* Moves actors between cores, and FIFOs between NUMA nodes. */
#include "runtime/flow/monitor/remedies.h"

#include "runtime/common/numbers.h"

#include <stdlib.h>

#define ROOMY 0.8
#define FREE_FROM 0.85 /* of capacity: well above contention, so that noise cannot toggle it */

bool placement_init(struct watch *watch)
{
    const struct survey *survey = &watch->survey;

    watch->balance = (struct balance){
        .actors = calloc(survey->actor_count, sizeof(struct balance_actor)),
        .actor_count = survey->actor_count,
        .cores = calloc(survey->core_count, sizeof(struct balance_core)),
        .core_count = survey->core_count,
    };
    watch->was_contended = calloc(survey->core_count, sizeof *watch->was_contended);
    watch->fifo_nodes = calloc(watch->facts.channel_count + 1, sizeof *watch->fifo_nodes);
    for (size_t i = 0; watch->fifo_nodes && i < watch->facts.channel_count; i++)
        watch->fifo_nodes[i] = -1;
    return watch->balance.actors && watch->balance.cores && watch->was_contended &&
           watch->fifo_nodes;
}

void placement_release(struct watch *watch)
{
    free(watch->balance.actors);
    free(watch->balance.cores);
    free(watch->was_contended);
    free(watch->fifo_nodes);
}

static bool has_several_nodes(struct watch *watch)
{
    struct board *board = watch->board;
    const char *problem = board->has_read_numa ? NULL : numa_map_load(&board->numa);

    board->has_read_numa = true;
    if (problem) {
        struct event event;
        watch_event(&event, watch, "warning");
        event_send(&event, "no FIFO will move between NUMA nodes: %s", problem);
    }
    return board->numa.node_count > 1;
}

static int cpu_of(const struct watch *watch, size_t actor)
{
    return watch->survey.cores[watch->survey.actors[actor].core].cpu;
}

static void tell_fifo(struct watch *watch, size_t channel, const char *refusal)
{
    struct flow_channel_facts facts = flow_channel_facts(watch->flow, channel);
    int node = watch->fifo_nodes[channel];
    struct event event;

    watch_event(&event, watch, refusal ? "fifo-refused" : "fifo-move");
    event_channel(&event, channel);
    json_put_figure(&event, "node", node);
    json_put_figure(&event, "bytes", (double)facts.memory_bytes);
    if (refusal)
        event_send(&event, "%s cannot move to NUMA node %d: %s", facts.name, node, refusal);
    else
        event_send(&event, "%s is now on NUMA node %d", facts.name, node);
}

bool placement_move_fifos(struct watch *watch)
{
    bool has_moved = false;

    if (!watch->board->settings[QOSPROF_MONITOR_MOVE_FIFOS] || !has_several_nodes(watch))
        return false;
    for (size_t i = 0; i < watch->facts.channel_count; i++) {
        struct flow_channel_facts channel = flow_channel_facts(watch->flow, i);
        int node = numa_choose_node(&watch->board->numa, cpu_of(watch, channel.from),
                                    cpu_of(watch, channel.to));
        if (node < 0 || node == watch->fifo_nodes[i] || !channel.memory_bytes)
            continue;
        watch->fifo_nodes[i] = node;
        const char *refusal = numa_move_memory(channel.memory, channel.memory_bytes, node);
        tell_fifo(watch, i, refusal);
        has_moved |= !refusal;
    }
    return has_moved;
}

/* An actor that sleeps in its firings keeps its worker from the others, so that time counts too. A
 * source's does not: it would fill whatever time it was given. */
static double occupation(const struct watch *watch, const struct actor_load *actor)
{
    if (actor->is_source || !watch->is_short || watch->survey.rate <= 0)
        return actor->demand;
    return actor->demand + actor->blocked * watch->facts.tokens_per_second / watch->survey.rate;
}

static bool plan(struct watch *watch)
{
    const struct survey *survey = &watch->survey;
    bool counts_sleep = watch->latest.cause == CAUSE_WAITING;

    for (size_t i = 0; i < survey->actor_count; i++) {
        const struct actor_load *actor = &survey->actors[i];
        watch->balance.actors[i] = (struct balance_actor){
            i, counts_sleep ? occupation(watch, actor) : actor->demand, actor->core, actor->core};
    }
    for (size_t i = 0; i < survey->core_count; i++)
        watch->balance.cores[i] =
            (struct balance_core){.capacity = survey->cores[i].capacity,
                                  .is_contended = core_is_contended(&survey->cores[i])};
    return balance_plan(&watch->balance);
}

static void tell_move(struct watch *watch, const struct balance_actor *actor)
{
    int from = watch->survey.cores[actor->core].cpu;
    int to = watch->survey.cores[actor->planned].cpu;
    struct event event;

    watch_event(&event, watch, "move");
    event_actor(&event, actor->number);
    event_cpu(&event, to);
    json_put_figure(&event, "from_cpu", from);
    event_send(&event, "%s moves from CPU %d to CPU %d", event.subject, from, to);
}

struct moment {
    double wall_s;
    double cpu_s;
};

static struct moment this_moment(void)
{
    return (struct moment){machine_now_s(), machine_cpu_s(CLOCK_THREAD_CPUTIME_ID)};
}

/* All the moves come before any report, so that a slow handler cannot leave the plan half done. */
static void carry_out(struct watch *watch, const char *kind, struct moment began)
{
    const struct balance *balance = &watch->balance;
    const struct balance_actor *end = balance->actors + balance->actor_count;
    size_t moves = 0;
    struct event event;

    for (const struct balance_actor *actor = balance->actors; actor < end; actor++)
        if (actor->planned != actor->core) {
            flow_move(watch->flow, actor->number, watch->survey.cores[actor->planned].worker);
            moves++;
        }
    struct moment done = this_moment();

    watch_event(&event, watch, kind);
    json_put_figure(&event, "moves", (double)moves);
    json_put_figure(&event, "load_before", balance->strain_before);
    json_put_figure(&event, "load", balance->strain_after);
    json_put_figure(&event, "duration_ns", rounded((done.wall_s - began.wall_s) * 1e9));
    json_put_figure(&event, "cpu_ns", rounded((done.cpu_s - began.cpu_s) * 1e9));
    event_send(&event, "%zu %s, and the fullest core's load goes from %.0f%% to %.0f%%", moves,
               moves == 1 ? "actor moves" : "actors move", 100 * balance->strain_before,
               100 * balance->strain_after);
    for (const struct balance_actor *actor = balance->actors; actor < end; actor++)
        if (actor->planned != actor->core)
            tell_move(watch, actor);
    survey_locate(&watch->survey);
    placement_move_fifos(watch);
}

static void note_contention(struct watch *watch)
{
    watch->is_displaced = false;
    for (size_t i = 0; i < watch->survey.core_count; i++) {
        watch->was_contended[i] = core_is_contended(&watch->survey.cores[i]);
        watch->is_displaced |= watch->was_contended[i];
    }
}

/* Where no mapping holds the rate, loads that vary would make another look better at each survey.
 * So each further plan of an episode must promise more. */
static bool promises_enough(const struct watch *watch)
{
    const struct balance *balance = &watch->balance;
    double least_gain = smaller(0.15 * watch->rebalances, 0.4);

    return balance->strain_after <= 1 ||
           balance->strain_after <= balance->strain_before * (1 - least_gain);
}

bool placement_rebalance(struct watch *watch)
{
    struct moment began = this_moment();

    if (!watch->board->settings[QOSPROF_MONITOR_MOVE_ACTORS] || !plan(watch))
        return false;
    /* Evening out cores that all have room does nothing for the rate. */
    if (watch->balance.strain_before < ROOMY &&
        !(watch->balance.clears_contended && watch->is_short &&
          watch->latest.cause == CAUSE_CONTENTION))
        return false;
    if (!promises_enough(watch))
        return false;
    watch->rebalances++;
    carry_out(watch, "rebalance", began);
    note_contention(watch);
    if (watch->is_displaced)
        patience_begin(&watch->reclaiming, began.wall_s, watch->goal.period_s);
    return true;
}

static size_t roomiest_core(const struct survey *survey)
{
    size_t best = 0;

    for (size_t i = 1; i < survey->core_count; i++)
        if (survey->cores[i].capacity > survey->cores[best].capacity)
            best = i;
    return best;
}

bool placement_gather(struct watch *watch)
{
    const struct survey *survey = &watch->survey;
    struct moment began = this_moment();
    size_t core = roomiest_core(survey);
    double demand = 0;

    for (size_t i = 0; i < survey->actor_count; i++) {
        const struct actor_load *actor = &survey->actors[i];
        watch->balance.actors[i] = (struct balance_actor){i, actor->demand, actor->core, core};
        demand += actor->demand;
    }
    watch->balance.strain_before = survey_strain(survey);
    watch->balance.strain_after = demand / survey->cores[core].capacity;
    if (!watch->board->settings[QOSPROF_MONITOR_MOVE_ACTORS] || watch->has_gathered ||
        watch->latest.cause == CAUSE_WAITING || watch->balance.strain_after >= ROOMY ||
        survey->cores[core].actor_count == survey->actor_count)
        return false;
    watch->has_gathered = true;
    watch->is_displaced = false;
    watch->rate_apart = survey->rate;
    carry_out(watch, "gather", began);
    return true;
}

bool placement_scatter(struct watch *watch)
{
    struct moment began = this_moment();
    double rate_apart = watch->rate_apart;

    watch->rate_apart = 0;
    if (watch->survey.rate >= rate_apart * 0.95 || !plan(watch))
        return false;
    carry_out(watch, "rebalance", began);
    return true;
}

bool placement_reclaim(struct watch *watch)
{
    bool has_free_core = false;
    struct moment began = this_moment();

    if (!watch->is_displaced)
        return false;
    for (size_t i = 0; i < watch->survey.core_count; i++)
        has_free_core |= watch->was_contended[i] && watch->survey.cores[i].capacity >= FREE_FROM;
    if (!patience_is_over(&watch->reclaiming, has_free_core, began.wall_s))
        return false;
    note_contention(watch);
    if (!watch->board->settings[QOSPROF_MONITOR_MOVE_ACTORS] || !plan(watch))
        return false;
    carry_out(watch, "reclaim", began);
    return true;
}
