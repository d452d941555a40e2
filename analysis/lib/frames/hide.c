#include "analysis/lib/frames/hide.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "analysis/lib/base/map.h"

static const char *const library_patterns[] = {
    "std::*",         "__gnu_*::*",           "__cxxabiv1::*",  "__pstl::*",
    "/usr/include/*", "/usr/local/include/*", "/usr/lib/gcc/*",
};

/* Where a context's callees hang: under itself, or where it was itself called if it is hidden. */
struct anchor {
    size_t context;               /* a visible one, or NO_INDEX */
    const struct call_site *site; /* NULL if each callee keeps its own */
};

struct hider {
    struct visible *visible;
    struct anchor *anchors; /* one for each context of the whole */
    struct map calls;
};

static bool matches(const char *pattern, const struct profile_function *function)
{
    return fnmatch(pattern, function->name, 0) == 0 || fnmatch(pattern, function->file, 0) == 0 ||
           fnmatch(pattern, base_name(function->file), 0) == 0;
}

bool hiding_covers(const struct hiding *hiding, const struct profile_function *function)
{
    for (size_t i = 0; hiding->library && i < COUNT_OF(library_patterns); i++)
        if (matches(library_patterns[i], function))
            return true;
    for (size_t i = 0; i < hiding->patterns.count; i++)
        if (matches(hiding->patterns.items[i], function))
            return true;
    return false;
}

/* The visible caller and site of a call that context `from` of the whole makes at `site`. */
static struct anchor resolve(const struct hider *hider, size_t from, const struct call_site *site)
{
    static const struct call_site nowhere = {.loop = NO_INDEX};
    struct anchor anchor =
        from == NO_INDEX ? (struct anchor){NO_INDEX, NULL} : hider->anchors[from];

    if (!anchor.site)
        anchor.site = anchor.context == NO_INDEX ? &nowhere : site;
    return anchor;
}

static size_t *call_slot(struct map *calls, struct anchor from, size_t to)
{
    uint64_t key[] = {from.context,   to, from.site->line, from.site->column, from.site->detail,
                      from.site->loop};
    return map_at(calls, key, sizeof key);
}

static void add_run(struct profile_context *context, const struct loop_run *term)
{
    size_t i = 0;
    while (i < context->run_count && context->runs[i].loop != term->loop)
        i++;
    struct loop_run *run =
        i < context->run_count ? &context->runs[i] : APPEND(context->runs, context->run_count);

    run->loop = term->loop;
    add_saturating(&run->invocations, term->invocations);
    add_saturating(&run->iterations, term->iterations);
    add_saturating(&run->skipped, term->skipped);
    add_saturating(&run->total, term->total);
    run->is_estimated |= term->is_estimated;
}

static size_t add_visible(struct hider *hider, struct anchor from,
                          const struct profile_context *original)
{
    struct profile *profile = &hider->visible->profile;
    size_t *index = call_slot(&hider->calls, from, original->function);

    if (*index == NO_INDEX) {
        *index = profile->context_count;
        *APPEND(profile->contexts, profile->context_count) = (struct profile_context){
            .parent = from.context, .function = original->function, .site = *from.site};
    }
    struct profile_context *context = &profile->contexts[*index];
    moments_merge(&context->calls, &original->calls);
    distribution_merge(&context->spread, &original->spread);
    add_saturating(&context->total, original->total);
    add_saturating(&context->self, original->self);
    context->is_estimated |= original->is_estimated;
    for (size_t i = 0; i < original->run_count; i++)
        add_run(context, &original->runs[i]);
    return *index;
}

static void add_contexts(struct hider *hider, const bool *is_hidden)
{
    struct visible *visible = hider->visible;

    for (size_t i = 0; i < visible->whole->context_count; i++) {
        const struct profile_context *original = &visible->whole->contexts[i];
        struct anchor from = resolve(hider, original->parent, &original->site);
        if (!is_hidden[original->function]) {
            visible->images[i] = add_visible(hider, from, original);
            hider->anchors[i] = (struct anchor){visible->images[i], NULL};
            continue;
        }
        visible->images[i] = NO_INDEX;
        hider->anchors[i] = from;
        if (from.context != NO_INDEX)
            add_saturating(&visible->profile.contexts[from.context].self, original->self);
    }
    map_free(&hider->calls);
}

static void add_recursions(struct hider *hider)
{
    struct visible *visible = hider->visible;
    struct profile *profile = &visible->profile;

    for (size_t i = 0; i < visible->whole->recursion_count; i++) {
        const struct profile_recursion *call = &visible->whole->recursions[i];
        struct anchor from = resolve(hider, call->from, &call->site);
        size_t to = visible->images[call->to];
        size_t *index = call_slot(&hider->calls, from, to);
        if (to == NO_INDEX && from.context != hider->anchors[call->to].context)
            visible->reentered = &profile->functions[visible->whole->contexts[call->to].function];
        if (to == NO_INDEX || from.context == NO_INDEX || *index != NO_INDEX)
            continue;
        *index = i;
        *APPEND(profile->recursions, profile->recursion_count) =
            (struct profile_recursion){from.context, to, *from.site};
    }
    map_free(&hider->calls);
}

static void rebuild(struct visible *visible, const bool *is_hidden)
{
    size_t count = visible->whole->context_count;
    struct hider hider = {.visible = visible, .anchors = xcalloc(count, sizeof *hider.anchors)};

    visible->images = xcalloc(count, sizeof *visible->images);
    visible->profile.contexts = NULL;
    visible->profile.context_count = 0;
    visible->profile.recursions = NULL;
    visible->profile.recursion_count = 0;
    add_contexts(&hider, is_hidden);
    add_recursions(&hider);
    free(hider.anchors);
}

void visible_compute(const struct profile *whole, const struct hiding *hiding,
                     struct visible *visible)
{
    bool *is_hidden = xcalloc(whole->function_count, sizeof *is_hidden);
    bool hides_any = false;

    *visible = (struct visible){.profile = *whole, .whole = whole};
    visible->profile.by_thread = NULL;
    visible->profile.thread_count = 0;
    for (size_t i = 0; i < whole->function_count; i++) {
        is_hidden[i] = hiding_covers(hiding, &whole->functions[i]);
        hides_any |= is_hidden[i];
    }
    if (hides_any)
        rebuild(visible, is_hidden);
    free(is_hidden);
}

size_t visible_image(const struct visible *visible, size_t context)
{
    return visible->images ? visible->images[context] : context;
}

void visible_free(struct visible *visible)
{
    if (visible->images) {
        for (size_t i = 0; i < visible->profile.context_count; i++) {
            free(visible->profile.contexts[i].spread.buckets);
            free(visible->profile.contexts[i].runs);
        }
        free(visible->profile.contexts);
        free(visible->profile.recursions);
        free(visible->images);
    }
    *visible = (struct visible){0};
}
