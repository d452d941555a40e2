#include "runtime/meter/gauges.h"

#include "runtime/common/text.h"
#include "runtime/common/time-ns.h"
#include "runtime/papi.h"
#include "runtime/thread.h"

#include <string.h>

enum {
    WALL,
    CPU,
};

enum {
    CLAIMED,
    RELEASED,
    PEAK,
    SENT,
    RECEIVED,
};

enum {
    /* The CPU clock costs a system call. In so short a time, the thread has hardly waited. */
    UNBROKEN_NS = 2000,
    ANCHOR_LIFE_NS = 20000,
    CALIBRATIONS = 101,
};

extern const struct usage_library __qosprof_usage __attribute__((weak, visibility("default")));

size_t quantity_count;

static const char *names[QUANTITY_LIMIT];
static size_t counted; /* the first quantities, which pause and resume */
static int64_t empty_stretch[QUANTITY_LIMIT];
static int64_t way_in[QUANTITY_LIMIT]; /* what a detour costs before the meter pauses */
static _Atomic uint64_t stray_work;
static uint64_t ratio_over;
static uint64_t ratio_under;

/* ---- Starting ---- */

static void add_names(const char *const *list)
{
    while (*list)
        names[quantity_count++] = *list++;
}

static const char *add_events(const char *list, struct arena *arena)
{
    for (size_t length; list && *list; list += length + (list[length] != '\0')) {
        length = strcspn(list, "\n");
        if (quantity_count == METER_EVENT_LIMIT)
            return METER_EVENTS_VARIABLE ": there are too many events";
        if (length && !(names[quantity_count++] = arena_copy(arena, list, length)))
            return METER_NO_MEMORY;
    }
    counted = quantity_count;
    return counted ? NULL : METER_EVENTS_VARIABLE ": expected an event on each line";
}

static const char *add_ratio(const char *text)
{
    const char *slash = strchr(text, '/');

    if (!slash || !span_to_number((struct span){text, (size_t)(slash - text)}, 10, &ratio_over) ||
        !span_to_number(span_of(slash + 1), 10, &ratio_under) || ratio_over >= counted ||
        ratio_under >= counted)
        return METER_RATIO_VARIABLE ": expected the numbers of two events, such as 1/0";
    names[quantity_count++] = "ratio";
    return NULL;
}

static const char *start_papi(const struct meter_settings *settings, struct arena *arena)
{
    const char *problem = add_events(settings->events, arena);

    if (!problem && settings->ratio)
        problem = add_ratio(settings->ratio);
    if (!problem && !clock_is_work())
        problem = "QOSPROF_CLOCK is set, and PAPI cannot serve it too";
    return problem ? problem : papi_start_set(names, counted, arena);
}

const char *gauges_start(const struct meter_settings *settings, struct arena *arena)
{
    switch (meter_mode) {
    case METER_WORK:
        add_names((const char *[]){"work", NULL});
        return NULL;
    case METER_TIME:
        add_names((const char *[]){"wall_ns", "cpu_ns", NULL});
        counted = quantity_count;
        return NULL;
    case METER_USAGE:
        add_names((const char *[]){"claimed", "released", "peak", "sent", "received", NULL});
        if (&__qosprof_usage)
            __qosprof_usage.exempt(guest_is_visiting);
        return NULL;
    case METER_PAPI:
        return start_papi(settings, arena);
    default:
        return NULL;
    }
}

static int64_t median_of(double *samples)
{
    for (size_t sorted = 1; sorted < CALIBRATIONS; sorted++) {
        for (size_t i = sorted; i > 0 && samples[i] < samples[i - 1]; i--) {
            double larger = samples[i - 1];
            samples[i - 1] = samples[i];
            samples[i] = larger;
        }
    }
    return (int64_t)samples[CALIBRATIONS / 2];
}

static void calibrate(void (*measure)(double *values), int64_t *costs)
{
    static double samples[QUANTITY_LIMIT][CALIBRATIONS];
    double values[QUANTITY_LIMIT];

    for (size_t i = 0; i < CALIBRATIONS && counted; i++) {
        measure(values);
        for (size_t quantity = 0; quantity < counted; quantity++)
            samples[quantity][i] = values[quantity];
    }
    for (size_t quantity = 0; quantity < counted; quantity++)
        costs[quantity] = median_of(samples[quantity]);
}

void gauges_calibrate(void (*time_nothing)(double *values), void (*time_nesting)(double *values))
{
    calibrate(time_nothing, empty_stretch);
    calibrate(time_nesting, way_in);
}

/* ---- Time ---- */

static void resume_time(struct gauges *gauges)
{
    uint64_t now = read_time_ns(CLOCK_MONOTONIC);

    if (now - gauges->anchor_wall_ns > ANCHOR_LIFE_NS) {
        gauges->anchor_cpu_ns = read_time_ns(CLOCK_THREAD_CPUTIME_ID);
        gauges->anchor_wall_ns = now = read_time_ns(CLOCK_MONOTONIC);
    }
    gauges->at_resume[WALL] = now;
}

/* A wait since the anchor makes the CPU time too low, and so may a virtual machine's clock. So a
 * long stretch counts for no less than a short one would, and the next gets a fresh anchor. */
static void pause_time(struct gauges *gauges)
{
    int64_t wall = (int64_t)(read_time_ns(CLOCK_MONOTONIC) - gauges->at_resume[WALL]);
    int64_t cpu = wall;

    if (wall > UNBROKEN_NS) {
        uint64_t began = gauges->anchor_cpu_ns + (gauges->at_resume[WALL] - gauges->anchor_wall_ns);
        cpu = (int64_t)(read_time_ns(CLOCK_THREAD_CPUTIME_ID) - began);
        cpu = cpu < UNBROKEN_NS ? UNBROKEN_NS : cpu > wall ? wall : cpu;
        gauges->anchor_wall_ns = 0;
    }
    gauges->totals[WALL] += wall - empty_stretch[WALL];
    gauges->totals[CPU] += cpu - empty_stretch[CPU];
}

/* ---- Events ---- */

static bool read_events(uint64_t *counts)
{
    struct guest_visit visit;

    guest_begin(&visit);
    struct stack *stack = thread_silence();
    bool is_read = papi_read(counts);
    thread_restore(stack);
    guest_end(&visit);
    return is_read;
}

static void pause_events(struct gauges *gauges)
{
    uint64_t counts[METER_EVENT_LIMIT];

    if (read_events(counts))
        for (size_t i = 0; i < counted; i++)
            gauges->totals[i] += (int64_t)(counts[i] - gauges->at_resume[i]) - empty_stretch[i];
}

void gauges_pause(struct gauges *gauges)
{
    if (meter_mode == METER_TIME)
        pause_time(gauges);
    else if (meter_mode == METER_PAPI)
        pause_events(gauges);
}

void gauges_resume(struct gauges *gauges)
{
    if (meter_mode == METER_TIME)
        resume_time(gauges);
    else if (meter_mode == METER_PAPI)
        read_events(gauges->at_resume);
}

/* ---- Memory and sockets ---- */

/* The thread's peak starts afresh for the call, and the mark keeps the one before. */
static void begin_usage(struct gauge_mark *mark)
{
    struct usage *usage = __qosprof_usage.of_thread();

    mark->totals[CLAIMED] = usage->claimed_bytes;
    mark->totals[RELEASED] = usage->released_bytes;
    mark->totals[PEAK] = usage->peak_bytes;
    mark->totals[SENT] = usage->sent_bytes;
    mark->totals[RECEIVED] = usage->received_bytes;
    usage->peak_bytes = usage->claimed_bytes - usage->released_bytes;
    usage->open_calls++;
}

static void end_usage(const struct gauge_mark *mark, double *values)
{
    struct usage *usage = __qosprof_usage.of_thread();
    const int64_t *before = mark->totals;

    values[CLAIMED] = (double)(usage->claimed_bytes - before[CLAIMED]);
    values[RELEASED] = (double)(usage->released_bytes - before[RELEASED]);
    values[PEAK] = (double)(usage->peak_bytes - (before[CLAIMED] - before[RELEASED]));
    values[SENT] = (double)(usage->sent_bytes - before[SENT]);
    values[RECEIVED] = (double)(usage->received_bytes - before[RECEIVED]);
    if (before[PEAK] > usage->peak_bytes)
        usage->peak_bytes = before[PEAK];
    usage->open_calls--;
}

static const char *problem_of(size_t quantity)
{
    if (meter_mode != METER_USAGE)
        return NULL;
    if (!&__qosprof_usage)
        return "the library that counts it could not be preloaded: the program is linked with "
               "-static, or was started without LD_PRELOAD";
    return quantity < SENT ? __qosprof_usage.memory_problem() : __qosprof_usage.socket_problem();
}

/* ---- Calls ---- */

void gauges_note_stray_work(void)
{
    atomic_fetch_add_explicit(&stray_work, 1, memory_order_relaxed);
}

static uint64_t count_strays(void)
{
    return meter_mode == METER_USAGE && &__qosprof_usage ? *__qosprof_usage.stray_claims
                                                         : stray_work;
}

void gauges_begin_call(struct gauges *gauges, struct gauge_mark *mark, uint64_t work)
{
    mark->strays = count_strays();
    if (meter_mode == METER_WORK)
        mark->totals[0] = (int64_t)work;
    else if (meter_mode == METER_USAGE && &__qosprof_usage)
        begin_usage(mark);
    for (size_t i = 0; i < counted; i++)
        mark->totals[i] = gauges->totals[i] -= way_in[i];
}

static double gain(int64_t now, int64_t before)
{
    return now > before ? (double)(now - before) : 0;
}

bool gauges_end_call(struct gauges *gauges, const struct gauge_mark *mark, uint64_t work,
                     double *values)
{
    for (size_t i = 0; i < quantity_count; i++)
        values[i] = i < counted ? gain(gauges->totals[i], mark->totals[i]) : 0;
    if (meter_mode == METER_WORK)
        values[0] = gain((int64_t)work, mark->totals[0]);
    if (meter_mode == METER_TIME && values[CPU] > values[WALL])
        values[CPU] = values[WALL];
    if (meter_mode == METER_PAPI && quantity_count > counted && values[ratio_under] > 0)
        values[counted] = values[ratio_over] / values[ratio_under];
    if (meter_mode == METER_USAGE && &__qosprof_usage)
        end_usage(mark, values);
    return count_strays() != mark->strays;
}

const char *gauges_failure(void)
{
    return meter_mode == METER_PAPI ? papi_failure() : NULL;
}

void gauges_write(struct json_writer *writer)
{
    json_open(writer, "quantities", '[');
    for (size_t i = 0; i < quantity_count; i++) {
        const char *problem = problem_of(i);
        json_open(writer, NULL, '{');
        json_put_string(writer, "name", names[i]);
        if (problem)
            json_put_string(writer, "problem", problem);
        json_close(writer, '}');
    }
    json_close(writer, ']');
}

void gauges_park(const struct gauges *gauges, struct parked_gauges *parked)
{
    parked->gauges = *gauges;
    if (meter_mode == METER_USAGE && &__qosprof_usage) {
        parked->usage = *__qosprof_usage.of_thread();
        __qosprof_usage.of_thread()->open_calls = 0;
    }
}

void gauges_unpark(struct gauges *gauges, const struct parked_gauges *parked)
{
    *gauges = parked->gauges;
    gauges->anchor_wall_ns = 0;
    if (meter_mode == METER_USAGE && &__qosprof_usage)
        *__qosprof_usage.of_thread() = parked->usage;
}

void gauges_end_thread(void)
{
    if (meter_mode == METER_PAPI)
        papi_end_thread();
}

/* No counter is read before the child's first call, which is after the fork. */
void gauges_note_fork(void)
{
    if (meter_mode == METER_PAPI) {
        papi_note_fork();
        papi_end_fork();
    }
}
