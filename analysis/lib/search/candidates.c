#include "analysis/lib/search/candidates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/map.h"
#include "analysis/lib/profile/summary.h"

static struct candidate *find_or_add(struct search *search, struct map *by_name,
                                     const struct profile_loop *loop)
{
    size_t *index = map_at(by_name, loop->name, strlen(loop->name));
    if (*index == NO_INDEX) {
        *index = search->candidate_count;
        *APPEND(search->candidates, search->candidate_count) = (struct candidate){
            .name = xstrdup(loop->name),
            .function = xstrdup(loop->function),
            .file = xstrdup(loop->file),
            .line = loop->line,
            .last_line = loop->last_line,
            .fingerprint = loop->fingerprint,
            .strategies = loop->strategies,
            .repairs = loop->repairs,
            .reason = copy_or_null(loop->reason),
        };
    }
    return &search->candidates[*index];
}

static void add_shares(struct search *search, struct map *by_name, const struct profile *profile,
                       size_t input_count)
{
    struct summary summary;
    summary_compute(profile, &summary);
    provenance_merge(&search->provenance, &profile->provenance);
    for (size_t i = 0; i < profile->loop_count; i++) {
        double share = summary_share(&summary, summary.loops[i].total);
        if (share == 0)
            continue;
        struct candidate *candidate = find_or_add(search, by_name, &profile->loops[i]);
        candidate->share += share / (double)input_count;
        candidate->largest_share = fmax(candidate->largest_share, share);
    }
    summary_free(&summary);
}

static void add_caller(struct candidate *candidate, const char *name)
{
    if (!strings_contain(&candidate->callers, name) && strcmp(candidate->function, name) != 0)
        strings_add(&candidate->callers, name);
}

/* A context's parent precedes it, and no path holds a function twice. */
static void add_callers(struct candidate *candidate, const struct profile *profile)
{
    double *by_context = xcalloc(profile->context_count, sizeof *by_context);
    double *by_function = xcalloc(profile->function_count, sizeof *by_function);
    double total = 0;

    for (size_t i = profile->context_count; i-- > 0;) {
        const struct profile_context *context = &profile->contexts[i];
        for (size_t run = 0; run < context->run_count; run++)
            if (strcmp(profile->loops[context->runs[run].loop].name, candidate->name) == 0)
                by_context[i] += (double)context->runs[run].total;
        by_function[context->function] += by_context[i];
        *(context->parent == NO_INDEX ? &total : &by_context[context->parent]) += by_context[i];
    }
    for (size_t i = 0; i < profile->function_count; i++)
        if (total > 0 && by_function[i] >= total / 10)
            add_caller(candidate, profile->functions[i].name);
    free(by_function);
    free(by_context);
}

static int compare_names(const void *left, const void *right, void *data)
{
    (void)data;
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void find_callers(struct candidate *candidate, const struct profile *const *profiles,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_callers(candidate, profiles[i]);
    array_sort((void *)candidate->callers.items, candidate->callers.count, sizeof(char *),
               compare_names, NULL);
}

static int compare_shares(const void *left, const void *right, void *data)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    (void)data;
    return a->share != b->share ? COMPARE(b->share, a->share) : strcmp(a->name, b->name);
}

void candidates_pick(const struct profile *const *profiles, size_t count, struct search *search)
{
    struct map by_name = {0};
    size_t kept = 0;

    for (size_t i = 0; i < count; i++)
        add_shares(search, &by_name, profiles[i], count);
    map_free(&by_name);
    for (size_t i = 0; i < search->candidate_count; i++) {
        if (search->candidates[i].largest_share > SEARCH_LEAST_SHARE)
            search->candidates[kept++] = search->candidates[i];
        else
            candidate_free(&search->candidates[i]);
    }
    search->candidate_count = kept;
    for (size_t i = 0; i < kept; i++)
        find_callers(&search->candidates[i], profiles, count);
    array_sort(search->candidates, kept, sizeof *search->candidates, compare_shares, NULL);
}

void candidate_free(struct candidate *candidate)
{
    free(candidate->name);
    free(candidate->function);
    free(candidate->file);
    free(candidate->reason);
    strings_free(&candidate->callers);
}
