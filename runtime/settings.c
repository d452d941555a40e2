#include "runtime/settings.h"

#include "runtime/common/duration.h"
#include "runtime/common/json-reader.h"
#include "runtime/common/meter.h"
#include "runtime/message.h"
#include "runtime/next-definition.h"
#include "runtime/plan.h"
#include "runtime/profile-path.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NO_PERFORATION "; no loop is perforated"
#define NO_TRACE "; no trace is written"
#define EXPECTED_MEBIBYTES "expected a whole number of MiB, from 1 to 1048576"

struct reader {
    struct settings *settings;
    struct arena *arena;
    const char *name; /* of the variable being read */
    const char *value;
    bool entries_lost;
    bool hold_lost;
};

/* NULL if the variable is unset or empty, or the program has more privilege than its user. */
static const char *value_of(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

static void complain(struct reader *reader, const char *problem, const char *consequence)
{
    message("%s=" USER_TEXT ": %s%s", reader->name, reader->value, problem, consequence);
    reader->settings->malformed = true;
}

static void lose_entries(struct reader *reader, const char *problem)
{
    complain(reader, problem, NO_PERFORATION);
    reader->entries_lost = true;
}

static struct span trimmed_value(const struct reader *reader)
{
    return span_trim(span_of(reader->value));
}

static void add_entries(struct reader *reader, const char *text)
{
    struct entry_list *list = &reader->settings->entries;
    size_t first = list->count;

    if (!entry_list_parse(list, text, reader->arena))
        lose_entries(reader, "there is no memory for the entries");
    for (size_t i = first; i < list->count; i++) {
        const struct entry *entry = &list->entries[i];
        if (!entry->problem)
            continue;
        message("%s: '" USER_TEXT "': %s" NO_PERFORATION, reader->name, entry->source,
                entry->problem);
        reader->settings->malformed = reader->entries_lost = true;
    }
}

static void read_plan(struct reader *reader)
{
    struct plan_file plan = plan_load(reader->value, reader->arena);
    if (plan.problem)
        lose_entries(reader, plan.problem);
    else
        add_entries(reader, plan.perforate);
    reader->settings->seed = plan.seed;
    reader->settings->plan_entry_count = reader->settings->entries.count;
}

static void read_perforate(struct reader *reader)
{
    add_entries(reader, reader->value);
}

static void read_seed(struct reader *reader)
{
    if (span_to_number(trimmed_value(reader), 10, &reader->settings->seed))
        return;
    complain(reader, "expected a whole number from 0 to 18446744073709551615", "; the seed is 0");
    reader->settings->seed = 0;
}

/* Replaces the variable where it stands, since setenv would call the program's malloc. */
static void hand_on(struct reader *reader, const char *value)
{
    char *setting = arena_format(reader->arena, "%s=%s", reader->name, value);
    for (char **slot = environ; setting && *slot; slot++)
        if (strncmp(*slot, setting, strlen(reader->name) + 1) == 0)
            *slot = setting;
}

static void read_profile(struct reader *reader)
{
    profile_path_keep_earlier(reader->value, getpid());
    reader->settings->profile = profile_path_pin(reader->value, getpid(), reader->arena);
    if (reader->settings->profile)
        hand_on(reader, reader->settings->profile);
    else
        complain(reader, "there is no memory", "; no profile is written");
}

static void read_clock(struct reader *reader)
{
    if (!clock_parse(trimmed_value(reader), &reader->settings->clock, reader->arena))
        complain(reader, "there is no such clock; expected work, wall, cpu or papi:EVENT",
                 "; work is counted");
}

static void read_signatures(struct reader *reader)
{
    reader->settings->signatures = reader->value;
}

/* A second runtime would take the file from the first. */
static void read_trace(struct reader *reader)
{
    if (!runtime_is_with_program())
        return;

    const char *path = profile_path_pin(reader->value, getpid(), reader->arena);
    const char *profile = reader->settings->profile;

    if (!path) {
        complain(reader, "there is no memory", NO_TRACE);
    } else if (profile && strcmp(path, profile) == 0) {
        complain(reader, "QOSPROF_PROFILE names the same file", NO_TRACE);
    } else {
        reader->settings->trace.path = path;
        reader->settings->trace.given_path = reader->value;
        hand_on(reader, path);
    }
}

/* The environment may be overwritten. */
static void read_trace_functions(struct reader *reader)
{
    const char *list = arena_copy(reader->arena, reader->value, strlen(reader->value));
    const char *problem =
        list ? trace_choice_parse(&reader->settings->trace.functions, list, reader->arena)
             : "there is no memory";
    if (problem)
        complain(reader, problem, "; all functions are traced");
}

static void read_trace_min_duration(struct reader *reader)
{
    if (!span_to_duration(span_of(reader->value), &reader->settings->trace.min_ns))
        complain(reader, "expected " DURATION_EXPECTED, "; calls of any length are traced");
}

/* False if the value is out of range. */
static bool read_mebibytes(const struct reader *reader, uint64_t *bytes)
{
    uint64_t mebibytes;
    bool is_sound =
        span_to_number(trimmed_value(reader), 10, &mebibytes) && mebibytes && mebibytes <= 1 << 20;
    if (is_sound)
        *bytes = mebibytes << 20;
    return is_sound;
}

static void read_trace_keep(struct reader *reader)
{
    if (!read_mebibytes(reader, &reader->settings->trace.keep_bytes))
        complain(reader, EXPECTED_MEBIBYTES, "; the whole trace is kept");
}

/* The meter judges the values, since its problems go in its readings. */
static void read_meter(struct reader *reader)
{
    struct meter_settings *meter = &reader->settings->meter;
    const struct {
        const char *name;
        const char **text;
    } parts[] = {
        {METER_FOLDER_VARIABLE, &meter->folder}, {METER_MODE_VARIABLE, &meter->mode},
        {METER_CHOICE_VARIABLE, &meter->choice}, {METER_EVENTS_VARIABLE, &meter->events},
        {METER_RATIO_VARIABLE, &meter->ratio},
    };

    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        const char *value = value_of(parts[i].name);
        *parts[i].text = value ? arena_copy(reader->arena, value, strlen(value)) : NULL;
    }
}

static void read_work_limit(struct reader *reader)
{
    uint64_t limit;
    if (span_to_number(trimmed_value(reader), 10, &limit) && limit)
        reader->settings->work_limit = limit;
    else
        complain(reader, "expected a whole number from 1 to 18446744073709551615",
                 "; there is no limit");
}

static void read_snapshot(struct reader *reader)
{
    uint64_t period_ms;
    if (!span_to_number(trimmed_value(reader), 10, &period_ms) || !period_ms)
        complain(reader, "expected a whole number of milliseconds, from 1",
                 "; there are no snapshots");
    else if (!reader->settings->profile)
        complain(reader, "QOSPROF_PROFILE is not set", "; there are no snapshots");
    else
        reader->settings->snapshot_ms = period_ms;
}

static void read_memory(struct reader *reader)
{
    if (!read_mebibytes(reader, &reader->settings->tree_bytes))
        complain(reader, EXPECTED_MEBIBYTES, "; the limit is 64");
}

/* False if the value is neither. */
static bool read_off_or_on(const struct reader *reader, bool *is_on)
{
    static const char *const off_then_on[] = {"0", "1", "no", "yes", "false", "true", "off", "on"};

    for (size_t i = 0; i < sizeof off_then_on / sizeof *off_then_on; i++) {
        if (span_is(trimmed_value(reader), off_then_on[i])) {
            *is_on = i % 2;
            return true;
        }
    }
    return false;
}

static void read_control(struct reader *reader)
{
    bool is_on;

    if (span_is(trimmed_value(reader), "light"))
        reader->settings->control = LIGHT_CONTROL;
    else if (read_off_or_on(reader, &is_on))
        reader->settings->control = is_on ? FULL_CONTROL : NO_CONTROL;
    else
        complain(reader, "expected 0, 1 or light", "; the process cannot be steered");
}

static void read_observe(struct reader *reader)
{
    bool is_on;

    if (span_is(trimmed_value(reader), "all"))
        reader->settings->observing = OBSERVE_ALL;
    else if (read_off_or_on(reader, &is_on))
        reader->settings->observing = is_on ? OBSERVE_SAMPLE : OBSERVE_NOTHING;
    else
        complain(reader, "expected 0, 1 or all", "; it counts as 1");
}

static void read_estimate(struct reader *reader)
{
    if (!read_off_or_on(reader, &reader->settings->estimates_calls))
        complain(reader, "expected 0 or 1", "; it counts as 0");
}

static void read_strict(struct reader *reader)
{
    if (read_off_or_on(reader, &reader->settings->strict))
        return;
    complain(reader, "expected 0 or 1", "; it counts as 1");
    reader->settings->strict = true;
}

static void lose_hold(struct reader *reader, const char *problem)
{
    complain(reader, problem, HOLD_NOT_HELD);
    reader->hold_lost = true;
}

static const char *copy_for_hold(struct reader *reader, struct span value)
{
    const char *copy = arena_copy(reader->arena, value.text, value.length);
    if (!copy)
        lose_hold(reader, "there is no memory");
    return copy;
}

/* In any locale. As in JSON, but it may start with its point. */
static bool read_decimal(const struct reader *reader, struct span text, double *number)
{
    struct json_fault fault;

    if (text.length && *text.text == '.') {
        const char *whole = arena_format(reader->arena, "0%.*s", (int)text.length, text.text);
        text = span_of(whole ? whole : "");
    }
    return json_check(text, &fault) && json_to_double(text, number) && *number >= 0;
}

/* Video has rates such as 30000/1001. */
static void read_hold_rate(struct reader *reader)
{
    const char *slash = strchrnul(reader->value, '/');
    struct span top = span_trim((struct span){reader->value, (size_t)(slash - reader->value)});
    double frames = 0, seconds = 1;

    if (read_decimal(reader, top, &frames) &&
        (!*slash || read_decimal(reader, span_trim(span_of(slash + 1)), &seconds)) && seconds > 0 &&
        hold_is_rate(frames / seconds))
        reader->settings->hold.rate = frames / seconds;
    else
        lose_hold(reader, "expected " HOLD_RATE_EXPECTED ", such as 25, 29.97 or 30000/1001");
}

static void read_hold_max_loss(struct reader *reader)
{
    if (!read_decimal(reader, trimmed_value(reader), &reader->settings->hold.max_loss))
        lose_hold(reader, "expected a fraction, such as 0.05");
}

static void read_hold_function(struct reader *reader)
{
    reader->settings->hold.function = copy_for_hold(reader, trimmed_value(reader));
}

static void read_hold_plan(struct reader *reader)
{
    if (value_of("QOSPROF_PERFORATE") || value_of("QOSPROF_PLAN"))
        lose_hold(reader, "QOSPROF_PERFORATE or QOSPROF_PLAN fixes the perforation");
    else if (!value_of("QOSPROF_HOLD_RATE"))
        lose_hold(reader, "QOSPROF_HOLD_RATE is not set");
    else
        reader->settings->hold.plan = copy_for_hold(reader, span_of(reader->value));
}

static void read_hold_log(struct reader *reader)
{
    reader->settings->hold.log = profile_path_pin(reader->value, getpid(), reader->arena);
    if (reader->settings->hold.log)
        hand_on(reader, reader->settings->hold.log);
    else
        complain(reader, "there is no memory", "; no log is written");
}

/* The others say nothing without it. */
static void check_hold(struct reader *reader)
{
    static const char *const parts[] = {"QOSPROF_HOLD_RATE", "QOSPROF_HOLD_FUNCTION",
                                        "QOSPROF_HOLD_MAX_LOSS"};

    for (size_t i = 0; i < sizeof parts / sizeof *parts && !reader->hold_lost; i++)
        if (!reader->settings->hold.plan && (reader->value = value_of(reader->name = parts[i])))
            lose_hold(reader, "QOSPROF_HOLD_PLAN is not set");
    if (reader->hold_lost)
        reader->settings->hold.plan = NULL;
}

/* The plan comes first, so that QOSPROF_PERFORATE and QOSPROF_SEED can override it, and
 * snapshots after the profile that they need. */
static const struct {
    const char *name;
    void (*read)(struct reader *reader);
} variables[] = {
    {"QOSPROF_PLAN", read_plan},
    {"QOSPROF_PERFORATE", read_perforate},
    {"QOSPROF_SEED", read_seed},
    {"QOSPROF_PROFILE", read_profile},
    {"QOSPROF_SNAPSHOT_MS", read_snapshot},
    {"QOSPROF_MEMORY_MIB", read_memory},
    {"QOSPROF_OBSERVE", read_observe},
    {"QOSPROF_CLOCK", read_clock},
    {"QOSPROF_ESTIMATE", read_estimate},
    {"QOSPROF_SIGNATURES", read_signatures},
    {"QOSPROF_TRACE", read_trace},
    {"QOSPROF_TRACE_FUNCTIONS", read_trace_functions},
    {"QOSPROF_TRACE_MIN_DURATION", read_trace_min_duration},
    {"QOSPROF_TRACE_KEEP_MIB", read_trace_keep},
    {METER_FOLDER_VARIABLE, read_meter},
    {"QOSPROF_WORK_LIMIT", read_work_limit},
    {"QOSPROF_CONTROL", read_control},
    {"QOSPROF_HOLD_PLAN", read_hold_plan},
    {"QOSPROF_HOLD_RATE", read_hold_rate},
    {"QOSPROF_HOLD_FUNCTION", read_hold_function},
    {"QOSPROF_HOLD_MAX_LOSS", read_hold_max_loss},
    {"QOSPROF_HOLD_LOG", read_hold_log},
    {"QOSPROF_STRICT", read_strict},
};

enum {
    VARIABLE_COUNT = sizeof variables / sizeof *variables
};

bool settings_are_present(void)
{
    for (size_t i = 0; i < VARIABLE_COUNT; i++)
        if (value_of(variables[i].name))
            return true;
    return false;
}

void settings_read(struct settings *settings, struct arena *arena)
{
    struct reader reader = {.settings = settings, .arena = arena};

    *settings = (struct settings)SETTINGS_DEFAULTS;
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        reader.name = variables[i].name;
        reader.value = value_of(reader.name);
        if (reader.value)
            variables[i].read(&reader);
    }
    check_hold(&reader);
    if (reader.entries_lost)
        settings->entries = (struct entry_list){0};
}

const char *settings_entry_origin(const struct settings *settings, size_t index)
{
    return index < settings->plan_entry_count ? "QOSPROF_PLAN" : "QOSPROF_PERFORATE";
}
