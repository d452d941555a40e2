#include "analysis/lib/compose/demand.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/choices.h"

/* Below this, no sum or product of a forecast overflows. */
#define MOST_FIGURE 1e100
#define POOR_FIT 0.15

const char *const demand_basis_names[] = {"all-calls", "condition", "interpolated", "curve",
                                          "extrapolated"};
const char *const demand_scaling_names[] = {"none", "measured-cycles", "estimated-cycles"};

struct lookup {
    struct demand *demand;
    const struct flow_step *step;
    const struct measurement *measurement;
    const struct named_platform *platform;
    /* The intervals next to the step's value on each side, or both the one that holds it. */
    const struct condition *below;
    const struct condition *above;
    const struct condition *nearest; /* of those; any of the three may be NULL */
};

struct spread {
    struct amount in[CASE_COUNT];
};

static struct spread known(double least, double average, double most, enum figure_source source)
{
    unsigned sources = 1U << source;
    return (struct spread){
        {{least, NULL, sources}, {average, NULL, sources}, {most, NULL, sources}}};
}

static struct spread unknown(const struct lookup *lookup, enum figure_id id, const char *why)
{
    char *reason = xformat("%s has no %s on %s: %s", lookup->step->function, figure_kinds[id].name,
                           lookup->platform->name, why ? why : "it was not measured");
    struct amount amount = {NAN, reason, 0};

    strings_add_owned(&lookup->demand->reasons, reason);
    return (struct spread){{amount, amount, amount}};
}

static struct spread as_measured(const struct lookup *lookup, const struct call_usage *usage,
                                 enum figure_id id)
{
    const struct call_figure *figure = &usage->figures[id];

    if (figure->source == SOURCE_NONE)
        return unknown(lookup, id, figure->reason);
    return known(figure->min, figure->avg, figure->max, figure->source);
}

static const struct growth *curve_of(const struct lookup *lookup, enum figure_id id)
{
    for (size_t i = 0; i < lookup->measurement->growth_count; i++) {
        const struct figure_growth *growth = &lookup->measurement->growths[i];
        if (growth->figure == id && strcmp(growth->parameter, lookup->step->parameter) == 0)
            return &growth->curve;
    }
    return NULL;
}

static bool is_in_condition(const struct lookup *lookup)
{
    return lookup->below && lookup->below == lookup->above;
}

/* An interval's average is that of all its values. A curve whose error is less than the interval's
 * spread says better where in that spread one value lies. */
static struct spread in_condition(const struct lookup *lookup, enum figure_id id)
{
    const struct condition *condition = lookup->below;
    const struct call_figure *figure = &condition->usage.figures[id];
    const struct growth *curve = curve_of(lookup, id);
    struct spread spread = as_measured(lookup, &condition->usage, id);
    double value = curve ? growth_at(curve, lookup->step->value) : NAN;

    if (curve && !isnan(value) && figure->source != SOURCE_NONE &&
        condition->from < condition->upto &&
        2 * curve->error * figure->avg < figure->max - figure->min)
        spread.in[CASE_AVERAGE].value = fmin(fmax(value, figure->min), figure->max);
    return spread;
}

static struct spread between_conditions(const struct lookup *lookup, enum figure_id id)
{
    if (!lookup->below || !lookup->above)
        return unknown(lookup, id, "there is no curve to extrapolate");

    struct spread low = as_measured(lookup, &lookup->below->usage, id);
    struct spread high = as_measured(lookup, &lookup->above->usage, id);
    struct spread spread = {0};
    double start = lookup->below->from / 2 + lookup->below->upto / 2;
    double end = lookup->above->from / 2 + lookup->above->upto / 2;
    double share = (lookup->step->value - start) / (end - start);
    for (int i = 0; i < CASE_COUNT; i++) {
        amount_add(&spread.in[i], low.in[i], 1 - share);
        amount_add(&spread.in[i], high.in[i], share);
    }
    return spread;
}

/* The curve gives the average. The least and the most keep the ratios to it that they have in the
 * nearest interval, or are as far off as the curve's error if that is more. */
static struct spread on_curve(const struct lookup *lookup, enum figure_id id)
{
    const struct call_figure *overall = &lookup->measurement->usage.figures[id];
    const struct growth *curve = curve_of(lookup, id);

    if (overall->source == SOURCE_NONE)
        return unknown(lookup, id, overall->reason);
    if (!curve && overall->min == overall->max)
        return as_measured(lookup, &lookup->measurement->usage, id);
    if (!curve)
        return between_conditions(lookup, id);

    double average = growth_at(curve, lookup->step->value);
    if (isnan(average))
        return unknown(lookup, id, "its curve has no value for the parameter's");

    const struct call_figure *near = lookup->nearest ? &lookup->nearest->usage.figures[id] : NULL;
    double least = fmax(1 - curve->error, 0);
    double most = 1 + curve->error;
    if (near && near->source != SOURCE_NONE && near->avg > 0) {
        least = fmin(least, near->min / near->avg);
        most = fmax(most, near->max / near->avg);
    }
    return known(average * least, average, average * most, overall->source);
}

static struct spread look_up(const struct lookup *lookup, enum figure_id id)
{
    struct spread spread;

    if (!lookup->step->parameter)
        spread = as_measured(lookup, &lookup->measurement->usage, id);
    else
        spread = is_in_condition(lookup) ? in_condition(lookup, id) : on_curve(lookup, id);

    if (!spread.in[CASE_WORST].reason && !(spread.in[CASE_WORST].value < MOST_FIGURE))
        return unknown(lookup, id, "it is beyond 10^100");
    return spread;
}

static void add_caution(const struct lookup *lookup, char *text)
{
    strings_add_owned(&lookup->demand->cautions, xformat("%s on %s: %s", lookup->step->function,
                                                         lookup->platform->name, text));
    free(text);
}

/* The values of the parameter that were measured. */
struct coverage {
    double from;
    double upto;
    bool has_curve;
    struct choices choices;
};

static bool cover(struct coverage *coverage, const char *parameter, double from, double upto)
{
    choices_offer(&coverage->choices, parameter);
    if (strcmp(parameter, coverage->choices.nearest.typed) != 0)
        return false;
    coverage->from = fmin(coverage->from, from);
    coverage->upto = fmax(coverage->upto, upto);
    return true;
}

static struct coverage survey(struct lookup *lookup)
{
    const struct measurement *measurement = lookup->measurement;
    struct coverage coverage = {
        INFINITY, -INFINITY, false, {.nearest.typed = lookup->step->parameter}};
    double value = lookup->step->value;

    for (size_t i = 0; i < measurement->condition_count; i++) {
        const struct condition *condition = &measurement->conditions[i];
        if (!cover(&coverage, condition->parameter, condition->from, condition->upto))
            continue;
        if (condition->from <= value)
            lookup->below = condition;
        if (condition->upto >= value && !lookup->above)
            lookup->above = condition;
    }
    lookup->nearest = !lookup->above || (lookup->below &&
                                         value - lookup->below->upto < lookup->above->from - value)
                          ? lookup->below
                          : lookup->above;
    for (size_t i = 0; i < measurement->growth_count; i++) {
        const struct figure_growth *growth = &measurement->growths[i];
        coverage.has_curve |=
            cover(&coverage, growth->parameter, growth->curve.from, growth->curve.upto);
    }
    return coverage;
}

static bool choose_basis(struct lookup *lookup, struct error *error)
{
    const struct flow_step *step = lookup->step;
    struct coverage coverage = survey(lookup);
    bool is_outside = step->value < coverage.from || step->value > coverage.upto;

    if (coverage.from > coverage.upto)
        return choices_refuse(&coverage.choices, "parameter", "that the function's model has",
                              error);
    if (is_in_condition(lookup)) {
        lookup->demand->basis = BASIS_CONDITION;
        return true;
    }
    if (is_outside && !coverage.has_curve)
        return error_set(error,
                         "found %.100s = %.15g, expected a value from %.15g to %.15g, or a "
                         "model of three values or more, which has a curve",
                         step->parameter, step->value, coverage.from, coverage.upto);

    const struct growth *curve = curve_of(lookup, FIGURE_CPU_TIME);
    lookup->demand->basis = is_outside ? BASIS_EXTRAPOLATED
                            : curve    ? BASIS_CURVE
                                       : BASIS_INTERPOLATED;
    if (is_outside)
        add_caution(lookup, xformat("%s = %.15g is extrapolated from %.15g to %.15g",
                                    step->parameter, step->value, coverage.from, coverage.upto));
    if (curve && curve->error > POOR_FIT)
        add_caution(lookup, xformat("the curve of its CPU time is %.0f%% off the measurements",
                                    100 * curve->error));
    return true;
}

static void scale(struct spread *spread, double factor)
{
    for (int i = 0; i < CASE_COUNT; i++)
        spread->in[i].value *= factor;
}

/* Turns the CPU time that was measured into the processor's. */
static bool scale_cpu(const struct lookup *lookup, double frequency_hz, struct spread *cpu,
                      struct error *error)
{
    double measured_hz = (double)lookup->platform->machine.frequency_hz;
    bool has_time = !cpu->in[CASE_WORST].reason;

    if (frequency_hz == 0 && (has_time || measured_hz == 0))
        return true;

    struct spread cycles = look_up(lookup, FIGURE_CYCLES);
    if (cycles.in[CASE_WORST].sources == 1U << SOURCE_PAPI) {
        *cpu = cycles;
        scale(cpu, 1e9 / (frequency_hz > 0 ? frequency_hz : measured_hz));
        lookup->demand->scaling = SCALING_MEASURED_CYCLES;
    } else if (has_time && measured_hz > 0) {
        scale(cpu, measured_hz / frequency_hz);
        lookup->demand->scaling = SCALING_ESTIMATED_CYCLES;
    } else if (has_time) {
        return error_set(error, "found neither measured cycles nor the platform's frequency, "
                                "expected one of them to scale to another frequency");
    }
    return true;
}

static bool find_times(const struct lookup *lookup, double frequency_hz, struct error *error)
{
    struct amount *times = lookup->demand->needs[NEED_TIME];
    struct spread wall = look_up(lookup, FIGURE_TIME);
    struct spread measured = look_up(lookup, FIGURE_CPU_TIME);

    if (measured.in[CASE_WORST].reason && !wall.in[CASE_WORST].reason) {
        measured = wall;
        add_caution(lookup, xstrdup("it has no CPU time, so it is taken never to wait"));
    }

    struct spread cpu = measured;
    if (!scale_cpu(lookup, frequency_hz, &cpu, error))
        return false;
    if (wall.in[CASE_WORST].reason && !cpu.in[CASE_WORST].reason)
        add_caution(lookup, xstrdup("it has no wall time, so it is taken never to wait"));
    for (int i = 0; i < CASE_COUNT; i++) {
        times[i] = lookup->demand->needs[NEED_CPU][i] = cpu.in[i];
        if (wall.in[i].value > measured.in[i].value)
            amount_add(
                &times[i],
                (struct amount){wall.in[i].value - measured.in[i].value, NULL, wall.in[i].sources},
                1);
    }
    /* The longest call may not be the one that waited longest. */
    times[CASE_BEST].value = fmin(times[CASE_BEST].value, times[CASE_AVERAGE].value);
    times[CASE_WORST].value = fmax(times[CASE_WORST].value, times[CASE_AVERAGE].value);
    return true;
}

bool demand_find(struct demand *demand, const struct flow_step *step,
                 const struct measurement *measurement, const struct named_platform *platform,
                 double frequency_hz, struct error *error)
{
    static const struct {
        enum need need;
        enum figure_id figure;
    } terms[] = {
        {NEED_BUS, FIGURE_BUS_BYTES},     {NEED_NETWORK, FIGURE_SENT},
        {NEED_NETWORK, FIGURE_RECEIVED},  {NEED_CLAIMED, FIGURE_CLAIMED},
        {NEED_RELEASED, FIGURE_RELEASED}, {NEED_PEAK, FIGURE_PEAK},
    };
    struct lookup lookup = {demand, step, measurement, platform, .nearest = NULL};

    if (step->parameter && !choose_basis(&lookup, error))
        return false;
    if (!measurement->is_saturated)
        strings_add_owned(&demand->cautions,
                          xformat("a range on %s was still growing, so the worst case may be worse",
                                  platform->name));
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        struct spread spread = look_up(&lookup, terms[i].figure);
        for (int j = 0; j < CASE_COUNT; j++)
            amount_add(&demand->needs[terms[i].need][j], spread.in[j], 1);
    }
    return find_times(&lookup, frequency_hz, error);
}

void demand_free(struct demand *demand)
{
    strings_free(&demand->cautions);
    strings_free(&demand->reasons);
}
