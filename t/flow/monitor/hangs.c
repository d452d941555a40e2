/* Makes each call that could hang a handler or a forked child, and prints how it is refused. */
#include <qosprof-flow.h>

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static struct qosprof_monitor *monitor;
static atomic_bool is_firing, is_handling;

/* Its call waits for the handler, so the handler must not wait for it. */
static int call_the_monitor(const struct qosprof_firing *firing)
{
    (void)firing;
    for (is_firing = 1; !is_handling;)
        usleep(1000);
    return qosprof_monitor_set(monitor, QOSPROF_MONITOR_SUSPEND, 0);
}

static int nothing(const struct qosprof_firing *firing)
{
    (void)firing;
    return QOSPROF_FLOW_OK;
}

static void hear(const struct qosprof_monitor_event *event, void *unused)
{
    (void)unused;
    if (strcmp(event->kind, "short") != 0 || is_handling)
        return;
    while (!is_firing)
        usleep(1000);
    is_handling = 1;
    qosprof_flow_suspend(event->flow);
    if (qosprof_monitor_log(monitor, NULL) != 0)
        puts(qosprof_monitor_error(monitor));
    if (qosprof_flow_start(event->flow) != 0)
        puts(qosprof_flow_error(event->flow));
    if (qosprof_flow_wait(event->flow) != 0)
        puts(qosprof_flow_error(event->flow));
    qosprof_flow_destroy(event->flow);
}

static void use_in_a_child(void)
{
    if (fork() == 0) {
        if (qosprof_monitor_log(monitor, NULL) != 0)
            puts(qosprof_monitor_error(monitor));
        qosprof_monitor_destroy(monitor);
        _exit(fflush(stdout));
    }
    wait(NULL);
}

int main(void)
{
    struct qosprof_flow *flow = qosprof_flow_create("hangs");
    int from = qosprof_flow_actor(flow, "from", call_the_monitor, NULL);
    int to = qosprof_flow_actor(flow, "to", nothing, NULL);

    qosprof_flow_require(flow, qosprof_flow_channel(flow, from, 1, to, 1, 1), 1000);
    monitor = qosprof_monitor_create();
    use_in_a_child();
    qosprof_monitor_set(monitor, QOSPROF_MONITOR_PERIOD_MS, 10);
    qosprof_monitor_on_event(monitor, hear, NULL);
    qosprof_monitor_watch(monitor, flow, 0);
    if (qosprof_flow_run(flow) != 0)
        puts(qosprof_flow_error(flow));
    qosprof_flow_destroy(flow);
    qosprof_monitor_destroy(monitor);
    return 0;
}
