/* Adds one profile to another. Functions and loops are matched first; contexts then match when
 * their parents, functions and call sites do. */
#include "analysis/lib/profile/merge.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/map.h"

struct merger {
    struct profile *into;
    const struct profile *from;
    /* For each thing of `from`, its index in `into`. */
    const size_t *loops;
    size_t *functions;
    size_t *contexts;
    size_t loop_count;
    bool overflowed;
};

/* What a function (with ordinal 0) or a loop is. */
struct identity {
    uint64_t key;
    const char *name;
    uint64_t signature;
    uint32_t ordinal;
    const char *file;
    uint32_t line;
};

typedef struct identity identify(const struct profile *profile, size_t index);

/* A call from a context: the key of contexts and recursions alike. */
struct call_key {
    uint64_t from;
    uint64_t to;
    uint64_t place;
    uint64_t detail;
    uint64_t loop;
};

static struct identity identify_loop(const struct profile *profile, size_t index)
{
    const struct profile_loop *loop = &profile->loops[index];
    return (struct identity){loop->key,     loop->function, loop->signature,
                             loop->ordinal, loop->file,     loop->line};
}

static struct identity identify_function(const struct profile *profile, size_t index)
{
    const struct profile_function *function = &profile->functions[index];
    return (struct identity){function->key,  function->name, function->signature, 0,
                             function->file, function->line};
}

/* A key settles it within one build, where a file may go by several paths. Between builds, which
 * may have different keys, the place in the source does. */
static size_t *slot_of(struct map *known, struct identity identity, bool by_key)
{
    char *text = by_key ? xformat("%" PRIx64 "\n%s", identity.key, identity.name)
                        : xformat("%" PRIx64 " %u %u\n%s\n%s", identity.signature, identity.ordinal,
                                  identity.line, identity.name, identity.file);
    size_t *slot = map_at(known, text, strlen(text));
    free(text);
    return slot;
}

/* For each of the `count` things of `from`, its match among the `old_count` of `into`, or NO_INDEX.
 * Things that one profile tells apart stay apart. */
static size_t *match(const struct merger *merger, identify *identity_of, size_t old_count,
                     size_t count)
{
    size_t *matches = xcalloc(count, sizeof *matches);
    bool *taken = xcalloc(old_count, sizeof *taken);

    for (size_t i = 0; i < count; i++)
        matches[i] = NO_INDEX;
    for (int by_key = 1; by_key >= 0; by_key--) {
        struct map known = {0};
        for (size_t i = 0; i < old_count; i++)
            if (!taken[i])
                *slot_of(&known, identity_of(merger->into, i), by_key) = i;
        for (size_t i = 0; i < count; i++) {
            if (matches[i] != NO_INDEX)
                continue;
            size_t old = *slot_of(&known, identity_of(merger->from, i), by_key);
            if (old != NO_INDEX && !taken[old]) {
                matches[i] = old;
                taken[old] = true;
            }
        }
        map_free(&known);
    }
    free(taken);
    return matches;
}

static size_t translate(const size_t *indexes, size_t index)
{
    return index == NO_INDEX || !indexes ? index : indexes[index];
}

static void replace(char **field, const char *text)
{
    free(*field);
    *field = copy_or_null(text);
}

static bool is_unused(const struct profile_loop *loop)
{
    return loop->reason && strcmp(loop->reason, "unused") == 0;
}

/* As with a loop's copies in one program: it allows what all the compiled ones do. */
static void merge_strategies(struct profile_loop *loop, const struct profile_loop *other)
{
    unsigned common = is_unused(loop) ? other->strategies : loop->strategies & other->strategies;

    if (is_unused(other) || (common == loop->strategies && !is_unused(loop)))
        return;
    loop->strategies = common;
    replace(&loop->reason, other->reason);
}

static void merge_repairs(struct profile_loop *loop, const struct profile_loop *other)
{
    if (is_unused(other))
        return;
    for (int repair = QOSPROF_SCALE; repair < QOSPROF_REPAIR_COUNT; repair++)
        if (is_unused(loop) || loop->repairs & 1U << repair)
            replace(&loop->repair_reasons[repair], other->repair_reasons[repair]);
    loop->repairs = is_unused(loop) ? other->repairs : loop->repairs & other->repairs;
}

static size_t add_loop(struct profile *profile, const struct profile_loop *original)
{
    struct profile_loop *loop = APPEND(profile->loops, profile->loop_count);

    *loop = *original;
    loop->name = xstrdup(original->name);
    loop->function = xstrdup(original->function);
    loop->label = copy_or_null(original->label);
    loop->file = xstrdup(original->file);
    loop->reason = copy_or_null(original->reason);
    for (int repair = 0; repair < QOSPROF_REPAIR_COUNT; repair++)
        loop->repair_reasons[repair] = copy_or_null(original->repair_reasons[repair]);
    return profile->loop_count - 1;
}

/* Returns the index in `into` of each loop of `from`. */
static size_t *merge_loops(const struct merger *merger)
{
    struct profile *into = merger->into;
    const struct profile *from = merger->from;
    size_t old_count = into->loop_count;

    size_t *loops = match(merger, identify_loop, old_count, from->loop_count);
    for (size_t i = 0; i < from->loop_count; i++) {
        if (loops[i] == NO_INDEX) {
            loops[i] = add_loop(into, &from->loops[i]);
        } else {
            merge_repairs(&into->loops[loops[i]], &from->loops[i]);
            merge_strategies(&into->loops[loops[i]], &from->loops[i]);
        }
    }
    for (size_t i = old_count; i < into->loop_count; i++)
        into->loops[i].parent = translate(loops, into->loops[i].parent);

    bool same_loops = old_count == into->loop_count && old_count == from->loop_count;
    if (old_count > 0 && from->loop_count > 0 && !same_loops)
        loops_rename(into->loops, into->loop_count);
    return loops;
}

static void merge_functions(struct merger *merger)
{
    struct profile *into = merger->into;
    const struct profile *from = merger->from;

    merger->functions =
        match(merger, identify_function, into->function_count, from->function_count);
    for (size_t i = 0; i < from->function_count; i++) {
        if (merger->functions[i] != NO_INDEX)
            continue;
        merger->functions[i] = into->function_count;
        struct profile_function *function = APPEND(into->functions, into->function_count);
        *function = from->functions[i];
        function->name = xstrdup(function->name);
        function->file = xstrdup(function->file);
        function->periods = (struct periods){0};
    }
}

/* A count must stay below 2^63 to be read back. */
static void add(struct merger *merger, uint64_t *sum, uint64_t term)
{
    add_saturating(sum, term);
    merger->overflowed |= *sum > INT64_MAX;
}

static size_t *call_slot(struct map *calls, size_t from, size_t to, const struct call_site *site)
{
    struct call_key key = {from, to, (uint64_t)site->line << 32 | site->column, site->detail,
                           site->loop};
    return map_at(calls, &key, sizeof key);
}

static struct call_site translate_site(const struct merger *merger, struct call_site site)
{
    site.loop = translate(merger->loops, site.loop);
    return site;
}

/* `places` has an element for each loop, which is 0 before and after. */
static void merge_runs(struct merger *merger, struct profile_context *context,
                       const struct profile_context *other, size_t *places)
{
    for (size_t i = 0; i < context->run_count; i++)
        places[context->runs[i].loop] = i + 1;
    for (size_t i = 0; i < other->run_count; i++) {
        const struct loop_run *term = &other->runs[i];
        size_t loop = translate(merger->loops, term->loop);
        struct loop_run *run = places[loop] ? &context->runs[places[loop] - 1]
                                            : APPEND(context->runs, context->run_count);
        run->loop = loop;
        add(merger, &run->invocations, term->invocations);
        add(merger, &run->iterations, term->iterations);
        add(merger, &run->skipped, term->skipped);
        add(merger, &run->total, term->total);
        run->is_estimated |= term->is_estimated;
    }
    for (size_t i = 0; i < context->run_count; i++)
        places[context->runs[i].loop] = 0;
}

static void merge_moments(struct merger *merger, struct moments *calls, const struct moments *other)
{
    moments_merge(calls, other);
    merger->overflowed |=
        calls->count > INT64_MAX ||
        (other->count > 0 && (calls->sum < other->sum || calls->squares < other->squares));
}

static void merge_spread(struct merger *merger, struct distribution *spread,
                         const struct distribution *other)
{
    distribution_merge(spread, other);
    for (size_t i = 0; i < spread->bucket_count; i++)
        merger->overflowed |= spread->buckets[i].count > INT64_MAX;
}

static void merge_periods(struct merger *merger, struct periods *periods,
                          const struct periods *other)
{
    merge_moments(merger, &periods->lengths, &other->lengths);
    merge_spread(merger, &periods->spread, &other->spread);
    periods->is_too_quick |= other->is_too_quick;
}

static void merge_counts(struct merger *merger, struct profile_context *context,
                         const struct profile_context *other)
{
    merge_moments(merger, &context->calls, &other->calls);
    merge_spread(merger, &context->spread, &other->spread);
    add(merger, &context->total, other->total);
    add(merger, &context->self, other->self);
    context->is_estimated |= other->is_estimated;
}

static void merge_contexts(struct merger *merger)
{
    struct profile *into = merger->into;
    struct map calls = {0};
    size_t *places = xcalloc(merger->loop_count, sizeof *places);

    for (size_t i = 0; i < into->context_count; i++) {
        const struct profile_context *context = &into->contexts[i];
        *call_slot(&calls, context->parent, context->function, &context->site) = i;
    }
    merger->contexts = xcalloc(merger->from->context_count, sizeof *merger->contexts);
    for (size_t i = 0; i < merger->from->context_count; i++) {
        const struct profile_context *other = &merger->from->contexts[i];
        struct profile_context empty = {.parent = translate(merger->contexts, other->parent),
                                        .function = merger->functions[other->function],
                                        .site = translate_site(merger, other->site)};
        size_t *index = call_slot(&calls, empty.parent, empty.function, &empty.site);
        if (*index == NO_INDEX) {
            *index = into->context_count;
            *APPEND(into->contexts, into->context_count) = empty;
        }
        merger->contexts[i] = *index;
        merge_counts(merger, &into->contexts[*index], other);
        merge_runs(merger, &into->contexts[*index], other, places);
    }
    free(places);
    map_free(&calls);
}

static void merge_recursions(struct merger *merger)
{
    struct profile *into = merger->into;
    struct map calls = {0};

    for (size_t i = 0; i < into->recursion_count; i++) {
        const struct profile_recursion *recursion = &into->recursions[i];
        *call_slot(&calls, recursion->from, recursion->to, &recursion->site) = i;
    }
    for (size_t i = 0; i < merger->from->recursion_count; i++) {
        const struct profile_recursion *other = &merger->from->recursions[i];
        struct profile_recursion recursion = {merger->contexts[other->from],
                                              merger->contexts[other->to],
                                              translate_site(merger, other->site)};
        size_t *index = call_slot(&calls, recursion.from, recursion.to, &recursion.site);
        if (*index == NO_INDEX) {
            *index = into->recursion_count;
            *APPEND(into->recursions, into->recursion_count) = recursion;
        }
    }
    map_free(&calls);
}

static void merge_regions(struct merger *merger)
{
    struct profile *into = merger->into;
    struct map names = {0};

    for (size_t i = 0; i < into->region_count; i++)
        *map_at(&names, into->regions[i].name, strlen(into->regions[i].name)) = i;
    for (size_t i = 0; i < merger->from->region_count; i++) {
        const struct profile_region *other = &merger->from->regions[i];
        size_t index = map_get(&names, other->name, strlen(other->name));
        struct profile_region *region =
            index == NO_INDEX ? APPEND(into->regions, into->region_count) : &into->regions[index];
        replace(&region->name, other->name);
        merge_moments(merger, &region->calls, &other->calls);
        merge_spread(merger, &region->spread, &other->spread);
        add(merger, &region->total, other->total);
        merge_periods(merger, &region->periods, &other->periods);
    }
    map_free(&names);
}

static void merge_observations(struct merger *merger)
{
    for (size_t i = 0; i < merger->from->context_count; i++)
        merger->overflowed |= !observation_merge(
            &merger->into->contexts[merger->contexts[i]].observation,
            merger->from->contexts[i].observation, merger->contexts, merger->loops);
}

static void merge_all_calls(struct merger *merger, bool has_observations)
{
    merge_functions(merger);
    for (size_t i = 0; i < merger->from->function_count; i++)
        merge_periods(merger, &merger->into->functions[merger->functions[i]].periods,
                      &merger->from->functions[i].periods);
    merge_contexts(merger);
    if (has_observations)
        merge_observations(merger);
    merge_recursions(merger);
    merge_regions(merger);
    free(merger->functions);
    free(merger->contexts);
}

bool merge_calls(struct profile *into, const struct profile *from, const size_t *loops,
                 size_t loop_count)
{
    struct merger merger = {.into = into, .from = from, .loops = loops, .loop_count = loop_count};

    merge_all_calls(&merger, false);
    return !merger.overflowed;
}

/* Keeps the first in strcmp's order that is not `usual`, whichever profile comes first. */
static void merge_setting(char **setting, const char *other, const char *usual)
{
    if (!*setting || strcmp(*setting, usual) == 0 ||
        (strcmp(other, usual) != 0 && strcmp(other, *setting) < 0))
        replace(setting, other);
}

static void merge_source(char **source, const char *other)
{
    if (other)
        replace(source, *source && strcmp(*source, other) != 0 ? "mixed" : other);
}

static void merge_header(struct merger *merger)
{
    struct profile *profile = merger->into;
    const struct profile *other = merger->from;

    replace(&profile->clock, other->clock);
    merge_source(&profile->clock_source, other->clock_source);
    merge_setting(&profile->ended, other->ended, "exit");
    merge_setting(&profile->perforate, other->perforate, "");
    if (profile->processes == 0 && other->thread_name)
        replace(&profile->thread_name, other->thread_name);
    provenance_merge(&profile->provenance, &other->provenance);
    profile->has_queued_ns =
        other->has_queued_ns && (profile->has_queued_ns || profile->processes == 0);
    add(merger, &profile->queued_ns, other->queued_ns);
    add(merger, &profile->processes, other->processes);
    add(merger, &profile->threads, other->threads);
    add(merger, &profile->cpu_ns, other->cpu_ns);
    add(merger, &profile->folded_calls, other->folded_calls);
    add(merger, &profile->folded_work, other->folded_work);
    add(merger, &profile->probe_readings, other->probe_readings);
    add(merger, &profile->probe_allowance, other->probe_allowance);
}

bool profile_merge(struct profile *profile, const struct profile *other, struct error *error)
{
    if (other->processes == 0)
        return true;
    if (profile->clock && strcmp(profile->clock, other->clock) != 0)
        return error_set(error, "found the clock '%s', expected '%s' as in the other profiles",
                         other->clock, profile->clock);

    struct merger merger = {.into = profile, .from = other};
    size_t *loops = merge_loops(&merger);
    merger.overflowed |= !merge_threads(profile, other, loops);
    merger.loops = loops;
    merger.loop_count = profile->loop_count;
    merge_all_calls(&merger, true);
    merge_header(&merger);
    free(loops);
    return !merger.overflowed || error_set(error, "the profiles' counts add up to 2^63 or more");
}
