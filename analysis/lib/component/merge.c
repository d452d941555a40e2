/* Joins component models. No figure is pooled or dropped. */
#include "analysis/lib/component/component.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_machine(const struct platform *a, const struct platform *b)
{
    return same_text(a->cpu, b->cpu) && a->frequency_hz == b->frequency_hz &&
           a->core_count == b->core_count && a->thread_count == b->thread_count &&
           memcmp(a->cache_bytes, b->cache_bytes, sizeof a->cache_bytes) == 0 &&
           a->line_bytes == b->line_bytes;
}

static bool same_usage(const struct call_usage *a, const struct call_usage *b)
{
    for (size_t id = 0; id < FIGURE_COUNT; id++) {
        const struct call_figure *x = &a->figures[id];
        const struct call_figure *y = &b->figures[id];

        if (x->source != y->source || x->avg != y->avg || x->min != y->min || x->max != y->max ||
            !same_text(x->reason, y->reason))
            return false;
    }
    return a->calls == b->calls;
}

static bool same_condition(const struct condition *a, const struct condition *b)
{
    return same_text(a->parameter, b->parameter) && a->from == b->from && a->upto == b->upto &&
           same_usage(&a->usage, &b->usage);
}

static bool same_growth(const struct figure_growth *a, const struct figure_growth *b)
{
    const struct growth *x = &a->curve;
    const struct growth *y = &b->curve;

    return same_text(a->parameter, b->parameter) && a->figure == b->figure &&
           x->shape == y->shape && x->constant == y->constant && x->factor == y->factor &&
           x->error == y->error && x->point_count == y->point_count && x->from == y->from &&
           x->upto == y->upto;
}

static bool same_measurement(const struct measurement *a, const struct measurement *b)
{
    bool same = a->rounds == b->rounds && a->is_saturated == b->is_saturated &&
                a->condition_count == b->condition_count && a->growth_count == b->growth_count &&
                same_usage(&a->usage, &b->usage);

    for (size_t i = 0; same && i < a->condition_count; i++)
        same = same_condition(&a->conditions[i], &b->conditions[i]);
    for (size_t i = 0; same && i < a->growth_count; i++)
        same = same_growth(&a->growths[i], &b->growths[i]);
    return same;
}

/* Whether all that `other` measured on its platform can be put on the model's. */
static bool fits(const struct component_model *model, size_t platform,
                 const struct component_model *other, size_t other_platform)
{
    if (!same_machine(&model->platforms[platform].machine,
                      &other->platforms[other_platform].machine))
        return false;
    for (size_t i = 0; i < other->component_count; i++) {
        const struct component *component = &other->components[i];
        const struct component *known = component_named(model, component->name);

        for (size_t j = 0; known && j < component->function_count; j++) {
            const struct provided_function *function = &component->functions[j];
            const struct provided_function *twin = component_function(known, function->name);
            const struct measurement *a = twin ? measurement_on(twin, platform) : NULL;
            const struct measurement *b = measurement_on(function, other_platform);

            if (a && b && !same_measurement(a, b))
                return false;
        }
    }
    return true;
}

/* The first of NAME, "NAME (2)" and so on that fits or is free. A numbered name that `other` has
 * itself is passed over, so no two of its platforms meet. */
static size_t place_platform(struct component_model *model, const struct component_model *other,
                             size_t index)
{
    const struct named_platform *platform = &other->platforms[index];

    for (size_t n = 1;; n++) {
        char *name = n == 1 ? xstrdup(platform->name) : xformat("%s (%zu)", platform->name, n);
        bool is_allowed = n == 1 || component_model_platform(other, name) == NO_INDEX;
        size_t known = component_model_platform(model, name);

        if (is_allowed && known == NO_INDEX) {
            struct named_platform *added = APPEND(model->platforms, model->platform_count);
            *added = (struct named_platform){name, platform->machine};
            added->machine.cpu = copy_or_null(platform->machine.cpu);
            return model->platform_count - 1;
        }
        free(name);
        if (is_allowed && fits(model, known, other, index))
            return known;
    }
}

static void move_measurements(struct provided_function *to, struct provided_function *from,
                              const size_t *places)
{
    if (!to->file) {
        to->file = from->file;
        from->file = NULL;
    }
    for (size_t i = 0; i < from->measurement_count; i++) {
        struct measurement *measurement = &from->measurements[i];

        measurement->platform = places[measurement->platform];
        if (measurement_on(to, measurement->platform))
            measurement_free(measurement);
        else
            *APPEND(to->measurements, to->measurement_count) = *measurement;
    }
    from->measurement_count = 0;
}

/* What is appended is not yet sorted, so names are looked for among those from before. */
static void move_functions(struct component *to, struct component *from, const size_t *places)
{
    size_t sorted_count = to->function_count;

    for (size_t i = 0; i < from->function_count; i++) {
        struct component sorted = {.functions = to->functions, .function_count = sorted_count};
        const char *name = from->functions[i].name;
        struct provided_function *function =
            (struct provided_function *)component_function(&sorted, name);

        if (!function) {
            function = APPEND(to->functions, to->function_count);
            function->name = xstrdup(name);
        }
        move_measurements(function, &from->functions[i], places);
    }
}

void component_model_merge(struct component_model *model, struct component_model *other)
{
    size_t *places = xcalloc(other->platform_count, sizeof *places);
    size_t sorted_count = model->component_count;

    component_model_sort(model);
    for (size_t i = 0; i < other->platform_count; i++)
        places[i] = place_platform(model, other, i);

    for (size_t i = 0; i < other->component_count; i++) {
        struct component_model sorted = {.components = model->components,
                                         .component_count = sorted_count};
        const char *name = other->components[i].name;
        struct component *component = (struct component *)component_named(&sorted, name);

        if (!component) {
            component = APPEND(model->components, model->component_count);
            component->name = xstrdup(name);
        }
        move_functions(component, &other->components[i], places);
    }
    free(places);
    component_model_free(other);
    component_model_sort(model);
}

bool component_model_load_all(struct component_model *model, const struct strings *paths,
                              struct error *error)
{
    bool ok = true;

    for (size_t i = 0; ok && i < paths->count; i++) {
        struct component_model next = {0};

        ok = component_model_load(&next, paths->items[i], error);
        component_model_merge(model, &next);
        if (model->platform_count > PLATFORM_LIMIT)
            ok = error_set(error,
                           "%s: found %zu platforms with the earlier files', expected at most %d",
                           paths->items[i], model->platform_count, PLATFORM_LIMIT);
    }
    if (!ok)
        component_model_free(model);
    return ok;
}
