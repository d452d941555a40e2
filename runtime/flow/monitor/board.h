/* The flows under one monitor, and where each stands. It has no thread or lock: monitor.c calls it,
 * one call at a time.
 *
 *   pulse --short--> survey --> diagnosis --> memory, for a bottleneck --> the first remedy that
 *   applies: move FIFOs, move actors, grow the batch, suspend a flow, perforate, or give up */
#ifndef QOSPROF_FLOW_MONITOR_BOARD_H
#define QOSPROF_FLOW_MONITOR_BOARD_H

#include "runtime/flow/monitor/balance.h"
#include "runtime/flow/monitor/diagnosis.h"
#include "runtime/flow/monitor/events.h"
#include "runtime/flow/monitor/memory.h"
#include "runtime/flow/monitor/numa.h"
#include "runtime/flow/monitor/patience.h"

enum {
    SETTING_COUNT = QOSPROF_MONITOR_SUSPEND + 1,
    WINDOW_PERIODS = 2,
};

struct watch {
    struct board *board;
    struct qosprof_flow *flow;
    int priority;
    size_t slot;
    struct survey survey;

    /* The rate. */
    struct flow_facts facts;
    struct goal goal;
    struct reading first; /* since the start or a suspension */
    struct reading last;
    struct reading mark; /* what is known of the rate is known up to here */
    struct arrears arrears;
    double began_s;
    bool is_running;
    bool is_warm;
    bool is_short;
    bool is_confirmed; /* still short, in the open window */

    /* The episode of being short. */
    double short_s;
    double next_survey_s;
    unsigned surveys;
    unsigned failures; /* surveys in a row that found no remedy */
    struct diagnosis latest;
    struct diagnosis told;
    bool needs_memory_survey;
    bool has_given_up;

    /* placement.c */
    struct balance balance;
    bool *was_contended; /* for each core, when actors were last moved */
    int *fifo_nodes;     /* for each channel: the last that was asked for, or -1 */
    unsigned rebalances; /* in this episode */
    bool is_displaced;
    bool has_gathered;
    double rate_apart; /* 0 unless gathering is on trial */
    struct patience reclaiming;

    /* batching.c */
    unsigned batch_before; /* 0 unless a larger one is on trial */
    double rate_before;
    bool batch_is_settled;

    /* priority.c */
    struct watch *yields_to; /* NULL unless the monitor has it suspended */
    double *took;            /* of each of that flow's cores */
    struct patience resuming;

    /* perforating.c */
    double load; /* below 0 until a window has passed at the present level */
    double drag; /* how much longer the flow takes than its busiest core */
};

struct board {
    double settings[SETTING_COUNT];
    struct event_sink sink;
    struct miss_source misses;
    struct qosprof_flow *flows[MONITOR_FLOW_LIMIT]; /* by slot */
    struct watch *watches[MONITOR_FLOW_LIMIT];      /* highest priority first */
    size_t watch_count;
    double tick_s;

    struct numa_map numa;
    bool has_read_numa;

    bool has_plan;
    bool is_holding; /* the controller gets a load for each window */
    unsigned level;
    struct watch *focus;
    size_t focus_actor;
};

void board_init(struct board *board);

/* The watch is zero but for its board, flow and priority, and the board has room. The flow has just
 * started. False, after a warning, if there is no memory. */
bool board_join(struct watch *watch);

/* The watch has joined. Undoes its suspension and those made for it. */
void board_leave(struct watch *watch);

/* Once a period. */
void board_tick(struct board *board);

/* After a change that all flows may feel: what was measured before it no longer counts. */
void board_unsettle(struct board *board);

static inline double board_period_s(const struct board *board)
{
    return board->settings[QOSPROF_MONITOR_PERIOD_MS] / 1e3;
}

static inline void watch_event(struct event *event, struct watch *watch, const char *kind)
{
    event_begin(event, &watch->board->sink, watch->flow, kind);
}

#endif
