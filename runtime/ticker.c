#include "runtime/ticker.h"

#include "runtime/common/time-ns.h"
#include "runtime/guest.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

enum {
    LONGEST_SLEEP_MS = 250,
    NS_PER_MS = 1000000,
    MOST_DESCRIPTORS = 1 << 20,
    FAR_DESCRIPTOR = 4096,
    NEEDED_DESCRIPTORS = 16,
    CLOSE_IN_OWN_TABLE = 2, /* CLOSE_RANGE_UNSHARE */
};

void __tsan_init(void) __attribute__((weak));

static struct ticker job;
static pthread_t worker;
static sem_t has_opened;
static sem_t may_run;
static int start_error;

/* A main thread that called pthread_exit stays as a zombie, which has no folder but still counts.
 * Nothing is opened, since the program may be closing descriptors that it does not know. */
static bool is_program_over(void)
{
    const nlink_t other_links = 2;
    nlink_t own_threads = job.open ? 2 : 1;
    struct stat tasks;
    char byte;

    return readlink("/proc/self/root", &byte, 1) < 0 && errno == ENOENT &&
           stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink == other_links + 1 + own_threads;
}

static void *run(void *unused)
{
    uint64_t last_ms = monotonic_ms();

    while (!is_program_over()) {
        uint64_t waited_ms = monotonic_ms() - last_ms;
        if (job.period_ms && waited_ms >= job.period_ms) {
            job.tick();
            last_ms = monotonic_ms();
            waited_ms = 0;
        }

        int sleep_ms = LONGEST_SLEEP_MS;
        if (job.period_ms && job.period_ms - waited_ms < LONGEST_SLEEP_MS)
            sleep_ms = (int)(job.period_ms - waited_ms);
        if (job.serve)
            job.serve(sleep_ms);
        else
            nanosleep(&(struct timespec){.tv_nsec = (long)sleep_ms * NS_PER_MS}, NULL);
    }
    return unused;
}

static int descriptor_limit(int most)
{
    struct rlimit limit;
    bool is_lower = getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < (rlim_t)most;
    return is_lower ? (int)limit.rlim_cur : most;
}

/* No copy may stay, or the program's pipes would not close. Sandboxes often forbid unshare, and
 * kernels before 5.9 lack close_range. The calls are raw, since a sanitizer would take them to
 * concern the program's descriptors. */
static int take_own_table(void)
{
    int error_number = unshare(CLONE_FILES) == 0 ? 0 : errno;

    if (syscall(SYS_close_range, 0U, ~0U, CLOSE_IN_OWN_TABLE) == 0)
        return 0;
    for (int i = error_number ? 0 : descriptor_limit(MOST_DESCRIPTORS); i-- > 0;)
        syscall(SYS_close, i);
    return error_number;
}

/* The standard numbers are filled, so that no message can go astray to a client. ThreadSanitizer
 * knows a descriptor only by its number, so there ours must be far from the program's. */
static int fill_low_numbers(void)
{
    int count = __tsan_init ? descriptor_limit(FAR_DESCRIPTOR) - NEEDED_DESCRIPTORS : 0;

    for (int i = 0; i <= STDERR_FILENO || i < count; i++)
        if (syscall(SYS_openat, AT_FDCWD, "/", O_PATH) < 0)
            return errno;
    return 0;
}

static void await(sem_t *event)
{
    while (sem_wait(event) != 0)
        continue;
}

static void *run_apart(void *unused)
{
    struct guest_visit visit;

    guest_begin(&visit);
    start_error = take_own_table();
    if (!start_error)
        start_error = fill_low_numbers();
    if (!start_error)
        start_error = job.open();
    sem_post(&has_opened);
    await(&may_run);
    if (!start_error)
        run(NULL);
    guest_end(&visit);
    return unused;
}

/* The last thread to end runs the program's exit handlers and flushes its streams. That takes the
 * program's descriptors, so this one keeps them until the other has gone. */
static void *keep_descriptors(void *unused)
{
    pthread_join(worker, NULL);
    return unused;
}

static int start_apart(void)
{
    pthread_t keeper;

    sem_init(&has_opened, 0, 0);
    sem_init(&may_run, 0, 0);
    int error_number = pthread_create(&worker, NULL, run_apart, NULL);
    if (error_number)
        return error_number;
    await(&has_opened);
    if (!start_error)
        start_error = pthread_create(&keeper, NULL, keep_descriptors, NULL);
    sem_post(&may_run);
    if (start_error)
        pthread_join(worker, NULL);
    else
        pthread_detach(keeper);
    return start_error;
}

/* The threads inherit the visit's mask, which blocks all signals but faults. */
int ticker_start(struct ticker ticker)
{
    job = ticker;
    if (job.open)
        return start_apart();

    int error_number = pthread_create(&worker, NULL, run, NULL);
    return error_number ? error_number : pthread_detach(worker);
}
