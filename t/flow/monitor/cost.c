/* What monitoring adds to the CPU time of a chain of filters, whose components take about US each.
 *
 *   cost US ROUNDS
 *
 * The chain's last actor changes the mode after each short slice, so all modes meet the same noise.
 * For each mode it prints the median ratio to the slice before it, which is unmonitored. The first
 * mode is unmonitored too, and shows what noise is left. */
#include "runtime/flow/flow.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    ACTOR_COUNT = 8,
    TAPS = 64,
    SLICE_US = 20000,
    MOST_ROUNDS = 1000,
};

enum mode {
    PLAIN,
    GLOBAL,
    TIMED,
    MODE_COUNT
};

static struct qosprof_monitor *monitor;
static long samples = 1000;
static uint64_t slice_firings;
static int rounds;
static double ratios[MODE_COUNT][MOST_ROUNDS];
static double plain_s;

static double process_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

__attribute__((noinline)) static float convolve(float value)
{
    for (long i = 0; i < samples; i++)
        for (int tap = 0; tap < TAPS; tap++)
            value = value * 0.5F + (float)tap;
    return value;
}

static int filter(const struct qosprof_firing *firing)
{
    *(float *)firing->out[0] = convolve((float)firing->number);
    return QOSPROF_FLOW_OK;
}

/* The global mode reads the counter every 10 ms: ten times as often as by default. */
static void enter(struct qosprof_flow *flow, enum mode mode)
{
    qosprof_monitor_set(monitor, QOSPROF_MONITOR_PERIOD_MS, mode == GLOBAL ? 10 : 3600e3);
    flow_set_timing(flow, mode == TIMED ? FLOW_TIME_ACTORS : FLOW_TIME_NOTHING);
}

static int finish_slice(const struct qosprof_firing *firing)
{
    static double began_s;
    static double before_s;
    static volatile float result;
    uint64_t slice = firing->number / slice_firings;

    result = convolve(result);
    if ((firing->number + 1) % slice_firings)
        return QOSPROF_FLOW_OK;
    double took_s = process_s() - began_s;
    if (slice % 2)
        ratios[slice / 2 % MODE_COUNT][slice / 2 / MODE_COUNT] = took_s / before_s;
    else
        plain_s += before_s = took_s;
    enter(firing->flow, slice % 2 ? PLAIN : (enum mode)(slice / 2 % MODE_COUNT));
    began_s = process_s();
    return slice + 1 < 2U * MODE_COUNT * (unsigned)rounds ? QOSPROF_FLOW_OK : QOSPROF_FLOW_END;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void calibrate(double component_us)
{
    double before_s = process_s();
    volatile float value = 0;

    for (int i = 0; i < 20; i++)
        value = convolve(value);
    samples = (long)((double)samples * component_us / ((process_s() - before_s) * 1e6 / 20)) + 1;
    slice_firings = (uint64_t)(SLICE_US / component_us / ACTOR_COUNT) + 1;
}

int main(int argc, char **argv)
{
    double component_us = argc == 3 ? strtod(argv[1], NULL) : 0;

    if (component_us <= 0 || (rounds = (int)strtol(argv[2], NULL, 10)) < 1 || rounds > MOST_ROUNDS)
        return 2;
    calibrate(component_us);
    monitor = qosprof_monitor_create();

    struct qosprof_flow *flow = qosprof_flow_create("cost");
    for (int i = 0; i < ACTOR_COUNT; i++) {
        char name[] = {(char)('a' + i), '\0'};
        qosprof_flow_actor(flow, name, i + 1 < ACTOR_COUNT ? filter : finish_slice, NULL);
        if (i)
            qosprof_flow_channel(flow, i - 1, 1, i, 1, sizeof(float));
    }
    qosprof_flow_require(flow, 0, 1);
    qosprof_flow_workers(flow, 1);
    qosprof_monitor_set(monitor, QOSPROF_MONITOR_PERIOD_MS, 3600e3);
    if (qosprof_monitor_watch(monitor, flow, 0) != 0 || qosprof_flow_run(flow) != 0)
        return 2;
    printf("%.1f", plain_s * 1e6 / rounds / MODE_COUNT / (double)slice_firings / ACTOR_COUNT);
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        qsort(ratios[mode], (size_t)rounds, sizeof **ratios, compare);
        printf(" %.5f", ratios[mode][rounds / 2]);
    }
    printf("\n");
    qosprof_flow_destroy(flow);
    qosprof_monitor_destroy(monitor);
    return 0;
}
