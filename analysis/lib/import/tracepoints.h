/* What the decoders of ftrace, perf and LTTng share: named events that tasks fire on CPUs. */
#ifndef QOSPROF_IMPORT_TRACEPOINTS_H
#define QOSPROF_IMPORT_TRACEPOINTS_H

#include "analysis/lib/import/schedule.h"

struct tracepoints {
    const struct decoding *decoding;
    struct schedule *schedule;
    struct sighting seen; /* of the line at hand, or else of the last one that had a time */
    struct text fields;   /* a field list for the next event */
    struct text scratch;
};

struct tracepoints tracepoints_start(const struct decoding *decoding);
bool tracepoints_finish(struct tracepoints *points, struct error *error);

/* The next line that is not blank. It reports and passes over one that is past the limit. */
bool tracepoints_line(struct tracepoints *points, struct line *line);

/* Reports a line that is not understood. */
void tracepoints_refuse(struct tracepoints *points, const struct line *line, const char *expected);

/* NO_THREAD for the idle task, whose `tid` is 0. `comm` may be empty. */
uint32_t tracepoints_thread(struct tracepoints *points, int64_t pid, int64_t tid, struct span comm);

/* Each of these is for the event in `seen`, and takes the fields. */

/* A step to change before it is added. */
struct import_step tracepoints_step(struct tracepoints *points, enum event_kind kind,
                                    struct span name);

/* A mark. Names such as x_begin and x_end also make a region x. */
void tracepoints_fire(struct tracepoints *points, struct span name, double value);

/* An event whose payload is as the kernel prints it: switches, markers, and KEY=VALUE. It shows
 * the event to the schedule. */
void tracepoints_fire_text(struct tracepoints *points, struct span name, struct span payload);

/* `count` is NaN if it is not known. */
void tracepoints_lose(struct tracepoints *points, int32_t cpu, int64_t time_ns, double count);

#endif
