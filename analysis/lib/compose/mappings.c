#include "analysis/lib/compose/mappings.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"

const char *const objective_names[OBJECTIVE_COUNT] = {"latency", "cpu", "memory", "bus", "cost"};

struct mapping_walk {
    const struct composition *composition;
    const struct mapping_goal *goal;
    struct mapping_front *front;
    uint64_t twins[PROCESSOR_LIMIT]; /* the earlier processors that could take each one's place */
    size_t *mapping;
    bool (*visit)(struct mapping_walk *walk);
    size_t counted;
    struct forecast forecast;
    int64_t effort;
    struct error *error;
};

static bool are_twins(const struct composition *composition, size_t i, size_t j)
{
    const struct processor *a = &composition->system->processors[i];
    const struct processor *b = &composition->system->processors[j];

    for (size_t k = 0; k < composition->part_count; k++)
        if (part_may_use(&composition->parts[k], i) != part_may_use(&composition->parts[k], j))
            return false;
    return composition->platforms[i] == composition->platforms[j] &&
           a->frequency_hz == b->frequency_hz && a->core_count == b->core_count &&
           a->memory_bytes == b->memory_bytes && a->bus_bytes_per_s == b->bus_bytes_per_s &&
           a->cost == b->cost;
}

/* Twins come into use in their order, so no two mappings differ only by an exchange of them. */
static bool walk_from(struct mapping_walk *walk, size_t part, uint64_t used)
{
    const struct composition *composition = walk->composition;

    if (part == composition->part_count)
        return walk->visit(walk);
    for (size_t i = 0; i < composition->system->processor_count; i++) {
        if (!part_may_use(&composition->parts[part], i) || walk->twins[i] & ~used)
            continue;
        walk->mapping[part] = i;
        if (!walk_from(walk, part + 1, used | UINT64_C(1) << i))
            return false;
    }
    return true;
}

static bool count_mapping(struct mapping_walk *walk)
{
    return ++walk->counted <= MAPPING_LIMIT ||
           error_set(walk->error,
                     "found more than %d mappings of %zu components to %zu processors, expected a "
                     "\"mapping\" that pins some, or allows them fewer processors",
                     MAPPING_LIMIT, walk->composition->part_count,
                     walk->composition->system->processor_count);
}

/* Keeps 32 bits, so that the order in which a sum was added decides nothing. */
static double rank_of(struct amount score)
{
    int exponent;

    if (score.reason)
        return INFINITY;

    double fraction = frexp(score.value, &exponent);
    return ldexp(round(ldexp(fraction, 32)), exponent - 32);
}

static struct scored_mapping score_mapping(const struct mapping_walk *walk)
{
    const struct system *system = walk->composition->system;
    struct scored_mapping scored = {0};
    struct amount *scores = scored.scores;

    for (size_t i = 0; i < system->flow_count; i++) {
        struct amount latency = walk->forecast.flows[i].figures[FLOW_LATENCY];
        latency.value /= flow_allowance_ns(&system->flows[i]);
        amount_raise(&scores[OBJECTIVE_LATENCY], latency);
    }
    for (size_t i = 0; i < system->processor_count; i++) {
        const struct processor_forecast *processor = &walk->forecast.processors[i];
        amount_raise(&scores[OBJECTIVE_CPU], processor->loads[LOAD_CPU]);
        amount_raise(&scores[OBJECTIVE_MEMORY], processor->loads[LOAD_MEMORY]);
        amount_raise(&scores[OBJECTIVE_BUS], processor->loads[LOAD_BUS]);
        scores[OBJECTIVE_COST].value += processor->is_used ? system->processors[i].cost : 0;
    }
    for (size_t i = 0; i < walk->goal->objective_count; i++)
        scored.ranks[i] = rank_of(scores[walk->goal->objectives[i]]);
    return scored;
}

static bool is_no_worse(const struct scored_mapping *a, const struct scored_mapping *b)
{
    for (size_t i = 0; i < OBJECTIVE_COUNT; i++)
        if (a->ranks[i] > b->ranks[i])
            return false;
    return true;
}

/* Drops the mappings that `better` dominates, or all if it is NULL. */
static void drop_dominated(struct mapping_front *front, const struct scored_mapping *better)
{
    size_t kept = 0;

    for (size_t i = 0; i < front->count; i++) {
        if (!better || is_no_worse(better, &front->mappings[i]))
            free(front->mappings[i].processors);
        else
            front->mappings[kept++] = front->mappings[i];
    }
    front->count = kept;
}

static void offer(struct mapping_walk *walk, struct scored_mapping scored)
{
    struct mapping_front *front = walk->front;
    size_t part_count = walk->composition->part_count;

    walk->effort -= (int64_t)front->count;
    for (size_t i = 0; i < front->count; i++) {
        if (is_no_worse(&front->mappings[i], &scored)) {
            front->mappings[i].equal_count += is_no_worse(&scored, &front->mappings[i]);
            return;
        }
    }
    drop_dominated(front, &scored);
    scored.processors = xcalloc(part_count, sizeof(size_t));
    memcpy(scored.processors, walk->mapping, part_count * sizeof(size_t));
    *APPEND(front->mappings, front->count) = scored;
}

static bool try_mapping(struct mapping_walk *walk)
{
    struct mapping_front *front = walk->front;

    if (!forecast_make(&walk->forecast, walk->composition, walk->mapping, walk->goal->cost_case,
                       &walk->effort, walk->error))
        return false;
    front->tried_count++;
    if (walk->forecast.passes && front->passing_count++ == 0)
        drop_dominated(front, NULL);
    if (walk->forecast.passes || front->passing_count == 0)
        offer(walk, score_mapping(walk));
    return true;
}

static int compare_ranks(const void *a, const void *b, void *data)
{
    const struct scored_mapping *first = a;
    const struct scored_mapping *second = b;
    size_t i = 0;

    (void)data;
    while (i + 1 < OBJECTIVE_COUNT && first->ranks[i] == second->ranks[i])
        i++;
    return COMPARE(first->ranks[i], second->ranks[i]);
}

bool mapping_front_find(struct mapping_front *front, const struct composition *composition,
                        const struct mapping_goal *goal, struct error *error)
{
    struct mapping_walk walk = {
        .composition = composition,
        .goal = goal,
        .front = front,
        .mapping = xcalloc(composition->part_count, sizeof(size_t)),
        .visit = count_mapping,
        .effort = EFFORT_LIMIT,
        .error = error,
    };

    for (size_t i = 0; i < composition->system->processor_count; i++)
        for (size_t j = 0; j < i; j++)
            walk.twins[i] |= (uint64_t)are_twins(composition, i, j) << j;

    bool ok = walk_from(&walk, 0, 0);
    walk.visit = try_mapping;
    ok = ok && walk_from(&walk, 0, 0);
    array_sort(front->mappings, front->count, sizeof *front->mappings, compare_ranks, NULL);
    forecast_free(&walk.forecast);
    free(walk.mapping);
    return ok;
}

void mapping_front_free(struct mapping_front *front)
{
    drop_dominated(front, NULL);
    free(front->mappings);
    *front = (struct mapping_front){0};
}
