#include "analysis/lib/profile/sites.h"

#include <stdlib.h>

struct call {
    size_t caller; /* a function, or NO_INDEX for a root */
    size_t callee;
    const struct call_site *site;
    uint32_t loop_ordinal; /* unlike the loop's index, the same in whatever order profiles merge */
    size_t context;        /* NO_INDEX for a recursive call */
};

static int compare_pairs(const struct call *a, const struct call *b)
{
    return a->caller != b->caller ? COMPARE(a->caller, b->caller) : COMPARE(a->callee, b->callee);
}

static int compare_places(const struct call *a, const struct call *b)
{
    if (a->site->line != b->site->line)
        return COMPARE(a->site->line, b->site->line);
    if (a->site->column != b->site->column)
        return COMPARE(a->site->column, b->site->column);
    if (a->site->detail != b->site->detail)
        return COMPARE(a->site->detail, b->site->detail);
    return COMPARE(a->loop_ordinal, b->loop_ordinal);
}

static int compare_calls(const void *a, const void *b, void *data)
{
    (void)data;
    int order = compare_pairs(a, b);
    return order ? order : compare_places(a, b);
}

static struct call make_call(const struct profile *profile, size_t from, size_t to,
                             const struct call_site *site, size_t context)
{
    return (struct call){
        .caller = from == NO_INDEX ? NO_INDEX : profile->contexts[from].function,
        .callee = profile->contexts[to].function,
        .site = site,
        .loop_ordinal = site->loop == NO_INDEX ? 0 : profile->loops[site->loop].ordinal,
        .context = context,
    };
}

/* Numbers the calls of the first one's pair of functions, and returns how many those are. */
static size_t number_pair(const struct call *calls, size_t count, struct site_number *numbers)
{
    size_t length = 0;
    size_t ordinal = 0;

    for (; length < count && compare_pairs(calls, &calls[length]) == 0; length++) {
        ordinal += length == 0 || compare_places(&calls[length - 1], &calls[length]) != 0;
        if (calls[length].context != NO_INDEX)
            numbers[calls[length].context].ordinal = ordinal;
    }
    for (size_t i = 0; i < length; i++)
        if (calls[i].context != NO_INDEX)
            numbers[calls[i].context].count = ordinal;
    return length;
}

struct site_number *sites_number(const struct profile *profile)
{
    struct site_number *numbers = xcalloc(profile->context_count, sizeof *numbers);
    struct call *calls = xcalloc(profile->context_count + profile->recursion_count, sizeof *calls);
    size_t count = 0;

    for (size_t i = 0; i < profile->context_count; i++) {
        const struct profile_context *context = &profile->contexts[i];
        calls[count++] = make_call(profile, context->parent, i, &context->site, i);
    }
    for (size_t i = 0; i < profile->recursion_count; i++) {
        const struct profile_recursion *call = &profile->recursions[i];
        calls[count++] = make_call(profile, call->from, call->to, &call->site, NO_INDEX);
    }
    array_sort(calls, count, sizeof *calls, compare_calls, NULL);
    for (size_t done = 0; done < count;)
        done += number_pair(calls + done, count - done, numbers);
    free(calls);
    return numbers;
}
