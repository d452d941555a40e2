#include "analysis/lib/live/interval.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/map.h"
#include "analysis/lib/base/now.h"

bool sample_take(struct client *client, struct live_sample *sample, struct error *error)
{
    *sample = (struct live_sample){0};
    if (!client_get_status(client, "status", &sample->status, error))
        return false;
    sample->taken_ns = monotonic_ns();
    if (!client_get_profile(client, &sample->profile, error)) {
        json_decref(sample->status.document);
        return false;
    }
    summary_compute(&sample->profile, &sample->summary);
    sample->rates = rates_of(&sample->profile);
    return true;
}

void sample_free(struct live_sample *sample)
{
    free(sample->rates);
    summary_free(&sample->summary);
    profile_free(&sample->profile);
    json_decref(sample->status.document);
}

/* A running thread's counts are read one by one, so one of them may seem to step back. */
static uint64_t growth(uint64_t before, uint64_t after)
{
    return after > before ? after - before : 0;
}

static int compare_functions(const void *left, const void *right, void *unused)
{
    const struct function_summary *a = left;
    const struct function_summary *b = right;

    (void)unused;
    return a->self != b->self ? COMPARE(b->self, a->self) : strcmp(a->name, b->name);
}

static void add_functions(const struct live_sample *earlier, struct live_interval *interval)
{
    const struct live_sample *later = interval->sample;
    struct map by_key = {0};

    for (size_t i = 0; i < earlier->profile.function_count; i++)
        *map_at(&by_key, &earlier->profile.functions[i].key, sizeof(uint64_t)) = i;
    for (size_t i = 0; i < later->profile.function_count; i++) {
        size_t old = map_get(&by_key, &later->profile.functions[i].key, sizeof(uint64_t));
        struct function_summary before =
            old == NO_INDEX ? (struct function_summary){0} : earlier->summary.functions[old];
        struct function_summary row = later->summary.functions[i];
        row.count = growth(before.count, row.count);
        row.total = growth(before.total, row.total);
        row.self = growth(before.self, row.self);
        if (row.count || row.total)
            *APPEND(interval->functions, interval->function_count) = row;
    }
    array_sort(interval->functions, interval->function_count, sizeof *interval->functions,
               compare_functions, NULL);
    map_free(&by_key);
}

static int compare_loops(const void *left, const void *right, void *unused)
{
    const struct interval_loop *a = left;
    const struct interval_loop *b = right;

    (void)unused;
    return a->counts.total != b->counts.total ? COMPARE(b->counts.total, a->counts.total)
                                              : COMPARE(a->loop, b->loop);
}

/* A loop keeps its number as libraries are loaded. */
static void add_loops(const struct live_sample *earlier, struct live_interval *interval)
{
    const struct live_sample *later = interval->sample;

    for (size_t i = 0; i < later->profile.loop_count; i++) {
        struct loop_summary before =
            i < earlier->profile.loop_count ? earlier->summary.loops[i] : (struct loop_summary){0};
        struct interval_loop row = {&later->profile.loops[i], &later->rates[i],
                                    later->summary.loops[i]};
        row.counts.invocations = growth(before.invocations, row.counts.invocations);
        row.counts.iterations = growth(before.iterations, row.counts.iterations);
        row.counts.skipped = growth(before.skipped, row.counts.skipped);
        row.counts.total = growth(before.total, row.counts.total);
        if (loop_ran(&row.counts) || row.rate->is_on)
            *APPEND(interval->loops, interval->loop_count) = row;
    }
    array_sort(interval->loops, interval->loop_count, sizeof *interval->loops, compare_loops, NULL);
}

static int compare_regions(const void *left, const void *right, void *unused)
{
    const struct interval_region *a = left;
    const struct interval_region *b = right;

    (void)unused;
    return a->total != b->total ? COMPARE(b->total, a->total) : strcmp(a->name, b->name);
}

static void add_regions(const struct profile *earlier, struct live_interval *interval)
{
    static const struct profile_region none;
    const struct profile *later = &interval->sample->profile;
    struct map by_name = {0};

    for (size_t i = 0; i < earlier->region_count; i++)
        *map_at(&by_name, earlier->regions[i].name, strlen(earlier->regions[i].name)) = i;
    for (size_t i = 0; i < later->region_count; i++) {
        const struct profile_region *after = &later->regions[i];
        size_t old = map_get(&by_name, after->name, strlen(after->name));
        const struct profile_region *before = old == NO_INDEX ? &none : &earlier->regions[old];
        struct interval_region row = {after->name, growth(before->calls.count, after->calls.count),
                                      growth(before->total, after->total)};
        if (row.count)
            *APPEND(interval->regions, interval->region_count) = row;
    }
    array_sort(interval->regions, interval->region_count, sizeof *interval->regions,
               compare_regions, NULL);
    map_free(&by_name);
}

void interval_compute(const struct process *process, const struct live_sample *earlier,
                      const struct live_sample *later, struct live_interval *interval)
{
    static const struct live_sample nothing;
    bool was_reset = later->status.since_ns != earlier->status.since_ns;
    const struct live_sample *base = was_reset ? &nothing : earlier;

    *interval =
        (struct live_interval){.process = process,
                               .sample = later,
                               .elapsed_ns = later->taken_ns - earlier->taken_ns,
                               .cpu_ns = growth(earlier->profile.cpu_ns, later->profile.cpu_ns),
                               .total = growth(base->summary.total, later->summary.total)};
    add_functions(base, interval);
    add_loops(base, interval);
    add_regions(&base->profile, interval);
}

void interval_free(struct live_interval *interval)
{
    free(interval->functions);
    free(interval->loops);
    free(interval->regions);
}
