#include "analysis/lib/outline/busy.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/trace/scan.h"

/* Whether a span may start within another and end after it, which summaries cannot allow for. */
static bool may_cross(const struct job *job, const struct selection *selection)
{
    for (size_t i = 0; i < selection->count; i++) {
        const struct series *series = &job->database->series[selection->series[i]];
        const struct trace_source *source = &job->database->sources[series->source];
        if (series->depth_count <= 1)
            continue;
        if (series->key.kind == EVENT_CALL ? source->calls_cross : source->regions_cross)
            return true;
    }
    return false;
}

/* Whether no moment is in two of a thread's spans, a recursive one's apart. */
static bool are_disjoint(const struct job *job, const struct selection *spans)
{
    const struct series *first = &job->database->series[spans->series[0]];
    bool has_one_name = true, is_flat = true;

    if (kind_is_scheduling(first->key.kind))
        return true;
    for (size_t i = 0; i < spans->count; i++) {
        const struct series *series = &job->database->series[spans->series[i]];
        if (series->key.kind != first->key.kind || series->source != first->source)
            return false;
        has_one_name &= series->key.name == first->key.name;
        is_flat &= series->depth_count <= 1;
    }
    return is_flat || (has_one_name && first->key.kind == EVENT_CALL && !may_cross(job, spans));
}

/* Whether it has calls, and those of depth 0 cover the others once. Without a thread, depths are
 * shared among all CPUs. */
static bool has_one_stack(const struct job *job, const struct selection *spans)
{
    const struct series *last = NULL;

    for (size_t i = 0; i < spans->count; i++) {
        const struct series *series = &job->database->series[spans->series[i]];
        if (series->key.kind != EVENT_CALL)
            continue;
        if (job->database->sources[series->source].calls_cross ||
            (last && last->source != series->source) ||
            (series->key.thread == NO_THREAD && series->key.cpu != NO_NUMBER))
            return false;
        last = series;
    }
    return last != NULL;
}

static bool is_call(const struct trace_database *database, const struct series *series)
{
    (void)database;
    return series->key.kind == EVENT_CALL;
}

struct union_so_far {
    struct job *job;
    int64_t until_ns;
};

static bool add_to_union(const struct found_event *found, void *data)
{
    struct union_so_far *so_far = data;
    int64_t start_ns = found->event.start_ns, end_ns = start_ns + found->event.duration_ns;

    if (end_ns <= so_far->until_ns)
        return true;
    if (start_ns < so_far->until_ns)
        start_ns = so_far->until_ns;
    tally_add_event(so_far->job->tallies, so_far->job->grid, EVENT_REGION,
                    &(struct event){.start_ns = start_ns, .duration_ns = end_ns - start_ns});
    so_far->until_ns = end_ns;
    return true;
}

static bool tally_union(struct job *job, const struct selection *selection, struct error *error)
{
    struct scan_request scan = {.selection = selection, .window = job->grid->window};

    memset(job->tallies, 0, job->grid->segment_count * sizeof *job->tallies);
    return trace_scan(job->database, &scan, add_to_union, &(struct union_so_far){job, INT64_MIN},
                      error);
}

/* Most functions are never outermost, and one summary says so. */
static bool select_outermost(struct trace_database *database, const struct selection *selection,
                             struct selection *outermost, struct error *error)
{
    struct grid whole = grid_of(database, (struct window){database->start_ns, database->end_ns}, 1);

    for (size_t i = 0; i < selection->count; i++) {
        size_t series = selection->series[i];
        struct tally tally = {0};
        if (!is_call(database, &database->series[series]))
            continue;
        if (!trace_tally(database, series, &whole, &tally, error))
            return false;
        if (tally.outermost_ns)
            *APPEND(outermost->series, outermost->count) = series;
    }
    return true;
}

/* Regions lie within calls, in a thread that has both. */
static bool add_outermost(struct job *job, const struct selection *selection, double *times_ns,
                          struct error *error)
{
    struct selection spans = {0};
    bool ok =
        select_outermost(job->database, selection, &spans, error) && job_tally(job, &spans, error);

    for (size_t i = 0; i < job->grid->segment_count; i++)
        times_ns[i] += (double)job->tallies[i].outermost_ns;
    free(spans.series);
    return ok;
}

static bool add_thread(struct job *job, const struct selection *spans, bool is_whole,
                       double *times_ns, struct error *error)
{
    bool is_plain = are_disjoint(job, spans);

    if (!is_plain && is_whole && has_one_stack(job, spans))
        return add_outermost(job, spans, times_ns, error);
    if (!(is_plain ? job_tally : tally_union)(job, spans, error))
        return false;
    for (size_t i = 0; i < job->grid->segment_count; i++)
        times_ns[i] += (double)job->tallies[i].covered_ns;
    return true;
}

/* Spans of no thread are taken to have one for each CPU. */
static bool add_threads(struct job *job, const struct selection *selection, bool is_whole,
                        double *times_ns, struct error *error)
{
    struct groups threads = groups_of(job->database, selection, SPLIT_THREAD);
    bool ok = true;

    for (size_t i = 0; ok && i < threads.count; i++) {
        const struct group *thread = &threads.items[i];
        struct groups parts = groups_of(job->database, &thread->selection,
                                        thread->id == NO_THREAD ? SPLIT_CPU : SPLIT_NONE);
        for (size_t j = 0; ok && j < parts.count; j++)
            ok = add_thread(job, &parts.items[j].selection, is_whole, times_ns, error);
        groups_free(&parts);
    }
    groups_free(&threads);
    return ok;
}

bool busy_time(struct job *job, const struct selection *selection, bool is_whole, double *times_ns,
               struct error *error)
{
    memset(times_ns, 0, job->grid->segment_count * sizeof *times_ns);
    return add_threads(job, selection, is_whole, times_ns, error);
}

bool busy_tally(struct job *job, const struct selection *selection, struct error *error)
{
    if (!may_cross(job, selection))
        return job_tally(job, selection, error);

    struct groups names = groups_of(job->database, selection, SPLIT_NAME);
    double *times_ns = xcalloc(job->grid->segment_count, sizeof *times_ns);
    bool ok = true;

    for (size_t i = 0; ok && i < names.count; i++)
        ok = add_threads(job, &names.items[i].selection, false, times_ns, error);
    ok = ok && job_tally(job, selection, error);
    for (size_t i = 0; i < job->grid->segment_count; i++)
        job->tallies[i].covered_ns = times_ns[i] < 0x1p63 ? (int64_t)times_ns[i] : INT64_MAX;
    free(times_ns);
    groups_free(&names);
    return ok;
}
