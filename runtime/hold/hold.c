#include "runtime/hold/hold.h"

#include "runtime/common/json-file.h"
#include "runtime/common/numbers.h"
#include "runtime/guest.h"
#include "runtime/hold/beats.h"
#include "runtime/hold/frame-function.h"
#include "runtime/hold/ladder.h"
#include "runtime/hold/log.h"
#include "runtime/message.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define MARK_PREFIX "hold."

static const char *const mark_names[] = {
    [QOSPROF_HOLD_NOTHING] = MARK_PREFIX "nothing",
    [QOSPROF_HOLD_FASTER] = MARK_PREFIX "faster",
    [QOSPROF_HOLD_BETTER] = MARK_PREFIX "better",
    [QOSPROF_HOLD_EXACT] = MARK_PREFIX "exact",
    [QOSPROF_HOLD_CANNOT] = MARK_PREFIX "cannot-hold",
    [QOSPROF_HOLD_RECOVERED] = MARK_PREFIX "recovered",
    [QOSPROF_HOLD_STOPPED] = MARK_PREFIX "stopped",
};

/* A ladder is never freed, since the program may have its strings. One that is the same as an
 * earlier one takes no more memory. */
struct kept_ladder {
    struct ladder ladder;
    uint64_t text_hash;
    double given_max_loss;
    struct kept_ladder *older;
};

static struct kept_ladder *kept_ladders;
static const struct ladder *_Atomic ladder;
static struct governor governor;
static double target_rate;
static uint64_t focus_hash;
static size_t focus_count;
static unsigned long frames, decisions;
static enum qosprof_hold_event last_event;
static bool is_on;
static bool is_unchecked; /* the plan has yet to be held against the program's loops */
static bool has_failed;

/* NULL unless the plan is the variables'. The controller then speaks on standard error. */
static const struct hold_settings *variables;
static atomic_bool *has_beaten; /* forked children share it */

/* ---- The state ---- */

bool hold_has_begun(void)
{
    return ladder != NULL;
}

const char *hold_mark_name(enum qosprof_hold_event event)
{
    return mark_names[event];
}

struct qosprof_holding hold_state(void)
{
    const struct rung *rung = &ladder->rungs[governor.level];

    return (struct qosprof_holding){.perforate = rung->perforate,
                                    .event_name = mark_names[last_event] + strlen(MARK_PREFIX),
                                    .event = last_event,
                                    .cannot_hold = governor.cannot_hold,
                                    .level = (unsigned)governor.level,
                                    .levels = (unsigned)ladder->count - 1,
                                    .frames = frames,
                                    .decisions = decisions,
                                    .loss = rung->loss,
                                    .max_loss = ladder->max_loss,
                                    .speedup = 1 / governor_cost(&governor, governor.level),
                                    .load = governor.load};
}

static void save_log(const struct steering *steering, bool is_last)
{
    const char *pattern = steering->modules->perforation->settings->hold.log;

    if (pattern)
        hold_log_save(pattern, &(struct hold_summary){ladder, &governor, target_rate, frames},
                      is_last);
}

static void decide(const struct steering *steering, enum qosprof_hold_event event)
{
    last_event = event;
    decisions++;

    struct qosprof_holding state = hold_state();
    hold_log_add(&state);
    save_log(steering, false);
}

/* ---- Stopping ---- */

/* The perforation stays as it is. */
static void stop(struct steering *steering)
{
    is_on = false;
    governor.level = 0;
    governor.cannot_hold = false;
    beats_restart(0);
    steering->modules->perforation->awaited = NULL;
    steering_switch(steering);
    decide(steering, QOSPROF_HOLD_STOPPED);
}

void hold_yield(struct steering *steering)
{
    if (!is_on)
        return;
    if (variables)
        message("QOSPROF_HOLD_PLAN: the perforation has been set by 'qosprof ctl' or "
                "qosprof_perforate, so the rate is held no longer");
    stop(steering);
}

/* ---- Starting ---- */

static struct arena *fresh_scratch(void)
{
    static struct arena scratch = GUEST_ARENA;
    arena_release(&scratch);
    return &scratch;
}

static const char *keep_ladder(struct span text, double max_loss, const struct ladder **found,
                               struct arena *scratch)
{
    uint64_t hash = hash_bytes(text.text, text.length);
    struct kept_ladder *kept = kept_ladders;

    while (kept && (kept->text_hash != hash || kept->given_max_loss != max_loss))
        kept = kept->older;
    if (!kept) {
        struct arena arena = GUEST_ARENA;
        kept = arena_allocate(&arena, 1, sizeof *kept);
        const char *problem =
            kept ? ladder_parse(&kept->ladder, text, max_loss, &arena) : JSON_NO_MEMORY;
        if (problem) {
            problem = arena_copy(scratch, problem, strlen(problem));
            arena_release(&arena);
            return problem ? problem : JSON_NO_MEMORY;
        }
        *kept = (struct kept_ladder){kept->ladder, hash, max_loss, kept_ladders};
        kept_ladders = kept;
    }
    *found = &kept->ladder;
    return NULL;
}

/* This and the next return NULL, or a sentence in `scratch`. */
static const char *load(const char *path, double max_loss, const struct ladder **found,
                        struct arena *scratch)
{
    struct arena bytes = GUEST_ARENA;

    guest_allow_termination();
    struct json_file file = json_file_read(path, scratch, &bytes, guest_error_text);
    const char *problem =
        file.problem ? file.problem : keep_ladder(file.text, max_loss, found, scratch);
    arena_release(&bytes);
    return problem;
}

static const char *misfit(struct steering *steering, const struct ladder *candidate,
                          struct arena *scratch)
{
    const char *problem = NULL;

    for (size_t i = 1; i < candidate->count && !problem; i++)
        problem = perforation_check(steering->modules->perforation, candidate->rungs[i].perforate,
                                    scratch);
    return problem;
}

static void begin(struct steering *steering, const struct ladder *chosen, double rate)
{
    ladder_forget(chosen);
    governor = (struct governor){.levels = chosen->levels, .level_count = chosen->count};
    ladder = chosen;
    target_rate = rate;
    focus_hash = focus_count = frames = decisions = 0;
    last_event = QOSPROF_HOLD_NOTHING;
    is_on = true;
    hold_log_restart();
    beats_restart(rate);
    steering->modules->perforation->awaited = chosen;
}

bool hold_from_settings(struct steering *steering)
{
    const struct hold_settings *settings = &steering->modules->perforation->settings->hold;
    const struct ladder *found = NULL;
    const char *problem = load(settings->plan, settings->max_loss, &found, fresh_scratch());

    if (!problem && !(has_beaten = guest_map_shared(sizeof *has_beaten)))
        problem = JSON_NO_MEMORY;
    if (problem) {
        message("QOSPROF_HOLD_PLAN=" USER_TEXT ": %s" HOLD_NOT_HELD, settings->plan, problem);
        return false;
    }
    variables = settings;
    frame_function = settings->function;
    is_unchecked = true;
    begin(steering, found, settings->rate);
    return true;
}

/* NULL if there is none. */
static const char *obstacle_to_call(struct steering *steering, double rate, double max_loss)
{
    const char *entries = is_on ? "" : steering_describe(steering);

    if (rate != 0 && !hold_is_rate(rate))
        return "the rate is out of range; expected " HOLD_RATE_EXPECTED;
    if (!__builtin_isfinite(max_loss))
        return "the largest loss is no number; expected a fraction, or -1 for the plan's";
    if (frame_function_is_named())
        return "QOSPROF_HOLD_FUNCTION is set, so the variables say which rate is held";
    if (!entries || *entries)
        return "the perforation is fixed, by QOSPROF_PERFORATE, QOSPROF_PLAN, 'qosprof ctl' or "
               "qosprof_perforate";
    return NULL;
}

const char *hold_from_call(struct steering *steering, const char *plan, double rate,
                           double max_loss)
{
    struct arena *scratch = fresh_scratch();
    const struct ladder *found = NULL;

    if (!*plan) {
        if (is_on && !steering_adjust(steering, ""))
            stop(steering);
        return NULL;
    }
    const char *cause = obstacle_to_call(steering, rate, max_loss);
    if (cause)
        return cause;
    if ((cause = load(plan, max_loss, &found, scratch)) ||
        (cause = misfit(steering, found, scratch)) || (cause = steering_adjust(steering, ""))) {
        const char *problem = arena_format(scratch, "cannot use '" USER_TEXT "': %s", plan, cause);
        return problem ? problem : cause;
    }
    variables = NULL;
    is_unchecked = false;
    begin(steering, found, rate);
    steering->awaits_plan = !perforation_update(steering->modules->perforation);
    steering_switch(steering);
    return NULL;
}

/* A library may be loaded late, so the variables are checked when the first frame begins, or at
 * exit. Returns false after a line on what is wrong. */
static bool check_variables(struct steering *steering)
{
    struct arena *scratch = fresh_scratch();
    const char *problem = frame_function_is_named() ? frame_function_problem(scratch) : NULL;

    is_unchecked = false;
    if (problem)
        message("QOSPROF_HOLD_FUNCTION=" USER_TEXT ": %s" HOLD_NOT_HELD, frame_function, problem);
    else if ((problem = misfit(steering, ladder, scratch)))
        message("QOSPROF_HOLD_PLAN=" USER_TEXT ": %s" HOLD_NOT_HELD, variables->plan, problem);
    has_failed |= problem != NULL;
    return !problem;
}

/* ---- Periods ---- */

size_t hold_focus(const char *function)
{
    uint64_t hash = hash_text(function);

    if (hash != focus_hash) {
        focus_hash = hash;
        focus_count = ladder_prefer(ladder, function);
        governor_refocus(&governor);
    }
    return focus_count;
}

static bool has_front(void)
{
    for (size_t i = 1; i < ladder->count; i++)
        if (ladder->rungs[i].is_on_front)
            return true;
    return false;
}

struct percent {
    char text[32];
};

/* From whole numbers, since the program's locale may have another decimal point. */
static struct percent bound_in_percent(void)
{
    unsigned long long millionths =
        (unsigned long long)(1e8 * smaller(ladder->max_loss, 1e6) + 0.5);
    struct percent percent;
    int length = snprintf(percent.text, sizeof percent.text, "%llu.%06llu", millionths / 1000000,
                          millionths % 1000000);

    while (percent.text[length - 1] == '0')
        length--;
    percent.text[length - (percent.text[length - 1] == '.')] = '\0';
    return percent;
}

static void tell_of_failure(void)
{
    unsigned reached = (unsigned)(100 / larger(governor.hopeless_load, 1));
    const char *cause = !has_front()     ? "the plan has no setting"
                        : governor.level ? "that is the most that the plan gives"
                                         : "no setting of the plan helps";

    message("QOSPROF_HOLD_RATE: at frame %lu the rate cannot be held: it is %s %u%% of the target, "
            "and %s within a loss of %s%%",
            frames, reached ? "at" : "under", reached ? reached : 1, cause,
            bound_in_percent().text);
}

enum qosprof_hold_event hold_observe(struct steering *steering, struct period *period)
{
    if (is_on && is_unchecked) {
        *has_beaten = true;
        if (!check_variables(steering)) {
            stop(steering);
            return QOSPROF_HOLD_STOPPED;
        }
        if (!has_front())
            message("QOSPROF_HOLD_PLAN=" USER_TEXT ": its front has no setting within a loss of "
                    "%s%%, so the program stays exact",
                    variables->plan, bound_in_percent().text);
    }
    if (!is_on || (!period->frames && !period->is_rest)) {
        period->frames = 0;
        return QOSPROF_HOLD_NOTHING;
    }

    size_t before = governor.level;
    frames += period->frames;
    enum qosprof_hold_event event = period->is_rest
                                        ? governor_rest(&governor)
                                        : governor_observe(&governor, period->load, period->busy);
    if (governor.level != before &&
        steering_adjust(steering, ladder->rungs[governor.level].perforate)) {
        steering_adjust(steering, "");
        stop(steering);
        return QOSPROF_HOLD_STOPPED;
    }
    if (event == QOSPROF_HOLD_CANNOT && variables)
        tell_of_failure();
    if (event)
        decide(steering, event);
    return event;
}

/* ---- Forks and the end ---- */

void hold_note_fork(void)
{
    frames = 0;
    hold_log_restart();
    beats_restart(is_on ? target_rate : 0);
}

static void report_silence(struct steering *steering)
{
    if (!check_variables(steering))
        return;
    has_failed = true;
    if (frame_function_is_named())
        message("QOSPROF_HOLD_FUNCTION=" USER_TEXT ": it was never called, or only where it is "
                "inlined, so no rate was held",
                frame_function);
    else
        message("QOSPROF_HOLD_PLAN: the program never called qosprof_beat, so no rate was held; "
                "name its function for a frame in QOSPROF_HOLD_FUNCTION");
}

/* Other threads may go on, at the level that they have. */
bool hold_finish(struct steering *steering, bool is_first_process)
{
    if (!hold_has_begun())
        return true;
    if (is_first_process && is_on && variables && !*has_beaten)
        report_silence(steering);
    else if (is_first_process && is_on && frame_function_is_named() && beats_had_one_only())
        message("QOSPROF_HOLD_FUNCTION=" USER_TEXT ": it was called only once, so no rate was "
                "held; expected a function that is called for each frame",
                frame_function);
    if (is_first_process || frames)
        save_log(steering, true);
    is_on = false;
    beats_restart(0);
    return !is_first_process || !has_failed;
}
