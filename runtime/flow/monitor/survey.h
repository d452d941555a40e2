/* Measures one flow over a window: its cores and, if asked, its actors.
 *
 * A share is of one CPU. An actor's demand is the share that it needs at the required rate, which
 * is its cost over its budget. So demands do not depend on the rate that was reached. */
#ifndef QOSPROF_FLOW_MONITOR_SURVEY_H
#define QOSPROF_FLOW_MONITOR_SURVEY_H

#include "runtime/flow/monitor/machine.h"
#include "runtime/flow/monitor/pulse.h"

enum {
    MONITOR_FLOW_LIMIT = 64
};

/* A core tells its capacity only in a window for this share of which its workers ran or queued. */
#define TELLING_SHARE 0.2

/* Each has all of those before it. */
enum survey_depth {
    SURVEY_NONE,
    SURVEY_CORES,
    SURVEY_ACTORS,
    SURVEY_MEMORY,
};

struct actor_load {
    size_t core;
    bool is_source;
    bool is_timed; /* in the last window; otherwise its figures are older, or 0 */
    bool is_stuck; /* in one component for the whole window: its cost is at least this */
    double budget_ns;
    double cost_ns; /* of a firing, in CPU time */
    double component_ns;
    double demand;
    double blocked; /* the share of the window that it waited inside its firings, not for a CPU */
    double misses;  /* of a firing; below 0 if they were not counted */
    /* As the window began. */
    struct flow_times times;
    uint64_t firings;
    bool was_firing;
};

/* A CPU that the flow has a worker on. */
struct core_load {
    int cpu;
    size_t worker; /* the first */
    size_t worker_count;
    size_t actor_count;
    double used;     /* by this flow */
    double foreign;  /* by all else, other flows and a hypervisor included */
    double queued;   /* the share of the window that its workers waited for it */
    double capacity; /* the share that the flow could get */
    double fair;     /* what it got while last it competed here, or 0 */
    double demand;
    double by_flow[MONITOR_FLOW_LIMIT]; /* the share of the flow in each slot */
};

struct core_counts;

struct survey {
    enum survey_depth depth; /* of the window that is open */
    struct reading start;
    double rate; /* over the last window */
    struct actor_load *actors;
    size_t actor_count;
    struct core_load *cores; /* in order of CPU */
    size_t core_count;
    /* Private. */
    struct qosprof_flow *flow;
    size_t slot;
    size_t worker_count;
    size_t *core_of_worker;
    double timing_cost_ns;
    struct cpu_times *cpus[2]; /* as the window began and ended */
    struct core_counts *counts[2];
};

/* The flow has started. False if there is no memory. */
bool survey_init(struct survey *survey, struct qosprof_flow *flow, size_t slot);
void survey_release(struct survey *survey);

/* Drops any open window, and begins one unless the depth is SURVEY_NONE. `flows` has the monitor's
 * flows by slot, and must stay the same until the window ends. */
void survey_open(struct survey *survey, enum survey_depth depth, const struct reading *now,
                 struct qosprof_flow *const *flows);
void survey_drop(struct survey *survey);

/* Whether each actor has been measured, to the survey's depth, in the open window. */
bool survey_has_all_actors(const struct survey *survey);

/* Closes the window, and fills in the figures. */
void survey_close(struct survey *survey, const struct reading *now,
                  struct qosprof_flow *const *flows);

/* Reads again where each actor is, and sums the cores' demands. */
void survey_locate(struct survey *survey);

/* The highest demand over capacity. Above 1, the rate cannot be held as things are. */
double survey_strain(const struct survey *survey);

#endif
