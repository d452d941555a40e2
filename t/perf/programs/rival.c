/* Takes a share of its processor until SIGTERM, or for a minute. Then it prints when it
 * began and ended on the monotonic clock, in nanoseconds, and the share that it got.
 *
 *   rival SHARE */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static volatile sig_atomic_t must_end;

static void end(int signal_number)
{
    must_end = signal_number;
}

static double read_ns(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;

    double share = strtod(argv[1], NULL), used_ns = 0;
    double start_ns = read_ns(CLOCK_MONOTONIC), now_ns = start_ns;
    double cpu_start_ns = read_ns(CLOCK_PROCESS_CPUTIME_ID);

    signal(SIGTERM, end);
    while (!must_end && now_ns - start_ns < 60e9) {
        if (used_ns > share * (now_ns - start_ns))
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        used_ns = read_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu_start_ns;
        now_ns = read_ns(CLOCK_MONOTONIC);
    }
    printf("%.0f %.0f %.3f\n", start_ns, now_ns, used_ns / (now_ns - start_ns));
}
