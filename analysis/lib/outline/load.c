/* The load of each CPU or thread, from the best evidence that the trace has. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/outline/busy.h"
#include "analysis/lib/patterns/choice.h"

static bool is_scheduler_idle(const struct trace_database *database, const struct series *series)
{
    (void)database;
    return series->key.kind == EVENT_IDLE;
}

static bool is_running(const struct trace_database *database, const struct series *series)
{
    (void)database;
    return series->key.kind == EVENT_RUNNING;
}

static bool is_scheduled(const struct trace_database *database, const struct series *series)
{
    return is_scheduler_idle(database, series) || is_running(database, series);
}

static bool is_cpu_time(const struct trace_database *database, const struct series *series)
{
    (void)database;
    return series->key.kind == EVENT_CPU_TIME;
}

static bool is_named_idle(const struct trace_database *database, const struct series *series)
{
    const char *name = database->names.items[series->key.name];

    return kind_is_span(series->key.kind) && !kind_is_scheduling(series->key.kind) &&
           (strcasecmp(name, "idle") == 0 || strcmp(name, "<idle>") == 0 ||
            strcmp(name, "swapper") == 0 || starts_with(name, "swapper/"));
}

static bool is_idle(const struct trace_database *database, const struct series *series)
{
    return is_scheduler_idle(database, series) || is_named_idle(database, series);
}

static bool is_work(const struct trace_database *database, const struct series *series)
{
    return kind_is_span(series->key.kind) && !is_idle(database, series);
}

static bool is_own_work(const struct trace_database *database, const struct series *series)
{
    return is_work(database, series) && !kind_is_scheduling(series->key.kind);
}

static bool has_cpu(const struct trace_database *database, const struct series *series)
{
    (void)database;
    return series->key.cpu != NO_NUMBER;
}

static bool has_thread(const struct trace_database *database, const struct series *series)
{
    (void)database;
    return series->key.thread != NO_THREAD;
}

static bool is_placed_idle(const struct trace_database *database, const struct series *series)
{
    return is_named_idle(database, series) && has_cpu(database, series);
}

static bool is_own_span(const struct trace_database *database, const struct series *series)
{
    return is_named_idle(database, series) || is_own_work(database, series);
}

/* A way to tell how long a CPU or a thread was busy. */
struct basis {
    const char *description;
    series_test *members; /* each CPU or thread that has one gets a line */
    series_test *idle;    /* or NULL */
    series_test *busy;    /* for a line without idle time; NULL if that was never idle */
    enum split split;     /* unless the user or the trace says otherwise */
    const char *note;
};

static const struct basis scheduler_idle = {
    .description = "from idle time",
    .members = is_scheduled,
    .idle = is_scheduler_idle,
    .split = SPLIT_CPU,
};

static const struct basis scheduler_running = {
    .description = "from the scheduler",
    .members = is_running,
    .busy = is_running,
    .split = SPLIT_CPU,
};

static const struct basis cpu_time = {
    .description = "from CPU time",
    .members = is_cpu_time,
    .busy = is_cpu_time,
    .split = SPLIT_CPU,
    .note = "The trace has no scheduler events, so this is the load of the traced threads only.",
};

static const struct basis idle_cpus = {
    .description = "from idle time",
    .members = has_cpu,
    .idle = is_named_idle,
    .split = SPLIT_CPU,
};

static const struct basis idle_threads = {
    .description = "from idle time",
    .members = is_own_span,
    .idle = is_named_idle,
    .busy = is_own_work,
    .split = SPLIT_THREAD,
};

static const struct basis outermost_spans = {
    .description = "from the outermost spans",
    .members = is_own_work,
    .busy = is_own_work,
    .split = SPLIT_THREAD,
    .note = "The trace does not say when threads ran, so all the time in a span counts, "
            "waits included.",
};

static const struct basis chosen_spans = {
    .members = is_work,
    .busy = is_work,
    .split = SPLIT_THREAD,
};

static bool has_any(const struct job *job, const struct selection *selection, series_test *test)
{
    return selection_count(job->database, selection, test) > 0;
}

static const struct basis *named_idle_basis(const struct job *job, const struct selection *all)
{
    /* Threads that keep their own CPU time move between CPUs, and so does their idling. */
    bool is_by_cpu =
        job->split == SPLIT_CPU || (job->split != SPLIT_THREAD && !has_any(job, all, is_cpu_time));

    return is_by_cpu && has_any(job, all, is_placed_idle) ? &idle_cpus : &idle_threads;
}

/* NULL if the series say nothing of load. */
static const struct basis *best_basis(const struct job *job, const struct selection *all)
{
    if (job->split != SPLIT_THREAD && has_any(job, all, is_scheduler_idle))
        return &scheduler_idle;
    if (has_any(job, all, is_running))
        return &scheduler_running;
    if (has_any(job, all, is_cpu_time))
        return &cpu_time;
    if (has_any(job, all, is_named_idle))
        return named_idle_basis(job, all);
    return has_any(job, all, is_own_work) ? &outermost_spans : NULL;
}

static const struct basis *basis_for(const struct job *job, const struct selection *chosen,
                                     const struct selection *all)
{
    if (has_any(job, chosen, is_own_work))
        return &chosen_spans;
    if (has_any(job, chosen, is_named_idle))
        return named_idle_basis(job, all);
    if (has_any(job, chosen, is_work) && !has_any(job, chosen, is_scheduler_idle))
        return &chosen_spans;
    if (chosen->count && !has_any(job, chosen, series_is_span))
        strings_add(&job->outline->notes,
                    "The chosen events have no duration, so this is the load of the whole trace.");
    return best_basis(job, all);
}

/* The time that the sources of a line cover. */
static struct window known_window(const struct job *job, const struct selection *selection)
{
    struct window known = {INT64_MAX, INT64_MIN};

    for (size_t i = 0; i < selection->count; i++) {
        const struct trace_source *source =
            &job->database->sources[job->database->series[selection->series[i]].source];
        known.from_ns = source->start_ns < known.from_ns ? source->start_ns : known.from_ns;
        known.to_ns = source->end_ns > known.to_ns ? source->end_ns : known.to_ns;
    }
    return known;
}

static int64_t known_part(const struct grid *grid, size_t segment, struct window known)
{
    int64_t from_ns = grid_boundary(grid, segment), to_ns = grid_boundary(grid, segment + 1);

    return (to_ns < known.to_ns ? to_ns : known.to_ns) -
           (from_ns > known.from_ns ? from_ns : known.from_ns);
}

/* A kernel's trace has a span for all the time of a CPU that it knows of. A table need not. */
static bool tells_of_gaps(const struct trace_database *database, const struct series *series)
{
    const char *format = database->sources[series->source].format;

    return is_scheduled(database, series) &&
           (strcmp(format, "ftrace") == 0 || strcmp(format, "perf") == 0 ||
            strcmp(format, "babeltrace") == 0);
}

/* Leaves in the tallies the time that a line's values are a share of. */
static bool tally_known(struct job *job, const struct basis *basis, const struct selection *members,
                        struct error *error)
{
    struct window known = known_window(job, members);
    bool is_told = basis == &scheduler_idle &&
                   selection_count(job->database, members, tells_of_gaps) == members->count;

    if (is_told && !job_tally(job, members, error))
        return false;
    for (size_t i = 0; i < job->grid->segment_count; i++) {
        int64_t length_ns = known_part(job->grid, i, known);
        if (!is_told || job->tallies[i].covered_ns > length_ns)
            job->tallies[i].covered_ns = length_ns;
    }
    return true;
}

static bool fill_load(struct job *job, const struct basis *basis, const struct group *group,
                      struct error *error)
{
    const struct selection *members = &group->selection;
    bool is_by_idle = basis->idle && (!basis->busy || has_any(job, members, basis->idle));
    struct selection measured =
        selection_where(job->database, members, is_by_idle ? basis->idle : basis->busy);
    double *values = job_add_line(job, group->name);
    bool is_whole = basis != &chosen_spans && !is_by_idle;
    bool ok = busy_time(job, &measured, is_whole, values, error) &&
              tally_known(job, basis, members, error);

    for (size_t i = 0; ok && i < job->grid->segment_count; i++) {
        double length_ns = (double)job->tallies[i].covered_ns;
        double busy_ns = is_by_idle ? length_ns - values[i] : values[i];
        values[i] = length_ns > 0 ? fmax(busy_ns / length_ns, 0) : NAN;
        /* Only a name can be on several CPUs at once. */
        if (job->split != SPLIT_NAME && values[i] > 1)
            values[i] = 1;
    }
    free(measured.series);
    return ok;
}

static void average_lines(struct job *job)
{
    struct outline *outline = job->outline;
    size_t count = outline->line_count;
    double *means = job_add_line(job, "all");

    for (size_t segment = 0; segment < job->grid->segment_count; segment++) {
        double sum = 0, known = 0;
        for (size_t i = 0; i < count; i++) {
            double value = outline->lines[i].values[segment];
            sum += isnan(value) ? 0 : value;
            known += !isnan(value);
        }
        means[segment] = known ? sum / known : NAN;
    }
    for (size_t i = 0; i < count; i++) {
        free(outline->lines[i].name);
        free(outline->lines[i].values);
    }
    outline->lines[0] = outline->lines[count];
    outline->line_count = 1;
}

static enum split split_for(const struct job *job, const struct basis *basis,
                            const struct selection *members)
{
    bool is_by_cpu = basis->split == SPLIT_CPU
                         ? has_any(job, members, has_cpu)
                         : !has_any(job, members, has_thread) && has_any(job, members, has_cpu);

    if (job->split != SPLIT_DEFAULT && job->split != SPLIT_NONE)
        return job->split;
    return is_by_cpu ? SPLIT_CPU : SPLIT_THREAD;
}

static void describe(struct job *job, const struct basis *basis, enum split split)
{
    const struct event_filter *filter = &job->request->filter;
    char *subject = names_text(filter->names.count ? &filter->names : &filter->kinds, "");
    const char *each = split == SPLIT_CPU ? "CPU" : split == SPLIT_THREAD ? "thread" : "name";

    job->outline->unit = UNIT_SHARE;
    job->outline->is_load = true;
    job->outline->title =
        xformat("%s %s, %s%s", job->split == SPLIT_NONE ? "mean load of a" : "load of each", each,
                basis->description ? "" : "from the time in ",
                basis->description ? basis->description : subject);
    if (basis->note)
        strings_add(&job->outline->notes, basis->note);
    free(subject);
}

static bool fill_lines(struct job *job, const struct basis *basis, const struct selection *series,
                       struct error *error)
{
    struct selection members = selection_where(job->database, series, basis->members);
    enum split split = split_for(job, basis, &members);
    struct groups groups = groups_of(job->database, &members, split);
    bool ok = job_has_room(job, groups.count, error);

    if (ok && split == SPLIT_CPU && !has_any(job, &members, has_cpu))
        ok = error_set(error, "--by cpu: %s does not say on which CPU these events ran",
                       job->database->path);
    describe(job, basis, split);
    for (size_t i = 0; ok && i < groups.count; i++)
        ok = fill_load(job, basis, &groups.items[i], error);
    if (ok && job->split == SPLIT_NONE)
        average_lines(job);
    groups_free(&groups);
    free(members.series);
    return ok;
}

/* Every series of the chosen threads and CPUs, the scheduler's included. */
static bool select_all(const struct job *job, struct selection *all, struct error *error)
{
    struct event_filter filter = job->request->filter;

    filter.names = filter.kinds = (struct strings){0};
    for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++)
        strings_add(&filter.kinds, kind_name(kind));

    bool ok = trace_select(job->database, &filter, all, error);
    strings_free(&filter.kinds);
    return ok;
}

static bool select_chosen(const struct job *job, const struct selection *all,
                          struct selection *chosen, struct error *error)
{
    const struct event_filter *filter = &job->request->filter;

    if (!filter->names.count && !filter->kinds.count)
        return true;
    /* CPUs that were never idle have a load too. */
    if (filter->names.count == 1 && strcmp(filter->names.items[0], "idle") == 0 &&
        has_any(job, all, is_running) && !has_any(job, all, is_idle))
        return true;
    return choose_events(job->database, filter, chosen, error) &&
           (chosen->count || error_set(error, "--fn load: no event fits all that was chosen"));
}

bool outline_load(struct job *job, struct error *error)
{
    struct selection all = {0}, chosen = {0};
    bool ok = select_all(job, &all, error) && select_chosen(job, &all, &chosen, error);
    const struct basis *basis = ok ? basis_for(job, &chosen, &all) : NULL;

    if (basis && basis != &chosen_spans && job->split == SPLIT_NAME)
        ok = error_set(error, "--fn load --by name needs an --event that is work, not idle time");
    else if (basis)
        ok = fill_lines(job, basis, basis == &chosen_spans ? &chosen : &all, error);
    else if (ok)
        ok =
            error_set(error, "--fn load: found no span in %s to tell the load from; try --fn count",
                      job->database->path);
    free(all.series);
    free(chosen.series);
    return ok;
}
