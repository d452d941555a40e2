#include <qosprof-flow.h>
#include <stdio.h>
#include <time.h>

#include "job.h"

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static void print_event(const struct qosprof_monitor_event *event, void *unused)
{
    (void)unused;
    fprintf(stderr, "%6.2f s  %-12s %s\n", event->seconds, event->kind, event->text);
}

static struct qosprof_monitor *watch(const struct job *job, struct qosprof_flow *flow)
{
    struct qosprof_monitor *monitor = qosprof_monitor_create();

    qosprof_monitor_on_event(monitor, print_event, NULL);
    qosprof_monitor_set(monitor, QOSPROF_MONITOR_MOVE_ACTORS, !job->only_reports);
    qosprof_monitor_set(monitor, QOSPROF_MONITOR_MOVE_FIFOS, !job->only_reports);
    if (qosprof_monitor_perforate(monitor, job->plan, -1) != 0 ||
        qosprof_monitor_log(monitor, job->log) != 0 || qosprof_monitor_watch(monitor, flow, 0) != 0)
        fail("%s", qosprof_monitor_error(monitor));
    return monitor;
}

double job_run(const struct job *job, struct qosprof_flow *flow, int source, int channel)
{
    qosprof_flow_require(flow, channel, job->rate);
    if (job->is_paced)
        qosprof_flow_pace(flow, source);
    qosprof_flow_workers(flow, job->workers);
    qosprof_flow_batch(flow, job->batch);

    struct qosprof_monitor *monitor = job->log ? watch(job, flow) : NULL;
    double start = now();
    if (qosprof_flow_run(flow) != 0)
        fail("%s", qosprof_flow_error(flow));
    double seconds = now() - start;
    qosprof_monitor_destroy(monitor);
    qosprof_flow_destroy(flow);
    return seconds;
}
