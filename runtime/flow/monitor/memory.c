#include "runtime/flow/monitor/memory.h"

#include "runtime/common/papi-library.h"
#include "runtime/flow/heap-arena.h"
#include "runtime/papi-conflicts.h"

#include <pthread.h>
#include <stdio.h>

static const char *const usual_events[] = {"PAPI_L3_TCM", "perf::CACHE-MISSES"};

static pthread_once_t papi_once = PTHREAD_ONCE_INIT;
static char papi_problem[512];

static void start_papi(void)
{
    struct arena arena = heap_arena();
    const char *problem = papi_load(papi_find_conflict, &arena);
    int error = problem ? 0 : papi_initialise();

    if (problem)
        snprintf(papi_problem, sizeof papi_problem, "%s", problem);
    else if (error)
        snprintf(papi_problem, sizeof papi_problem, "PAPI cannot start: %s",
                 papi_error_text(error));
    arena_release(&arena);
}

static int try_event(const char *event)
{
    int set;
    long long value;
    int error = papi_open_set(event, &set, &value);

    papi_close_set(&set);
    papi.unregister_thread();
    return error;
}

static void choose_event(struct miss_source *source)
{
    int error = *source->event ? try_event(source->event) : PAPI_NO_EVENT;

    for (size_t i = 0; !*source->event && i < sizeof usual_events / sizeof *usual_events; i++)
        if (!(error = try_event(usual_events[i])))
            snprintf(source->event, sizeof source->event, "%s", usual_events[i]);
    if (error)
        snprintf(source->problem, sizeof source->problem, "PAPI cannot count %s here (%s)",
                 *source->event ? source->event : *usual_events, papi_error_text(error));
}

const char *miss_source_probe(struct miss_source *source)
{
    pthread_once(&papi_once, start_papi);
    if (*papi_problem)
        return papi_problem;
    if (!source->is_probed)
        choose_event(source);
    source->is_probed = true;
    return *source->problem ? source->problem : NULL;
}

bool miss_counter_read(struct miss_counter *counter, const struct miss_source *source,
                       uint64_t *misses)
{
    long long value = 0;

    if (counter->state == MISSES_UNOPENED)
        counter->state =
            papi_open_set(source->event, &counter->set, &value) ? MISSES_REFUSED : MISSES_OPEN;
    if (counter->state != MISSES_OPEN || papi.read(counter->set, &value) != 0)
        return false;
    *misses = (uint64_t)value;
    return true;
}

void miss_counter_close(struct miss_counter *counter)
{
    if (counter->state == MISSES_OPEN) {
        papi_close_set(&counter->set);
        papi.unregister_thread();
    }
    counter->state = MISSES_UNOPENED;
}
