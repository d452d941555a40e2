#include "analysis/lib/import/partners.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/import/field-list.h"

#define NAMESAKE_SEARCH_LIMIT 1024

struct opened {
    struct import_step begin; /* it owns the id and the fields */
    int64_t turn;
    struct opened *outer;
    struct opened *inner;
    struct opened *outer_namesake; /* which takes its place in the tree again */
};

static int compare_identities(const void *a, const void *b)
{
    const struct import_step *left = a;
    const struct import_step *right = b;

    if (left->key.name != right->key.name)
        return COMPARE(left->key.name, right->key.name);
    if (left->key.kind != right->key.kind)
        return COMPARE(left->key.kind, right->key.kind);
    if (left->id.length != right->id.length)
        return COMPARE(left->id.length, right->id.length);
    if (left->id.length == 0)
        return COMPARE(left->key.thread, right->key.thread);
    return memcmp(left->id.text, right->id.text, left->id.length);
}

static struct opened **stack_of(struct partners *partners, struct series_key key)
{
    size_t index = 2 * (size_t)(uint32_t)(key.thread + 1) + (key.kind == EVENT_REGION);

    while (partners->stack_count <= index)
        (void)APPEND(partners->stacks, partners->stack_count);
    return &partners->stacks[index];
}

static void open_span(struct partners *partners, const struct import_step *begin)
{
    struct opened **innermost = stack_of(partners, begin->key);
    struct opened *span = xcalloc(1, sizeof *span);

    *span = (struct opened){
        .begin = *begin, .turn = trace_take_turn(partners->writer), .outer = *innermost};
    span->begin.id.text =
        begin->id.length ? memcpy(xcalloc(begin->id.length, 1), begin->id.text, begin->id.length)
                         : NULL;
    span->begin.event.fields = copy_or_null(begin->event.fields);
    if (span->outer)
        span->outer->inner = span;
    *innermost = span;

    struct opened **latest = checked(tsearch(span, &partners->tree, compare_identities));
    if (*latest != span)
        span->outer_namesake = *latest;
    *latest = span;
    partners->open_count++;
}

/* It is the latest of its identity. */
static void forget(struct partners *partners, struct opened *span)
{
    if (span->outer_namesake)
        *(struct opened **)tfind(span, &partners->tree, compare_identities) = span->outer_namesake;
    else
        tdelete(span, &partners->tree, compare_identities);
    if (span->outer)
        span->outer->inner = span->inner;
    *(span->inner ? &span->inner->outer : stack_of(partners, span->begin.key)) = span->outer;
    free((char *)span->begin.id.text);
    free((char *)span->begin.event.fields);
    free(span);
    partners->open_count--;
}

static void write_span(struct partners *partners, const struct opened *span,
                       const struct event *end)
{
    const struct import_step *begin = &span->begin;
    struct event event = begin->event;
    char *merged =
        event.fields && end->fields ? field_lists_merged(event.fields, end->fields) : NULL;

    event.duration_ns = end->start_ns - event.start_ns;
    event.flags |= end->flags;
    event.fields = merged ? merged : event.fields ? event.fields : end->fields;
    if (isnan(event.value))
        event.value = end->value;
    trace_add_in_turn(partners->writer, begin->key, &event, begin->place, span->turn);
    free(merged);
}

static void report(struct partners *partners, const struct import_step *step, const char *what)
{
    trace_problem(partners->writer, PROBLEM_UNMATCHED, step->place, "'%.200s' %s",
                  trace_name_text(partners->writer, step->key.name), what);
}

static void cut_off(struct partners *partners, struct opened *span, int64_t end_ns,
                    const char *what)
{
    struct event end = {.start_ns = end_ns, .value = NAN, .flags = EVENT_NO_END};

    report(partners, &span->begin, span->begin.is_guess ? "begins and has no end" : what);
    if (!span->begin.is_guess)
        write_span(partners, span, &end);
    forget(partners, span);
}

/* In a table without threads, each CPU may have a span of this name open, such as `idle`. */
static void prefer_cpu(struct opened **latest, int32_t cpu)
{
    struct opened **link = latest;

    for (int i = 0; *link && (*link)->begin.key.cpu != cpu && i < NAMESAKE_SEARCH_LIMIT; i++)
        link = &(*link)->outer_namesake;

    struct opened *span = *link;
    if (span && span != *latest && span->begin.key.cpu == cpu) {
        *link = span->outer_namesake;
        span->outer_namesake = *latest;
        *latest = span;
    }
}

/* Only calls that overlapped are exported with an id. Different CPUs' do not share a stack. */
static bool is_crossed(const struct opened *span)
{
    struct series_key key = span->begin.key;
    const struct opened *inner = span->inner;

    for (int i = 0; inner && key.thread == NO_THREAD && key.cpu != NO_NUMBER &&
                    inner->begin.key.cpu != key.cpu && i < NAMESAKE_SEARCH_LIMIT;
         i++)
        inner = inner->inner;
    return key.kind == EVENT_CALL && (inner || span->begin.id.length);
}

static void close_span(struct partners *partners, const struct import_step *end)
{
    struct opened **innermost = stack_of(partners, end->key);
    struct opened **found =
        end->key.name == ANY_NAME ? innermost : tfind(end, &partners->tree, compare_identities);

    if (found && found != innermost && end->may_overlap && end->key.thread == NO_THREAD)
        prefer_cpu(found, end->key.cpu);

    struct opened *span = found ? *found : NULL;
    if (!span && end->is_guess)
        report(partners, end, "ends and has no begin");
    else if (!span)
        trace_end(partners->writer, end->key, end->event.start_ns, 0, end->place);
    if (!span)
        return;
    while (end->key.kind == EVENT_CALL && !end->may_overlap && !end->id.length && span->inner)
        cut_off(partners, *stack_of(partners, end->key), end->event.start_ns,
                "begins and has no end; it is taken to end with its caller");
    partners->has_crossing |= is_crossed(span);
    write_span(partners, span, &end->event);
    forget(partners, span);
}

bool partners_add(struct partners *partners, const struct import_step *step)
{
    if (step->type == STEP_BEGIN && step->is_guess &&
        partners->open_count >= PARTNERS_OPEN_LIMIT / 2)
        report(partners, step, "begins while too many others are open, so it is not paired");
    else if (step->type == STEP_BEGIN)
        open_span(partners, step);
    else
        close_span(partners, step);
    return partners->open_count <= PARTNERS_OPEN_LIMIT;
}

/* A namesake with an id may be on another thread's stack. */
static struct opened *latest_like(struct partners *partners, const struct opened *span)
{
    return *(struct opened **)tfind(span, &partners->tree, compare_identities);
}

void partners_finish(struct partners *partners, int64_t end_ns)
{
    for (size_t i = 0; i < partners->stack_count; i++)
        while (partners->stacks[i])
            cut_off(partners, latest_like(partners, partners->stacks[i]), end_ns,
                    "begins and has no end; it is taken to end with the trace");
    free(partners->stacks);
}
