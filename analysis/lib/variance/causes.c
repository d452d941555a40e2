#include "analysis/lib/variance/causes.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/falling.h"
#include "analysis/lib/base/forest.h"
#include "analysis/lib/base/map.h"
#include "analysis/lib/statistics/deviation.h"

/* Below this, a share may be only an error of rounding. */
static const double SMALLEST_SHARE = 5e-7;

const char *const cause_kind_names[CAUSE_KIND_COUNT] = {
    [CAUSE_ITERATIONS] = "iterations", [CAUSE_CALLS] = "calls",       [CAUSE_OWN] = "own",
    [CAUSE_CALLER] = "caller",         [CAUSE_UNSEEN] = "unobserved",
};

struct ranking {
    const struct named_profile *named;
    struct explanation *explanation;
    struct map places;
};

static double share_in(const struct shares *shares, size_t branch, enum cause_kind kind)
{
    const struct branch *it = &shares->branches[branch];
    return kind == CAUSE_OWN ? it->own_share : it->count_share;
}

static void add_cause(struct ranking *ranking, size_t index, enum cause_kind kind)
{
    struct explanation *explanation = ranking->explanation;
    const struct shares *shares = &explanation->shares;
    const struct branch *branch = &shares->branches[index];
    const struct profile_context *contexts = ranking->named->profile->contexts;
    const struct profile_context *context = &contexts[branch->context];
    bool is_site = kind == CAUSE_CALLS;
    size_t key[] = {kind, context->function, branch->loop,
                    is_site ? contexts[context->parent].function : 0,
                    is_site ? ranking->named->sites[branch->context].ordinal : 0};
    size_t *place = map_at(&ranking->places, key, sizeof key);

    if (*place == NO_INDEX) {
        *place = explanation->cause_count;
        *APPEND(explanation->causes, explanation->cause_count) = (struct cause){kind, 0, index};
    }
    struct cause *cause = &explanation->causes[*place];
    cause->share += share_in(shares, index, kind);
    if (fabs(share_in(shares, index, kind)) > fabs(share_in(shares, cause->branch, kind)))
        cause->branch = index;
}

static int compare_causes(const void *left, const void *right, void *data)
{
    const struct cause *a = left;
    const struct cause *b = right;
    int order = COMPARE(llround(b->share / SMALLEST_SHARE), llround(a->share / SMALLEST_SHARE));

    (void)data;
    return order                    ? order
           : a->branch != b->branch ? COMPARE(a->branch, b->branch)
                                    : COMPARE(a->kind, b->kind);
}

static void rank_causes(const struct named_profile *named, struct explanation *explanation)
{
    const struct shares *shares = &explanation->shares;
    struct ranking ranking = {.named = named, .explanation = explanation};
    size_t kept = 0;

    *APPEND(explanation->causes, explanation->cause_count) =
        (struct cause){CAUSE_CALLER, shares->caller_share, 0};
    *APPEND(explanation->causes, explanation->cause_count) =
        (struct cause){CAUSE_UNSEEN, shares->unseen_share, 0};
    for (size_t i = 0; i < shares->branch_count; i++) {
        add_cause(&ranking, i, CAUSE_OWN);
        if (i > 0)
            add_cause(&ranking, i,
                      shares->branches[i].loop == NO_INDEX ? CAUSE_CALLS : CAUSE_ITERATIONS);
    }
    for (size_t i = 0; i < explanation->cause_count; i++)
        if (fabs(explanation->causes[i].share) >= SMALLEST_SHARE)
            explanation->causes[kept++] = explanation->causes[i];
    explanation->cause_count = kept;
    array_sort(explanation->causes, kept, sizeof *explanation->causes, compare_causes, NULL);
    map_free(&ranking.places);
}

void explain(const struct variance_source *source, const size_t *contexts, size_t count,
             struct explanation *explanation)
{
    *explanation =
        (struct explanation){.contexts = xcalloc(count, sizeof *contexts), .context_count = count};
    for (size_t i = 0; i < count; i++) {
        explanation->contexts[i] = contexts[i];
        explanation->is_recursive |= source->is_recursive[contexts[i]];
    }
    sort_falling(explanation->contexts, count, BY_MEMBER(source->named->profile->contexts, total));
    shares_compute(source, explanation->contexts, count, &explanation->shares);
    rank_causes(source->named, explanation);
}

void explanation_free(struct explanation *explanation)
{
    free(explanation->contexts);
    free(explanation->shares.branches);
    free(explanation->causes);
}

/* `owners` has a root for each function, after the contexts, whose children are its contexts. */
static bool explain_function(const struct variance_source *source, const struct forest *owners,
                             size_t function, struct explanation *explanation)
{
    size_t root = source->named->profile->context_count + function;
    size_t *contexts = NULL;
    size_t count = 0;

    for (size_t i = owners->nodes[root].first_child; i != NO_INDEX;
         i = owners->nodes[i].next_sibling)
        *APPEND(contexts, count) = i;
    if (count)
        explain(source, contexts, count, explanation);
    free(contexts);
    return count > 0;
}

static bool is_erratic(const struct moments *calls, struct erratic_limits limits)
{
    double deviation = moments_stddev(calls);
    return calls->count >= limits.min_count && deviation > 0 &&
           deviation >= limits.min_cov * moments_mean(calls);
}

struct explanation *explain_erratic(const struct variance_source *source,
                                    struct erratic_limits limits, size_t *count)
{
    const struct profile *profile = source->named->profile;
    const struct summary *summary = &source->named->summary;
    size_t *order = falling_indexes(profile->function_count, BY_MEMBER(summary->functions, total));
    struct forest owners = forest_new(profile->context_count + profile->function_count);
    struct explanation *list = NULL;

    *count = 0;
    for (size_t i = 0; i < profile->context_count; i++)
        forest_link(&owners, i, profile->context_count + profile->contexts[i].function);
    for (size_t i = 0; i < profile->function_count; i++) {
        struct explanation one;
        if (source->is_hidden[order[i]] ||
            summary_share(summary, summary->functions[order[i]].total) < limits.min_share ||
            !explain_function(source, &owners, order[i], &one))
            continue;
        if (is_erratic(&one.shares.calls, limits) && one.cause_count)
            *APPEND(list, *count) = one;
        else
            explanation_free(&one);
    }
    free(owners.nodes);
    free(order);
    return list;
}

struct source_place cause_place(const struct profile *profile, const struct shares *shares,
                                const struct cause *cause)
{
    const struct branch *branch = &shares->branches[cause->branch];
    const struct profile_context *context = &profile->contexts[branch->context];

    if (branch->loop != NO_INDEX)
        return (struct source_place){profile->loops[branch->loop].file,
                                     profile->loops[branch->loop].line};
    if (cause->kind == CAUSE_CALLS && context->site.line)
        return (struct source_place){
            profile->functions[profile->contexts[context->parent].function].file,
            context->site.line};
    return (struct source_place){profile->functions[context->function].file,
                                 profile->functions[context->function].line};
}

char *branch_name(const struct named_profile *named, const struct branch *branch)
{
    const struct site_number *site = &named->sites[branch->context];
    size_t function = named->profile->contexts[branch->context].function;
    const char *name = named->summary.functions[function].name;

    if (branch->loop != NO_INDEX)
        return xstrdup(named->profile->loops[branch->loop].name);
    if (branch->parent == NO_INDEX || site->count < 2)
        return xstrdup(name);
    return xformat("%s #%zu", name, site->ordinal);
}

char *cause_name(const struct named_profile *named, const struct shares *shares,
                 const struct cause *cause)
{
    struct branch branch = shares->branches[cause->branch];

    if (cause->kind == CAUSE_OWN)
        branch.parent = NO_INDEX;
    return branch_name(named, &branch);
}
