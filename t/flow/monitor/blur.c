/* A flow whose middle actor can be perforated.
 *
 *   blur                    prints its results, for `qosprof explore`
 *   blur PLAN LOAD EVENT    the actor needs LOAD times its budget until the monitor has answered
 *                           with EVENT; then next to nothing, until it is exact
 *   blur PLAN LOAD stop     it needs that until it is perforated, and then the flow ends
 */
#include <qosprof-flow.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    RATE = 500
};

static _Atomic int sample_count = 200000;
static _Atomic int skipped_firings;
static int is_endless, must_stop_once_perforated;

static int count_up(const struct qosprof_firing *firing)
{
    *(double *)firing->out[0] = 1 + (double)(firing->number % 3);
    return is_endless || firing->number < 3 ? QOSPROF_FLOW_OK : QOSPROF_FLOW_END;
}

__attribute__((noinline)) static double mean_slope(double scale, int count)
{
    double sum = 0;
    int taken = 0;

    for (int i = 0; i < count; i++) {
        sum = sum * 0.9999999 + scale / (1 + (double)i / count);
        taken += sum > 0;
    }
    skipped_firings += taken < count;
    return taken ? sum / taken : 0;
}

static int average_samples(const struct qosprof_firing *firing)
{
    *(double *)firing->out[0] = mean_slope(*(const double *)firing->in[0], sample_count);
    if (must_stop_once_perforated && skipped_firings)
        qosprof_flow_stop(firing->flow);
    return QOSPROF_FLOW_OK;
}

static int print(const struct qosprof_firing *firing)
{
    if (!is_endless)
        printf("%.9f\n", *(const double *)firing->in[0]);
    return QOSPROF_FLOW_OK;
}

static void hear(const struct qosprof_monitor_event *event, void *until)
{
    puts(event->json);
    if (strcmp(event->kind, until) == 0 && sample_count > 100)
        sample_count = 100;
    else if (strcmp(event->kind, "exact") == 0 && sample_count == 100)
        qosprof_flow_stop(event->flow);
}

static double firing_s(void)
{
    double least = 1;

    for (int i = 0; i < 5; i++) {
        clock_t before = clock();
        volatile double result = mean_slope(1, sample_count);
        double taken = (double)(clock() - before) / CLOCKS_PER_SEC;
        least = taken < least && result ? taken : least;
    }
    return least;
}

int main(int argc, char **argv)
{
    struct qosprof_flow *flow = qosprof_flow_create("blur");
    struct qosprof_monitor *monitor = qosprof_monitor_create();
    int source = qosprof_flow_actor(flow, "source", count_up, NULL);
    int middle = qosprof_flow_actor(flow, "middle", average_samples, NULL);
    int channel = qosprof_flow_channel(flow, source, 1, middle, 1, sizeof(double));

    qosprof_flow_channel(flow, middle, 1, qosprof_flow_actor(flow, "sink", print, NULL), 1,
                         sizeof(double));
    if ((is_endless = argc == 4)) {
        sample_count = (int)(sample_count * strtod(argv[2], NULL) / RATE / firing_s());
        must_stop_once_perforated = strcmp(argv[3], "stop") == 0;
        qosprof_flow_require(flow, channel, RATE);
        qosprof_flow_pace(flow, source);
        qosprof_monitor_set(monitor, QOSPROF_MONITOR_PERIOD_MS, 20);
        qosprof_monitor_on_event(monitor, hear, argv[3]);
        qosprof_monitor_miss_event(monitor, "sde:::None::none");
        if (qosprof_monitor_perforate(monitor, argv[1], -1) != 0 ||
            qosprof_monitor_watch(monitor, flow, 0) != 0) {
            fprintf(stderr, "%s\n", qosprof_monitor_error(monitor));
            return 2;
        }
    }
    int result = qosprof_flow_run(flow);
    qosprof_monitor_destroy(monitor);
    qosprof_flow_destroy(flow);
    if (is_endless)
        fprintf(stderr, "%d\n", skipped_firings);
    return result != 0;
}
