/* Prints what the monitor says of each wrong call. */
#include <qosprof-flow.h>

#include <math.h>
#include <stdio.h>

static struct qosprof_monitor *monitor;

static void show(int result)
{
    printf("%d %s\n", result, result ? qosprof_monitor_error(monitor) : "");
}

int main(void)
{
    struct qosprof_flow *flows[65];

    show(qosprof_monitor_set(monitor, QOSPROF_MONITOR_PERIOD_MS, 50));
    qosprof_monitor_destroy(monitor);
    monitor = qosprof_monitor_create();
    show(qosprof_monitor_set(monitor, QOSPROF_MONITOR_PERIOD_MS, 1));
    show(qosprof_monitor_set(monitor, QOSPROF_MONITOR_MARGIN, NAN));
    show(qosprof_monitor_set(monitor, QOSPROF_MONITOR_SUSPEND, 0.5));
    show(qosprof_monitor_set(monitor, (enum qosprof_monitor_setting)7, 1));
    show(qosprof_monitor_log(monitor, "no/such.jsonl"));
    show(qosprof_monitor_perforate(monitor, "plan.json", -1));
    show(qosprof_monitor_watch(monitor, NULL, 0));
    for (int i = 0; i < 65; i++) {
        flows[i] = qosprof_flow_create("one");
        if (qosprof_monitor_watch(monitor, flows[i], 0) != 0)
            show(-1);
    }
    show(qosprof_monitor_miss_event(monitor, "PAPI_L2_TCM"));
    for (int i = 1; i < 65; i++)
        qosprof_flow_destroy(flows[i]);
    show(qosprof_monitor_watch(monitor, flows[0], 0));
    qosprof_monitor_destroy(monitor);
    qosprof_flow_destroy(flows[0]);
    return 0;
}
