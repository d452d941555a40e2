#include "analysis/lib/trace/tally.h"

#include <math.h>
#include <sys/param.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/trace/readers.h"
#include "analysis/lib/trace/sketch.h"

struct grid grid_of(const struct trace_database *database, struct window window,
                    size_t segment_count)
{
    return (struct grid){window, segment_count, window.to_ns == database->end_ns};
}

int64_t grid_boundary(const struct grid *grid, size_t segment)
{
    __int128 length_ns = grid->window.to_ns - grid->window.from_ns;
    return grid->window.from_ns + (int64_t)(length_ns * segment / grid->segment_count);
}

size_t grid_segment(const struct grid *grid, int64_t time_ns)
{
    if (time_ns == grid->window.to_ns && grid->includes_end)
        return grid->segment_count - 1;
    if (time_ns < grid->window.from_ns || time_ns >= grid->window.to_ns)
        return NO_INDEX;
    /* The last segment whose boundary is not after the time. */
    __int128 next_ns = (__int128)time_ns - grid->window.from_ns + 1;
    return (size_t)((next_ns * grid->segment_count - 1) /
                    (grid->window.to_ns - grid->window.from_ns));
}

static void add_time(int64_t *sum_ns, int64_t time_ns)
{
    if (__builtin_add_overflow(*sum_ns, time_ns, sum_ns))
        *sum_ns = INT64_MAX;
}

void tally_merge(struct tally *into, const struct tally *other)
{
    add_time(&into->covered_ns, other->covered_ns);
    add_time(&into->outermost_ns, other->outermost_ns);
    if (other->count > 0) {
        if (into->count == 0 || other->duration_min_ns < into->duration_min_ns)
            into->duration_min_ns = other->duration_min_ns;
        if (into->count == 0 || other->duration_max_ns > into->duration_max_ns)
            into->duration_max_ns = other->duration_max_ns;
        into->count += other->count;
        into->duration_sum_ns += other->duration_sum_ns;
    }
    if (other->value_count > 0) {
        if (into->value_count == 0 || other->value_min < into->value_min)
            into->value_min = other->value_min;
        if (into->value_count == 0 || other->value_max > into->value_max)
            into->value_max = other->value_max;
        into->value_count += other->value_count;
        into->value_sum += other->value_sum;
    }
}

static int64_t covered_by(enum event_kind kind, const struct event *event)
{
    if (event->flags & EVENT_RECURSIVE)
        return 0;
    if (kind == EVENT_CPU_TIME && event->value < (double)event->duration_ns)
        return event->value > 0 ? (int64_t)event->value : 0;
    return event->duration_ns;
}

struct tally tally_of(enum event_kind kind, const struct event *event)
{
    bool has_value = !isnan(event->value);
    double value = has_value ? event->value : 0;

    return (struct tally){
        .covered_ns = covered_by(kind, event),
        .outermost_ns = event->depth ? 0 : covered_by(kind, event),
        .count = 1,
        .duration_sum_ns = (double)event->duration_ns,
        .duration_min_ns = event->duration_ns,
        .duration_max_ns = event->duration_ns,
        .value_count = has_value,
        .value_sum = value,
        .value_min = value,
        .value_max = value,
    };
}

/* How much of what a span covers lies before a time within it. */
static int64_t covered_before(const struct event *event, int64_t covered_ns, int64_t time_ns)
{
    int64_t elapsed_ns = time_ns - event->start_ns;

    if (covered_ns == event->duration_ns)
        return elapsed_ns;
    return (int64_t)((__int128)covered_ns * elapsed_ns / event->duration_ns);
}

static void share_out(struct tally *tallies, const struct grid *grid, const struct event *event,
                      int64_t covered_ns)
{
    int64_t time_ns = event->start_ns;
    int64_t end_ns = time_ns + event->duration_ns;

    if (time_ns < grid->window.from_ns)
        time_ns = grid->window.from_ns;
    if (end_ns > grid->window.to_ns)
        end_ns = grid->window.to_ns;
    while (time_ns < end_ns) {
        size_t segment = grid_segment(grid, time_ns);
        int64_t next_ns = grid_boundary(grid, segment + 1);
        if (next_ns > end_ns)
            next_ns = end_ns;
        int64_t part_ns =
            covered_before(event, covered_ns, next_ns) - covered_before(event, covered_ns, time_ns);
        add_time(&tallies[segment].covered_ns, part_ns);
        add_time(&tallies[segment].outermost_ns, event->depth ? 0 : part_ns);
        time_ns = next_ns;
    }
}

void tally_add_event(struct tally *tallies, const struct grid *grid, enum event_kind kind,
                     const struct event *event)
{
    struct tally own = tally_of(kind, event);
    size_t segment = grid_segment(grid, event->start_ns);

    if (own.covered_ns > 0)
        share_out(tallies, grid, event, own.covered_ns);
    own.covered_ns = own.outermost_ns = 0;
    if (segment != NO_INDEX)
        tally_merge(&tallies[segment], &own);
}

struct walk {
    struct trace_database *database;
    const struct series *series;
    const struct grid *grid;
    struct tally *tallies;
    int64_t grain_ns; /* shorter summaries are spread, not opened */
    struct error *error;
};

/* The whole parts that lie between two times, if so many are spread over a summary's starts. */
static uint64_t count_between(const struct block_summary *summary, uint64_t count, int64_t from_ns,
                              int64_t to_ns)
{
    __int128 first_ns = summary->first_start_ns;
    __int128 length_ns = summary->last_start_ns + 1 - first_ns;

    return (uint64_t)((count * (to_ns - first_ns) + length_ns / 2) / length_ns -
                      (count * (from_ns - first_ns) + length_ns / 2) / length_ns);
}

static void spread_starts(const struct walk *walk, const struct block_summary *summary)
{
    const struct grid *grid = walk->grid;
    const struct tally *whole = &summary->tally;
    int64_t from_ns = MAX(summary->first_start_ns, grid->window.from_ns);
    int64_t end_ns = MIN(summary->last_start_ns + 1, grid->window.to_ns + grid->includes_end);

    while (from_ns < end_ns) {
        size_t segment = grid_segment(grid, from_ns);
        bool is_last = segment + 1 == grid->segment_count;
        int64_t to_ns = is_last ? end_ns : MIN(grid_boundary(grid, segment + 1), end_ns);
        struct tally part = *whole;

        part.covered_ns = part.outermost_ns = 0;
        part.count = count_between(summary, whole->count, from_ns, to_ns);
        part.duration_sum_ns *= (double)part.count / (double)whole->count;
        part.value_count = count_between(summary, whole->value_count, from_ns, to_ns);
        part.value_sum *= (double)part.value_count / (double)MAX(whole->value_count, 1);
        tally_merge(&walk->tallies[segment], &part);
        from_ns = to_ns;
    }
}

static void spread(const struct walk *walk, const struct block_summary *summary)
{
    const struct tally *tally = &summary->tally;
    struct event span = {
        .start_ns = summary->first_start_ns,
        .duration_ns = summary->last_end_ns - summary->first_start_ns,
    };

    share_out(walk->tallies, walk->grid, &span, tally->outermost_ns);
    span.depth = 1;
    share_out(walk->tallies, walk->grid, &span, tally->covered_ns - tally->outermost_ns);
    spread_starts(walk, summary);
    walk->database->has_estimated = true;
}

static bool add_block(const struct walk *walk, const struct block_summary *block)
{
    struct stored_row rows[BLOCK_ROWS];

    if (!read_block(walk->database, walk->series, block, false, rows, walk->error))
        return false;
    for (int i = 0; i < block->child_count; i++)
        tally_add_event(walk->tallies, walk->grid, walk->series->key.kind, &rows[i].event);
    return true;
}

/* Only a summary that crosses a boundary is opened. */
static bool add_summary(const struct walk *walk, const struct block_summary *summary)
{
    const struct grid *grid = walk->grid;
    size_t segment = grid_segment(grid, summary->first_start_ns);
    struct block_summary children[SUMMARY_FANOUT];

    if (summary->last_end_ns < grid->window.from_ns || summary->first_start_ns > grid->window.to_ns)
        return true;
    if (segment != NO_INDEX && segment == grid_segment(grid, summary->last_start_ns) &&
        summary->last_end_ns <= grid_boundary(grid, segment + 1)) {
        tally_merge(&walk->tallies[segment], &summary->tally);
        return true;
    }
    if (summary->last_end_ns - summary->first_start_ns < walk->grain_ns) {
        spread(walk, summary);
        return true;
    }
    if (summary->level == 0)
        return add_block(walk, summary);
    bool ok = read_children(walk->database, walk->series, summary, children, walk->error);
    for (int i = 0; ok && i < summary->child_count; i++)
        ok = add_summary(walk, &children[i]);
    return ok;
}

bool trace_tally(struct trace_database *database, size_t series, const struct grid *grid,
                 struct tally *tallies, struct error *error)
{
    struct walk walk = {database, &database->series[series], grid, tallies, 0, error};
    struct block_summary root;

    if (database->tally_allowance)
        walk.grain_ns =
            sketch_grain(grid->window, walk.series->event_count, database->tally_allowance);
    return read_root(database, walk.series, &root, error) && add_summary(&walk, &root);
}
