/* A program on a clock of its own, which the runtime reads too: an iteration takes a second, times
 * the pressure. It prints how many of its 100 iterations each frame ran.
 *
 *   player FRAMES:PRESSURE...
 *
 * BEAT makes it beat, CALL makes it name the plan, and PACE makes it sleep until 125 s are over. */
#include <errno.h>
#include <qosprof.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static volatile double busy_s, asleep_s, pressure;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int clock_gettime(clockid_t clock, struct timespec *time)
{
    double seconds = busy_s + (clock == CLOCK_THREAD_CPUTIME_ID ? 0 : asleep_s);
    time->tv_sec = (time_t)seconds;
    time->tv_nsec = (long)(1e9 * (seconds - (double)time->tv_sec));
    return 0;
}

static inline __attribute__((always_inline)) int shade(void)
{
    int count = 0;
    for (int i = 0; i < 100; i++) {
        busy_s += pressure;
        count++;
    }
    return count;
}

#ifdef IN_MAIN
#define draw_frame shade
#else
static __attribute__((noinline)) int draw_frame(void)
{
    return shade();
}
#endif

static void beat(void)
{
#ifdef BEAT
    struct qosprof_holding state;
    errno = EDOM;
    if (qosprof_beat() && qosprof_get_holding(&state) == 0)
        printf("%s@%u\n", state.event_name, state.level);
    if (errno != EDOM)
        abort();
#endif
}

/* A word that is no phase: "fork" goes on in a child, and the rest are for qosprof_perforate. */
static void obey(const char *word)
{
    fflush(stdout);
    if (*word == 'f' && fork() > 0)
        exit(wait(NULL) < 0);
#ifdef STEER
    if (*word == 'l')
        qosprof_perforate(word, NULL);
#endif
}

int main(int argc, char **argv)
{
#ifdef CALL
    struct qosprof_problem problem;
    if (qosprof_hold("plan.json", 1.0 / 125, -1, &problem) != 0)
        puts(problem.text);
#endif
    for (int i = 1; i < argc; i++) {
        char *rest;
        long frames = strtol(argv[i], &rest, 10);
        if (*rest == ':')
            pressure = strtod(rest + 1, NULL);
        else
            obey(argv[i]);
        while (frames-- > 0) {
            beat();
            int count = draw_frame();
            printf("%d\n", count);
#ifdef PACE
            asleep_s += count * pressure < 125 ? 125 - count * pressure : 0;
#endif
        }
    }
}
