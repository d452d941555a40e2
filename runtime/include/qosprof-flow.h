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
 * qosprof_flow_destroy, any thread may steer it, an actor included.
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
    QOSPROF_FLOW_FAILED = -1 /* as is any other value: the run is cancelled, with an error */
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

/* Returns once no actor is firing. From an actor, it returns at once. */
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

/* ---- End of the monitor ---- */

#ifdef __cplusplus
}
#endif
#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#endif
