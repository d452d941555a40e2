#include "analysis/lib/compose/composition.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/choices.h"

static bool find_platform(const struct component_model *model, const char *name, size_t *index,
                          struct error *error)
{
    struct choices choices = {.nearest.typed = name};

    if (!name) {
        *index = 0;
        if (model->platform_count < 2)
            return model->platform_count == 1 || error_set(error, "the models have no platform");
        return error_set(error,
                         "found nothing, expected a name, as the models have %zu platforms, such "
                         "as '%.200s' and '%.200s'",
                         model->platform_count, model->platforms[0].name, model->platforms[1].name);
    }
    *index = component_model_platform(model, name);
    if (*index != NO_INDEX)
        return true;
    for (size_t i = 0; i < model->platform_count; i++)
        choices_offer(&choices, model->platforms[i].name);
    return choices_refuse(&choices, "platform", "of the models", error);
}

static bool refuse_component(const struct component_model *model, const char *name,
                             struct error *error)
{
    struct choices choices = {.nearest.typed = name};

    for (size_t i = 0; i < model->component_count; i++)
        choices_offer(&choices, model->components[i].name);
    return choices_refuse(&choices, "component", "of the models", error);
}

/* The one of these components that has the function, or NULL. */
static const struct component *find_provider(const struct component *components, size_t count,
                                             const struct flow_step *step, struct error *error)
{
    struct choices choices = {.nearest.typed = step->function};
    size_t found = NO_INDEX;

    for (size_t i = 0; i < count; i++) {
        if (!component_function(&components[i], step->function))
            continue;
        if (found != NO_INDEX) {
            error_set(error,
                      "found the function '%.200s' in both '%.200s' and '%.200s', expected a "
                      "\"component\" that says which",
                      step->function, components[found].name, components[i].name);
            return NULL;
        }
        found = i;
    }
    if (found != NO_INDEX)
        return &components[found];
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < components[i].function_count; j++)
            choices_offer(&choices, components[i].functions[j].name);
    choices_refuse(&choices, "function", step->component ? "of its component" : "of the models",
                   error);
    return NULL;
}

static const struct component *find_component(const struct component_model *model,
                                              const struct flow_step *step, struct error *error)
{
    if (!step->component)
        return find_provider(model->components, model->component_count, step, error);

    const struct component *named = component_named(model, step->component);
    if (named)
        return find_provider(named, 1, step, error);
    refuse_component(model, step->component, error);
    return NULL;
}

static size_t part_for(struct composition *composition, const struct component *component)
{
    const struct system *system = composition->system;

    for (size_t i = 0; i < composition->part_count; i++)
        if (composition->parts[i].component == component)
            return i;

    struct part *part = APPEND(composition->parts, composition->part_count);
    *part = (struct part){component, UINT64_MAX};
    for (size_t i = 0; i < system->rule_count; i++)
        if (strcmp(system->rules[i].component, component->name) == 0)
            part->allowed = system->rules[i].processors;
    return composition->part_count - 1;
}

static bool price_step(struct composition *composition, size_t index, size_t place,
                       struct error *error)
{
    const struct flow_step *step = &composition->system->steps[index];
    const struct processor *processor = &composition->system->processors[place];
    const struct component *component =
        composition->parts[composition->step_parts[index]].component;
    const struct provided_function *function = component_function(component, step->function);
    const struct named_platform *platform =
        &composition->model->platforms[composition->platforms[place]];
    const struct measurement *measurement = measurement_on(function, composition->platforms[place]);

    if (function->measurement_count == 0)
        return error_set(
            error, "found no measurement of '%.200s', expected a model of a run that calls it",
            step->function);
    if (!measurement)
        return error_set(error,
                         "found no measurement of '%.200s' on the platform '%.200s', expected a "
                         "model made there, or a mapping that keeps '%.200s' off '%.200s'",
                         step->function, platform->name, component->name, processor->name);
    return demand_find(demand_of(composition, index, place), step, measurement, platform,
                       processor->frequency_hz, error) ||
           error_prefix(error, "%.200s on %.200s", step->function, platform->name);
}

static bool add_step(struct composition *composition, size_t index, struct error *error)
{
    const struct system *system = composition->system;
    const struct component *component =
        find_component(composition->model, &system->steps[index], error);

    if (!component)
        return false;

    size_t part = composition->step_parts[index] = part_for(composition, component);
    for (size_t i = 0; i < system->processor_count; i++)
        if (part_may_use(&composition->parts[part], i) && !price_step(composition, index, i, error))
            return false;
    return true;
}

static int compare_urgency(const void *a, const void *b, void *data)
{
    const struct flow *first = (const struct flow *)data + *(const size_t *)a;
    const struct flow *second = (const struct flow *)data + *(const size_t *)b;

    if (first->priority != second->priority)
        return COMPARE(second->priority, first->priority);

    int order = COMPARE(flow_allowance_ns(first), flow_allowance_ns(second));
    return order ? order : COMPARE(first, second);
}

bool composition_make(struct composition *composition, const struct system *system,
                      const struct component_model *model, struct error *error)
{
    *composition = (struct composition){
        .system = system,
        .model = model,
        .step_parts = xcalloc(system->step_count, sizeof(size_t)),
        .flow_order = sorted_indexes(system->flow_count, compare_urgency, system->flows),
        .demands = xcalloc(system->step_count * system->processor_count, sizeof(struct demand)),
    };
    for (size_t i = 0; i < system->processor_count; i++) {
        const struct processor *processor = &system->processors[i];
        if (!find_platform(model, processor->platform, &composition->platforms[i], error))
            return error_prefix(error, "processors[%zu].platform", i);
        strings_add_owned(&composition->overloads, xformat("%s is overloaded", processor->name));
    }
    for (size_t i = 0; i < system->rule_count; i++) {
        if (!component_named(model, system->rules[i].component)) {
            refuse_component(model, system->rules[i].component, error);
            return error_prefix(error, "mapping");
        }
    }
    for (size_t i = 0; i < system->flow_count; i++)
        for (size_t j = 0; j < system->flows[i].step_count; j++)
            if (!add_step(composition, system->flows[i].first_step + j, error))
                return error_prefix(error, "flows[%zu].steps[%zu]", i, j);
    return true;
}

void composition_free(struct composition *composition)
{
    const struct system *system = composition->system;

    for (size_t i = 0; system && i < system->step_count * system->processor_count; i++)
        demand_free(&composition->demands[i]);
    strings_free(&composition->overloads);
    free(composition->demands);
    free(composition->parts);
    free(composition->step_parts);
    free(composition->flow_order);
    *composition = (struct composition){0};
}
