/* It speeds up on a few late periods, and eases off only after a longer calm, to a level that is
 * expected to leave room. Each easing that fails makes the next one wait longer. */
#include "runtime/hold/governor.h"

#include "runtime/common/numbers.h"

#define ROOMY 0.97      /* the load that a level must promise, to be eased into */
#define WORTHWHILE 0.97 /* more loss must cut the cost to this share */
#define SURPRISE 1.1
#define PRIOR_ERROR 0.2 /* how far off a cost is thought to be, before a measurement */
#define NEW_PRESSURE 1.25

/* In periods. */
enum {
    CALM = 8,
    PROBATION = 1024,
    SHORT_WAIT = 16,
    BLIND_WAIT = 32,
    DOUBTFUL_WAIT = 128,
    CERTAIN_WAIT = 2048,
    RETRY_WAIT = 256,
    MOST_SETBACKS = 5, /* CALM << MOST_SETBACKS is the longest history */
};

/* ---- Needs: loads, less the sleep ---- */

typedef double statistic(const struct history *history, size_t window);

static double need_by(statistic *of, const struct governor *governor, size_t window)
{
    double load = of(&governor->loads, window);
    return governor->stretch ? smaller(load, governor->stretch * of(&governor->busies, window))
                             : load;
}

static double need_error(const struct governor *governor, size_t window)
{
    const struct history *history = governor->stretch ? &governor->busies : &governor->loads;
    return history_error(history, window < history->count ? window : history->count);
}

/* It is seldom more than this. */
static double safe_need(const struct governor *governor, size_t window)
{
    return need_by(history_mean, governor, window) * (1 + 2 * need_error(governor, window));
}

/* A late program does not sleep for its pace. So what is not busy then is time that goes unseen,
 * such as that of other threads. */
static void measure_stretch(struct governor *governor, size_t window)
{
    double share =
        history_present(&governor->busies, window) / history_present(&governor->loads, window);
    governor->stretch = share >= 0.7 ? 1 / share : 0;
}

/* ---- Costs ---- */

static double clamp(double value, double low, double high)
{
    return smaller(larger(value, low), high);
}

double governor_cost(const struct governor *governor, size_t level)
{
    const struct level *one = &governor->levels[level];

    if (one->measured_cost)
        return one->measured_cost;
    if (!governor->realised)
        return one->planned_cost;
    return larger(1 - governor->realised * (1 - one->planned_cost), one->planned_cost / 2);
}

static double relative_cost(const struct governor *governor, size_t level)
{
    return governor_cost(governor, level) / governor_cost(governor, governor->level);
}

/* The noisier a measurement is, the less it counts. */
static void set_cost(struct governor *governor, size_t level, double seen, double error)
{
    struct level *one = &governor->levels[level];
    double expected = governor_cost(governor, level), surprise = seen / expected;
    double weight = PRIOR_ERROR * PRIOR_ERROR / (PRIOR_ERROR * PRIOR_ERROR + 4 * error * error);
    double cost = expected + weight * (seen - expected);

    one->is_doubted = surprise > SURPRISE || surprise < 1 / SURPRISE;
    one->measured_cost = clamp(cost, 0.001, 10);
    if (one->planned_cost < 1)
        governor->realised = clamp((1 - cost) / (1 - one->planned_cost), 0.25, 4);
}

/* 0 if the period may be mostly sleep, and so says nothing of a cost. */
static double time_taken(const struct governor *governor, double load, double busy)
{
    if (governor->stretch)
        return busy;
    return load > ROOMY && load <= GOVERNOR_LATE ? 0 : load;
}

/* Compares the periods on each side of the last move. The pressure may have changed just then: so a
 * surprise is doubted until it is seen again, and less loss is not believed to save time. Nor is
 * more loss believed to save more than was expected: bursts cause such moves, and then end. */
static void measure_move(struct governor *governor)
{
    size_t from = governor->move.from, to = governor->level, window = governor->move.window;
    if (!window)
        return;

    double before = time_taken(governor, governor->move.load, governor->move.busy);
    double after = time_taken(governor, history_present(&governor->loads, window),
                              history_present(&governor->busies, window));
    double error = governor->move.error + need_error(governor, window);

    governor->move.window = 0;
    if (before <= 0 || after <= 0 || (to < from && after < WORTHWHILE * before))
        return;
    if (to > from && after * relative_cost(governor, from) < WORTHWHILE * before) {
        governor->levels[to].is_doubted = true;
        return;
    }
    if (to == 0 || (to < from && governor->levels[to].measured_cost))
        set_cost(governor, from, governor_cost(governor, to) * before / after, error);
    else
        set_cost(governor, to, governor_cost(governor, from) * after / before, error);
}

/* ---- Moves ---- */

static bool is_usable(const struct governor *governor, size_t level)
{
    const struct level *one = &governor->levels[level];
    return level == 0 || one->is_preferred || (one->is_on_front && !governor->is_focused);
}

static void clear_histories(struct governor *governor)
{
    history_clear(&governor->loads);
    history_clear(&governor->busies);
}

static void forget_tries(struct governor *governor)
{
    for (size_t i = 0; i < governor->level_count; i++)
        governor->levels[i].is_tried = false;
}

void governor_refocus(struct governor *governor)
{
    governor->is_focused = false;
    for (size_t i = 1; i < governor->level_count; i++)
        governor->is_focused |= governor->levels[i].is_preferred;
    governor->hopeless_load = 0;
    forget_tries(governor);
}

/* So many periods have led to it. */
static enum qosprof_hold_event move(struct governor *governor, size_t to, size_t window)
{
    size_t from = governor->level;

    governor->move.from = from;
    governor->move.load = history_present(&governor->loads, window);
    governor->move.busy = history_present(&governor->busies, window);
    governor->move.error = need_error(governor, window);
    governor->move.window = (size_t)clamp((double)window, CALM, 8 * CALM);
    governor->level = to;
    clear_histories(governor);
    return to == 0 ? QOSPROF_HOLD_EXACT : to > from ? QOSPROF_HOLD_FASTER : QOSPROF_HOLD_BETTER;
}

/* ---- When it is late ---- */

/* A long window changes slowly, so it is not looked at in every period. */
static bool is_due(const struct history *history, size_t window)
{
    return window <= HISTORY_LONGEST && window <= history->count &&
           (window <= CALM || history->count % (window / CALM) == 0);
}

/* The fewest periods that show it, or 0. */
static size_t late_window(const struct history *loads)
{
    for (size_t window = HISTORY_SHORTEST; is_due(loads, window); window *= 2)
        if (history_calm_mean(loads, window) >
            larger(GOVERNOR_LATE, 1 + 3 * history_error(loads, window)))
            return window;
    return 0;
}

static bool is_untried(const struct governor *governor, size_t level)
{
    return is_usable(governor, level) && !governor->levels[level].is_tried;
}

/* This and the next three return the present level if they find no other. */
static size_t first_that_holds(const struct governor *governor)
{
    for (size_t i = 0; i < governor->level_count; i++)
        if (is_untried(governor, i) &&
            relative_cost(governor, i) <= smaller(WORTHWHILE, 1 / governor->load))
            return i;
    return governor->level;
}

/* A higher level gets the benefit of the plan, since it may have been measured at a bad time. */
static size_t most_promising(const struct governor *governor)
{
    double least = WORTHWHILE * governor_cost(governor, governor->level);
    double planned = governor->levels[governor->level].planned_cost;
    size_t best = governor->level;

    for (size_t i = 1; i < governor->level_count; i++) {
        double cost = governor_cost(governor, i);
        if (i > governor->level)
            cost = smaller(cost, governor_cost(governor, governor->level) *
                                     governor->levels[i].planned_cost / planned);
        if (is_untried(governor, i) && cost < least) {
            least = cost;
            best = i;
        }
    }
    return best;
}

static size_t next_try(const struct governor *governor)
{
    size_t level = first_that_holds(governor);
    return level == governor->level ? most_promising(governor) : level;
}

/* Loss that buys no time is not taken. */
static size_t best_effort(const struct governor *governor)
{
    size_t best = 0;

    for (size_t i = 1; i < governor->level_count; i++)
        if ((governor->levels[i].is_tried || i == governor->level) &&
            governor_cost(governor, i) < WORTHWHILE * governor_cost(governor, best))
            best = i;
    return best;
}

static enum qosprof_hold_event give_up(struct governor *governor, size_t window)
{
    bool is_news = !governor->cannot_hold;
    size_t level = best_effort(governor);
    enum qosprof_hold_event event = QOSPROF_HOLD_NOTHING;

    governor->cannot_hold = true;
    governor->hopeless_load = governor->load * relative_cost(governor, level);
    if (level != governor->level)
        event = move(governor, level, window);
    clear_histories(governor);
    return is_news ? QOSPROF_HOLD_CANNOT : event;
}

/* Having given up, it looks again after a long while, or if the pressure has grown. */
static bool may_try_again(struct governor *governor)
{
    size_t count = governor->loads.count;
    bool has_grown = count >= 4 * CALM && history_calm_mean(&governor->loads, 4 * CALM) >
                                              NEW_PRESSURE * governor->hopeless_load;

    if (!has_grown && count < (size_t)RETRY_WAIT << 2 * governor->retries)
        return false;
    governor->retries += governor->retries < 3;
    governor->hopeless_load = 0;
    forget_tries(governor);
    return true;
}

/* An easing is to blame for what is late at once, or only a little. The rest is new pressure. */
static bool blame_easing(struct governor *governor)
{
    bool is_to_blame = governor->was_easing &&
                       (governor->loads.count <= 8 * CALM || governor->load < NEW_PRESSURE);

    if (is_to_blame)
        governor->setbacks += governor->setbacks < MOST_SETBACKS;
    else if (governor->was_easing)
        governor->setbacks -= governor->setbacks > 0;
    governor->was_easing = false;
    return is_to_blame;
}

/* The periods that gave the alarm overstate the load, and the level before is known to do. */
static size_t take_back(const struct governor *governor, size_t level)
{
    size_t from = governor->move.from;
    return level > from && governor->load * relative_cost(governor, from) < NEW_PRESSURE ? from
                                                                                         : level;
}

static enum qosprof_hold_event catch_up(struct governor *governor, size_t window)
{
    if (governor->hopeless_load && !may_try_again(governor))
        return QOSPROF_HOLD_NOTHING;

    measure_stretch(governor, window);
    measure_move(governor);
    governor->load = larger(history_present(&governor->loads, window),
                            history_calm_mean(&governor->loads, window));
    governor->levels[governor->level].is_tried = true;

    size_t level = next_try(governor);
    if (blame_easing(governor))
        level = take_back(governor, level);
    if (level == governor->level && governor->is_focused) {
        governor->is_focused = false;
        level = next_try(governor);
    }
    return level == governor->level ? give_up(governor, window) : move(governor, level, window);
}

/* ---- When it is not ---- */

static bool has_recovered(const struct governor *governor)
{
    const struct history *loads = &governor->loads;

    for (size_t window = 2 * CALM; is_due(loads, window); window *= 2)
        if (history_mean(loads, window) + 2 * history_error(loads, window) <= GOVERNOR_LATE &&
            (!governor->stretch || safe_need(governor, window) <= 1))
            return true;
    return false;
}

static enum qosprof_hold_event recover(struct governor *governor)
{
    measure_move(governor);
    governor->cannot_hold = false;
    governor->hopeless_load = 0;
    governor->retries = 0;
    forget_tries(governor);
    clear_histories(governor);
    return QOSPROF_HOLD_RECOVERED;
}

/* While the need is still falling, neither it nor the move that follows could be measured. */
static size_t first_with_room(const struct governor *governor, size_t window)
{
    double need = safe_need(governor, window);
    bool is_falling =
        need_by(history_mean, governor, window) > GOVERNOR_LATE * safe_need(governor, window / 2);

    for (size_t i = 0; i < governor->level && !is_falling; i++)
        if (is_usable(governor, i) && need * relative_cost(governor, i) <= ROOMY)
            return i;
    return governor->level;
}

/* A wrong cost, or sleep that cannot be seen, must not keep it from ever easing. So it tries the
 * next level down all the same, and the sooner the less it knows. */
static size_t wait_for_trial(const struct governor *governor, size_t below)
{
    double expected =
        need_by(history_mean, governor, DOUBTFUL_WAIT) * relative_cost(governor, below);
    bool is_doubtful = governor->levels[governor->level].is_doubted ||
                       governor->levels[below].is_doubted || expected <= 1;
    size_t wait = !governor->stretch ? BLIND_WAIT : is_doubtful ? DOUBTFUL_WAIT : CERTAIN_WAIT;

    /* The costs have been measured one from another, so their errors have added up. */
    if (governor->was_easing)
        return governor->stretch && !governor->setbacks && expected <= SURPRISE ? SHORT_WAIT : wait;
    return wait << (governor->setbacks < 3 ? 2 * governor->setbacks : MOST_SETBACKS);
}

static enum qosprof_hold_event ease(struct governor *governor)
{
    size_t count = governor->loads.count, window = (size_t)CALM << governor->setbacks;
    size_t level = governor->level, below = level - 1;

    for (; is_due(&governor->loads, window); window *= 2)
        if ((level = first_with_room(governor, window)) != governor->level)
            break;
    while (!is_usable(governor, below))
        below--;
    if (level == governor->level && count % SHORT_WAIT == 0 &&
        count >= wait_for_trial(governor, below)) {
        level = below;
        window = BLIND_WAIT;
    }
    if (level == governor->level)
        return QOSPROF_HOLD_NOTHING;

    measure_move(governor);
    forget_tries(governor);
    governor->was_easing = true;
    governor->load = need_by(history_present, governor, window);
    enum qosprof_hold_event event = move(governor, level, window);
    if (level == 0)
        governor_refocus(governor);
    return event;
}

/* ---- Periods ---- */

enum qosprof_hold_event governor_rest(struct governor *governor)
{
    enum qosprof_hold_event event = governor->level ? QOSPROF_HOLD_EXACT : QOSPROF_HOLD_NOTHING;

    governor->level = governor->move.window = governor->setbacks = governor->retries = 0;
    governor->cannot_hold = governor->was_easing = false;
    governor->load = 0;
    clear_histories(governor);
    governor_refocus(governor);
    return event;
}

enum qosprof_hold_event governor_observe(struct governor *governor, double load, double busy)
{
    history_add(&governor->loads, load);
    history_add(&governor->busies, busy);
    governor->load = need_by(history_mean, governor, CALM);
    if (governor->loads.count == governor->move.window)
        measure_move(governor);
    if (governor->cannot_hold && has_recovered(governor))
        return recover(governor);

    size_t window = late_window(&governor->loads);
    if (window)
        return catch_up(governor, window);
    if (governor->loads.count == PROBATION && governor->was_easing) {
        governor->was_easing = false;
        governor->setbacks = 0;
    }
    if (governor->cannot_hold)
        return QOSPROF_HOLD_NOTHING;
    if (governor->loads.count == 2 * CALM)
        forget_tries(governor);
    return governor->level ? ease(governor) : QOSPROF_HOLD_NOTHING;
}
