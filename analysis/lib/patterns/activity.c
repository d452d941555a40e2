#include "analysis/lib/patterns/activity.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/json.h"
#include "analysis/lib/trace/scan.h"

#define KIND_BIT(kind) (1U << (kind))

/* A time in which a thread ran for `share` of each nanosecond. */
struct stretch {
    int64_t from_ns;
    int64_t to_ns;
    double share;
};

struct open_span {
    int64_t start_ns;
    int64_t end_ns;
    uint32_t depth;
    uint32_t name;
    int32_t cpu;
};

/* A thread's calls, or its regions. Each moment goes to the latest of them that is open. */
struct lane {
    struct open_span *open;
    size_t open_count;
    int64_t cursor_ns;
    size_t next_stretch;
};

struct thread_state {
    struct lane lanes[2]; /* by role */
    struct stretch *stretches;
    size_t stretch_count;
    uint32_t kinds; /* that it has anywhere in the trace */
};

struct sweep {
    struct trace_database *database;
    struct activity *activity;
    struct window window;
    struct thread_state *threads; /* the last is for events of no thread */
    uint32_t kinds;
};

static struct effort *effort_of(struct activity *activity, struct actor actor)
{
    size_t *index = map_at(&activity->by_actor, &actor, sizeof actor);

    if (*index == NO_INDEX) {
        *index = activity->effort_count;
        *APPEND(activity->efforts, activity->effort_count) =
            (struct effort){.actor = actor, .running_ns = NAN};
    }
    return &activity->efforts[*index];
}

static struct thread_state *state_of(const struct sweep *sweep, uint32_t thread)
{
    return &sweep->threads[thread == NO_THREAD ? sweep->database->thread_count : thread];
}

/* The scheduler's word is better than a thread's own clock. */
static bool tells_of_running(uint32_t kinds, enum event_kind kind)
{
    return kind == (kinds & KIND_BIT(EVENT_RUNNING) ? EVENT_RUNNING : EVENT_CPU_TIME);
}

static bool knows_running(uint32_t kinds)
{
    return kinds & (KIND_BIT(EVENT_RUNNING) | KIND_BIT(EVENT_CPU_TIME));
}

static void credit_thread(struct sweep *sweep, uint32_t thread, int64_t time_ns)
{
    if (thread != NO_THREAD && time_ns > 0)
        effort_of(sweep->activity, (struct actor){ROLE_THREAD, 0, thread})->time_ns += time_ns;
}

static void credit_cpu(struct sweep *sweep, int32_t cpu, int64_t time_ns)
{
    struct actor actor = {ROLE_CPU, (uint32_t)cpu, NO_THREAD};

    if (cpu != NO_NUMBER && time_ns > 0)
        effort_of(sweep->activity, actor)->time_ns += time_ns;
}

static struct window overlap(struct window a, int64_t from_ns, int64_t to_ns)
{
    return (struct window){from_ns > a.from_ns ? from_ns : a.from_ns,
                           to_ns < a.to_ns ? to_ns : a.to_ns};
}

static bool visit_running(const struct found_event *found, void *data)
{
    struct sweep *sweep = data;
    const struct event *event = &found->event;
    struct series_key key = found->series->key;
    struct thread_state *state = state_of(sweep, key.thread);
    struct window part =
        overlap(sweep->window, event->start_ns, event->start_ns + event->duration_ns);

    if (part.to_ns <= part.from_ns || !tells_of_running(state->kinds, key.kind))
        return true;

    double share = key.kind == EVENT_RUNNING ? 1 : event->value / (double)event->duration_ns;
    share = fmin(fmax(share, 0), 1);
    int64_t time_ns = llround(share * (double)(part.to_ns - part.from_ns));
    *APPEND(state->stretches, state->stretch_count) =
        (struct stretch){part.from_ns, part.to_ns, share};
    credit_thread(sweep, key.thread, time_ns);
    if (tells_of_running(sweep->kinds, key.kind))
        credit_cpu(sweep, key.cpu, time_ns);
    return true;
}

static double running_within(const struct thread_state *state, struct lane *lane,
                             struct window window)
{
    double running_ns = 0;

    while (lane->next_stretch < state->stretch_count &&
           state->stretches[lane->next_stretch].to_ns <= window.from_ns)
        lane->next_stretch++;
    for (size_t i = lane->next_stretch; i < state->stretch_count; i++) {
        const struct stretch *stretch = &state->stretches[i];
        if (stretch->from_ns >= window.to_ns)
            break;

        struct window part = overlap(window, stretch->from_ns, stretch->to_ns);
        if (part.to_ns > part.from_ns)
            running_ns += stretch->share * (double)(part.to_ns - part.from_ns);
    }
    return running_ns;
}

static void credit_span(struct sweep *sweep, struct actor actor, int32_t cpu, struct window window)
{
    struct thread_state *state = state_of(sweep, actor.thread);
    struct effort *effort = effort_of(sweep->activity, actor);
    int64_t time_ns = window.to_ns - window.from_ns;

    effort->time_ns += time_ns;
    if (knows_running(state->kinds)) {
        effort->running_ns =
            fmax(effort->running_ns, 0) + running_within(state, &state->lanes[actor.role], window);
    } else if (actor.role == ROLE_FUNCTION || !(state->kinds & KIND_BIT(EVENT_CALL))) {
        credit_thread(sweep, actor.thread, time_ns);
        if (!knows_running(sweep->kinds))
            credit_cpu(sweep, cpu, time_ns);
    }
}

static void advance_lane(struct sweep *sweep, uint32_t thread, enum role role, int64_t to_ns)
{
    struct lane *lane = &state_of(sweep, thread)->lanes[role];

    while (lane->open_count) {
        const struct open_span *top = &lane->open[lane->open_count - 1];
        struct window part =
            overlap((struct window){lane->cursor_ns, to_ns}, top->start_ns, top->end_ns);
        if (part.to_ns > part.from_ns) {
            credit_span(sweep, (struct actor){role, top->name, thread}, top->cpu, part);
            lane->cursor_ns = part.to_ns;
        }
        if (top->end_ns > to_ns)
            break;
        lane->open_count--;
    }
    lane->cursor_ns = to_ns;
}

/* A producer may give a callee ahead of the caller that starts with it. */
static bool lies_inside(const struct open_span *a, const struct open_span *b)
{
    if (a->start_ns != b->start_ns)
        return false;
    return a->end_ns != b->end_ns ? a->end_ns < b->end_ns : a->depth > b->depth;
}

static bool visit_span(const struct found_event *found, void *data)
{
    struct sweep *sweep = data;
    const struct event *event = &found->event;
    struct series_key key = found->series->key;
    enum role role = key.kind == EVENT_CALL ? ROLE_FUNCTION : ROLE_REGION;
    struct lane *lane = &state_of(sweep, key.thread)->lanes[role];
    struct open_span span = {event->start_ns, event->start_ns + event->duration_ns, event->depth,
                             key.name, key.cpu};

    advance_lane(sweep, key.thread, role,
                 overlap(sweep->window, span.start_ns, span.end_ns).from_ns);

    size_t at = lane->open_count;
    *APPEND(lane->open, lane->open_count) = span;
    for (; at && lies_inside(&lane->open[at - 1], &span); at--)
        lane->open[at] = lane->open[at - 1];
    lane->open[at] = span;
    return true;
}

static bool visit_incident(const struct found_event *found, void *data)
{
    struct activity *activity = ((struct sweep *)data)->activity;
    json_t *fields = found->event.fields ? json_loads(found->event.fields, 0, NULL) : NULL;
    const char *entries = json_string_value(json_object_get(fields, "entries"));

    *APPEND(activity->incidents, activity->incident_count) = (struct incident){
        .kind = found->series->key.kind,
        .time_ns = found->event.start_ns,
        .thread = found->series->key.thread,
        .lost_count = found->event.value,
        .entries = copy_or_null(entries),
    };
    json_decref(fields);
    return true;
}

static bool scan_kinds(struct sweep *sweep, enum event_kind one, enum event_kind other,
                       event_visitor *visit, struct error *error)
{
    struct selection selection = {0};
    struct scan_request request = {.selection = &selection, .window = sweep->window};

    for (size_t i = 0; i < sweep->database->series_count; i++)
        if (sweep->database->series[i].key.kind == one ||
            sweep->database->series[i].key.kind == other)
            *APPEND(selection.series, selection.count) = i;

    bool ok = trace_scan(sweep->database, &request, visit, sweep, error);
    free(selection.series);
    return ok;
}

static void finish_thread(struct sweep *sweep, uint32_t thread)
{
    struct thread_state *state = state_of(sweep, thread);

    for (enum role role = ROLE_FUNCTION; role <= ROLE_REGION; role++) {
        advance_lane(sweep, thread, role, sweep->window.to_ns);
        free(state->lanes[role].open);
    }
    free(state->stretches);
}

bool activity_add(struct trace_database *database, struct window window, struct activity *activity,
                  struct error *error)
{
    struct sweep sweep = {.database = database, .activity = activity, .window = window};

    if (window.to_ns <= window.from_ns)
        return true;
    sweep.threads = xcalloc(database->thread_count + 1, sizeof *sweep.threads);
    for (size_t i = 0; i < database->series_count; i++) {
        struct series_key key = database->series[i].key;
        state_of(&sweep, key.thread)->kinds |= KIND_BIT(key.kind);
        sweep.kinds |= KIND_BIT(key.kind);
    }

    bool ok = scan_kinds(&sweep, EVENT_RUNNING, EVENT_CPU_TIME, visit_running, error) &&
              scan_kinds(&sweep, EVENT_CALL, EVENT_REGION, visit_span, error) &&
              scan_kinds(&sweep, EVENT_PERFORATION, EVENT_LOST, visit_incident, error);
    for (uint32_t i = 0; i < database->thread_count; i++)
        finish_thread(&sweep, i);
    finish_thread(&sweep, NO_THREAD);
    free(sweep.threads);
    return ok;
}

void activity_free(struct activity *activity)
{
    for (size_t i = 0; i < activity->incident_count; i++)
        free(activity->incidents[i].entries);
    free(activity->incidents);
    free(activity->efforts);
    map_free(&activity->by_actor);
    *activity = (struct activity){0};
}

int64_t activity_time(const struct activity *activity, struct actor actor)
{
    size_t index = map_get(&activity->by_actor, &actor, sizeof actor);
    return index == NO_INDEX ? 0 : activity->efforts[index].time_ns;
}

char *actor_name(const struct trace_database *database, struct actor actor)
{
    if (actor.role == ROLE_CPU)
        return xformat("CPU %u", actor.name);
    if (actor.role == ROLE_THREAD)
        return xstrdup(database->threads[actor.thread].label);
    return xstrdup(database->names.items[actor.name]);
}
