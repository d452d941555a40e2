/* Runs a chain of actors under a real monitor, and prints each event's kind and subject.
 *
 *   chain [KEY=VALUE]... NAME:CPU_MS[:SLEEP_MS[:MISSES]]...
 *
 * The budget is 2 ms. It runs until the event `until`. `rival=1` adds a flow of low priority that
 * never rests, `early=1` destroys the monitor first, and `period` is the monitor's, in ms. */
#include "runtime/include/qosprof-flow.h"

#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

__attribute__((weak)) void miss(int count);

struct step {
    char name[32];
    double cpu_ms;
    double sleep_ms;
    int misses;
    int has_output;
};

static char **arguments;
static sem_t has_happened;

static const char *option(const char *key, const char *otherwise)
{
    for (char **next = arguments; *next; next++)
        if (strncmp(*next, key, strlen(key)) == 0)
            return *next + strlen(key);
    return otherwise;
}

static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int work(const struct qosprof_firing *firing)
{
    const struct step *step = firing->state;

    for (double end_ms = cpu_ms() + step->cpu_ms; cpu_ms() < end_ms;)
        continue;
    if (step->sleep_ms)
        nanosleep(&(struct timespec){0, (long)(step->sleep_ms * 1e6)}, NULL);
    if (miss)
        miss(step->misses);
    if (step->has_output)
        *(char *)firing->out[0] = 0;
    return QOSPROF_FLOW_OK;
}

static void hear(const struct qosprof_monitor_event *event, void *monitor)
{
    if (qosprof_monitor_set(monitor, QOSPROF_MONITOR_MARGIN, 0) != -1 ||
        !strstr(event->json, event->kind))
        abort();
    printf("%s %d %d %s\n", event->kind, event->actor, event->cpu, event->text);
    if (strcmp(event->kind, option("until=", "")) == 0)
        sem_post(&has_happened);
}

static void read_step(char *text, struct step *step)
{
    size_t length = strcspn(text, ":");

    snprintf(step->name, sizeof step->name, "%.*s", (int)length, text);
    text += length;
    step->cpu_ms = *text ? strtod(text + 1, &text) : 0;
    step->sleep_ms = *text ? strtod(text + 1, &text) : 0;
    step->misses = *text ? (int)strtol(text + 1, NULL, 10) : 0;
}

static struct qosprof_flow *make_chain(struct step *steps)
{
    struct qosprof_flow *flow = qosprof_flow_create(option("name=", "chain"));
    int count = 0;

    for (char **next = arguments; *next; next++) {
        struct step *step = &steps[count];
        if (strchr(*next, '='))
            continue;
        read_step(*next, step);
        qosprof_flow_actor(flow, step->name, work, step);
        qosprof_flow_place(flow, count, 0);
        if (count++) {
            step[-1].has_output = 1;
            qosprof_flow_channel(flow, count - 2, 1, count - 1, 1, 1);
        }
    }
    qosprof_flow_require(flow, 0, 500);
    qosprof_flow_pace(flow, 0);
    return flow;
}

static void check(int result, const char *error)
{
    if (result != 0) {
        fprintf(stderr, "%s\n", error);
        exit(2);
    }
}

static void start(struct qosprof_monitor *monitor, struct qosprof_flow *flow, int priority)
{
    check(qosprof_monitor_watch(monitor, flow, priority), qosprof_monitor_error(monitor));
    if (qosprof_flow_start(flow) != 0)
        check(-1, qosprof_flow_error(flow));
}

int main(int argc, char **argv)
{
    static struct step steps[16];
    static struct step endless = {.cpu_ms = 0.5};
    struct qosprof_monitor *monitor = qosprof_monitor_create();
    struct qosprof_flow *idle = qosprof_flow_create("never started");
    struct qosprof_flow *rival = qosprof_flow_create("rival");

    arguments = argv + (argc > 0);
    sem_init(&has_happened, 0, 0);
    check(qosprof_monitor_set(monitor, QOSPROF_MONITOR_PERIOD_MS,
                              strtod(option("period=", "20"), NULL)) ||
              qosprof_monitor_on_event(monitor, hear, monitor) ||
              qosprof_monitor_log(monitor, option("log=", NULL)) ||
              qosprof_monitor_miss_event(monitor, option("event=", "sde:::None::none")) ||
              qosprof_monitor_watch(monitor, idle, 0),
          qosprof_monitor_error(monitor));

    struct qosprof_flow *flow = make_chain(steps);
    qosprof_flow_actor(rival, "spin", work, &endless);
    if (option("rival=", NULL))
        start(monitor, rival, -1);
    start(monitor, flow, 0);
    sem_wait(&has_happened);
    if (option("early=", NULL))
        qosprof_monitor_destroy(monitor);
    qosprof_flow_destroy(flow);

    /* A flow that was left suspended would never fire again. */
    uint64_t firings = qosprof_flow_firings(rival, 0);
    while (option("rival=", NULL) && qosprof_flow_firings(rival, 0) < firings + 3)
        nanosleep(&(struct timespec){0, 1000000}, NULL);
    qosprof_flow_destroy(rival);
    if (!option("early=", NULL))
        qosprof_monitor_destroy(monitor);
    qosprof_flow_destroy(idle);
    return 0;
}
