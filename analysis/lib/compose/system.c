#include "analysis/lib/compose/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/choices.h"

static struct placement_rule *rule_for(struct system *system, const char *component)
{
    for (size_t i = 0; i < system->rule_count; i++)
        if (strcmp(system->rules[i].component, component) == 0)
            return &system->rules[i];

    struct placement_rule *rule = APPEND(system->rules, system->rule_count);
    rule->component = xstrdup(component);
    return rule;
}

bool system_allow(struct system *system, const char *component, const char *processor,
                  struct error *error)
{
    struct choices choices = {.nearest.typed = processor};

    for (size_t i = 0; i < system->processor_count; i++) {
        if (strcmp(system->processors[i].name, processor) == 0) {
            rule_for(system, component)->processors |= UINT64_C(1) << i;
            return true;
        }
        choices_offer(&choices, system->processors[i].name);
    }
    return choices_refuse(&choices, "processor", "of the system", error);
}

/* What stands before the last equals sign, or NULL. The caller frees it. */
static char *split_pair(const char *pair, const char **value)
{
    const char *sign = strrchr(pair, '=');

    if (!sign)
        return NULL;
    *value = sign + 1;
    return xstrndup(pair, (size_t)(sign - pair));
}

bool system_remap(struct system *system, const struct strings *pairs, struct error *error)
{
    struct strings seen = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < pairs->count; i++) {
        const char *processor = NULL;
        char *component = split_pair(pairs->items[i], &processor);
        if (!component) {
            ok = error_set(error, "found '%.200s', expected COMPONENT=PROCESSOR", pairs->items[i]);
            break;
        }
        if (!strings_contain(&seen, component))
            rule_for(system, component)->processors = 0;
        ok = system_allow(system, component, processor, error);
        strings_add_owned(&seen, component);
    }
    strings_free(&seen);
    return ok;
}

static bool set_parameter(struct system *system, const char *name, double value,
                          struct error *error)
{
    struct choices choices = {.nearest.typed = name};
    bool is_found = false;

    for (size_t i = 0; i < system->step_count; i++) {
        struct flow_step *step = &system->steps[i];
        if (!step->parameter)
            continue;
        choices_offer(&choices, step->parameter);
        if (strcmp(step->parameter, name) == 0) {
            step->value = value;
            is_found = true;
        }
    }
    return is_found || choices_refuse(&choices, "parameter", "that a step gives", error);
}

bool system_set_parameter(struct system *system, const char *pair, struct error *error)
{
    const char *digits = "";
    char *name = split_pair(pair, &digits);
    char *end;
    double value = strtod(digits, &end);
    bool ok = name && end != digits && !*end && isfinite(value)
                  ? set_parameter(system, name, value, error)
                  : error_set(error, "found '%.200s', expected NAME=NUMBER", pair);

    free(name);
    return ok;
}

double flow_allowance_ns(const struct flow *flow)
{
    return flow->deadline_ns > 0 ? flow->deadline_ns : flow->period_ns;
}

void system_free(struct system *system)
{
    for (size_t i = 0; i < system->processor_count; i++) {
        free(system->processors[i].name);
        free(system->processors[i].platform);
    }
    for (size_t i = 0; i < system->flow_count; i++)
        free(system->flows[i].name);
    for (size_t i = 0; i < system->step_count; i++) {
        free(system->steps[i].function);
        free(system->steps[i].component);
        free(system->steps[i].parameter);
    }
    for (size_t i = 0; i < system->rule_count; i++)
        free(system->rules[i].component);
    strings_free(&system->model_paths);
    free(system->processors);
    free(system->flows);
    free(system->steps);
    free(system->rules);
    *system = (struct system){0};
}
