/* Synchronous dataflow: actors that exchange tokens at fixed rates, run on all allowed cores.
 * flow.md in the manual has the details.
 *
 *   static int halve(const struct qosprof_firing *firing)
 *   {
 *       const float *in = firing->in[0];
 *       *(float *)firing->out[0] = (in[0] + in[1]) / 2;
 *       return QOSPROF_FLOW_OK;
 *   }
 *
 *   struct qosprof_flow *flow = qosprof_flow_create("player");
 *   int read = qosprof_flow_actor(flow, "read", read_samples, file);
 *   int half = qosprof_flow_actor(flow, "halve", halve, NULL);
 *   qosprof_flow_channel(flow, read, 512, half, 2, sizeof(float));
 *   ...
 *   if (qosprof_flow_run(flow) != 0)
 *       fprintf(stderr, "%s\n", qosprof_flow_error(flow));
 *   qosprof_flow_destroy(flow);
 *
 * A call that fails returns -1. Before the start, a failure also makes every later call fail, so
 * only the last needs a check. A NULL flow is one that has failed for lack of memory. The library
 * copies names and tokens, never exits, and prints nothing.
 *
 * One thread builds a flow, starts it, waits for it and destroys it. Between the start and
 * qosprof_flow_destroy, any thread may steer it, an actor included. Those calls must have returned
 * before it is destroyed.
 */
#ifndef QOSPROF_FLOW_H
#define QOSPROF_FLOW_H

#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#pragma GCC visibility push(default)
#define QOSPROF_FLOW_PRINTF_ __attribute__((__format__(__printf__, 2, 3)))
#else
#define QOSPROF_FLOW_PRINTF_
#endif
#ifdef __cplusplus
extern "C" {
#endif

struct qosprof_flow;

/* ---- Actors ---- */

/* It lasts for one firing. Later versions may add members at the end. */
struct qosprof_firing {
    /* An array of tokens for each of the actor's channels, in the order in which they were added.
     * The actor must write the whole of each output. */
    const void *const *in;
    void *const *out;
    void *state;
    uint64_t number; /* how many firings of this actor came before */
    struct qosprof_flow *flow;
    size_t in_count; /* of channels */
    size_t out_count;
    const size_t *in_tokens; /* the length of each array */
    const size_t *out_tokens;
};

enum {
    QOSPROF_FLOW_OK = 0,
    QOSPROF_FLOW_END = 1,    /* this firing took and gave nothing, and is the actor's last */
    QOSPROF_FLOW_FAILED = -1 /* the run is cancelled, with an error */
    /* Any other value fails too, but later versions may give one above 1 a meaning. */
};

/* An actor's firings come one after another, but on any worker's thread. It must return: no
 * exception or longjmp may leave it. */
typedef int qosprof_fire(const struct qosprof_firing *firing);

/* return qosprof_flow_fail(firing, "cannot read %s", path); */
int qosprof_flow_fail(const struct qosprof_firing *firing, const char *format,
                      ...) QOSPROF_FLOW_PRINTF_;

/* ---- Building ---- */

struct qosprof_flow *qosprof_flow_create(const char *name);

/* Returns the actor's number, counted from 0. Names must differ. */
int qosprof_flow_actor(struct qosprof_flow *flow, const char *name, qosprof_fire *fire,
                       void *state);

/* A FIFO: each firing of `from` adds `produce` tokens, and each of `to` takes `consume`. Returns
 * the channel's number, counted from 0. */
int qosprof_flow_channel(struct qosprof_flow *flow, int from, size_t produce, int to,
                         size_t consume, size_t token_bytes);

/* For messages. The default is "FROM->TO", and "FROM->TO#NUMBER" for another. */
int qosprof_flow_name_channel(struct qosprof_flow *flow, int channel, const char *name);

/* The tokens that the channel holds at the start, as a feedback loop needs. NULL gives zeros. */
int qosprof_flow_initial(struct qosprof_flow *flow, int channel, size_t count, const void *tokens);

/* The throughput that the channel must have. Each actor's rate and budget follow from it. */
int qosprof_flow_require(struct qosprof_flow *flow, int channel, double tokens_per_second);

/* The actor, usually a source, runs no faster than the requirement needs. */
int qosprof_flow_pace(struct qosprof_flow *flow, int actor);

/* An estimate of one firing's time, for the first mapping of actors to workers. */
int qosprof_flow_cost(struct qosprof_flow *flow, int actor, double ns);

/* 0, the default, gives one worker to each CPU that the starting thread may use. More share. */
int qosprof_flow_workers(struct qosprof_flow *flow, unsigned count);

/* Makes room for the batch to grow this far while running. The default is the first batch. */
int qosprof_flow_max_batch(struct qosprof_flow *flow, unsigned iterations);

/* The graph as `qosprof flow` reads it, even one that could not start. The caller frees the text.
 * NULL if there is no memory. */
char *qosprof_flow_json(const struct qosprof_flow *flow);

/* ---- Running ---- */

/* Checks the graph, and starts the workers. A flow runs once. */
int qosprof_flow_start(struct qosprof_flow *flow);

/* Returns when every actor has ended, or after a cancellation; -1 if an actor failed. */
int qosprof_flow_wait(struct qosprof_flow *flow);

/* Both of those. */
int qosprof_flow_run(struct qosprof_flow *flow);

/* Why the flow failed or, if it has not, why this thread's last call did. Never NULL. */
const char *qosprof_flow_error(const struct qosprof_flow *flow);

/* Cancels the run, if it is still going, and waits for it. */
void qosprof_flow_destroy(struct qosprof_flow *flow);

/* ---- Steering, before the start or after it ---- */

/* How many iterations' firings an actor makes in a row: 1 by default. */
int qosprof_flow_batch(struct qosprof_flow *flow, unsigned iterations);

/* Maps the actor to a worker, counted from 0. A firing that is under way is finished first. */
int qosprof_flow_place(struct qosprof_flow *flow, int actor, unsigned worker);

/* Returns once no actor is firing, or fails if the flow has been stopped. From an actor, it returns
 * at once. Suspensions do not nest. */
int qosprof_flow_suspend(struct qosprof_flow *flow);
int qosprof_flow_resume(struct qosprof_flow *flow);

/* The first ends the sources, and the rest use up their tokens. After the second, no firing starts.
 * Both overrule a suspension, return at once, and are safe in a signal handler. */
void qosprof_flow_stop(struct qosprof_flow *flow);
void qosprof_flow_cancel(struct qosprof_flow *flow);

/* ---- Asking, after the start. Otherwise, or for a wrong number, these give 0, or -1 ---- */

uint64_t qosprof_flow_repetitions(const struct qosprof_flow *flow, int actor);
uint64_t qosprof_flow_firings(const struct qosprof_flow *flow, int actor);

/* Produced and not consumed: after the run, what was left over. */
uint64_t qosprof_flow_tokens(const struct qosprof_flow *flow, int channel);

unsigned qosprof_flow_worker_count(const struct qosprof_flow *flow);
int qosprof_flow_worker_of(const struct qosprof_flow *flow, int actor);

/* ---- The monitor ---- */

/* A thread that checks flows against their requirements, finds why one falls short, and adapts.
 * flow-monitor.md in the manual has the details.
 *
 *   struct qosprof_monitor *monitor = qosprof_monitor_create();
 *   qosprof_monitor_log(monitor, "monitor.jsonl");
 *   if (qosprof_monitor_watch(monitor, flow, 0) != 0)
 *       fprintf(stderr, "%s\n", qosprof_monitor_error(monitor));
 *   qosprof_flow_run(flow);
 *   qosprof_monitor_destroy(monitor);
 *
 * Any thread may make these calls, but not a handler or the child of a fork. One that fails returns
 * -1 and changes nothing. A NULL monitor is one that could not be made, and all calls on it fail.
 */
struct qosprof_monitor;

/* It lasts for one call of the handler. Only the library makes one, and may add members at the end.
 * Later releases may add kinds. */
struct qosprof_monitor_event {
    const char *kind; /* "short", "bottleneck", "contention", "move", "recovered" and so on */
    const char *text; /* a sentence for a person */
    const char *json; /* its line in the log, with all its figures */
    struct qosprof_flow *flow;
    double seconds; /* since the monitor was made */
    int actor;      /* these three are -1 unless the event is about one */
    int channel;
    int cpu;
};

/* Calls come one at a time, from the monitor's thread or from within qosprof_flow_start, _wait or
 * _destroy. The handler may steer or stop a flow, but those three calls are refused, and
 * qosprof_flow_suspend does not wait for the firings that are under way. */
typedef void qosprof_monitor_handler(const struct qosprof_monitor_event *event, void *data);

enum qosprof_monitor_setting {
    QOSPROF_MONITOR_PERIOD_MS = 0, /* between two readings of the counter: 100 */
    QOSPROF_MONITOR_MARGIN = 1,    /* a flow is short below (1 + this) of its requirement: -0.02 */
    QOSPROF_MONITOR_MISS_NS = 2,   /* how long a cache miss is taken to stall an actor: 60 */
    /* What the monitor may do: 1, the default, or 0. With all 0 it only reports. */
    QOSPROF_MONITOR_MOVE_ACTORS = 3,
    QOSPROF_MONITOR_MOVE_FIFOS = 4,
    QOSPROF_MONITOR_GROW_BATCH = 5,
    QOSPROF_MONITOR_SUSPEND = 6
};

struct qosprof_monitor *qosprof_monitor_create(void);

int qosprof_monitor_set(struct qosprof_monitor *monitor, enum qosprof_monitor_setting setting,
                        double value);

/* Each replaces an earlier one, and NULL means none. The file is emptied first. */
int qosprof_monitor_on_event(struct qosprof_monitor *monitor, qosprof_monitor_handler *handler,
                             void *data);
int qosprof_monitor_log(struct qosprof_monitor *monitor, const char *path);

/* The PAPI event that counts a thread's misses in the last cache, in place of PAPI_L3_TCM. Name it
 * before any flow is watched. */
int qosprof_monitor_miss_event(struct qosprof_monitor *monitor, const char *papi_event);

/* As a last resort, the monitor may perforate loops along the front in this report from `qosprof
 * explore`. A `max_loss` below 0 stands for the plan's bound, and a NULL plan for no perforation.
 * The program must be built with qcc. */
int qosprof_monitor_perforate(struct qosprof_monitor *monitor, const char *plan, double max_loss);

/* Before the flow starts; once for each flow. A flow may be suspended for one of higher priority.
 */
int qosprof_monitor_watch(struct qosprof_monitor *monitor, struct qosprof_flow *flow, int priority);

/* Why this thread's last failed call did. Never NULL. */
const char *qosprof_monitor_error(const struct qosprof_monitor *monitor);

/* Before or after its flows. Those that it had suspended go on, and perforation ends. */
void qosprof_monitor_destroy(struct qosprof_monitor *monitor);

/* ---- End of the monitor ---- */

#ifdef __cplusplus
}
#endif
#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#endif
