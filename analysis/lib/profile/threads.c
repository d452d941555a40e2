#include "analysis/lib/profile/threads.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/text.h"
#include "analysis/lib/profile/merge.h"
#include "runtime/common/table.h"
#include "runtime/common/text.h"

const char *const thread_kind_names[THREAD_KIND_COUNT] = {
    [THREAD_MAIN] = "main", [THREAD_OTHER] = "thread", [THREAD_POOL] = "others"};

/* A thread with what it is sorted by. */
struct ranked {
    struct profile_thread thread;
    uint64_t total;
    uint64_t fingerprint;
};

/* Tells apart threads of equal cost, whatever the order of their arrays and their line numbers. */
static uint64_t fingerprint(const struct profile *calls)
{
    uint64_t sum = 0;

    for (size_t i = 0; i < calls->context_count; i++) {
        const struct profile_context *context = &calls->contexts[i];
        uint64_t hash = hash_text(calls->functions[context->function].name);
        sum += hash_mix(hash_mix(hash + context->calls.count) + context->total);
    }
    for (size_t i = 0; i < calls->region_count; i++)
        sum += hash_mix(hash_text(calls->regions[i].name) + calls->regions[i].total);
    return sum;
}

static int compare_costs(const void *left, const void *right, void *data)
{
    const struct ranked *a = left;
    const struct ranked *b = right;
    int order = COMPARE(a->thread.kind == THREAD_POOL, b->thread.kind == THREAD_POOL);

    (void)data;
    if (!order)
        order = COMPARE(b->total, a->total);
    if (!order)
        order = COMPARE(a->fingerprint, b->fingerprint);
    if (!order)
        order = COMPARE(a->thread.kind, b->thread.kind);
    return order ? order : strcmp(a->thread.name, b->thread.name);
}

static int compare_names(const void *left, const void *right, void *data)
{
    const struct profile_thread *a = &((const struct ranked *)left)->thread;
    const struct profile_thread *b = &((const struct ranked *)right)->thread;
    int order = a->kind != b->kind ? COMPARE(a->kind, b->kind) : strverscmp(a->name, b->name);

    return order ? order : compare_costs(left, right, data);
}

static void sort_by(struct profile *profile, int (*compare)(const void *, const void *, void *))
{
    struct ranked *ranked = xcalloc(profile->thread_count, sizeof *ranked);

    for (size_t i = 0; i < profile->thread_count; i++) {
        const struct profile_thread *thread = &profile->by_thread[i];
        ranked[i] =
            (struct ranked){*thread, profile_total(&thread->calls), fingerprint(&thread->calls)};
    }
    array_sort(ranked, profile->thread_count, sizeof *ranked, compare, NULL);
    for (size_t i = 0; i < profile->thread_count; i++)
        profile->by_thread[i] = ranked[i].thread;
    free(ranked);
}

void threads_sort(struct profile *profile)
{
    sort_by(profile, compare_names);
}

/* A profile of the first release may hold many threads, and not say which did what. */
static enum thread_kind kind_of_whole(const struct profile *profile)
{
    if (profile->threads > 1 || profile->processes > 1)
        return THREAD_POOL;
    for (size_t i = 0; i < profile->context_count; i++)
        if (profile->contexts[i].parent == NO_INDEX &&
            strcmp(profile->functions[profile->contexts[i].function].name, "main") == 0)
            return THREAD_MAIN;
    return THREAD_OTHER;
}

static bool add_calls(struct profile_thread *thread, const struct profile *calls,
                      const size_t *loops, size_t loop_count)
{
    add_saturating(&thread->calls.threads, calls->threads);
    return merge_calls(&thread->calls, calls, loops, loop_count) &&
           thread->calls.threads <= INT64_MAX;
}

static bool add_thread(struct profile *profile, enum thread_kind kind, const char *name,
                       const struct profile *calls, const size_t *loops)
{
    struct profile_thread *thread = APPEND(profile->by_thread, profile->thread_count);

    thread->kind = kind;
    thread->name = xstrdup(name);
    return add_calls(thread, calls, loops, profile->loop_count);
}

static bool add_whole(struct profile *profile, const struct profile *whole, const size_t *loops)
{
    if (whole->thread_count > 0 || (whole->context_count == 0 && whole->region_count == 0))
        return true;
    return add_thread(profile, kind_of_whole(whole), whole->thread_name ? whole->thread_name : "",
                      whole, loops);
}

void threads_complete(struct profile *profile)
{
    add_whole(profile, profile, NULL);
}

/* Leaves the sum in the first thread and frees the others. By halves, as profile_load_all does. */
static bool pool(struct profile_thread *threads, size_t count, size_t loop_count)
{
    if (count < 2)
        return true;

    size_t half = count / 2;
    bool ok = pool(threads, half, loop_count);
    ok &= pool(threads + half, count - half, loop_count);
    ok &= add_calls(threads, &threads[half].calls, NULL, loop_count);
    thread_free(&threads[half]);
    return ok;
}

static bool pool_cheapest(struct profile *profile)
{
    size_t kept = 0;
    size_t contexts = 0;

    sort_by(profile, compare_costs);
    for (; kept < profile->thread_count && kept < MERGED_THREAD_LIMIT; kept++) {
        contexts += profile->by_thread[kept].calls.context_count;
        if (profile->by_thread[kept].kind == THREAD_POOL || contexts > MERGED_THREAD_CONTEXT_LIMIT)
            break;
    }
    if (kept == profile->thread_count)
        return true;

    struct profile_thread *rest = &profile->by_thread[kept];
    bool ok = pool(rest, profile->thread_count - kept, profile->loop_count);
    rest->kind = THREAD_POOL;
    rest->name[0] = '\0';
    profile->thread_count = kept + 1;
    return ok;
}

bool merge_threads(struct profile *profile, const struct profile *other, const size_t *loops)
{
    bool ok = true;

    if (profile->processes > 0) {
        threads_complete(profile);
        ok = add_whole(profile, other, loops);
    }
    for (size_t i = 0; i < other->thread_count; i++) {
        const struct profile_thread *thread = &other->by_thread[i];
        ok &= add_thread(profile, thread->kind, thread->name, &thread->calls, loops);
    }
    if (profile->processes > 0)
        ok &= pool_cheapest(profile);
    threads_sort(profile);
    return ok;
}

static bool is_picked(const struct profile *profile, size_t index, const char *selector)
{
    const struct profile_thread *thread = &profile->by_thread[index];
    uint64_t number;

    if (span_to_number(span_of(selector), 10, &number) && number - 1 < profile->thread_count)
        return number - 1 == index;
    return strcmp(selector, thread->name) == 0 ||
           strcmp(selector, thread_kind_names[thread->kind]) == 0;
}

bool threads_pick(const struct profile *profile, const char *selector, struct profile_thread *sum,
                  struct error *error)
{
    size_t picked = 0;

    *sum = (struct profile_thread){.kind = THREAD_POOL, .name = xstrdup(selector)};
    for (size_t i = 0; i < profile->thread_count; i++) {
        if (!is_picked(profile, i, selector))
            continue;
        picked++;
        if (!add_calls(sum, &profile->by_thread[i].calls, NULL, profile->loop_count))
            return error_set(error, "the threads' counts add up to 2^63 or more");
    }
    return picked > 0 ||
           error_set(error,
                     "found no thread '%s', expected a number, name or kind of the %zu that "
                     "--by-thread lists",
                     selector, profile->thread_count);
}
