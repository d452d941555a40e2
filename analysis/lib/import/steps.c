#include "analysis/lib/import/steps.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/map.h"
#include "analysis/lib/import/nest.h"
#include "analysis/lib/import/partners.h"
#include "analysis/lib/import/sorter.h"

enum {
    SORTER_MEMORY_BYTES = 1 << 24,
    STEPS_A_REPORT = 1 << 12,
    BOTH_ENDS = 1 << STEP_BEGIN | 1 << STEP_END,
};

/* A step as it is sorted. Its id follows, and then its fields. */
struct record {
    int64_t start_ns;
    int64_t duration_ns;
    double value;
    uint64_t place;
    struct series_key key;
    uint32_t id_length;
    unsigned type : 2;
    unsigned flags : 3;
    unsigned is_guess : 1;
    unsigned may_overlap : 1;
    unsigned has_fields : 1;
};

/* A thread, or a CPU for the events that have no thread. */
struct track {
    int64_t last_ns;
    struct nest calls;      /* the whole ones */
    bool needs_partners[2]; /* for calls and regions; otherwise the writer pairs them, faster */
};

struct tracks {
    struct track *items;
    size_t count;
};

struct steps {
    struct trace_writer *writer;
    struct sorter *sorter;
    struct tracks threads;
    struct tracks cpus;
    bool is_ordered_by_cpu;
    bool has_crossing;
    struct map guessed_ends; /* a bit for each type of step that has not come, by name and thread */
    int64_t end_ns;
    uint64_t count;
    uint64_t passed_count;
    struct ticker *progress;
    struct partners partners;
    uint64_t crowded_place; /* where too many spans were open, or 0 */
};

struct steps *steps_new(struct trace_writer *writer, const char *path)
{
    struct steps *steps = xcalloc(1, sizeof *steps);

    steps->writer = steps->partners.writer = writer;
    steps->sorter = sorter_new(path, SORTER_MEMORY_BYTES);
    steps->end_ns = INT64_MIN;
    return steps;
}

void steps_expect_order_by_cpu(struct steps *steps)
{
    steps->is_ordered_by_cpu = true;
}

static struct track *track_at(struct tracks *tracks, size_t index)
{
    while (tracks->count <= index)
        APPEND(tracks->items, tracks->count)->last_ns = INT64_MIN;
    return &tracks->items[index];
}

static struct track *thread_track(struct steps *steps, struct series_key key)
{
    return track_at(&steps->threads, (uint32_t)(key.thread + 1));
}

/* Producers write a whole span as it begins or as it ends, so only its end can be too early. */
static void check_order(struct steps *steps, const struct import_step *step)
{
    struct series_key key = step->key;
    int64_t end_ns = step->event.start_ns + step->event.duration_ns;

    if (kind_is_scheduling(key.kind) || key.kind == EVENT_LOST || step->is_guess)
        return;
    bool is_by_cpu = key.cpu >= 0 && (key.thread == NO_THREAD || steps->is_ordered_by_cpu);
    struct track *track =
        is_by_cpu ? track_at(&steps->cpus, (size_t)key.cpu) : thread_track(steps, key);
    if (end_ns < track->last_ns)
        trace_problem(steps->writer, PROBLEM_UNORDERED, step->place,
                      "it is %" PRId64
                      " ns earlier than the event before it %s; it is put in order",
                      track->last_ns - end_ns, is_by_cpu ? "on its CPU" : "in its thread");
    track->last_ns = step->event.start_ns;
}

static size_t *missing_ends(struct steps *steps, struct series_key key)
{
    uint32_t pair[] = {key.name, key.thread};
    return map_at(&steps->guessed_ends, pair, sizeof pair);
}

static void survey(struct steps *steps, const struct import_step *step)
{
    bool is_plain = step->type != STEP_WHOLE && !step->id.length && !step->is_guess &&
                    !step->may_overlap &&
                    (step->type == STEP_BEGIN || (!step->event.fields && isnan(step->event.value)));
    int64_t end_ns = step->event.start_ns + step->event.duration_ns;

    if (step->key.kind <= EVENT_REGION && !is_plain)
        thread_track(steps, step->key)->needs_partners[step->key.kind] = true;
    if (step->is_guess)
        *missing_ends(steps, step->key) &= ~((size_t)1 << step->type);
    if (end_ns > steps->end_ns && end_ns <= TRACE_TIME_LIMIT_NS)
        steps->end_ns = end_ns;
}

void steps_add(struct steps *steps, const struct import_step *step)
{
    const struct event *event = &step->event;
    struct record record = {
        event->start_ns, event->duration_ns,        event->value,         step->place,
        step->key,       (uint32_t)step->id.length, step->type,           event->flags,
        step->is_guess,  step->may_overlap,         event->fields != NULL};
    struct span pieces[] = {{(const char *)&record, sizeof record},
                            step->id,
                            {event->fields, event->fields ? strlen(event->fields) + 1 : 0}};

    steps->count++;
    check_order(steps, step);
    survey(steps, step);
    sorter_add(steps->sorter, event->start_ns, pieces,
               event->fields || step->id.length ? COUNT_OF(pieces) : 1);
}

static struct import_step unpack(const char *bytes)
{
    struct record record;
    const char *id = bytes + sizeof record;

    memcpy(&record, bytes, sizeof record);
    return (struct import_step){
        .type = record.type,
        .key = record.key,
        .event = {.start_ns = record.start_ns,
                  .duration_ns = record.duration_ns,
                  .value = record.value,
                  .fields = record.has_fields ? id + record.id_length : NULL,
                  .flags = record.flags},
        .place = record.place,
        .id = {id, record.id_length},
        .is_guess = record.is_guess,
        .may_overlap = record.may_overlap,
    };
}

static void check_nesting(struct steps *steps, const struct import_step *step)
{
    struct series_key key = step->key;
    int64_t start_ns = step->event.start_ns;

    if (step->type != STEP_WHOLE || key.kind != EVENT_CALL || steps->has_crossing)
        return;
    struct track *track = key.thread == NO_THREAD && key.cpu >= 0
                              ? track_at(&steps->cpus, (size_t)key.cpu)
                              : thread_track(steps, key);
    steps->has_crossing = !nest_add(&track->calls, start_ns, start_ns + step->event.duration_ns);
}

static void tracks_free(struct tracks *tracks)
{
    for (size_t i = 0; i < tracks->count; i++)
        nest_free(&tracks->items[i].calls);
    free(tracks->items);
}

static bool pass_on(const char *record, void *data)
{
    struct steps *steps = data;
    struct import_step step = unpack(record);

    if (++steps->passed_count % STEPS_A_REPORT == 0)
        ticker_show(steps->progress, "storing", "its events", steps->passed_count, steps->count);
    if (step.is_guess && (*missing_ends(steps, step.key) & BOTH_ENDS))
        return true;
    check_nesting(steps, &step);
    if (step.type == STEP_WHOLE)
        trace_add(steps->writer, step.key, &step.event, step.place);
    else if (thread_track(steps, step.key)->needs_partners[step.key.kind])
        steps->crowded_place = partners_add(&steps->partners, &step) ? 0 : step.place;
    else if (step.type == STEP_BEGIN)
        trace_begin(steps->writer, step.key, &step.event, step.place);
    else
        trace_end(steps->writer, step.key, step.event.start_ns, step.event.flags, step.place);
    return !steps->crowded_place && !trace_writer_failed(steps->writer);
}

bool steps_finish(struct steps *steps, struct ticker *progress, struct error *error)
{
    steps->progress = progress;
    bool ok = sorter_finish(steps->sorter, pass_on, steps, error);

    if (steps->crowded_place)
        ok = error_set(error,
                       "line %" PRIu64 ": more than %d spans are open at once, which is the limit",
                       steps->crowded_place, PARTNERS_OPEN_LIMIT);
    partners_finish(&steps->partners, steps->end_ns);
    if (steps->has_crossing || steps->partners.has_crossing)
        trace_calls_cross(steps->writer);
    tracks_free(&steps->threads);
    tracks_free(&steps->cpus);
    map_free(&steps->guessed_ends);
    free(steps);
    return ok;
}
