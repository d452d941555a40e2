/* Compares two component models, by each figure's average a call. Only like is compared with like:
 * one function, on one platform, from one source. A model has no total, since its functions may
 * call each other. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/number.h"
#include "analysis/lib/diff/findings.h"
#include "analysis/lib/diff/kinds.h"
#include "analysis/lib/diff/model-noise.h"
#include "analysis/lib/diff/phrases.h"

enum {
    FIGURES_NAMED = 3
};

struct models {
    const struct component_model *sides[SIDE_COUNT];
    const struct diff_request *request;
    struct diff *diff;
    size_t *old_platforms;       /* for each of NEW's, its index in OLD or NO_INDEX */
    bool names_components;       /* there are several, so a function's name is not enough */
    bool names_platforms;        /* likewise */
    size_t unlike[FIGURE_COUNT]; /* how often the sides' sources differ */
    size_t lone_conditions;      /* NEW's, whose interval OLD lacks */
    size_t function_count;       /* that have a figure in the diff */
};

struct pair {
    const char *component;
    const struct provided_function *function; /* as NEW has it, if it does */
    const struct provided_function *sides[SIDE_COUNT];
};

bool read_model_side(const json_t *document, void *side, struct error *error)
{
    return component_model_read(side, document, NULL, error);
}

static const char *clock_of(const void *side)
{
    (void)side;
    return "mixed";
}

static void release(void *side)
{
    component_model_free(side);
}

/* The frequency may be that of the moment, so it is no part of this. */
static bool is_same_machine(const struct platform *old, const struct platform *new)
{
    return strcmp(old->cpu ? old->cpu : "", new->cpu ? new->cpu : "") == 0 &&
           memcmp(old->cache_bytes, new->cache_bytes, sizeof old->cache_bytes) == 0 &&
           old->line_bytes == new->line_bytes;
}

static bool is_on_same_machine(const struct models *models, size_t platform)
{
    return is_same_machine(&models->sides[OLD]->platforms[models->old_platforms[platform]].machine,
                           &models->sides[NEW]->platforms[platform].machine);
}

static void pair_platforms(struct models *models)
{
    const struct component_model *old = models->sides[OLD];
    const struct component_model *new = models->sides[NEW];
    const char *lone = "Only the %s file has the platform '" NAME "', so it was not compared.";

    models->old_platforms = xcalloc(new->platform_count, sizeof *models->old_platforms);
    models->names_platforms = old->platform_count > 1 || new->platform_count > 1;
    for (size_t i = 0; i < old->platform_count; i++)
        if (component_model_platform(new, old->platforms[i].name) == NO_INDEX)
            diff_warn(models->diff, lone, "old", old->platforms[i].name);
    for (size_t i = 0; i < new->platform_count; i++) {
        const char *name = new->platforms[i].name;
        models->old_platforms[i] = component_model_platform(old, name);
        if (models->old_platforms[i] == NO_INDEX)
            diff_warn(models->diff, lone, "new", name);
        else if (!is_on_same_machine(models, i))
            diff_warn(models->diff,
                      "The platform '" NAME "' has another CPU or other caches than it had, so "
                      "only the figures that repeat exactly were compared.",
                      name);
    }
}

/* "blur", or "filters: blur on board". The platform may be NULL. */
static char *label_of(const struct models *models, const char *component, const char *function,
                      const char *platform)
{
    bool has_platform = platform && models->names_platforms;

    return xformat("%s%s%s%s%s", models->names_components ? component : "",
                   models->names_components ? ": " : "", function, has_platform ? " on " : "",
                   has_platform ? platform : "");
}

static bool fails(const struct models *models, const struct diff_figure *figure)
{
    /* Cycles an instruction rise when instructions are saved. */
    return figure->change == CHANGE_GREW && figure->id != FIGURE_CPI &&
           is_over(figure->growth, models->request->fail_over);
}

static enum diff_level level_of(const struct models *models, const struct diff_figure *figure)
{
    if (fails(models, figure))
        return LEVEL_FAILURE;
    if (!diff_figure_changed(figure) || figure->id == FIGURE_CPI)
        return LEVEL_NOTE;
    return figure->change == CHANGE_GREW ? LEVEL_WORSE : LEVEL_BETTER;
}

/* One finding for the figures at this level, of those from `first` on. */
static void report_level(const struct models *models, size_t first, enum diff_level level,
                         const char *file)
{
    struct diff *diff = models->diff;
    const struct diff_figure *lead = NULL;
    struct text text = {0};
    size_t count = 0;

    for (size_t i = first; i < diff->figure_count; i++) {
        const struct diff_figure *figure = &diff->figures[i];
        if (level_of(models, figure) != level || count++ >= FIGURES_NAMED)
            continue;
        lead = lead ? lead : figure;
        text_format(&text, "%s%s %s -> %s (%s)", count > 1 ? ", " : "",
                    figure_kinds[figure->id].name, phrase_figure(figure, OLD).text,
                    phrase_figure(figure, NEW).text, phrase_growth(figure->growth).text);
    }
    if (!lead)
        return;
    if (count > FIGURES_NAMED)
        text_format(&text, " and %zu more", count - FIGURES_NAMED);
    if (level == LEVEL_FAILURE)
        text_format(&text, ", over the limit of %g%%", 100 * models->request->fail_over);

    struct diff_finding *finding =
        finding_add(diff, level == LEVEL_FAILURE ? RULE_FAIL_OVER : RULE_USAGE, level, lead->label,
                    "a call's %s", text.data);
    finding_place(finding, file, 0);
    finding_values(finding, lead->avg[OLD], lead->avg[NEW]);
    free(text.data);
}

static void report_levels(const struct models *models, size_t first, const char *file)
{
    for (enum diff_level level = 0; level < LEVEL_NOTE; level++)
        report_level(models, first, level, file);
}

static double growth_of(const struct call_usage *const usages[SIDE_COUNT], enum figure_id id)
{
    double old = usages[OLD]->figures[id].avg;
    double new = usages[NEW]->figures[id].avg;

    return old == new ? 0 : (new - old) / old;
}

static struct diff_figure *add_figure(const struct models *models, const struct pair *pair,
                                      const char *platform,
                                      const struct call_usage *const usages[SIDE_COUNT],
                                      enum figure_id id)
{
    struct diff *diff = models->diff;
    struct diff_figure *figure = APPEND(diff->figures, diff->figure_count);
    const char *function = pair->function->name;

    *figure = (struct diff_figure){
        .label = label_of(models, pair->component, function, platform),
        .component = xstrdup(pair->component),
        .function = xstrdup(function),
        .platform = xstrdup(platform),
        .id = id,
        .source = usages[NEW]->figures[id].source,
        .change = figure_change(usages, id, models->request->drift),
        .growth = growth_of(usages, id),
    };
    for (enum diff_side side = OLD; side < SIDE_COUNT; side++) {
        figure->avg[side] = usages[side]->figures[id].avg;
        figure->min[side] = usages[side]->figures[id].min;
        figure->max[side] = usages[side]->figures[id].max;
    }
    diff->is_exact &= figure->change != CHANGE_UNSURE;
    return figure;
}

static void compare_usages(struct models *models, const struct pair *pair, size_t platform,
                           const struct call_usage *const usages[SIDE_COUNT])
{
    const char *name = models->sides[NEW]->platforms[platform].name;
    bool is_same = is_on_same_machine(models, platform);
    size_t first = models->diff->figure_count;

    for (enum figure_id id = 0; id < FIGURE_COUNT; id++) {
        enum figure_source source = usages[NEW]->figures[id].source;
        if (source != usages[OLD]->figures[id].source)
            models->unlike[id]++;
        else if (source && (is_same || figure_repeats(id, source)))
            add_figure(models, pair, name, usages, id);
    }
    report_levels(models, first, pair->function->file);
}

/* Only an exact figure is compared, and only if the average of all calls does not say as much. */
static bool tells_more(const struct models *models, const struct call_usage *const part[SIDE_COUNT],
                       const struct call_usage *const whole[SIDE_COUNT], enum figure_id id)
{
    const struct call_figure *old = &part[OLD]->figures[id], *new = &part[NEW]->figures[id];
    double limit = models->request->fail_over;

    if (old->source != new->source || !figure_repeats(id, new->source))
        return false;
    /* With a caution it may be of a sample, which changes with the choice of functions. */
    if (new->source == SOURCE_SIMULATED &&
        (whole[OLD]->figures[id].reason || whole[NEW]->figures[id].reason))
        return false;
    enum change change = figure_change(part, id, models->request->drift);
    if (change != CHANGE_GREW && change != CHANGE_SHRANK)
        return false;
    return change != figure_change(whole, id, models->request->drift) ||
           (is_over(growth_of(part, id), limit) && !is_over(growth_of(whole, id), limit));
}

static void place_in_condition(struct diff_figure *figure, const struct condition *condition)
{
    char *label = figure->label;

    figure->parameter = xstrdup(condition->parameter);
    figure->from = condition->from;
    figure->upto = condition->upto;
    figure->label = condition->from == condition->upto
                        ? xformat("%s with %s=%.15g", label, condition->parameter, condition->from)
                        : xformat("%s with %s=%.15g..%.15g", label, condition->parameter,
                                  condition->from, condition->upto);
    free(label);
}

static size_t *condition_slot(struct map *indexes, const struct condition *condition)
{
    char *key = xformat("%a %a %s", condition->from, condition->upto, condition->parameter);
    size_t *slot = map_at(indexes, key, strlen(key));

    free(key);
    return slot;
}

static void compare_conditions(struct models *models, const struct pair *pair, const char *platform,
                               const struct measurement *old, const struct measurement *new)
{
    const struct call_usage *whole[] = {&old->usage, &new->usage};
    struct map indexes = {0};

    for (size_t i = 0; i < old->condition_count; i++)
        *condition_slot(&indexes, &old->conditions[i]) = i;
    for (size_t i = 0; i < new->condition_count; i++) {
        const struct condition *condition = &new->conditions[i];
        size_t index = *condition_slot(&indexes, condition);
        size_t first = models->diff->figure_count;

        if (index == NO_INDEX) {
            models->lone_conditions++;
            continue;
        }
        const struct call_usage *part[] = {&old->conditions[index].usage, &condition->usage};
        for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
            if (tells_more(models, part, whole, id))
                place_in_condition(add_figure(models, pair, platform, part, id), condition);
        report_levels(models, first, pair->function->file);
    }
    map_free(&indexes);
}

static struct diff_finding *report(const struct models *models, const struct pair *pair,
                                   const char *platform, enum rule rule, enum diff_level level,
                                   const char *message)
{
    char *label = label_of(models, pair->component, pair->function->name, platform);
    struct diff_finding *finding = finding_add(models->diff, rule, level, label, "%s", message);

    finding_place(finding, pair->function->file, 0);
    free(label);
    return finding;
}

static void compare_on(struct models *models, const struct pair *pair, size_t platform)
{
    const struct measurement *old =
        measurement_on(pair->sides[OLD], models->old_platforms[platform]);
    const struct measurement *new = measurement_on(pair->sides[NEW], platform);
    const char *name = models->sides[NEW]->platforms[platform].name;

    if (old && new) {
        compare_usages(models, pair, platform,
                       (const struct call_usage *[]){&old->usage, &new->usage});
        compare_conditions(models, pair, name, old, new);
    } else if (old || new) {
        report(models, pair, name, RULE_INTERFACE, old ? LEVEL_WORSE : LEVEL_NOTE,
               old ? "is no longer called" : "is now called");
    }
    if (!old || !new || old->usage.calls == new->usage.calls)
        return;

    double calls[] = {(double)old->usage.calls, (double)new->usage.calls};
    char *message = xformat("%s calls, so its averages may be of other inputs",
                            phrase_counts(calls[OLD], calls[NEW]).text);
    finding_values(report(models, pair, name, RULE_CALLS, LEVEL_NOTE, message), calls[OLD],
                   calls[NEW]);
    free(message);
}

static void compare_function(struct models *models, const struct pair *pair)
{
    size_t first = models->diff->figure_count;

    for (size_t i = 0; i < models->sides[NEW]->platform_count; i++)
        if (models->old_platforms[i] != NO_INDEX)
            compare_on(models, pair, i);
    models->function_count += models->diff->figure_count > first;
}

/* From NEW it compares and finds what was added; from OLD it finds what was removed. */
static void visit_component(struct models *models, enum diff_side side,
                            const struct component *component)
{
    const struct component *other = component_named(models->sides[!side], component->name);

    for (size_t i = 0; i < component->function_count; i++) {
        struct pair pair = {.component = component->name, .function = &component->functions[i]};
        pair.sides[side] = pair.function;
        pair.sides[!side] = other ? component_function(other, pair.function->name) : NULL;
        if (!pair.sides[!side])
            report(models, &pair, NULL, RULE_INTERFACE, side == OLD ? LEVEL_WORSE : LEVEL_NOTE,
                   side == OLD ? "was removed" : "was added");
        else if (side == NEW)
            compare_function(models, &pair);
    }
}

static void warn_of_sources(const struct models *models)
{
    struct text names = {0};

    for (enum figure_id id = 0; id < FIGURE_COUNT; id++)
        if (models->unlike[id])
            text_add_item(&names, figure_kinds[id].name);
    if (names.length)
        diff_warn(models->diff,
                  "These were not compared where one file lacks them or has them from another "
                  "source: %s.",
                  names.data);
    free(names.data);
}

static char *summarise(const struct models *models)
{
    const struct diff *diff = models->diff;
    size_t counts[CHANGE_COUNT] = {0};

    if (diff->figure_count == 0)
        return xstrdup("No figure could be compared");
    for (size_t i = 0; i < diff->figure_count; i++)
        counts[diff->figures[i].change]++;
    return xformat("%s figure%s of %s function%s: %s grew, %s shrank, %s within the noise",
                   phrase_count((double)diff->figure_count).text, plural(diff->figure_count),
                   phrase_count((double)models->function_count).text,
                   plural(models->function_count), phrase_count((double)counts[CHANGE_GREW]).text,
                   phrase_count((double)counts[CHANGE_SHRANK]).text,
                   phrase_count((double)counts[CHANGE_UNSURE]).text);
}

static bool has_several_components(const struct component_model *old,
                                   const struct component_model *new)
{
    return old->component_count != 1 || new->component_count != 1 ||
           strcmp(old->components->name, new->components->name) != 0;
}

static void compare(const void *old, const void *new, const struct diff_request *request,
                    struct diff *diff)
{
    struct models models = {
        {old, new}, request, diff, .names_components = has_several_components(old, new)};

    diff->is_exact = true;
    diff->whole.change = CHANGE_UNSURE;
    diff->whole.growth = diff->whole.sides[OLD].total = diff->whole.sides[NEW].total = NAN;
    pair_platforms(&models);
    for (enum diff_side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < models.sides[side]->component_count; i++)
            visit_component(&models, side, &models.sides[side]->components[i]);
    warn_of_sources(&models);
    if (models.lone_conditions)
        diff_warn(diff,
                  "Conditions that the old file lacks were not compared: %zu. `qosprof model "
                  "--intervals` fixes their bounds.",
                  models.lone_conditions);
    diff->summary = summarise(&models);
    if (diff->figure_count == 0 && (!isnan(request->fail_over) || request->fail_on))
        finding_add(diff, RULE_UNCHECKED, LEVEL_FAILURE, "model",
                    "no function was measured on one platform in both files; `qosprof model "
                    "--platform` gives two machines one name");
    free(models.old_platforms);
}

const struct diff_family model_family = {
    .name = "model",
    .size = sizeof(struct component_model),
    .rules = 1U << RULE_USAGE | 1U << RULE_INTERFACE,
    .clock = clock_of,
    .compare = compare,
    .release = release,
};
