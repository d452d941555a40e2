/* One dump of callgrind's: what a thread did since its last, and how much of that a plain build
 * would have done.
 *
 *   caller -> f            the gate is open, so f jumps to its twin: a bounce
 *             f.profiled   tells the runtime, and calls f: a run
 *             f            finds that it may pass, and does its work
 *
 * The runtime and the twins are known by their symbols. What a bounce costs is learnt from the dump
 * that comes before a function's first run. The rest are a few instructions of a fixed form. */
#ifndef QOSPROF_MEASURE_STRETCH_H
#define QOSPROF_MEASURE_STRETCH_H

#include "analysis/lib/measure/dumps.h"
#include "analysis/lib/measure/gates.h"

struct cost {
    double events[SIMULATED_EVENT_COUNT];
};

void cost_add(struct cost *sum, const struct cost *cost, double times);

/* A function of the program. */
struct routine {
    unsigned traits;
    bool is_entry;      /* of the runtime */
    bool is_in_runtime; /* that, or behind one */
    bool has_probes;
    bool knows_bounce;
    struct cost bounce;

    /* These are of a twin's runs, in the whole process, outside recursion. */
    double all_runs;
    struct cost all_run_cost; /* with QoSProf's in callees */

    /* And these of the present stretch. */
    bool is_touched;
    struct cost self;
    double entries;
    double bounces;
    double passes;       /* entries from the twin */
    double inner_passes; /* those in a recursion */
    double requests;     /* by a twin, for a detour */
    double runs;
    struct cost run_cost;
};

/* Set `gates`; the rest starts as {0}. One serves a process. */
struct stretch {
    struct gates *gates;
    struct map indexes;
    struct routine *routines;
    size_t routine_count;
    size_t *touched;
    size_t touched_count;
    struct cost total;
    double doubt; /* instructions in the total that may be QoSProf's */

    char *object; /* these are as the latest lines have set them */
    char *callee_object;
    size_t caller;
    bool is_inner; /* the caller is in a recursion */
    char *callee;
    double calls;
    bool is_at_call;
};

/* Takes a line of a dump's body, without its end, and ignores any other. It may change the line. */
void stretch_read_line(struct stretch *stretch, char *line);

/* After the last line: makes `total` and `doubt` final. */
void stretch_settle(struct stretch *stretch);

/* Ready for the next dump. */
void stretch_clear(struct stretch *stretch);
void stretch_free(struct stretch *stretch);

/* What a run costs beyond the plain function, callees apart. */
struct cost stretch_run_overhead(const struct routine *twin);

#endif
