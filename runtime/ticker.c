#include "runtime/ticker.h"

#include "runtime/guest.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    LONGEST_SLEEP_MS = 250,
    STATE_FIELD = 3, /* of /proc/PID/stat */
    THREADS_FIELD = 20,
};

static uint64_t ticker_period_ms;
static void (*ticker_tick)(void);

/* A main thread that called pthread_exit stays as a zombie, and still counts. */
static bool is_last_thread(void)
{
    char text[1024] = "";
    int descriptor = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    ssize_t length = read(descriptor, text, sizeof text - 1);
    close(descriptor);

    const char *field = length > 0 ? strrchr(text, ')') : NULL;
    if (!field || strncmp(field, ") Z", 3) != 0)
        return false;
    for (int i = STATE_FIELD; field && i <= THREADS_FIELD; i++)
        field = strchr(field + 1, ' ');
    return field && strncmp(field, " 2 ", 3) == 0;
}

static void *run(void *unused)
{
    uint64_t waited_ms = 0;

    while (!is_last_thread()) {
        uint64_t sleep_ms = ticker_period_ms - waited_ms;
        sleep_ms = sleep_ms < LONGEST_SLEEP_MS ? sleep_ms : LONGEST_SLEEP_MS;
        nanosleep(&(struct timespec){.tv_nsec = (long)sleep_ms * 1000000}, NULL);
        waited_ms = (waited_ms + sleep_ms) % ticker_period_ms;
        if (waited_ms == 0)
            ticker_tick();
    }
    return unused;
}

/* The thread inherits the visit's mask, which blocks all signals but faults. */
int ticker_start(uint64_t period_ms, void (*tick)(void))
{
    pthread_t thread;

    ticker_period_ms = period_ms;
    ticker_tick = tick;
    int error_number = pthread_create(&thread, NULL, run, NULL);
    return error_number ? error_number : pthread_detach(thread);
}
