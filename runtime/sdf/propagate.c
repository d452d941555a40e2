/* A requirement fixes how many iterations a second its part must make. Frequencies, throughputs and
 * budgets are multiples of that: equations 1 to 3 and 5 of Selva et al. */
#include "runtime/sdf/solver.h"

#define TOLERANCE 1e-6
#define SLOWEST_PER_SECOND 1e-9
#define FASTEST_PER_SECOND 1e18

/* A requirement, with what it is on. */
struct demand {
    const char *kind, *name, *unit;
    size_t channel, part;
    double per_second, per_iteration;
};

static size_t channel_part(const struct sdf_graph *graph, const struct sdf_solution *solution,
                           size_t index)
{
    const struct sdf_channel *channel = &graph->channels[index];
    return solution->actors[channel->from == SDF_NONE ? channel->to : channel->from].part;
}

static struct demand demand_of(const struct sdf_graph *graph, const struct sdf_solution *solution,
                               const struct sdf_requirement *requirement)
{
    size_t index = requirement->index;
    if (requirement->is_on_channel)
        return (struct demand){
            .kind = "channel",
            .name = graph->channels[index].name,
            .unit = "tokens",
            .channel = index,
            .part = channel_part(graph, solution, index),
            .per_second = requirement->per_second,
            .per_iteration = (double)solution->channels[index].tokens_per_iteration,
        };
    return (struct demand){
        .kind = "actor",
        .name = graph->actor_names[index],
        .unit = "firings",
        .channel = SDF_NONE,
        .part = solution->actors[index].part,
        .per_second = requirement->per_second,
        .per_iteration = (double)solution->actors[index].repetitions,
    };
}

static bool conflict(const struct sdf_graph *graph, const struct sdf_solution *solution,
                     struct demand later, struct sdf_error *error)
{
    const struct sdf_requirement *requirement = graph->requirements;
    struct demand first;
    do
        first = demand_of(graph, solution, requirement++);
    while (first.part != later.part);
    return sdf_fail(error, SDF_CONFLICT, later.channel != SDF_NONE ? later.channel : first.channel,
                    "conflicting requirements: %s '%s' requires %.9g %s a second, but the %.9g %s "
                    "a second of %s '%s' make it %.9g",
                    later.kind, later.name, later.per_second, later.unit, first.per_second,
                    first.unit, first.kind, first.name,
                    first.per_second / first.per_iteration * later.per_iteration);
}

static bool apply(const struct sdf_graph *graph, struct sdf_solution *solution,
                  const struct sdf_requirement *requirement, struct sdf_error *error)
{
    size_t count = requirement->is_on_channel ? graph->channel_count : graph->actor_count;
    if (requirement->index >= count)
        return sdf_fail(error, SDF_INVALID, SDF_NONE, "a requirement is on %s %zu, of only %zu",
                        requirement->is_on_channel ? "channel" : "actor", requirement->index,
                        count);
    struct demand demand = demand_of(graph, solution, requirement);
    if (!(demand.per_second >= SLOWEST_PER_SECOND && demand.per_second <= FASTEST_PER_SECOND))
        return sdf_fail(error, SDF_INVALID, demand.channel,
                        "%s '%s' requires %g %s a second; expected from %g to %g", demand.kind,
                        demand.name, demand.per_second, demand.unit, SLOWEST_PER_SECOND,
                        FASTEST_PER_SECOND);
    double rate = demand.per_second / demand.per_iteration;
    double *known = &solution->iterations_per_second[demand.part];
    if (!(*known > 0))
        *known = rate;
    if (rate > *known * (1 + TOLERANCE) || rate < *known * (1 - TOLERANCE))
        return conflict(graph, solution, demand, error);
    return true;
}

static void clear(struct sdf_solution *solution)
{
    for (size_t part = 0; part < solution->part_count; part++)
        solution->iterations_per_second[part] = 0;
}

bool sdf_propagate(const struct sdf_graph *graph, struct sdf_solution *solution,
                   struct sdf_error *error)
{
    bool is_met = true;
    clear(solution);
    for (size_t i = 0; is_met && i < graph->requirement_count; i++)
        is_met = apply(graph, solution, &graph->requirements[i], error);
    if (!is_met)
        clear(solution);
    const double *rates = solution->iterations_per_second;
    for (size_t i = 0; i < graph->actor_count; i++) {
        struct sdf_actor_figures *actor = &solution->actors[i];
        actor->frequency_hz = rates[actor->part] * (double)actor->repetitions;
        actor->budget_ns = actor->frequency_hz > 0 ? 1e9 / actor->frequency_hz : 0;
    }
    for (size_t i = 0; i < graph->channel_count; i++)
        solution->channels[i].tokens_per_second =
            rates[channel_part(graph, solution, i)] *
            (double)solution->channels[i].tokens_per_iteration;
    return is_met;
}
