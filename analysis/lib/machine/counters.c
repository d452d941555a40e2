#include "analysis/lib/machine/counters.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/lib/base/alloc.h"
#include "runtime/common/papi-library.h"

/* The first event that counts is taken. */
static const struct {
    const char *metric;
    const char *events[2];
} table[] = {
    {"instructions", {"PAPI_TOT_INS", "perf::INSTRUCTIONS"}},
    {"cycles", {"PAPI_TOT_CYC", "perf::CYCLES"}},
    {"l1_misses", {"PAPI_L1_TCM", "PAPI_L1_DCM"}},
    {"l2_misses", {"PAPI_L2_TCM", "PAPI_L2_DCM"}},
    {"l3_misses", {"PAPI_L3_TCM", "PAPI_L3_DCM"}},
    {"l1_writes", {"PAPI_L1_TCW", "PAPI_L1_DCW"}},
    {"l2_writes", {"PAPI_L2_TCW", "PAPI_L2_DCW"}},
    {"l3_writes", {"PAPI_L3_TCW", "PAPI_L3_DCW"}},
};
_Static_assert(COUNT_OF(table) == COUNTER_COUNT, "a counter for each row");

static bool choose(struct counters *counters, const char *choice, struct error *error)
{
    size_t length = strcspn(choice, "=");
    struct text known = {0};

    if (!choice[length] || !choice[length + 1])
        return error_set(error, "found '%s', expected METRIC=EVENT", choice);
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        if (strlen(table[i].metric) == length && !strncasecmp(table[i].metric, choice, length)) {
            counters->items[i].chosen = choice + length + 1;
            return true;
        }
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        text_add_item(&known, table[i].metric);
    error_set(error, "found the metric '%.*s', expected one of %s", (int)length, choice,
              known.data);
    free(known.data);
    return false;
}

bool counters_choose(struct counters *counters, const struct strings *choices, struct error *error)
{
    *counters = (struct counters){0};
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        counters->items[i].metric = table[i].metric;
    for (size_t i = 0; i < choices->count; i++)
        if (!choose(counters, choices->items[i], error))
            return false;
    return true;
}

/* Returns 0, or PAPI's error. A virtual machine may list an event, and add it, yet not count it. */
static int try_together(const char *const *events, size_t count)
{
    long long values[COUNTER_COUNT] = {0};
    int set = PAPI_NO_SET;
    int error = papi.create_eventset(&set);

    for (size_t i = 0; i < count && !error; i++)
        error = papi.add_named_event(set, events[i]);
    if (!error)
        error = papi.start(set);
    if (!error)
        error = papi.stop(set, values);
    for (size_t i = 0; i < count && !error; i++)
        if (values[i] == -1)
            error = PAPI_NO_EVENT;
    papi.cleanup_eventset(set);
    papi.destroy_eventset(&set);
    return error;
}

/* Events that fail alike share the words for it. */
static void find_event(struct counter *counter, const char *const *events, size_t count)
{
    struct text reason = {0};
    int earlier = 0;

    for (size_t i = 0; i < count; i++) {
        int error = try_together(&events[i], 1);
        if (!error) {
            counter->event = events[i];
            free(reason.data);
            return;
        }
        if (earlier && earlier != error)
            text_format(&reason, ": %s; ", papi_error_text(earlier));
        text_format(&reason, "%s%s", earlier == error ? ", " : "", events[i]);
        earlier = error;
    }
    text_format(&reason, ": %s", papi_error_text(earlier));
    counter->reason = reason.data;
}

/* A set cannot hold an event twice, so metrics that share one share its run. */
static bool fits(const struct counters *counters, const char *event, size_t run)
{
    struct strings events = {0};

    strings_add(&events, event);
    for (const struct counter *one = counters->items; one < counters->items + COUNTER_COUNT; one++)
        if (one->run == run && !strings_contain(&events, one->event))
            strings_add(&events, one->event);
    bool is_fit = try_together((const char *const *)events.items, events.count) == 0;
    strings_free(&events);
    return is_fit;
}

static void place_in_run(struct counters *counters, struct counter *counter)
{
    size_t run = 1;

    while (run <= counters->run_count && !fits(counters, counter->event, run))
        run++;
    counter->run = run;
    if (run > counters->run_count)
        counters->run_count = run;
}

static char *start_papi(struct arena *arena)
{
    const char *problem = papi_load(NULL, arena);
    if (problem)
        return xstrdup(problem);

    int error = papi_initialise();
    return error ? xformat("the PAPI library does not start (%s)", papi_error_text(error)) : NULL;
}

void counters_probe(struct counters *counters)
{
    struct arena arena = heap_arena();
    bool lacks_any = false;

    counters->problem = start_papi(&arena);
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        struct counter *counter = &counters->items[i];
        if (counters->problem)
            counter->reason = xstrdup("PAPI cannot be used");
        else if (counter->chosen)
            find_event(counter, &counter->chosen, 1);
        else
            find_event(counter, table[i].events, COUNT_OF(table[i].events));
        if (counter->event)
            place_in_run(counters, counter);
        lacks_any |= !counter->event;
    }
    const char *others =
        lacks_any && !counters->problem ? papi_list_working_events("", &arena) : NULL;
    counters->other_events = copy_or_null(others);
    arena_release(&arena);
}

const char *counters_event(const struct counters *counters, const char *metric)
{
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        if (strcmp(counters->items[i].metric, metric) == 0)
            return counters->items[i].event;
    return NULL;
}

void counters_free(struct counters *counters)
{
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        free(counters->items[i].reason);
    free(counters->problem);
    free(counters->other_events);
}
