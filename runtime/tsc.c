#include "runtime/tsc.h"

#include "runtime/amounts.h"
#include "runtime/common/moments.h"
#include "runtime/kernel-files.h"

#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    CALIBRATION_NS = 1000000,
    TRIES = 8,
};

/* The kernel offers the counter as a source of time only while it runs at one rate, through sleep
 * states, and in step on all processors. */
static bool is_sound(void)
{
    int access = 0;
    if (prctl(PR_GET_TSC, &access) != 0 || access != PR_TSC_ENABLE || !tsc_read())
        return false;

    char sources[256] = " ";
    return kernel_file_read("/sys/devices/system/clocksource/clocksource0/available_clocksource",
                            sources + 1, sizeof sources - 1) &&
           strstr(sources, " tsc ");
}

struct moment {
    uint64_t ticks;
    uint64_t ns;
};

/* Of several tries, the one that was disturbed least. The kernel itself is asked, since a program
 * may fake the C library's time. */
static struct moment read_both(void)
{
    struct moment best = {0};
    uint64_t narrowest = UINT64_MAX;

    for (int i = 0; i < TRIES; i++) {
        struct timespec time = {0};
        uint64_t before = tsc_read();
        syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &time);
        uint64_t width = tsc_read() - before;
        if (width < narrowest) {
            narrowest = width;
            best = (struct moment){before + width / 2, nanoseconds(time)};
        }
    }
    return best;
}

uint64_t tsc_calibrate(void)
{
    if (!is_sound())
        return 0;

    struct moment first = read_both();
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = CALIBRATION_NS}, NULL);
    struct moment last = read_both();
    if (last.ns - first.ns < CALIBRATION_NS || last.ticks <= first.ticks)
        return 0;
    return (uint64_t)(((uint128)(last.ns - first.ns) << 32) / (last.ticks - first.ticks));
}
