#include "analysis/lib/diff/model-noise.h"

#include <math.h>

/* By how much a figure may be larger by chance. */
static const double machine_drift = 1;
static const double simulated_drift = 0.1; /* addresses, and so conflicts, move between runs */
static const double instruction_drift = 0.05;

/* What reading a clock, or one interrupt, may add. */
static const double least_changes[] = {
    [UNIT_NS] = 1000, [UNIT_EVENTS] = 100, [UNIT_RATIO] = 0.1, [UNIT_BYTES] = 6400};
static const double least_cycles = 3000;

bool figure_repeats(enum figure_id id, enum figure_source source)
{
    return source == SOURCE_WORK || source == SOURCE_COUNTED ||
           (source == SOURCE_SIMULATED && id == FIGURE_INSTRUCTIONS);
}

static double default_drift(enum figure_id id, enum figure_source source)
{
    if (source == SOURCE_SIMULATED)
        return simulated_drift;
    return id == FIGURE_INSTRUCTIONS ? instruction_drift : machine_drift;
}

/* One stalled call can move an average at will. But no stall makes the cheapest call dearer. */
static bool exceeds(const struct call_figure *high, const struct call_figure *low,
                    enum figure_id id, double drift)
{
    double factor = 1 + (isnan(drift) ? default_drift(id, high->source) : drift);
    double least = id == FIGURE_CYCLES ? least_cycles : least_changes[figure_kinds[id].unit];

    return high->avg > factor * low->avg + least &&
           (high->source == SOURCE_SIMULATED || high->min > factor * low->min + least);
}

static bool is_above(const struct call_usage *high, const struct call_usage *low, enum figure_id id,
                     double drift)
{
    const struct call_figure *above = &high->figures[id];
    const struct call_figure *below = &low->figures[id];
    const struct call_figure *high_cpu = &high->figures[FIGURE_CPU_TIME];
    const struct call_figure *low_cpu = &low->figures[FIGURE_CPU_TIME];

    if (figure_repeats(id, above->source))
        return above->avg > below->avg * (1 + 1e-12) * (isnan(drift) ? 1 : 1 + drift);
    /* A long call on a busy machine always waits for a processor. */
    if (id == FIGURE_TIME && high_cpu->source && low_cpu->source &&
        !exceeds(high_cpu, low_cpu, FIGURE_CPU_TIME, drift))
        return false;
    return exceeds(above, below, id, drift);
}

enum change figure_change(const struct call_usage *const usages[SIDE_COUNT], enum figure_id id,
                          double drift)
{
    double old = usages[OLD]->figures[id].avg;
    double new = usages[NEW]->figures[id].avg;

    if (is_above(usages[NEW], usages[OLD], id, drift))
        return CHANGE_GREW;
    if (is_above(usages[OLD], usages[NEW], id, drift))
        return CHANGE_SHRANK;
    return fabs(new - old) <= 1e-12 * old ? CHANGE_NONE : CHANGE_UNSURE;
}
