#include "runtime/clock.h"

#include "runtime/papi.h"
#include "runtime/queue-time.h"
#include "runtime/thread.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    /* A thread that loses its processor is away for longer than this. */
    SHORTEST_ABSENCE_NS = 4000,
    /* The kernel's count and the wall's drift apart by next to nothing in this long. */
    LONGEST_TRUST_NS = 200000,
};

enum clock_kind clock_kind;
uint64_t wall_tick_ns;
uint64_t probe_ticks[PROBE_KINDS];

static uint64_t tick_ns; /* times 2^32; 0 where a tick is one of the clock's units */
static uint64_t absence_ticks = UINT64_MAX;
static uint64_t trust_ticks = UINT64_MAX;
static _Atomic uint64_t epoch_ticks;
static const char *_Atomic failure;

bool clock_parse(struct span text, struct clock_choice *choice, struct arena *arena)
{
    static const char *const names[] = {"work", "wall", "cpu"};
    const size_t prefix = strlen("papi:");

    for (enum clock_kind kind = 0; kind < COUNTS_PAPI; kind++) {
        if (span_is(text, names[kind])) {
            *choice = (struct clock_choice){kind, names[kind], NULL};
            return true;
        }
    }
    if (text.length <= prefix || !span_is((struct span){text.text, prefix}, "papi:"))
        return false;
    const char *name =
        arena_format(arena, "papi:%.*s", (int)(text.length - prefix), text.text + prefix);
    if (name)
        *choice = (struct clock_choice){COUNTS_PAPI, name, name + prefix};
    return name != NULL;
}

static uint64_t in_ticks(uint64_t ns)
{
    return tick_ns ? (uint64_t)(((uint128)ns << 32) / tick_ns) : ns;
}

const char *clock_start(const struct clock_choice *choice, struct arena *arena)
{
    if (choice->kind == COUNTS_PAPI)
        failure = papi_start(choice->event, arena);
    if (failure)
        return failure;
    if (choice->kind == COUNTS_WALL || choice->kind == COUNTS_CPU)
        tick_ns = tsc_calibrate();
    wall_tick_ns = choice->kind == COUNTS_WALL ? tick_ns : 0;
    if (choice->kind == COUNTS_CPU) {
        absence_ticks = in_ticks(SHORTEST_ABSENCE_NS);
        trust_ticks = in_ticks(LONGEST_TRUST_NS);
    }
    if (choice->kind == COUNTS_WALL || choice->kind == COUNTS_CPU)
        queue_time_restart();
    clock_kind = choice->kind;
    return NULL;
}

const char *clock_source(void)
{
    if (clock_kind != COUNTS_WALL)
        return NULL;
    return tick_ns ? "tsc" : "clock_gettime";
}

void clock_fail(const char *why)
{
    const char *none = NULL;
    atomic_compare_exchange_strong(&failure, &none, why);
}

const char *clock_failure(void)
{
    return failure;
}

void clock_end_thread(void)
{
    if (clock_kind == COUNTS_PAPI)
        papi_end_thread();
}

void clock_note_fork(void)
{
    if (clock_kind == COUNTS_PAPI)
        papi_note_fork();
}

void clock_end_fork(void)
{
    if (clock_kind == COUNTS_PAPI)
        papi_end_fork();
}

static uint64_t ask_kernel(clockid_t clock)
{
    struct timespec time = {0};
    syscall(SYS_clock_gettime, clock, &time);
    return nanoseconds(time);
}

/* The program may have its own clock_gettime, whose probes come back here. */
static uint64_t read_time(void)
{
    static THREAD_LOCAL volatile bool is_reading;
    struct timespec time = {0};

    if (is_reading)
        return ask_kernel(CLOCK_MONOTONIC);
    is_reading = true;
    clock_gettime(CLOCK_MONOTONIC, &time);
    is_reading = false;
    return nanoseconds(time);
}

/* PAPI must not be interrupted, and calls the program's malloc. */
static uint64_t read_counter(uint64_t last)
{
    struct guest_visit visit;
    uint64_t count = last;

    guest_begin(&visit);
    struct stack *stack = thread_silence();
    if (!failure && !papi_read(&count))
        clock_fail(papi_failure());
    thread_restore(stack);
    guest_end(&visit);
    return count;
}

static inline uint64_t read_ticks(const struct stopwatch *watch)
{
    if (tick_ns)
        return tsc_read();
    return clock_kind == COUNTS_PAPI ? read_counter(watch->last) : read_time();
}

static inline uint64_t in_units(uint64_t ticks)
{
    return tick_ns ? (uint64_t)((uint128)ticks * tick_ns >> 32) : ticks;
}

/* CPU time takes a system call, which costs more than most functions. But in a short interval the
 * thread cannot have been away, so wall time stands for it. This corrects the others. */
static __attribute__((noinline)) uint64_t without_absence(struct stopwatch *watch, uint64_t passed)
{
    uint64_t cpu_ns = watch->cpu_ns;
    uint64_t counted = watch->unchecked - passed;
    uint64_t last = watch->last;

    stopwatch_resume(watch);
    watch->allowance += ticks_since(last, watch->last);
    uint64_t used = ticks_since(counted, in_ticks(ticks_since(cpu_ns, watch->cpu_ns)));
    return at_most(used, passed);
}

static inline uint64_t take_interval(struct stopwatch *watch)
{
    uint64_t ticks = read_ticks(watch);
    uint64_t passed = ticks_since(watch->last, ticks);

    watch->last = ticks;
    watch->unchecked += passed;
    if (UNLIKELY(passed > absence_ticks || watch->unchecked > trust_ticks))
        return without_absence(watch, passed);
    return passed;
}

uint64_t stopwatch_read_any(struct stopwatch *watch, enum probe_kind probe)
{
    stopwatch_count(watch, take_interval(watch), probe,
                    watch->untimed_calls * probe_ticks[UNTIMED_CALL]);
    if (watch->has_called_out)
        watch->seen_interval = 0;
    watch->untimed_calls = 0;
    watch->has_called_out = false;
    return in_units(watch->elapsed);
}

uint64_t stopwatch_seen_interval(const struct stopwatch *watch)
{
    return in_units(watch->seen_interval);
}

void stopwatch_excuse(struct stopwatch *watch)
{
    if (clock_is_work())
        return;
    uint64_t passed = take_interval(watch);
    watch->allowance += passed;
}

void stopwatch_resume(struct stopwatch *watch)
{
    if (clock_kind == COUNTS_CPU)
        watch->cpu_ns = ask_kernel(CLOCK_THREAD_CPUTIME_ID);
    watch->unchecked = 0;
    if (!clock_is_work())
        watch->last = read_ticks(watch);
}

void clock_begin_epoch(void)
{
    if (clock_kind == COUNTS_WALL || clock_kind == COUNTS_CPU)
        queue_time_restart();
    if (clock_kind == COUNTS_WALL)
        epoch_ticks = read_ticks(&(struct stopwatch){0});
}

void stopwatch_join_epoch(struct stopwatch *watch)
{
    watch->allowance = watch->readings = watch->untimed_calls = 0;
    if (clock_kind == COUNTS_WALL)
        watch->last += ticks_since(watch->last, epoch_ticks);
    else
        stopwatch_resume(watch);
}

uint64_t stopwatch_last(const struct stopwatch *watch)
{
    return in_units(watch->elapsed);
}

uint64_t stopwatch_moment(const struct stopwatch *watch)
{
    return in_units(watch->last);
}

uint64_t stopwatch_peek(const struct stopwatch *watch, bool is_own)
{
    struct stopwatch copy = *watch;

    if (is_own || clock_kind == COUNTS_WALL)
        copy.elapsed += take_interval(&copy);
    return in_units(copy.elapsed);
}

uint64_t stopwatch_allowance(const struct stopwatch *watch)
{
    return in_units(watch->allowance);
}

void clock_set_probe_cost(enum probe_kind probe, uint64_t ticks)
{
    probe_ticks[probe] = ticks;
}

uint64_t clock_probe_cost(enum probe_kind probe)
{
    return in_units(probe_ticks[probe]);
}
