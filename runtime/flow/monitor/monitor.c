/* The public calls, the monitor's thread, and the lock around its board. */
#include "runtime/flow/monitor/remedies.h"

#include "runtime/common/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct qosprof_monitor {
    pid_t process;
    pthread_mutex_t lock; /* for all below */
    pthread_cond_t changed;
    pthread_t thread;
    bool is_destroyed;
    size_t users; /* the program until it destroys the monitor, and each flow until it finishes */
    struct board board;
};

/* A flow's observer. */
struct member {
    struct watch watch; /* first, so that a board's watch is its member */
    struct qosprof_monitor *monitor;
    bool has_joined;
    struct miss_counter *counters; /* each worker's own */
};

static const struct {
    const char *name;
    double least;
    double most;
    bool is_switch;
} settings[SETTING_COUNT] = {
    [QOSPROF_MONITOR_PERIOD_MS] = {"QOSPROF_MONITOR_PERIOD_MS", 10, 3600e3, false},
    [QOSPROF_MONITOR_MARGIN] = {"QOSPROF_MONITOR_MARGIN", -0.9, 10, false},
    [QOSPROF_MONITOR_MISS_NS] = {"QOSPROF_MONITOR_MISS_NS", 0.1, 1e6, false},
    [QOSPROF_MONITOR_MOVE_ACTORS] = {"QOSPROF_MONITOR_MOVE_ACTORS", 0, 1, true},
    [QOSPROF_MONITOR_MOVE_FIFOS] = {"QOSPROF_MONITOR_MOVE_FIFOS", 0, 1, true},
    [QOSPROF_MONITOR_GROW_BATCH] = {"QOSPROF_MONITOR_GROW_BATCH", 0, 1, true},
    [QOSPROF_MONITOR_SUSPEND] = {"QOSPROF_MONITOR_SUSPEND", 0, 1, true},
};

static _Thread_local char last_error[1200];

__attribute__((format(printf, 1, 2))) static int refuse(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(last_error, sizeof last_error, format, arguments);
    va_end(arguments);
    return -1;
}

const char *qosprof_monitor_error(const struct qosprof_monitor *monitor)
{
    return monitor ? last_error : "the monitor could not be made: memory or threads ran out";
}

static bool enter(struct qosprof_monitor *monitor)
{
    if (!monitor)
        return false;
    if (flow_in_handler || monitor->process != getpid()) {
        refuse(flow_in_handler ? "a handler cannot call a monitor"
                               : "a monitor cannot be used in the child of a fork");
        return false;
    }
    pthread_mutex_lock(&monitor->lock);
    return true;
}

static int leave(struct qosprof_monitor *monitor, int result)
{
    pthread_mutex_unlock(&monitor->lock);
    return result;
}

static void free_monitor(struct qosprof_monitor *monitor)
{
    if (monitor->board.sink.plain_locale)
        freelocale(monitor->board.sink.plain_locale);
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
    free(monitor);
}

static void leave_for_good(struct qosprof_monitor *monitor)
{
    bool is_last = --monitor->users == 0;

    leave(monitor, 0);
    if (is_last)
        free_monitor(monitor);
}

/* ---- The thread ---- */

static void *keep_watch(void *data)
{
    struct qosprof_monitor *monitor = data;
    struct board *board = &monitor->board;

    pthread_setname_np(pthread_self(), "flow monitor");
    pthread_mutex_lock(&monitor->lock);
    while (!monitor->is_destroyed) {
        double due_s = board->tick_s + board_period_s(board);
        struct timespec due = {(time_t)due_s, (long)((due_s - (double)(time_t)due_s) * 1e9)};
        if (!board->watch_count)
            pthread_cond_wait(&monitor->changed, &monitor->lock);
        else if (machine_now_s() < due_s)
            pthread_cond_timedwait(&monitor->changed, &monitor->lock, &due);
        else
            board_tick(board);
    }
    pthread_mutex_unlock(&monitor->lock);
    return NULL;
}

/* The program's signals are for its own threads. */
static bool start_thread(struct qosprof_monitor *monitor)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigset_t blocked;
    sigset_t before;

    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int error = pthread_create(&monitor->thread, NULL, keep_watch, monitor);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !error;
}

struct qosprof_monitor *qosprof_monitor_create(void)
{
    struct qosprof_monitor *monitor = calloc(1, sizeof *monitor);
    pthread_condattr_t monotonic;

    if (!monitor)
        return NULL;
    monitor->process = getpid();
    pthread_mutex_init(&monitor->lock, NULL);
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&monitor->changed, &monotonic);
    monitor->users = 1;
    board_init(&monitor->board);
    monitor->board.sink.plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (start_thread(monitor))
        return monitor;
    free_monitor(monitor);
    return NULL;
}

/* ---- Flows ---- */

static void flow_started(void *data, struct qosprof_flow *flow)
{
    struct member *member = data;
    struct qosprof_monitor *monitor = member->monitor;

    member->counters = calloc(flow_facts(flow).worker_count, sizeof *member->counters);
    pthread_mutex_lock(&monitor->lock);
    member->has_joined = !monitor->is_destroyed && board_join(&member->watch);
    pthread_cond_signal(&monitor->changed);
    leave(monitor, 0);
}

static void dismiss(struct member *member)
{
    if (member->has_joined)
        board_leave(&member->watch);
    member->has_joined = false;
}

static void flow_finished(void *data, struct qosprof_flow *flow)
{
    struct member *member = data;

    (void)flow;
    pthread_mutex_lock(&member->monitor->lock);
    dismiss(member);
    leave_for_good(member->monitor);
    free(member->counters);
    free(member);
}

static bool read_gauges(void *data, size_t worker, uint64_t counts[FLOW_GAUGES])
{
    struct member *member = data;
    return member->counters &&
           miss_counter_read(&member->counters[worker], &member->monitor->board.misses, counts);
}

static void worker_ends(void *data, size_t worker)
{
    struct member *member = data;

    if (member->counters)
        miss_counter_close(&member->counters[worker]);
}

static int add_member(struct qosprof_monitor *monitor, struct qosprof_flow *flow, int priority)
{
    if (!flow)
        return refuse("there is no flow to watch");
    if (monitor->users > MONITOR_FLOW_LIMIT)
        return refuse("a monitor watches at most %d flows at once", MONITOR_FLOW_LIMIT);

    struct member *member = calloc(1, sizeof *member);
    if (!member)
        return refuse("memory ran out");
    member->monitor = monitor;
    member->watch = (struct watch){.board = &monitor->board, .flow = flow, .priority = priority};
    if (flow_observe(flow, &(struct flow_observer){member, flow_started, flow_finished, read_gauges,
                                                   worker_ends}) != 0) {
        free(member);
        return refuse("%s", qosprof_flow_error(flow));
    }
    monitor->users++;
    return 0;
}

int qosprof_monitor_watch(struct qosprof_monitor *monitor, struct qosprof_flow *flow, int priority)
{
    return enter(monitor) ? leave(monitor, add_member(monitor, flow, priority)) : -1;
}

/* ---- Settings ---- */

int qosprof_monitor_set(struct qosprof_monitor *monitor, enum qosprof_monitor_setting setting,
                        double value)
{
    if ((unsigned)setting >= SETTING_COUNT)
        return refuse("found setting %d, expected one from 0 to %d", setting, SETTING_COUNT - 1);
    if (settings[setting].is_switch && value != 0 && value != 1)
        return refuse("%s: found %g, expected 0 or 1", settings[setting].name, value);
    if (!(value >= settings[setting].least && value <= settings[setting].most))
        return refuse("%s: found %g, expected a number from %.7g to %.7g", settings[setting].name,
                      value, settings[setting].least, settings[setting].most);
    if (!enter(monitor))
        return -1;
    monitor->board.settings[setting] = value;
    pthread_cond_signal(&monitor->changed);
    return leave(monitor, 0);
}

int qosprof_monitor_on_event(struct qosprof_monitor *monitor, qosprof_monitor_handler *handler,
                             void *data)
{
    if (!enter(monitor))
        return -1;
    monitor->board.sink.handler = handler;
    monitor->board.sink.data = data;
    return leave(monitor, 0);
}

/* A log is read while it grows, and after a crash. So it is written in place, a line at a time. */
static int open_log(struct event_sink *sink, const char *path)
{
    int flags = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC | O_NOCTTY;
    int log = path ? open(path, flags, 0666) : -1;

    if (path && log < 0)
        return refuse("%s: cannot write the monitor's log: %s", path, strerror(errno));
    if (sink->log >= 0)
        close(sink->log);
    sink->log = log;
    return 0;
}

int qosprof_monitor_log(struct qosprof_monitor *monitor, const char *path)
{
    return enter(monitor) ? leave(monitor, open_log(&monitor->board.sink, path)) : -1;
}

static int name_miss_event(struct qosprof_monitor *monitor, const char *name)
{
    struct miss_source source = {0};

    if (monitor->users > 1)
        return refuse("the event must be named before any flow is watched");
    if (name && strlen(name) >= sizeof source.event)
        return refuse("found an event's name of %zu bytes, expected at most %zu", strlen(name),
                      sizeof source.event - 1);
    snprintf(source.event, sizeof source.event, "%s", name ? name : "");
    monitor->board.misses = source;
    return 0;
}

int qosprof_monitor_miss_event(struct qosprof_monitor *monitor, const char *papi_event)
{
    return enter(monitor) ? leave(monitor, name_miss_event(monitor, papi_event)) : -1;
}

int qosprof_monitor_perforate(struct qosprof_monitor *monitor, const char *plan, double max_loss)
{
    if (!enter(monitor))
        return -1;
    const char *problem = perforating_set_plan(&monitor->board, plan, max_loss);
    return leave(monitor, problem ? refuse("%s", problem) : 0);
}

void qosprof_monitor_destroy(struct qosprof_monitor *monitor)
{
    if (!enter(monitor))
        return;
    struct board *board = &monitor->board;
    monitor->is_destroyed = true;
    while (board->watch_count)
        dismiss((struct member *)board->watches[board->watch_count - 1]);
    perforating_set_plan(board, NULL, 0);
    open_log(&board->sink, NULL);
    pthread_cond_signal(&monitor->changed);
    leave(monitor, 0);
    pthread_join(monitor->thread, NULL);
    pthread_mutex_lock(&monitor->lock);
    leave_for_good(monitor);
}
