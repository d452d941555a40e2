/* A loop is directly inside its parent in the source. A loop with none is inside the loop around
 * the call that reached its context, or around the call that reached the caller, and so on up.
 *
 * The tree gives each context one such enclosing loop. Recursive calls give it others, which are
 * found by following calls that no loop surrounds. */
#include "analysis/lib/profile/nesting.h"

#include <stdlib.h>

#include "analysis/lib/base/forest.h"
#include "analysis/lib/base/map.h"

/* What following recursive calls may cost, in calls and loops looked at. */
enum {
    FREE_STEPS = 250000,
    STEPS_PER_CONTEXT = 8,
};

struct builder {
    const struct profile *profile;
    struct nesting *nesting;
    struct map edges;
    size_t *enclosing; /* for each context, its enclosing loop in the tree */
};

/* A recursive call that is made inside a loop. */
struct seed {
    size_t loop;
    size_t context;
};

struct flood {
    /* Node i is context i, and recursion i follows them. A context's children are its calls that no
     * loop surrounds. */
    struct forest bare_calls;
    size_t *reached_by; /* for each context, 1 + the last loop that reached it */
    size_t *stack;
    size_t steps;
};

static void add_edge(struct builder *builder, struct nesting_edge edge)
{
    struct nesting *nesting = builder->nesting;
    size_t key[] = {edge.outer, edge.inner};
    size_t *index = map_at(&builder->edges, key, sizeof key);

    if (*index == NO_INDEX) {
        *index = nesting->edge_count;
        *APPEND(nesting->edges, nesting->edge_count) = edge;
    } else {
        add_saturating(&nesting->edges[*index].weight, edge.weight);
    }
}

static void add_tree_edges(struct builder *builder)
{
    const struct profile *profile = builder->profile;

    for (size_t i = 0; i < profile->context_count; i++) {
        const struct profile_context *context = &profile->contexts[i];
        bool inherits = context->site.loop == NO_INDEX && context->parent != NO_INDEX;
        builder->enclosing[i] = inherits ? builder->enclosing[context->parent] : context->site.loop;

        for (size_t j = 0; j < context->run_count; j++) {
            const struct loop_run *run = &context->runs[j];
            struct nesting_edge edge = {profile->loops[run->loop].parent, run->loop, NESTING_SOURCE,
                                        run->total};
            if (edge.outer == NO_INDEX) {
                edge.outer = builder->enclosing[i];
                edge.via = NESTING_CALL;
            }
            add_edge(builder, edge);
        }
    }
}

static struct forest link_bare_calls(const struct profile *profile)
{
    struct forest calls = forest_new(profile->context_count + profile->recursion_count);

    for (size_t i = 0; i < profile->context_count; i++)
        if (profile->contexts[i].site.loop == NO_INDEX)
            forest_link(&calls, i, profile->contexts[i].parent);
    for (size_t i = 0; i < profile->recursion_count; i++)
        if (profile->recursions[i].site.loop == NO_INDEX)
            forest_link(&calls, profile->context_count + i, profile->recursions[i].from);
    return calls;
}

static void add_recursive_edges(struct builder *builder, size_t outer, size_t context)
{
    const struct profile *profile = builder->profile;

    for (size_t i = 0; i < profile->contexts[context].run_count; i++) {
        size_t inner = profile->contexts[context].runs[i].loop;
        if (profile->loops[inner].parent == NO_INDEX)
            add_edge(builder, (struct nesting_edge){outer, inner, NESTING_RECURSION, 0});
    }
}

static void push(struct flood *flood, size_t *height, size_t context, size_t loop)
{
    flood->steps++;
    if (flood->reached_by[context] != loop + 1) {
        flood->reached_by[context] = loop + 1;
        flood->stack[(*height)++] = context;
    }
}

static void spread(struct builder *builder, struct flood *flood, struct seed seed)
{
    const struct profile *profile = builder->profile;
    const struct forest_node *calls = flood->bare_calls.nodes;
    size_t count = profile->context_count;
    size_t height = 0;

    push(flood, &height, seed.context, seed.loop);
    while (height > 0) {
        size_t context = flood->stack[--height];
        add_recursive_edges(builder, seed.loop, context);
        flood->steps += profile->contexts[context].run_count;
        for (size_t i = calls[context].first_child; i != NO_INDEX; i = calls[i].next_sibling)
            push(flood, &height, i < count ? i : profile->recursions[i - count].to, seed.loop);
    }
}

static int compare_seeds(const void *a, const void *b, void *data)
{
    (void)data;
    return COMPARE(((const struct seed *)a)->loop, ((const struct seed *)b)->loop);
}

/* Seeds of one loop go together, so that each loop reaches a context once. */
static struct seed *make_seeds(const struct builder *builder)
{
    const struct profile *profile = builder->profile;
    struct seed *seeds = xcalloc(profile->recursion_count, sizeof *seeds);

    for (size_t i = 0; i < profile->recursion_count; i++) {
        const struct profile_recursion *call = &profile->recursions[i];
        seeds[i].loop =
            call->site.loop != NO_INDEX ? call->site.loop : builder->enclosing[call->from];
        seeds[i].context = call->to;
    }
    array_sort(seeds, profile->recursion_count, sizeof *seeds, compare_seeds, NULL);
    return seeds;
}

static void add_recursions(struct builder *builder)
{
    const struct profile *profile = builder->profile;
    struct nesting *nesting = builder->nesting;
    size_t tree_edge_count = nesting->edge_count;
    size_t budget = FREE_STEPS + STEPS_PER_CONTEXT * profile->context_count;
    struct seed *seeds = make_seeds(builder);
    struct flood flood = {link_bare_calls(profile), xcalloc(profile->context_count, sizeof(size_t)),
                          xcalloc(profile->context_count, sizeof(size_t)), 0};

    for (size_t i = 0; i < profile->recursion_count && flood.steps <= budget; i++)
        if (seeds[i].loop != NO_INDEX)
            spread(builder, &flood, seeds[i]);
    nesting->lacks_recursion = flood.steps > budget;
    if (nesting->lacks_recursion)
        nesting->edge_count = tree_edge_count;

    free(flood.bare_calls.nodes);
    free(flood.reached_by);
    free(flood.stack);
    free(seeds);
}

static int compare_edges(const void *left, const void *right, void *data)
{
    const struct nesting_edge *a = left;
    const struct nesting_edge *b = right;

    (void)data;
    return a->outer != b->outer ? COMPARE(a->outer, b->outer) : COMPARE(a->inner, b->inner);
}

void nesting_compute(const struct profile *profile, struct nesting *nesting)
{
    struct builder builder = {.profile = profile, .nesting = nesting};

    *nesting = (struct nesting){0};
    builder.enclosing = xcalloc(profile->context_count, sizeof *builder.enclosing);
    add_tree_edges(&builder);
    add_recursions(&builder);
    array_sort(nesting->edges, nesting->edge_count, sizeof *nesting->edges, compare_edges, NULL);
    free(builder.enclosing);
    map_free(&builder.edges);
}

void nesting_free(struct nesting *nesting)
{
    free(nesting->edges);
    *nesting = (struct nesting){0};
}
