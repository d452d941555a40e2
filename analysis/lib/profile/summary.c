#include "analysis/lib/profile/summary.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/forest.h"
#include "analysis/lib/base/map.h"
#include "runtime/common/table.h"

/* How many times each function and loop is under way on the path to a context. */
struct active {
    size_t *functions;
    size_t *loops;
};

static int compare_namesakes(const void *left, const void *right, void *data)
{
    const struct profile_function *a = (struct profile_function *)data + *(const size_t *)left;
    const struct profile_function *b = (struct profile_function *)data + *(const size_t *)right;
    int order = a->line != b->line ? COMPARE(a->line, b->line) : strcmp(a->file, b->file);

    return order ? order : COMPARE(a->key, b->key);
}

/* The tags that loops get, in turn: the file, a hash of the signature, and a counter. */
static char *tag_name(const char *name, const struct profile_function *function, int round,
                      size_t rank)
{
    if (round == 0)
        return xformat("%s~%s", name, base_name(function->file));
    if (round == 1)
        return xformat("%s-%06x", name, (unsigned)(hash_mix(function->signature) >> 40));
    return xformat("%s-%zu", name, rank);
}

static size_t count_name(struct map *counts, const char *name)
{
    size_t *count = map_at(counts, name, strlen(name));
    *count = *count == NO_INDEX ? 1 : *count + 1;
    return *count;
}

static void name_functions(const struct profile *profile, struct function_summary *functions)
{
    size_t count = profile->function_count;
    size_t *order = sorted_indexes(count, compare_namesakes, profile->functions);
    size_t *ranks = xcalloc(count, sizeof *ranks);

    for (size_t i = 0; i < count; i++)
        functions[i].name = xstrdup(profile->functions[i].name);
    for (int round = 0; round < 3; round++) {
        struct map counts = {0};
        for (size_t i = 0; i < count; i++)
            ranks[order[i]] = count_name(&counts, functions[order[i]].name);
        for (size_t i = 0; i < count; i++) {
            char *name = functions[i].name;
            if (map_get(&counts, name, strlen(name)) > 1) {
                functions[i].name = tag_name(name, &profile->functions[i], round, ranks[i]);
                free(name);
            }
        }
        map_free(&counts);
    }
    free(ranks);
    free(order);
}

/* `step` is 1 on the way in and -1 on the way out. */
static void mark_loops_around(const struct profile *profile, const struct call_site *site,
                              struct active *active, int step)
{
    for (size_t loop = site->loop; loop != NO_INDEX; loop = profile->loops[loop].parent)
        active->loops[loop] += (size_t)step;
}

static void add_context(struct summary *summary, const struct profile_context *context,
                        const struct active *active)
{
    struct function_summary *function = &summary->functions[context->function];

    add_saturating(&function->count, context->calls.count);
    add_saturating(&function->self, context->self);
    function->is_estimated |= context->is_estimated;
    moments_merge(&function->calls, &context->calls);
    distribution_merge(&function->spread, &context->spread);
    if (active->functions[context->function] == 0)
        add_saturating(&function->total, context->total);

    for (size_t i = 0; i < context->run_count; i++) {
        const struct loop_run *run = &context->runs[i];
        struct loop_summary *loop = &summary->loops[run->loop];
        add_saturating(&loop->invocations, run->invocations);
        add_saturating(&loop->iterations, run->iterations);
        add_saturating(&loop->skipped, run->skipped);
        loop->is_estimated |= run->is_estimated;
        if (active->loops[run->loop] == 0)
            add_saturating(&loop->total, run->total);
    }
}

void summary_compute(const struct profile *profile, struct summary *summary)
{
    *summary = (struct summary){
        .total = profile_total(profile),
        .functions = xcalloc(profile->function_count, sizeof *summary->functions),
        .function_count = profile->function_count,
        .loops = xcalloc(profile->loop_count, sizeof *summary->loops),
    };
    name_functions(profile, summary->functions);

    struct active active = {xcalloc(profile->function_count, sizeof(size_t)),
                            xcalloc(profile->loop_count, sizeof(size_t))};
    struct forest tree = forest_new(profile->context_count);
    for (size_t i = profile->context_count; i-- > 0;)
        forest_link(&tree, i, profile->contexts[i].parent);

    for (struct walk walk = walk_start(&tree); walk_next(&walk);) {
        const struct profile_context *context = &profile->contexts[walk.node];
        int step = walk.entering ? 1 : -1;
        mark_loops_around(profile, &context->site, &active, step);
        if (walk.entering)
            add_context(summary, context, &active);
        active.functions[context->function] += (size_t)step;
    }
    free(tree.nodes);
    free(active.functions);
    free(active.loops);
}

void summary_free(struct summary *summary)
{
    for (size_t i = 0; i < summary->function_count; i++) {
        free(summary->functions[i].name);
        free(summary->functions[i].spread.buckets);
    }
    free(summary->functions);
    free(summary->loops);
    *summary = (struct summary){0};
}

bool loop_ran(const struct loop_summary *loop)
{
    return loop->invocations > 0 || loop->iterations > 0 || loop->skipped > 0 || loop->total > 0;
}

double summary_share(const struct summary *summary, uint64_t work)
{
    return summary->total ? (double)work / (double)summary->total : 0;
}
