#include "analysis/lib/component/component.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"

/* Components and functions both start with their name. */
static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static int order_names(const void *a, const void *b, void *data)
{
    (void)data;
    return compare_names(a, b);
}

static int order_platforms(const void *a, const void *b, void *data)
{
    (void)data;
    return COMPARE(((const struct measurement *)a)->platform,
                   ((const struct measurement *)b)->platform);
}

void component_model_sort(struct component_model *model)
{
    array_sort(model->components, model->component_count, sizeof *model->components, order_names,
               NULL);
    for (size_t i = 0; i < model->component_count; i++) {
        struct component *component = &model->components[i];

        array_sort(component->functions, component->function_count, sizeof *component->functions,
                   order_names, NULL);
        for (size_t j = 0; j < component->function_count; j++) {
            struct provided_function *function = &component->functions[j];
            array_sort(function->measurements, function->measurement_count,
                       sizeof *function->measurements, order_platforms, NULL);
        }
    }
}

const struct component *component_named(const struct component_model *model, const char *name)
{
    if (model->component_count == 0)
        return NULL;
    return bsearch(&name, model->components, model->component_count, sizeof *model->components,
                   compare_names);
}

const struct provided_function *component_function(const struct component *component,
                                                   const char *name)
{
    if (component->function_count == 0)
        return NULL;
    return bsearch(&name, component->functions, component->function_count,
                   sizeof *component->functions, compare_names);
}

size_t component_model_platform(const struct component_model *model, const char *name)
{
    for (size_t i = 0; i < model->platform_count; i++)
        if (strcmp(model->platforms[i].name, name) == 0)
            return i;
    return NO_INDEX;
}

const struct measurement *measurement_on(const struct provided_function *function, size_t platform)
{
    for (size_t i = 0; i < function->measurement_count; i++)
        if (function->measurements[i].platform == platform)
            return &function->measurements[i];
    return NULL;
}

struct call_figure figure_over_platforms(const struct provided_function *function,
                                         enum figure_id id)
{
    static char never_called[] = "the function was never called";
    struct call_figure pooled = {.reason = never_called};
    double calls = 0;

    for (size_t i = 0; i < function->measurement_count; i++) {
        const struct call_usage *usage = &function->measurements[i].usage;
        const struct call_figure *figure = &usage->figures[id];

        if (pooled.source == SOURCE_NONE)
            pooled = *figure;
        if (figure->source == SOURCE_NONE)
            continue;
        calls += (double)usage->calls;
        pooled.avg += (figure->avg - pooled.avg) * ((double)usage->calls / calls);
        pooled.min = fmin(pooled.min, figure->min);
        pooled.max = fmax(pooled.max, figure->max);
        pooled.avg = fmin(fmax(pooled.avg, pooled.min), pooled.max);
    }
    return pooled;
}

static void usage_free(struct call_usage *usage)
{
    for (size_t id = 0; id < FIGURE_COUNT; id++)
        free(usage->figures[id].reason);
}

void condition_free(struct condition *condition)
{
    free(condition->parameter);
    usage_free(&condition->usage);
}

void measurement_free(struct measurement *measurement)
{
    usage_free(&measurement->usage);
    for (size_t i = 0; i < measurement->condition_count; i++)
        condition_free(&measurement->conditions[i]);
    for (size_t i = 0; i < measurement->growth_count; i++)
        free(measurement->growths[i].parameter);
    free(measurement->conditions);
    free(measurement->growths);
}

static void function_free(struct provided_function *function)
{
    for (size_t i = 0; i < function->measurement_count; i++)
        measurement_free(&function->measurements[i]);
    free(function->measurements);
    free(function->name);
    free(function->file);
}

void component_model_free(struct component_model *model)
{
    for (size_t i = 0; i < model->platform_count; i++) {
        free(model->platforms[i].name);
        free(model->platforms[i].machine.cpu);
    }
    for (size_t i = 0; i < model->component_count; i++) {
        struct component *component = &model->components[i];

        for (size_t j = 0; j < component->function_count; j++)
            function_free(&component->functions[j]);
        free(component->functions);
        free(component->name);
    }
    free(model->platforms);
    free(model->components);
    *model = (struct component_model){0};
}
