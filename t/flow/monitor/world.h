/* A simulated machine, clock, executor and controller, behind the headers that the monitor's logic
 * calls. A flow is a chain of actors that fire once an iteration, and each core is shared fairly.
 */
#ifndef QOSPROF_T_FLOW_MONITOR_WORLD_H
#define QOSPROF_T_FLOW_MONITOR_WORLD_H

#include "runtime/flow/monitor/board.h"

#include <criterion/criterion.h>

enum {
    WORLD_CORES = 8,
    WORLD_ACTORS = 16,
};

struct world_actor {
    const char *name;
    double ms; /* of CPU time, for a firing */
    size_t core;
    double sleep_ms;
    double misses;
    unsigned uncounted; /* firings that are under way when the counting of misses begins */
    bool is_perforable; /* each level takes a fifth off its exact cost */
    bool is_stuck;
    struct flow_times times;
};

struct qosprof_flow {
    const char *name;
    double required;
    bool is_paced;
    double input_rate;  /* if not 0, the first actor waits for input that comes at this rate */
    double handover_ms; /* of each core's time, for a batch */
    double loop_ms;     /* if not 0, a feedback loop takes this long for an iteration */
    double wake_ms;     /* if not 0, what an iteration takes when a channel joins two cores */
    unsigned batch;
    unsigned max_batch;
    int priority;
    struct world_actor actors[WORLD_ACTORS]; /* until one has no name */

    bool is_draining;
    unsigned suspenders;
    struct flow_pacing pacing;
    enum flow_timing timing;
    double timed_s;
    double progress;
    uint64_t tokens;
    double rate; /* in the last step */
    double wants[WORLD_CORES];
    double cpu_s[WORLD_CORES];
    double queued_s[WORLD_CORES];
    struct watch watch;
};

extern struct world {
    size_t core_count;
    double hogs[WORLD_CORES];  /* the share that another process wants */
    double niced[WORLD_CORES]; /* and one that takes only idle time */
    double quota;              /* if not 0, the most that a worker is given */
    double jitter;             /* of costs and of ticks, as a share */
    bool hides_idle;
    bool hides_queues;
    bool counts_misses;
    const char *numa_refusal;
    unsigned top_level; /* of the controller */

    double now_s;
    double idle_s[WORLD_CORES];
    unsigned cpu_readings;
    unsigned level;
    char focus[64];
    struct board board;
} world;

void world_begin(size_t core_count);
void world_start(struct qosprof_flow *flow);
void world_run(double seconds);

/* The events since the last call, without "started" and "survey", as "short, move b, ...". */
const char *world_story(void);

/* Of all events so far. */
unsigned world_count(const char *kind);
const char *world_last_line(const char *kind);

#define expect_story(expected)                                                                     \
    do {                                                                                           \
        const char *story = world_story();                                                         \
        cr_assert_str_eq(story, expected, "got \"%s\", expected \"%s\"", story, expected);         \
    } while (0)

#define expect_line(kind, part)                                                                    \
    cr_assert(strstr(world_last_line(kind), part), "%s lacks %s", world_last_line(kind), part)

#endif
