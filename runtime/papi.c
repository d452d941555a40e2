#include "runtime/papi.h"

#include "runtime/common/papi-library.h"
#include "runtime/guest.h"
#include "runtime/next-definition.h"
#include "runtime/papi-conflicts.h"
#include "runtime/perf-descriptor.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OTHER_CLOCKS "; the clocks work, wall and cpu are available"

/* PAPI moves its table of sets, as it grows, under the feet of threads that read. So a read shares
 * this lock, and all else takes it whole. So does fork, lest the child inherit a lock of PAPI's. */
static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static const char *const *events;
static int event_count;
static const char *event_name; /* of all, for messages */
static bool has_other_allocator;

/* Starting a set resets a software-defined event for every thread. So such an event has one set,
 * which is never stopped. Its callback still runs in the thread that reads. */
static int common_set = PAPI_NO_SET;

static THREAD_LOCAL struct {
    bool is_open;
    bool is_inherited;
    bool must_wait;
    int set;
    struct perf_descriptor descriptor;
    long long last_values[PAPI_SET_LIMIT];
    uint64_t counts[PAPI_SET_LIMIT];
} own;

static atomic_flag has_failed = ATOMIC_FLAG_INIT;
static char failure_text[400];
static const char *_Atomic failure;

static bool fail(const char *what, const char *cause)
{
    if (!atomic_flag_test_and_set(&has_failed)) {
        snprintf(failure_text, sizeof failure_text, "the PAPI event %.200s %s (%s)", event_name,
                 what, cause);
        failure = failure_text;
    }
    return false;
}

static void lock_whole(void)
{
    pthread_rwlock_wrlock(&lock);
}

static void unlock(void)
{
    pthread_rwlock_unlock(&lock);
}

/* The lock knows its writer by a thread id, which the child no longer has. */
static void unlock_in_child(void)
{
    lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

static const char *explain_missing(const char *event, int error, const char *advice,
                                   struct arena *arena)
{
    const char *working = papi_list_working_events(event, arena);

    if (!working)
        return arena_format(arena, "PAPI cannot count %.200s here (%s), nor any common event%s",
                            event, papi_error_text(error), advice);
    return arena_format(arena, "PAPI cannot count %.200s here (%s); available events include %s",
                        event, papi_error_text(error), working);
}

static const char *or_no_memory(const char *text)
{
    return text ? text : "PAPI cannot be used, and memory ran out";
}

static int open_new_set(void)
{
    int predicted = perf_descriptor_predict();
    int error = papi_open_events(events, event_count, &own.set, own.last_values);

    own.descriptor = perf_descriptor_find(predicted);
    return error;
}

static const char *name_events(struct arena *arena)
{
    const char *name = events[0];

    for (int i = 1; i < event_count && name; i++)
        name = arena_format(arena, "%s with %s", name, events[i]);
    return name;
}

static const char *start(const char *advice, struct arena *arena)
{
    const char *problem = papi_load(papi_find_conflict, arena);
    if (problem)
        return or_no_memory(arena_format(arena, "%s%s", problem, advice));

    int error = papi_initialise();
    if (error)
        return or_no_memory(arena_format(arena, "the PAPI library does not start (%s)%s",
                                         papi_error_text(error), advice));
    event_name = name_events(arena);
    if (!event_name)
        return or_no_memory(NULL);
    error = open_new_set();
    if (error)
        return or_no_memory(explain_missing(event_name, error, advice, arena));

    if (papi.get_eventset_component(own.set) == papi.get_component_index("sde"))
        common_set = own.set;
    own.is_open = true;
    has_other_allocator = !is_in_libc((any_function *)malloc);
    pthread_atfork(lock_whole, unlock, unlock_in_child);
    return NULL;
}

const char *papi_start(const char *event, struct arena *arena)
{
    static const char *copy;

    events = &copy;
    event_count = 1;
    copy = arena_copy(arena, event, strlen(event));
    return copy ? start(OTHER_CLOCKS, arena) : or_no_memory(NULL);
}

const char *papi_start_set(const char *const *names, size_t count, struct arena *arena)
{
    events = names;
    event_count = (int)count;
    return start("", arena);
}

static int open_own_set(void)
{
    if (common_set != PAPI_NO_SET) {
        own.set = common_set;
        return papi.read(own.set, own.last_values);
    }
    if (own.is_inherited)
        papi.unregister_thread();
    own.is_inherited = false;
    return open_new_set();
}

/* A library that is loaded late may shut PAPI down, and get the set's number for one of its own. */
static bool read_own_set(long long *values)
{
    if (papi.num_events(own.set) != event_count)
        return fail("cannot be read", "the program has shut PAPI down");
    if (perf_descriptor_is_lost(&own.descriptor))
        return fail("cannot be read", "the program has closed its file descriptor");

    int error = papi.read(own.set, values);
    return !error || fail("cannot be read", papi_error_text(error));
}

bool papi_read(uint64_t *counts)
{
    long long values[PAPI_SET_LIMIT] = {0};

    if (failure || !event_name)
        return false;
    if (own.must_wait) {
        memcpy(counts, own.counts, (size_t)event_count * sizeof *counts);
        return true;
    }
    if (!own.is_open) {
        lock_whole();
        int error = open_own_set();
        unlock();
        if (error)
            return fail("cannot be started in a new thread or process", papi_error_text(error));
        own.is_open = true;
    }

    if (own.set == common_set)
        lock_whole();
    else
        pthread_rwlock_rdlock(&lock);
    bool is_read = read_own_set(values);
    unlock();
    if (!is_read)
        return false;
    for (int i = 0; i < event_count; i++) {
        if (values[i] < own.last_values[i])
            return fail("went down", "a clock needs a count that only grows");
        counts[i] = own.counts[i] += (uint64_t)values[i] - (uint64_t)own.last_values[i];
        own.last_values[i] = values[i];
    }
    return true;
}

const char *papi_failure(void)
{
    return failure;
}

void papi_end_thread(void)
{
    if (!own.is_open || own.set == common_set || perf_descriptor_is_lost(&own.descriptor))
        return;
    lock_whole();
    papi_close_events(&own.set, event_count);
    papi.unregister_thread();
    unlock();
    own.is_open = false;
}

/* The inherited set is the parent's: to stop it would stop it there too. It is dropped by making
 * PAPI forget the thread. Initialising PAPI again would do, but that calls strtok, and the program
 * may be in the middle of a string. */
void papi_note_fork(void)
{
    if (own.is_open && own.set != common_set) {
        own.is_open = false;
        own.is_inherited = true;
    }
    own.must_wait = !own.is_open && has_other_allocator;
}

void papi_end_fork(void)
{
    own.must_wait = false;
}
