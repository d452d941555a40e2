#include "runtime/trace-clock.h"

#include "runtime/amounts.h"
#include "runtime/next-definition.h"

#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    SETTING_TRIES = 4,
    UNDISTURBED_TICKS = 400,
    LONGEST_TICK_NS = 16, /* so that trace_watch_read cannot overflow */
};

/* The C library's own, which need no system call. NULL in a static program. */
static int (*library_clock)(clockid_t, struct timespec *);
static int (*library_cpu)(void);
static uint64_t tick_ns;

void trace_clock_start(void)
{
    any_function *clock = next_definition("clock_gettime");

    if (clock && is_in_libc(clock))
        library_clock = (__typeof__(library_clock))clock;
    library_cpu = (__typeof__(library_cpu))next_definition("sched_getcpu");
    tick_ns = tsc_calibrate();
    if (tick_ns >> 32 >= LONGEST_TICK_NS)
        tick_ns = 0;
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec time = {0};
    int error_number = errno;

    if (library_clock)
        library_clock(clock, &time);
    else
        syscall(SYS_clock_gettime, clock, &time);
    errno = error_number;
    return nanoseconds(time);
}

uint64_t trace_clock_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

/* The kernel's number for a thread's clock. pthread_getcpuclockid needs a thread that exists. */
uint64_t trace_clock_cpu_time(pid_t thread)
{
    return read_clock(thread ? (clockid_t)(~(unsigned)thread << 3 | 6) : CLOCK_THREAD_CPUTIME_ID);
}

int trace_clock_cpu(void)
{
    int error_number = errno;
    int cpu = -1;

    if (library_cpu)
        cpu = library_cpu();
    else
        syscall(SYS_getcpu, &cpu, NULL, NULL);
    errno = error_number;
    return cpu;
}

/* Of a few tries, the first that nothing disturbed, or else the least disturbed. */
uint64_t trace_watch_set(struct trace_watch *watch)
{
    uint64_t narrowest = UINT64_MAX;

    if (!tick_ns)
        return trace_clock_now();
    for (int i = 0; i < SETTING_TRIES && narrowest > UNDISTURBED_TICKS; i++) {
        uint64_t before = tsc_read();
        uint64_t ns = trace_clock_now();
        uint64_t width = tsc_read() - before;
        if (width < narrowest) {
            narrowest = width;
            *watch = (struct trace_watch){tick_ns, before + width / 2, ns};
        }
    }
    return watch->ns;
}
