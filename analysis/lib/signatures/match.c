#include "analysis/lib/signatures/match.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/forest.h"
#include "analysis/lib/base/map.h"
#include "analysis/lib/signatures/vocabulary.h"
#include "analysis/lib/statistics/deviation.h"

/* The two empty prefixes. */
enum {
    ANYWHERE,
    AT_ROOT,
    EMPTY_PREFIX_COUNT,
};

struct edge {
    size_t from;
    size_t function;
    struct chain_site site;
};

/* Part of the matcher's stack. */
struct range {
    size_t start;
    size_t end;
};

struct matcher {
    struct matches *matches;
    struct map edges;
    size_t *functions; /* for each function of the profile, its index in the set */
    size_t *stack;     /* the prefixes that the contexts on the current path match */
    size_t height;
    struct range *ranges; /* for each depth, those that a call made from there can extend */
};

static size_t extend(struct matcher *matcher, size_t from, const struct chain_link *link)
{
    struct matches *matches = matcher->matches;
    struct edge edge = {from, link->function, link->site};
    size_t *to = map_at(&matcher->edges, &edge, sizeof edge);

    if (*to == NO_INDEX) {
        *to = matches->prefix_count;
        APPEND(matches->prefixes, matches->prefix_count)->shorter = from;
        matches->prefixes[from].goes_on_by_site |= link->site.precision != SITE_ANY;
    }
    return *to;
}

static void build_trie(struct matcher *matcher, const struct signature_set *set)
{
    struct matches *matches = matcher->matches;

    while (matches->prefix_count < EMPTY_PREFIX_COUNT)
        APPEND(matches->prefixes, matches->prefix_count)->shorter = NO_INDEX;
    for (size_t i = 0; i < set->signature_count; i++) {
        const struct signature *signature = &set->signatures[i];
        size_t prefix = signature->starts_at_root ? AT_ROOT : ANYWHERE;
        for (size_t position = 0; position < signature->length; position++)
            prefix = extend(matcher, prefix, &signature->links[position]);
        matches->whole[i] = prefix;
    }
}

static void follow(struct matcher *matcher, struct edge call, size_t context)
{
    struct prefix *prefixes = matcher->matches->prefixes;
    enum site_precision finest = prefixes[call.from].goes_on_by_site ? SITE_DETAIL : SITE_ANY;

    for (enum site_precision precision = SITE_ANY; precision <= finest; precision++) {
        struct edge edge = {call.from, call.function, chain_site_blur(call.site, precision)};
        size_t to = map_get(&matcher->edges, &edge, sizeof edge);
        if (to == NO_INDEX)
            continue;
        *APPEND(matcher->stack, matcher->height) = to;
        *APPEND(prefixes[to].occurrences, prefixes[to].occurrence_count) = context;
    }
}

/* Returns what the context matches, given what its caller does. */
static struct range enter(struct matcher *matcher, size_t context, struct range caller)
{
    const struct tree *tree = matcher->matches->tree;
    size_t image = visible_image(&tree->visible, context);
    if (image == NO_INDEX)
        return caller;

    size_t function = matcher->functions[tree->contexts[image].function];
    matcher->height = caller.end;
    if (function != NO_INDEX) {
        struct chain_site site = tree_site(tree, image);
        follow(matcher, (struct edge){ANYWHERE, function, site}, context);
        for (size_t i = caller.start; i < caller.end; i++)
            follow(matcher, (struct edge){matcher->stack[i], function, site}, context);
    }
    return (struct range){caller.end, matcher->height};
}

static void walk_tree(struct matcher *matcher)
{
    const struct profile *whole = matcher->matches->tree->visible.whole;
    struct forest forest = forest_new(whole->context_count);

    for (size_t i = whole->context_count; i-- > 0;)
        forest_link(&forest, i, whole->contexts[i].parent);
    matcher->ranges = xcalloc(whole->context_count + 1, sizeof *matcher->ranges);
    *APPEND(matcher->stack, matcher->height) = AT_ROOT;
    matcher->ranges[0].end = matcher->height;
    for (struct walk walk = walk_start(&forest); walk_next(&walk);)
        if (walk.entering)
            matcher->ranges[walk.depth + 1] =
                enter(matcher, walk.node, matcher->ranges[walk.depth]);
    free(matcher->ranges);
    free(matcher->stack);
    free(forest.nodes);
}

void matches_find(const struct tree *tree, const struct signature_set *set, struct matches *matches)
{
    struct matcher matcher = {.matches = matches,
                              .functions = functions_recognise(set, tree->visible.whole)};

    *matches = (struct matches){.tree = tree,
                                .whole = xcalloc(set->signature_count, sizeof *matches->whole)};
    build_trie(&matcher, set);
    walk_tree(&matcher);
    map_free(&matcher.edges);
    free(matcher.functions);
}

const struct prefix *matches_of(const struct matches *matches, size_t signature)
{
    return &matches->prefixes[matches->whole[signature]];
}

static void summarise(const struct moments *calls, const struct distribution *spread,
                      struct call_costs *costs)
{
    costs->count = calls->count;
    costs->mean = moments_mean(calls);
    costs->stddev = moments_stddev(calls);
    costs->min = calls->min;
    costs->max = calls->max;
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        uint64_t cost = 0;
        bool is_known = distribution_percentile(spread, calls, percentiles[i].percent, &cost);
        costs->percentiles[i] = is_known ? (double)cost : NAN;
    }
}

struct call_costs matches_pool(const struct matches *matches, size_t signature,
                               enum occurrence_choice choice)
{
    const struct tree *tree = matches->tree;
    const struct prefix *chain = matches_of(matches, signature);
    struct call_costs costs = {0};
    struct moments calls = {0};
    struct distribution spread = {0};

    for (size_t i = 0; i < chain->occurrence_count; i++) {
        const struct profile_context *context =
            &tree->visible.whole->contexts[chain->occurrences[i]];
        const struct annotation *annotation =
            &tree->annotations[visible_image(&tree->visible, chain->occurrences[i])];
        if (choice == OCCURRENCES_SIGNIFICANT && !annotation->is_significant) {
            add_saturating(&costs.other_calls, context->calls.count);
            continue;
        }
        moments_merge(&calls, &context->calls);
        distribution_merge(&spread, &context->spread);
        add_saturating(&costs.total, context->total);
        costs.contexts++;
        costs.is_recursive |= annotation->is_recursive;
    }
    summarise(&calls, &spread, &costs);
    free(spread.buckets);
    return costs;
}

void matches_free(struct matches *matches)
{
    for (size_t i = 0; i < matches->prefix_count; i++)
        free(matches->prefixes[i].occurrences);
    free(matches->prefixes);
    free(matches->whole);
    *matches = (struct matches){0};
}
