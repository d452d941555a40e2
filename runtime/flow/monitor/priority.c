/* Suspends flows for one of higher priority, and resumes them. */
#include "runtime/flow/monitor/remedies.h"

#include "runtime/common/numbers.h"

#include <stdlib.h>

#define LEAST_SHARE 0.05
#define EQUAL_SHARE 0.5 /* the most that a flow can keep of a core that another wants */

static bool is_in_the_way(const struct watch *watch, const struct watch *other)
{
    double share = 0;

    for (size_t i = 0; i < watch->survey.core_count; i++)
        share += watch->survey.cores[i].by_flow[other->slot];
    return other->priority < watch->priority && other->is_running && !other->yields_to &&
           share >= LEAST_SHARE;
}

static bool suspend(struct watch *other, struct watch *watch)
{
    struct event event;

    other->took = calloc(watch->survey.core_count, sizeof *other->took);
    if (!other->took)
        return false;
    for (size_t i = 0; i < watch->survey.core_count; i++)
        other->took[i] = watch->survey.cores[i].by_flow[other->slot];
    other->yields_to = watch;
    patience_begin(&other->resuming, watch->last.at_s, watch->goal.period_s);
    flow_suspend(other->flow, FLOW_BY_MONITOR);
    watch_event(&event, other, "suspend");
    json_put_words(&event, "other_flow", flow_name(watch->flow));
    event_send(&event, "suspended for %s, which has a higher priority and is short",
               flow_name(watch->flow));
    return true;
}

/* Whether the flow lacks CPU time that something else has. */
static bool is_crowded(const struct watch *watch)
{
    if (watch->latest.cause == CAUSE_WAITING)
        return false;
    for (size_t i = 0; i < watch->survey.core_count; i++)
        if (watch->survey.cores[i].actor_count && watch->survey.cores[i].capacity < 1 - LEAST_SHARE)
            return true;
    return false;
}

bool priority_suspend_for(struct watch *watch)
{
    struct board *board = watch->board;

    if (!board->settings[QOSPROF_MONITOR_SUSPEND] || !is_crowded(watch))
        return false;
    for (size_t i = board->watch_count; i--;)
        if (is_in_the_way(watch, board->watches[i]))
            return suspend(board->watches[i], watch);
    return false;
}

void priority_forget(struct watch *watch)
{
    if (watch->yields_to)
        flow_resume(watch->flow, FLOW_BY_MONITOR);
    free(watch->took);
    watch->took = NULL;
    watch->yields_to = NULL;
}

static void resume(struct watch *other, const char *reason)
{
    const char *name = flow_name(other->yields_to->flow);
    struct event event;

    priority_forget(other);
    watch_event(&event, other, "resume");
    json_put_words(&event, "other_flow", name);
    event_send(&event, "resumed, since %s %s", name, reason);
}

/* The one of highest priority, or NULL. */
static struct watch *first_suspended_for(const struct watch *watch)
{
    for (size_t i = 0; i < watch->board->watch_count; i++)
        if (watch->board->watches[i]->yields_to == watch)
            return watch->board->watches[i];
    return NULL;
}

bool priority_has_suspended_for(const struct watch *watch)
{
    return first_suspended_for(watch) != NULL;
}

static bool has_room_for(const struct watch *watch, const struct watch *other)
{
    const struct survey *survey = &watch->survey;
    double required = watch->facts.tokens_per_second;

    if (watch->is_short ? watch->latest.cause != CAUSE_WAITING : watch->board->level > 0)
        return false;
    for (size_t i = 0; i < survey->core_count; i++) {
        const struct core_load *core = &survey->cores[i];
        double need = core->used * (survey->rate > required ? required / survey->rate : 1);
        if (core->actor_count && other->took[i] >= LEAST_SHARE &&
            need + smaller(other->took[i], EQUAL_SHARE) > core->capacity)
            return false;
    }
    return true;
}

bool priority_resume_beside(struct watch *watch)
{
    struct watch *other = first_suspended_for(watch);

    if (!other || !patience_is_over(&other->resuming, has_room_for(watch, other), watch->last.at_s))
        return false;
    resume(other, "has time to spare");
    return true;
}

void priority_release(struct watch *watch, const char *reason)
{
    for (struct watch *other; (other = first_suspended_for(watch));)
        resume(other, reason);
}
