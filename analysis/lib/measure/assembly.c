#include "analysis/lib/measure/assembly.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/measure/caveats.h"

#define BOUNDS "its parts were counted apart, so min and max are bounds"

struct assembler {
    const struct evidence *evidence;
    const struct interval_plan *plan;
    const struct platform *platform;
    struct caveats caveats; /* of the function at hand */
    double stray_calls;
};

static const struct interval everything = {-INFINITY, INFINITY};

static void set_figure(struct call_figure *figure, struct call_figure value, const char *reason)
{
    free(figure->reason);
    *figure = value;
    figure->avg = fmin(fmax(value.avg, value.min), value.max);
    figure->reason = copy_or_null(reason);
}

/* The average is that of an instruction, not of a call, so that cycles = CPI * instructions. */
static void derive_cpi(struct call_figure *figures)
{
    const struct call_figure *cycles = &figures[FIGURE_CYCLES];
    const struct call_figure *instructions = &figures[FIGURE_INSTRUCTIONS];
    struct call_figure *cpi = &figures[FIGURE_CPI];

    if (cycles->source != SOURCE_PAPI || instructions->source != SOURCE_PAPI)
        return;
    if (instructions->avg == 0)
        set_figure(cpi, (struct call_figure){0}, "no instruction was counted");
    else if (cpi->source)
        cpi->avg = fmin(fmax(cycles->avg / instructions->avg, cpi->min), cpi->max);
    else
        set_figure(cpi,
                   (struct call_figure){.source = SOURCE_PAPI,
                                        .avg = cycles->avg / instructions->avg,
                                        .min = cycles->min / instructions->max,
                                        .max = cycles->max / fmax(instructions->min, 1)},
                   BOUNDS);
}

static void derive_bus_bytes(struct call_figure *figures, double line_bytes)
{
    const struct call_figure *misses = &figures[FIGURE_BUS_MISSES];
    const struct call_figure *writes = &figures[FIGURE_BUS_WRITES];

    if (!figures[FIGURE_BUS_BYTES].source && misses->source && writes->source)
        set_figure(&figures[FIGURE_BUS_BYTES],
                   (struct call_figure){.source = misses->source,
                                        .avg = (misses->avg + writes->avg) * line_bytes,
                                        .min = (misses->min + writes->min) * line_bytes,
                                        .max = (misses->max + writes->max) * line_bytes},
                   BOUNDS);
}

/* `calls` is 0 if there were none. Cautions are given once, for all calls. */
static struct call_usage usage_within(const struct assembler *assembler, size_t parameter,
                                      struct interval interval, double *mean)
{
    struct call_usage usage = {0};

    for (enum figure_id id = 0; id < FIGURE_COUNT; id++) {
        const struct figure_series *series = assembler->caveats.series[id];
        const char *note = assembler->caveats.notes[id];
        struct pooled pooled =
            series ? samples_pool(&series->samples, parameter, interval.from, interval.upto)
                   : (struct pooled){0};

        if (pooled.count == 0) {
            set_figure(&usage.figures[id], (struct call_figure){0},
                       series ? "no call in this interval was measured so" : note);
            continue;
        }
        set_figure(&usage.figures[id],
                   (struct call_figure){series->source, pooled.avg, pooled.min, pooled.max, NULL},
                   parameter == ALL_CALLS ? note : NULL);
        if (usage.calls == 0 || id == FIGURE_WORK) {
            usage.calls = (uint64_t)fmax(1, round(pooled.calls));
            *mean = pooled.mean;
        }
    }
    derive_cpi(usage.figures);
    derive_bus_bytes(usage.figures, (double)assembler->platform->line_bytes);
    return usage;
}

static void usage_free(struct call_usage *usage)
{
    for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
        free(usage->figures[id].reason);
}

/* The narrowest intervals that no sample straddles. */
static struct intervals finest_intervals(const struct caveats *caveats, size_t parameter)
{
    struct intervals finest = {0};

    for (enum figure_id id = 0; id < FIGURE_COUNT; id++) {
        for (size_t i = 0; caveats->series[id] && i < caveats->series[id]->samples.count; i++) {
            const struct sample *sample = &caveats->series[id]->samples.items[i];
            if (sample->parameter == parameter)
                *APPEND(finest.items, finest.count) = (struct interval){sample->from, sample->upto};
        }
    }
    intervals_join(&finest);
    return finest;
}

/* Returns the calls that they hold. */
static double add_conditions(const struct assembler *assembler, struct measurement *measurement,
                             size_t parameter, const struct intervals *intervals)
{
    double calls = 0;
    double mean;

    for (size_t i = 0; i < intervals->count; i++) {
        struct interval interval = intervals->items[i];
        struct call_usage usage = usage_within(assembler, parameter, interval, &mean);

        calls += (double)usage.calls;
        if (usage.calls == 0)
            usage_free(&usage);
        else
            *APPEND(measurement->conditions, measurement->condition_count) =
                (struct condition){xstrdup(assembler->evidence->parameters.items[parameter]),
                                   interval.from, interval.upto, usage};
    }
    return calls;
}

/* Likewise. */
static double add_growths(const struct assembler *assembler, struct measurement *measurement,
                          size_t parameter, const struct intervals *finest)
{
    struct growth_point *points[FIGURE_COUNT] = {0};
    size_t counts[FIGURE_COUNT] = {0};
    struct growth curve;
    double calls = 0;

    for (size_t i = 0; i < finest->count; i++) {
        struct interval interval = finest->items[i];
        double mean = interval.from;
        struct call_usage usage = usage_within(assembler, parameter, interval, &mean);

        mean = fmin(fmax(mean, interval.from), interval.upto);
        calls += (double)usage.calls;
        for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
            if (usage.figures[id].source)
                *APPEND(points[id], counts[id]) =
                    (struct growth_point){mean, usage.figures[id].avg};
        usage_free(&usage);
    }
    for (enum figure_id id = 0; id < FIGURE_COUNT; id++) {
        if (growth_fit(&curve, points[id], counts[id]))
            *APPEND(measurement->growths, measurement->growth_count) = (struct figure_growth){
                xstrdup(assembler->evidence->parameters.items[parameter]), id, curve};
        free(points[id]);
    }
    return calls;
}

static void add_parameter(struct assembler *assembler, struct measurement *measurement,
                          size_t parameter)
{
    const struct intervals *given =
        interval_plan_given(assembler->plan, assembler->evidence->parameters.items[parameter]);
    struct intervals finest = finest_intervals(&assembler->caveats, parameter);
    struct intervals groups = intervals_group(&finest, assembler->plan->most);
    double placed = add_conditions(assembler, measurement, parameter, given ? given : &groups);
    double all = add_growths(assembler, measurement, parameter, &finest);

    if (given && all > placed)
        assembler->stray_calls += all - placed;
    free(groups.items);
    free(finest.items);
}

static void add_measurement(struct assembler *assembler, struct provided_function *function,
                            const struct witness *witness)
{
    double mean;

    assembler->caveats = caveats_find(assembler->evidence, witness, assembler->platform);
    struct measurement measurement = {
        .rounds = witness->saturation.rounds ? witness->saturation.rounds : 1,
        .is_saturated = saturation_is_reached(&witness->saturation),
        .usage = usage_within(assembler, ALL_CALLS, everything, &mean),
    };
    for (size_t i = 0; i < assembler->evidence->parameters.count; i++)
        add_parameter(assembler, &measurement, i);
    if (measurement.usage.calls > 0)
        *APPEND(function->measurements, function->measurement_count) = measurement;
    else
        measurement_free(&measurement);
    caveats_free(&assembler->caveats);
}

uint64_t assemble_model(struct component_model *model, const struct choice *choice,
                        struct evidence *evidence, const struct interval_plan *plan)
{
    struct assembler assembler = {
        .evidence = evidence, .plan = plan, .platform = &model->platforms[0].machine};
    struct component *component = NULL;

    for (size_t i = 0; i < evidence->count; i++)
        for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
            samples_sort(&evidence->witnesses[i].figures[id].samples);
    for (const struct chosen_function *item = choice->items; item < choice->items + choice->count;
         item++) {
        if (!component || strcmp(component->name, item->component) != 0) {
            component = APPEND(model->components, model->component_count);
            component->name = xstrdup(item->component);
        }
        struct provided_function *function =
            APPEND(component->functions, component->function_count);
        function->name = xstrdup(item->name);
        function->file = *item->listed->file ? xstrdup(portable_path(item->listed->file)) : NULL;
        add_measurement(&assembler, function, evidence_witness(evidence, item->listed->id));
    }
    component_model_sort(model);
    return (uint64_t)assembler.stray_calls;
}
