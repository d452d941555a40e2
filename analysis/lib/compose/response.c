#include "analysis/lib/compose/response.h"

#include <stdbool.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"

enum {
    MOST_ITERATIONS = 10000, /* of one bound of one stage */
    /* For a flow that comes back to a processor: the rounds over its stages, and by what factor
     * they may raise its latency. */
    MOST_ROUNDS = 50,
    MOST_GROWTH = 4,
};

const char no_bound_found[] = "the analysis does not converge, as a load is nearly full or a flow "
                              "keeps coming back to a processor";

/* What one flow can do to a stage within a window. */
struct pressure {
    double work_ns;
    double items; /* at one moment */
};

/* The stage in hand, and its rivals: the stages on its processor that can go before it. Those of
 * its own flow come last, and it is among them. */
struct contest {
    const struct stage *stage;
    const struct stage **rivals;
    size_t rival_count;
    struct pressure *pressures;
    int64_t *effort;
    int iterations;
};

static bool may_go_on(struct contest *contest)
{
    *contest->effort -= (int64_t)contest->rival_count;
    return *contest->effort >= 0 && contest->iterations++ < MOST_ITERATIONS;
}

/* ---- One core: the busy period ---- */

static double others_time(const struct contest *contest, double window_ns)
{
    double sum = 0;

    for (size_t i = 0; i < contest->rival_count; i++) {
        const struct stage *rival = contest->rivals[i];
        double jitter_ns = rival->arrival_ns - rival->earliest_ns;
        if (rival != contest->stage)
            sum += periods_in(window_ns + jitter_ns, rival->period_ns) * rival->time_ns.value;
    }
    return sum;
}

/* Lehoczky's and Tindell's analysis, with waiting counted as if it held the core. n items of the
 * stage are done within the least w = n time + others_time(w). That w is subadditive in n, so no n
 * beyond the first whose w fits in n periods can be worse. Nor can one for which the line above
 * others_time, backlog + others_load w, gives no more than the worst so far. */
static double bound_by_busy_period(struct contest *contest)
{
    const struct stage *stage = contest->stage;
    double others_load = 0;
    double backlog_ns = 0;
    double window_ns = 0;
    double worst_ns = 0;

    for (size_t i = 0; i < contest->rival_count; i++) {
        const struct stage *rival = contest->rivals[i];
        double load = rival == stage ? 0 : rival->time_ns.value / rival->period_ns;
        others_load += load;
        backlog_ns += load * (rival->period_ns + rival->arrival_ns - rival->earliest_ns);
    }
    if (stage->core_count > 1 ||
        is_beyond(others_load + stage->time_ns.value / stage->period_ns, 1))
        return INFINITY;
    contest->iterations = 0;
    for (int items = 1; may_go_on(contest);) {
        double own_ns = items * stage->time_ns.value;
        double next_ns = own_ns + others_time(contest, fmax(window_ns, own_ns));
        if (next_ns > window_ns) {
            window_ns = next_ns;
            continue;
        }
        worst_ns = fmax(worst_ns, window_ns - (items - 1) * stage->period_ns);
        if (!is_beyond(window_ns, items * stage->period_ns) ||
            own_ns + stage->time_ns.value + backlog_ns <=
                (worst_ns + items * stage->period_ns) * (1 - others_load))
            return worst_ns;
        items++;
    }
    return INFINITY;
}

/* ---- Any number of cores: the work in the item's own window ---- */

/* Fills in one pressure a flow for the window from the stage's latest arrival, if the stage ends
 * with it. Returns their number. */
static size_t find_pressures(const struct contest *contest, double window_ns)
{
    const struct stage *stage = contest->stage;
    const struct stage *first = NULL;
    size_t count = 0;

    for (size_t i = 0; i < contest->rival_count; i++) {
        const struct stage *rival = contest->rivals[i];
        if (!first || first->flow != rival->flow) {
            first = rival;
            contest->pressures[count++] = (struct pressure){0};
        }

        struct pressure *pressure = &contest->pressures[count - 1];
        double finish_ns = rival == stage ? stage->arrival_ns + window_ns : rival->finish_ns.value;
        double slack_ns = finish_ns - rival->earliest_ns - rival->cpu_ns.value;
        double in_window = periods_in(window_ns + slack_ns, rival->period_ns);
        double at_once = periods_in(finish_ns - first->earliest_ns, rival->period_ns);
        if (rival->flow == stage->flow) {
            double older = fmax(periods_in(finish_ns - stage->arrival_ns, rival->period_ns) - 1, 0);
            in_window = fmin(in_window, older);
            at_once = fmin(at_once, older);
        }
        pressure->work_ns += in_window * rival->cpu_ns.value;
        pressure->items = fmax(pressure->items, at_once);
    }
    return count;
}

/* The longest time x for which the flows can fill every core: cores x <= sum(min(work, items x)).
 * The sum is concave in x, so each step from above caps more flows, until none is left to cap. */
static double longest_blocking(const struct pressure *pressures, size_t count, double core_count)
{
    for (double blocking_ns = INFINITY;;) {
        double work_ns = 0;
        double free_cores = core_count;
        for (size_t i = 0; i < count; i++) {
            if (pressures[i].items * blocking_ns < pressures[i].work_ns)
                free_cores -= pressures[i].items;
            else
                work_ns += pressures[i].work_ns;
        }
        if (free_cores <= 0 || work_ns / free_cores >= blocking_ns)
            return blocking_ns;
        blocking_ns = work_ns / free_cores;
    }
}

/* After Bertogna and Cirinei: an item is held up only while every core runs a more urgent one.
 * Gives up at `known_ns`, a bound that the caller has already. */
static double bound_by_window(struct contest *contest, double known_ns)
{
    const struct stage *stage = contest->stage;
    double window_ns = stage->time_ns.value;

    contest->iterations = 0;
    while (window_ns < known_ns && may_go_on(contest)) {
        size_t count = find_pressures(contest, window_ns);
        double next_ns =
            stage->time_ns.value + longest_blocking(contest->pressures, count, stage->core_count);
        if (next_ns <= window_ns)
            return window_ns;
        window_ns = next_ns;
    }
    return known_ns;
}

/* ---- Flows ---- */

/* How long the stage can take from its latest arrival. `stages` ends with its flow. */
static struct amount bound_stage(struct contest *contest, const struct stage *stages, size_t count)
{
    const struct stage *stage = contest->stage;
    struct amount load = {0};
    struct amount latest = {0};

    contest->rival_count = 0;
    *contest->effort -= (int64_t)count;
    for (const struct stage *rival = stages; rival < stages + count; rival++) {
        if (rival->processor != stage->processor)
            continue;
        contest->rivals[contest->rival_count++] = rival;
        amount_add(&load, rival->cpu_ns, 1 / rival->period_ns);
        amount_raise(&latest, rival->finish_ns);
    }
    if (is_beyond(load.value, stage->core_count))
        return (struct amount){INFINITY, stage->overload, load.sources};
    if (latest.reason)
        return latest;

    double bound_ns = bound_by_window(contest, bound_by_busy_period(contest));
    return (struct amount){bound_ns, isinf(bound_ns) ? no_bound_found : NULL, latest.sources};
}

/* Takes an item through the stages from `first`, each with its bound, or with no contest as if it
 * were alone. Returns whether any finish has moved. */
static bool pass_through(struct contest *contest, struct stage *stages, size_t first, size_t end)
{
    struct amount moment = {0};
    bool has_moved = false;

    for (struct stage *stage = &stages[first]; stage < &stages[end]; stage++) {
        struct amount before = stage->finish_ns;
        stage->arrival_ns = moment.value += stage->delay_ns;
        if (!contest) {
            amount_add(&moment, stage->time_ns, 1);
            stage->finish_ns = moment;
            continue;
        }
        contest->stage = stage;
        if (!moment.reason)
            amount_add(&moment, bound_stage(contest, stages, end), 1);
        amount_raise(&stage->finish_ns, moment);
        moment = stage->finish_ns;
        has_moved |= moment.reason != before.reason || moment.value > before.value;
    }
    return has_moved;
}

/* Where a flow comes back to a processor, its later stages delay the earlier ones of later items.
 * So the bounds grow from those of an item alone until they agree. */
static void bound_flow(struct contest *contest, struct stage *stages, size_t first, size_t end)
{
    uint64_t visited = 0;

    for (size_t i = first; i < end; i++)
        visited |= UINT64_C(1) << stages[i].processor;

    bool comes_back = (size_t)__builtin_popcountll(visited) < end - first;
    pass_through(NULL, stages, first, end);
    if (!pass_through(contest, stages, first, end) || !comes_back)
        return;

    const struct amount *latency = &stages[end - 1].finish_ns;
    double horizon_ns = MOST_GROWTH * latency->value;
    for (int round = 0; round < MOST_ROUNDS && *contest->effort >= 0; round++) {
        if (!pass_through(contest, stages, first, end))
            return;
        if (!latency->reason && latency->value > horizon_ns)
            break;
    }
    for (size_t i = first; i < end; i++)
        amount_raise(&stages[i].finish_ns, (struct amount){INFINITY, no_bound_found, 0});
}

void bound_responses(struct stage *stages, size_t count, int64_t *effort)
{
    struct contest contest = {
        .rivals = xcalloc(count, sizeof(const struct stage *)),
        .pressures = xcalloc(count, sizeof(struct pressure)),
    };

    contest.effort = effort;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && stages[end].flow == stages[first].flow)
            end++;
        bound_flow(&contest, stages, first, end);
    }
    free(contest.rivals);
    free(contest.pressures);
}
