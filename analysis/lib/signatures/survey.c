#include "analysis/lib/signatures/survey.h"
#include "analysis/lib/profile/clock.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/profile/subject.h"
#include "analysis/lib/signatures/distinguish.h"
#include "analysis/lib/signatures/predict.h"

static int compare_names(const void *left, const void *right, void *data)
{
    (void)data;
    return strcmp(((const struct signature *)left)->name, ((const struct signature *)right)->name);
}

static void sort_signatures(struct signature_set *set)
{
    for (size_t i = 0; i < set->signature_count; i++)
        set->signatures[i].name = signature_format(set, &set->signatures[i]);
    array_sort(set->signatures, set->signature_count, sizeof *set->signatures, compare_names, NULL);
}

static void measure(struct survey *survey)
{
    struct signature_set *set = &survey->set;

    matches_free(&survey->matches);
    matches_find(&survey->tree, set, &survey->matches);
    for (size_t i = 0; i < set->signature_count; i++)
        set->signatures[i].costs = matches_pool(&survey->matches, i, OCCURRENCES_SIGNIFICANT);
}

/* ---- The filter ---- */

static bool passes(const struct signature_set *set, const struct signature *signature,
                   const struct signature_filter *filter)
{
    const struct chain_function *last = signature_last_function(set, signature);
    bool is_named = filter->only.count == 0;

    for (size_t i = 0; i < filter->only.count; i++)
        is_named |= fnmatch(filter->only.items[i], last->name, 0) == 0 ||
                    fnmatch(filter->only.items[i], last->bare_name, 0) == 0;
    return is_named && !(filter->dropped_kinds & 1U << signature->kind) &&
           signature->costs.mean >= filter->min_mean;
}

/* Returns how many it dropped. */
static size_t apply_filter(struct signature_set *set, const struct signature_filter *filter)
{
    size_t count = set->signature_count;
    size_t *order = signatures_by_total(set);
    bool *is_kept = xcalloc(count, sizeof *is_kept);

    for (size_t i = 0, kept = 0; i < count && (filter->top == 0 || kept < filter->top); i++) {
        is_kept[order[i]] = passes(set, &set->signatures[order[i]], filter);
        kept += is_kept[order[i]];
    }
    set->signature_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_kept[i])
            set->signatures[set->signature_count++] = set->signatures[i];
        else
            signature_free(&set->signatures[i]);
    }
    free(is_kept);
    free(order);
    return count - set->signature_count;
}

/* ---- The list of functions ---- */

static void add_hidden_functions(struct survey *survey, const bool *is_on_gap)
{
    struct signature_set *set = &survey->set;

    for (size_t i = 0; i < survey->vocabulary.profile->function_count; i++) {
        if (!is_on_gap[i])
            continue;
        struct chain_function *function = APPEND(set->functions, set->function_count);
        *function = vocabulary_describe(&survey->vocabulary, i);
        function->is_hidden = true;
    }
}

static int compare_functions(const void *left, const void *right, void *data)
{
    const struct chain_function *functions = data;
    return strcmp(functions[*(const size_t *)left].name, functions[*(const size_t *)right].name);
}

/* Sorts them, and drops those that only a filtered signature named. */
static void tidy_functions(struct signature_set *set)
{
    struct chain_function *old = set->functions;
    size_t old_count = set->function_count;
    size_t *order = sorted_indexes(old_count, compare_functions, old);
    size_t *places = xcalloc(old_count, sizeof *places); /* at first, how often each is used */

    for (size_t i = 0; i < set->signature_count; i++)
        for (size_t j = 0; j < set->signatures[i].length; j++)
            places[set->signatures[i].links[j].function]++;
    set->functions = NULL;
    set->function_count = 0;
    for (const size_t *next = order; next < order + old_count; next++) {
        if (places[*next] == 0 && !old[*next].is_hidden) {
            chain_function_free(&old[*next]);
            continue;
        }
        places[*next] = set->function_count;
        *APPEND(set->functions, set->function_count) = old[*next];
    }
    for (size_t i = 0; i < set->signature_count; i++)
        for (size_t j = 0; j < set->signatures[i].length; j++)
            set->signatures[i].links[j].function = places[set->signatures[i].links[j].function];
    free(places);
    free(order);
    free(old);
}

/* ---- The whole ---- */

static struct signature_settings copy_settings(const struct signature_settings *settings)
{
    struct signature_settings copy = *settings;

    copy.hiding.patterns = (struct strings){0};
    for (size_t i = 0; i < settings->hiding.patterns.count; i++)
        strings_add(&copy.hiding.patterns, settings->hiding.patterns.items[i]);
    return copy;
}

static struct signature_run run_of(const struct profile *profile)
{
    enum clock_kind clock = clock_kind_of(profile->clock);
    bool has_exited = !profile->ended || strcmp(profile->ended, "exit") == 0;

    return (struct signature_run){
        .ended = has_exited ? NULL : xstrdup(profile->ended),
        .cpu_ns = clock_is_time(clock) ? profile->cpu_ns : 0,
        .probe_allowance = profile->probe_allowance,
        .queued_ns = profile->queued_ns,
        .has_queued_ns = profile->has_queued_ns,
    };
}

void survey_compute(const struct profile *profile, const struct signature_settings *settings,
                    const struct signature_filter *filter, struct survey *survey)
{
    struct signature_set *set = &survey->set;
    bool *is_on_gap = xcalloc(profile->function_count, sizeof *is_on_gap);

    *survey = (struct survey){.set = {.clock = xstrdup(profile->clock),
                                      .run = run_of(profile),
                                      .total = profile_total(profile),
                                      .settings = copy_settings(settings)}};
    provenance_merge(&survey->set.provenance, &profile->provenance);
    tree_build(profile, &set->settings, &survey->tree);
    vocabulary_build(&survey->tree, &survey->vocabulary);
    survey->undistinguished = distinguish(&survey->tree, &survey->vocabulary, set);
    sort_signatures(set);
    measure(survey);
    survey->filtered = apply_filter(set, filter);
    if (survey->filtered > 0)
        measure(survey);
    predict(&survey->matches, set, is_on_gap);
    add_hidden_functions(survey, is_on_gap);
    tidy_functions(set);
    free(is_on_gap);
}

/* ---- Pointing at a signature ---- */

static size_t costliest_occurrence(const struct profile *whole, const struct prefix *chain)
{
    size_t most = chain->occurrences[0];

    for (size_t i = 1; i < chain->occurrence_count; i++)
        if (whole->contexts[chain->occurrences[i]].total > whole->contexts[most].total)
            most = chain->occurrences[i];
    return most;
}

/* How many frames of the whole profile hold the last `length` visible ones of a path. */
static size_t count_frames(const struct visible *visible, size_t context, size_t length)
{
    size_t count = 0;

    for (; length > 0; context = visible->whole->contexts[context].parent, count++)
        length -= visible_image(visible, context) != NO_INDEX;
    return count;
}

char *survey_subject(const struct survey *survey, const struct signature *signature)
{
    static const char cut[] = "... > ";
    const struct visible *visible = &survey->tree.visible;
    struct named_profile named;

    if (signature->length == 1)
        return xstrdup(signature_last_function(&survey->set, signature)->name);

    size_t index = (size_t)(signature - survey->set.signatures);
    size_t context = costliest_occurrence(visible->whole, matches_of(&survey->matches, index));
    named_profile_make(visible->whole, &named);
    char *path = context_chain(&named, context, count_frames(visible, context, signature->length));
    char *subject = xstrdup(starts_with(path, cut) ? path + strlen(cut) : path);
    free(path);
    named_profile_free(&named);
    return subject;
}

void survey_free(struct survey *survey)
{
    matches_free(&survey->matches);
    vocabulary_free(&survey->vocabulary);
    tree_free(&survey->tree);
    signatures_free(&survey->set);
}
