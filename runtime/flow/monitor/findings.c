#include "runtime/flow/monitor/findings.h"

#include "runtime/common/numbers.h"

#include <math.h>

#define MEMORY_BOUND_FROM 0.3 /* of an actor's time */

void rate_event(struct event *event, struct watch *watch, const char *kind, double rate)
{
    watch_event(event, watch, kind);
    json_put_figure(event, "rate", rate);
    json_put_figure(event, "required", watch->facts.tokens_per_second);
}

static void put_costs(struct event *event, const struct actor_load *actor)
{
    json_put_figure(event, "cost_ns", actor->is_timed || actor->is_stuck ? actor->cost_ns : NAN);
    json_put_figure(event, "budget_ns", actor->budget_ns);
    json_put_figure(event, "blocked", actor->blocked);
}

static void put_shares(struct event *event, const struct core_load *core)
{
    json_put_figure(event, "demand", core->demand);
    json_put_figure(event, "capacity", core->capacity);
    json_put_figure(event, "used", core->used);
    json_put_figure(event, "foreign", core->foreign);
    json_put_figure(event, "queued", core->queued);
}

static void tell_survey(struct watch *watch)
{
    const struct survey *survey = &watch->survey;
    struct event event;

    rate_event(&event, watch, "survey", survey->rate);
    json_put_opening(&event, "actors", '[');
    for (size_t i = 0; i < survey->actor_count; i++) {
        json_put_opening(&event, NULL, '{');
        json_put_words(&event, "actor", flow_actor_facts(watch->flow, i).name);
        json_put_figure(&event, "cpu", survey->cores[survey->actors[i].core].cpu);
        put_costs(&event, &survey->actors[i]);
        json_put_closing(&event, '}');
    }
    json_put_closing(&event, ']');
    json_put_opening(&event, "cores", '[');
    for (size_t i = 0; i < survey->core_count; i++) {
        json_put_opening(&event, NULL, '{');
        json_put_figure(&event, "cpu", survey->cores[i].cpu);
        put_shares(&event, &survey->cores[i]);
        json_put_closing(&event, '}');
    }
    json_put_closing(&event, ']');
    event_send(&event, "timed the actors for %s",
               time_text((watch->last.at_s - survey->start.at_s) * 1e9).text);
}

static void tell_bottleneck(struct watch *watch, size_t index)
{
    const struct actor_load *actor = &watch->survey.actors[index];
    struct event event;

    watch_event(&event, watch, "bottleneck");
    event_actor(&event, index);
    put_costs(&event, actor);
    event_send(&event, "%s takes %s%s a firing, and its budget is %s", event.subject,
               actor->is_stuck ? "over " : "", time_text(actor->cost_ns).text,
               time_text(actor->budget_ns).text);
}

static void tell_bottlenecks(struct watch *watch, size_t worst)
{
    tell_bottleneck(watch, worst);
    for (size_t i = 0; i < watch->survey.actor_count; i++)
        if (i != worst && watch->survey.actors[i].demand > 1)
            tell_bottleneck(watch, i);
}

static void tell_overload(struct watch *watch, size_t unused)
{
    double demand = 0;
    struct event event;

    (void)unused;
    for (size_t i = 0; i < watch->survey.core_count; i++)
        demand += watch->survey.cores[i].demand;
    watch_event(&event, watch, "overload");
    json_put_figure(&event, "demand", demand);
    json_put_figure(&event, "capacity", (double)watch->survey.core_count);
    event_send(&event, "the actors need %.2f CPUs, and the flow has %zu", demand,
               watch->survey.core_count);
}

/* The other flow that has most of the core's foreign load, if one does. */
static const char *find_rival(const struct watch *watch, const struct core_load *core)
{
    for (size_t slot = 0; slot < MONITOR_FLOW_LIMIT; slot++)
        if (slot != watch->slot && watch->board->flows[slot] &&
            core->by_flow[slot] > larger(core->foreign / 2, 0.05))
            return flow_name(watch->board->flows[slot]);
    return NULL;
}

static void tell_contention(struct watch *watch, size_t index)
{
    const struct core_load *core = &watch->survey.cores[index];
    const char *rival = find_rival(watch, core);
    struct event event;

    watch_event(&event, watch, "contention");
    event_cpu(&event, core->cpu);
    put_shares(&event, core);
    if (rival)
        json_put_words(&event, "other_flow", rival);
    if (core->foreign < core->queued / 2)
        event_send(&event,
                   "the flow is kept off CPU %d for %.0f%% of the time, though little else "
                   "runs there: it may have a CPU quota",
                   core->cpu, 100 * core->queued);
    else
        event_send(&event, "%s takes %.0f%% of CPU %d, of which the actors need %.0f%%",
                   rival ? rival : "another process or thread", 100 * core->foreign, core->cpu,
                   100 * core->demand);
}

static void tell_imbalance(struct watch *watch, size_t index)
{
    const struct core_load *core = &watch->survey.cores[index];
    struct event event;

    watch_event(&event, watch, "imbalance");
    event_cpu(&event, core->cpu);
    put_shares(&event, core);
    event_send(&event, "the actors on CPU %d need %.0f%% of it", core->cpu, 100 * core->demand);
}

static void tell_waiting(struct watch *watch, size_t index)
{
    const struct actor_load *actor = &watch->survey.actors[index];
    struct event event;

    watch_event(&event, watch, "waiting");
    event_actor(&event, index);
    put_costs(&event, actor);
    event_send(&event, "%s waits %sfor %.0f%% of the time", event.subject,
               actor->is_source ? "for its input " : "inside its firings ", 100 * actor->blocked);
}

static void tell_handover(struct watch *watch, size_t unused)
{
    struct event event;

    (void)unused;
    watch_event(&event, watch, "handover");
    json_put_figure(&event, "load", survey_strain(&watch->survey));
    event_send(&event,
               "the actors need at most %.0f%% of any core: the rest goes to handing tokens "
               "over, or to taking turns in a feedback loop",
               100 * survey_strain(&watch->survey));
}

void tell_diagnosis(struct watch *watch)
{
    static void (*const tellers[])(struct watch *, size_t) = {
        [CAUSE_BOTTLENECK] = tell_bottlenecks, [CAUSE_OVERLOAD] = tell_overload,
        [CAUSE_CONTENTION] = tell_contention,  [CAUSE_IMBALANCE] = tell_imbalance,
        [CAUSE_WAITING] = tell_waiting,        [CAUSE_HANDOVER] = tell_handover,
    };

    tell_survey(watch);
    tellers[watch->latest.cause](watch, watch->latest.subject);
}

static void tell_limit(struct watch *watch, size_t index, const char *problem)
{
    const struct actor_load *actor = &watch->survey.actors[index];
    struct event event;

    if (problem || actor->misses < 0 || actor->cost_ns <= 0) {
        watch_event(&event, watch, "undetermined");
        event_actor(&event, index);
        event_send(&event, "whether memory slows %s is undetermined: %s", event.subject,
                   problem ? problem : "its cache misses could not be counted");
        return;
    }

    double share = smaller(1, actor->misses * watch->board->settings[QOSPROF_MONITOR_MISS_NS] /
                                  actor->cost_ns);
    watch_event(&event, watch, share >= MEMORY_BOUND_FROM ? "memory-bound" : "compute-bound");
    event_actor(&event, index);
    json_put_figure(&event, "misses", actor->misses);
    json_put_figure(&event, "memory_share", share);
    event_send(&event, "%s has %.0f cache misses a firing, which explain about %.0f%% of its time",
               event.subject, actor->misses, 100 * share);
}

void tell_memory(struct watch *watch, const char *problem)
{
    for (size_t i = 0; i < watch->survey.actor_count; i++)
        if (i == watch->told.subject || watch->survey.actors[i].demand > 1)
            tell_limit(watch, i, problem);
}
