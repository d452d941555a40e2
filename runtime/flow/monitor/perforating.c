/* The last resort: hands the flows' load to the runtime's controller, which perforates loops. */
#include "runtime/flow/monitor/remedies.h"

#include "runtime/common/numbers.h"
#include "runtime/flow/monitor/symbol.h"
#include "runtime/hold/entries.h"

const char *perforating_set_plan(struct board *board, const char *plan, double max_loss)
{
    static _Thread_local struct qosprof_problem problem;
    bool has_plan = plan && *plan;

    if (!has_plan && !board->has_plan)
        return NULL;
    if (!__qosprof_hold)
        return "perforation needs a program that was compiled and linked with qcc or q++";
    if (__qosprof_hold(plan, 0, max_loss, &problem) != 0)
        return problem.text;
    board->has_plan = has_plan;
    board->is_holding = false;
    board->level = 0;
    board->focus = NULL;
    return NULL;
}

/* A stripped file has no symbol for a static function, which may still be named as its actor is. */
static void focus_on(struct watch *watch, size_t actor)
{
    struct flow_actor_facts facts = flow_actor_facts(watch->flow, actor);
    char symbol[1024];
    const char *function =
        symbol_name((uintptr_t)facts.fire, symbol, sizeof symbol) ? symbol : facts.name;
    int count = __qosprof_hold_focus(function);
    struct event event;

    watch->board->focus = watch;
    watch->board->focus_actor = actor;
    watch_event(&event, watch, "focus");
    event_actor(&event, actor);
    json_put_words(&event, "function", function);
    json_put_figure(&event, "settings", count);
    if (count > 0)
        event_send(&event,
                   "placement cannot hold the rate: perforation starts from the loops of %s",
                   function);
    else
        event_send(&event,
                   "placement cannot hold the rate, and the plan has no setting for %s "
                   "alone: perforation uses the whole front",
                   function);
}

/* If the cores could even take turns and have time left, cheaper firings would not bring the rate.
 */
static bool is_short_of_time(const struct watch *watch)
{
    double in_turns = 0;

    for (size_t i = 0; i < watch->survey.core_count; i++)
        in_turns += watch->survey.cores[i].demand / watch->survey.cores[i].capacity;
    return watch->is_short && watch->latest.cause != CAUSE_WAITING && in_turns > 0.7;
}

bool perforating_begin(struct watch *watch)
{
    struct board *board = watch->board;
    size_t actor = watch->latest.cause == CAUSE_BOTTLENECK ? watch->latest.subject
                                                           : heaviest_actor(&watch->survey);

    if (!board->has_plan || !is_short_of_time(watch))
        return false;
    /* Perforating one actor makes another the heaviest, so the focus stays for the episode. */
    if (!board->is_holding) {
        if (board->focus != watch || board->focus_actor != actor)
            focus_on(watch, actor);
        for (size_t i = 0; i < board->watch_count; i++)
            board->watches[i]->load = -1;
        board->is_holding = true;
    }
    return true;
}

/* Costs in CPU time show the slack that a pace hides from the rate, and are exact at low rates. */
void perforating_note_load(struct watch *watch)
{
    double strain = survey_strain(&watch->survey);
    double rate = watch->survey.rate;

    watch->load = strain * watch->drag;
    if (!watch->is_confirmed || !is_short_of_time(watch) || rate <= 0 || strain > 1)
        return;
    watch->load = larger(strain, watch->facts.tokens_per_second / rate);
    /* As in a feedback loop, where cores take turns. That stays when the rate is held again. */
    if (watch->latest.cause == CAUSE_HANDOVER && strain > 0)
        watch->drag = smaller(watch->load / strain, (double)watch->survey.core_count);
}

static void tell(struct watch *watch, const struct qosprof_holding *state)
{
    bool cannot = state->event == QOSPROF_HOLD_CANNOT;
    struct event event;

    watch_event(&event, watch, cannot ? "cannot-hold" : state->level ? "perforate" : "exact");
    json_put_figure(&event, "level", state->level);
    json_put_figure(&event, "loss", state->loss);
    json_put_figure(&event, "max_loss", state->max_loss);
    json_put_figure(&event, "load", state->load);
    json_put_words(&event, "perforate", state->perforate);
    if (cannot)
        event_send(&event, "no setting with a loss of at most %.3g holds the rate",
                   state->max_loss);
    else if (state->level)
        event_send(&event, "level %u of %u, with a loss of %.3g: %s", state->level, state->levels,
                   state->loss, state->perforate);
    else
        event_send(&event, "nothing is perforated any more");
}

static bool is_judged(const struct watch *watch)
{
    return watch->is_running && watch->facts.tokens_per_second > 0;
}

/* NULL if one has no load yet. */
static struct watch *most_loaded(const struct board *board)
{
    struct watch *worst = NULL;

    for (size_t i = 0; i < board->watch_count; i++) {
        struct watch *watch = board->watches[i];
        if (is_judged(watch) && watch->is_warm && watch->load < 0)
            return NULL;
        if (is_judged(watch) && watch->is_warm && (!worst || watch->load > worst->load))
            worst = watch;
    }
    return worst;
}

static void tell_stop(struct watch *watch)
{
    struct event event;

    watch_event(&event, watch, "warning");
    event_send(&event, "the monitor no longer perforates: something else has taken that over");
}

void perforating_rest(struct board *board, struct watch *leaving)
{
    struct qosprof_holding state = {0};

    if (!board->is_holding)
        return;
    for (size_t i = 0; i < board->watch_count; i++) {
        const struct watch *watch = board->watches[i];
        if (watch != leaving && watch->facts.tokens_per_second > 0 &&
            flow_state(watch->flow) != FLOW_ENDED)
            return;
    }
    if (__qosprof_hold_report(HOLD_NO_LOAD, &state) == QOSPROF_HOLD_EXACT)
        tell(leaving ? leaving : board->focus ? board->focus : board->watches[0], &state);
    board->is_holding = false;
    board->level = 0;
}

void perforating_report(struct board *board)
{
    struct watch *worst = board->is_holding ? most_loaded(board) : NULL;
    struct qosprof_holding state = {0};
    bool is_needed = false;

    if (!worst)
        return;
    enum qosprof_hold_event decided = __qosprof_hold_report(worst->load, &state);
    for (size_t i = 0; i < board->watch_count; i++) {
        struct watch *watch = board->watches[i];
        watch->load = -1;
        is_needed |= is_judged(watch) && is_short_of_time(watch);
    }
    if (state.event == QOSPROF_HOLD_STOPPED) {
        board->has_plan = board->is_holding = false;
        board->level = 0;
        tell_stop(worst);
        return;
    }
    bool has_changed = state.level != board->level || decided == QOSPROF_HOLD_FASTER ||
                       decided == QOSPROF_HOLD_BETTER;
    if (has_changed || decided == QOSPROF_HOLD_CANNOT)
        tell(worst, &state);
    board->level = state.level;
    board->is_holding = state.level > 0 || is_needed || state.cannot_hold;
    if (has_changed)
        board_unsettle(board);
}
