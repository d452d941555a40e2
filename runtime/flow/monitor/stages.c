#include "runtime/flow/monitor/stages.h"

#include "runtime/common/numbers.h"
#include "runtime/flow/monitor/findings.h"
#include "runtime/flow/monitor/remedies.h"

#define PACED_MARGIN (-0.02) /* a paced flow never runs faster than is required */

enum {
    START_PERIODS = 10,
    WINDOW_LUMPS = 4,
    STUCK_WINDOWS = 5, /* the longest that a survey waits for each actor to fire */
    EAGER_SURVEYS = 4, /* in an episode; later ones come ever more rarely */
    PAUSE_DOUBLINGS = 5,
};

static double lump_s(const struct watch *watch)
{
    return watch->goal.lump / watch->facts.tokens_per_second;
}

static double window_s(const struct watch *watch)
{
    /* Ticks are never exactly a period apart. */
    return larger((WINDOW_PERIODS - 0.25) * watch->goal.period_s, WINDOW_LUMPS * lump_s(watch));
}

static void read_goal(struct watch *watch)
{
    double margin = watch->board->settings[QOSPROF_MONITOR_MARGIN];

    watch->facts = flow_facts(watch->flow);
    watch->goal = (struct goal){
        .rate = watch->facts.tokens_per_second *
                (1 + (watch->facts.is_paced ? smaller(margin, PACED_MARGIN) : margin)),
        .lump = (double)watch->facts.tokens_per_iteration * watch->facts.batch,
        .period_s = board_period_s(watch->board),
    };
}

void stages_restart(struct watch *watch)
{
    survey_drop(&watch->survey);
    watch->mark = watch->last;
    watch->is_confirmed = false;
    watch->load = -1;
}

/* Until the first tokens are out, the actors may be filling FIFOs and caches. */
static void warm_up(struct watch *watch)
{
    double grace_s =
        START_PERIODS * watch->goal.period_s + (double)watch->facts.actor_count * lump_s(watch);

    watch->is_warm =
        watch->last.tokens > watch->first.tokens || watch->last.at_s - watch->first.at_s > grace_s;
    watch->arrears = (struct arrears){.since = watch->last};
    watch->mark = watch->last;
}

static void begin_episode(struct watch *watch)
{
    double rate = pulse_rate(&watch->arrears.since, &watch->last);
    struct event event;

    watch->is_short = true;
    watch->short_s = watch->next_survey_s = watch->last.at_s;
    watch->surveys = watch->failures = watch->rebalances = 0;
    watch->latest = watch->told = (struct diagnosis){CAUSE_NONE, 0};
    watch->has_given_up = watch->has_gathered = watch->batch_is_settled = false;
    stages_restart(watch);
    rate_event(&event, watch, "short", rate);
    event_send(&event, "%.4g tokens a second, and %.4g are required", rate,
               watch->facts.tokens_per_second);
}

static void end_episode(struct watch *watch)
{
    double rate = pulse_rate(&watch->mark, &watch->last);
    double took_ns = rounded((watch->last.at_s - watch->short_s) * 1e9);
    struct event event;

    watch->is_short = watch->is_confirmed = watch->needs_memory_survey = false;
    watch->batch_before = 0;
    watch->rate_apart = 0;
    watch->arrears = (struct arrears){.since = watch->last};
    rate_event(&event, watch, "recovered", rate);
    json_put_figure(&event, "duration_ns", took_ns);
    event_send(&event, "%.4g tokens a second, after %s", rate, time_text(took_ns).text);
}

static void judge_episode(struct watch *watch)
{
    if (watch->last.at_s - watch->mark.at_s < window_s(watch))
        return;

    enum pulse pulse = pulse_judge(&watch->goal, &watch->mark, &watch->last);
    if (pulse == PULSE_HELD)
        end_episode(watch);
    if (pulse == PULSE_SHORT) {
        watch->is_confirmed = true;
        watch->mark = watch->last;
    }
}

void stages_read(struct watch *watch, bool was_away)
{
    struct reading before = watch->last;
    bool was_running = watch->is_running;

    read_goal(watch);
    watch->last =
        (struct reading){machine_now_s(), flow_token_count(watch->flow), flow_pacing(watch->flow)};
    watch->is_running = flow_state(watch->flow) == FLOW_RUNNING;
    trace_quantity(watch->flow, "rate", pulse_rate(&before, &watch->last));
    if (!watch->is_running && !watch->yields_to)
        priority_release(watch, "is not running");
    if (!watch->is_running || !was_running || was_away ||
        watch->last.pacing.suspensions != before.pacing.suspensions) {
        watch->first = watch->last;
        watch->is_warm = false;
        stages_restart(watch);
    } else if (watch->facts.tokens_per_second <= 0) {
        return;
    } else if (!watch->is_warm) {
        warm_up(watch);
    } else if (watch->is_short) {
        judge_episode(watch);
    } else if (pulse_owes(&watch->arrears, &watch->goal, &before, &watch->last)) {
        begin_episode(watch);
    }
}

static void give_up(struct watch *watch)
{
    struct event event;

    watch->has_given_up = true;
    rate_event(&event, watch, "cannot-hold", watch->survey.rate);
    event_send(&event, "nothing that the monitor may do brings %.4g tokens a second up to %.4g",
               watch->survey.rate, watch->facts.tokens_per_second);
}

/* What costs the user nothing comes first. The rest waits for a second survey to agree. */
static bool apply_remedy(struct watch *watch)
{
    if (batching_take_back(watch) || placement_scatter(watch) || placement_rebalance(watch) ||
        placement_gather(watch) ||
        (watch->latest.cause != CAUSE_WAITING && placement_move_fifos(watch)) ||
        batching_grow(watch)) {
        watch->failures = 0;
        return true;
    }
    if (++watch->failures < 2)
        return false;
    if (priority_suspend_for(watch) || priority_resume_beside(watch)) {
        watch->failures = 0;
        return true;
    }
    if (watch->latest.cause != CAUSE_WAITING && !perforating_begin(watch) && !watch->has_given_up)
        give_up(watch);
    return false;
}

/* Returns whether there is more to find out before acting. */
static bool explain(struct watch *watch, bool has_memory)
{
    struct diagnosis before = watch->latest;

    watch->latest = diagnose(&watch->survey);
    if (has_memory) {
        watch->needs_memory_survey = false;
        tell_memory(watch, NULL);
        return false;
    }
    /* A stall that ended within the window leaves no trace either. */
    if (watch->latest.cause == CAUSE_HANDOVER && before.cause != CAUSE_HANDOVER &&
        !watch->batch_before)
        return true;
    if (watch->latest.cause == watch->told.cause && watch->latest.subject == watch->told.subject)
        return false;
    watch->told = watch->latest;
    tell_diagnosis(watch);
    if (watch->latest.cause != CAUSE_BOTTLENECK)
        return false;

    const char *problem = miss_source_probe(&watch->board->misses);
    if (problem)
        tell_memory(watch, problem);
    return watch->needs_memory_survey = !problem;
}

static void put_off_next_survey(struct watch *watch)
{
    double doublings = smaller((double)++watch->surveys - EAGER_SURVEYS, PAUSE_DOUBLINGS);
    watch->next_survey_s =
        watch->last.at_s + (doublings > 0 ? window_s(watch) * (1 << (int)doublings) : 0);
}

/* Perforation changes the actors' costs, and a better mapping may then need less of it. */
static bool spare_loss(struct watch *watch)
{
    if (!watch->board->level || watch->last.at_s < watch->next_survey_s ||
        !placement_rebalance(watch))
        return false;
    put_off_next_survey(watch);
    return true;
}

static bool is_due(const struct watch *watch)
{
    return watch->is_short && watch->last.at_s >= watch->next_survey_s;
}

static bool survey_is_complete(const struct watch *watch)
{
    const struct survey *survey = &watch->survey;
    double windows = (watch->last.at_s - survey->start.at_s) / window_s(watch);

    if (survey->depth == SURVEY_NONE || windows < 1)
        return false;
    if (survey->depth == SURVEY_CORES)
        return true;
    return (!watch->is_short || watch->is_confirmed || watch->board->is_holding) &&
           (windows >= STUCK_WINDOWS || survey_has_all_actors(survey));
}

void stages_conclude(struct watch *watch)
{
    enum survey_depth depth = watch->survey.depth;
    bool has_acted = false;

    if (!survey_is_complete(watch))
        return;
    survey_close(&watch->survey, &watch->last, watch->board->flows);
    if (depth >= SURVEY_ACTORS && watch->is_confirmed && is_due(watch)) {
        bool is_curious = explain(watch, depth == SURVEY_MEMORY);
        has_acted = !is_curious && apply_remedy(watch);
        if (!watch->needs_memory_survey)
            put_off_next_survey(watch);
    } else if (!watch->is_short) {
        has_acted = placement_reclaim(watch) || priority_resume_beside(watch) ||
                    (depth >= SURVEY_ACTORS && spare_loss(watch));
    }
    if (has_acted)
        board_unsettle(watch->board);
    else if (depth >= SURVEY_ACTORS && watch->board->is_holding)
        perforating_note_load(watch);
    watch->is_confirmed = false;
}

static enum survey_depth depth_needed(const struct watch *watch)
{
    if (!watch->is_warm)
        return SURVEY_NONE;
    if (watch->needs_memory_survey)
        return SURVEY_MEMORY;
    if (is_due(watch) || watch->board->is_holding)
        return SURVEY_ACTORS;
    if (!watch->is_short && (watch->is_displaced || priority_has_suspended_for(watch)))
        return SURVEY_CORES;
    return SURVEY_NONE;
}

void stages_prepare(struct watch *watch)
{
    enum survey_depth depth = depth_needed(watch);

    if (depth != watch->survey.depth) {
        /* While the controller needs every window, a verdict on the rate may span several. */
        if (!watch->board->is_holding)
            stages_restart(watch);
        survey_open(&watch->survey, depth, &watch->last, watch->board->flows);
    }
    trace_quantity(watch->flow, "short", watch->is_short);
    trace_quantity(watch->flow, "stage",
                   depth < SURVEY_ACTORS    ? 1
                   : depth == SURVEY_ACTORS ? 2
                                            : 3);
}
