/* The quantities of each mode, and how a thread reads them.
 *
 * Time and events are counted only between a `resume` and a `pause`, which the meter puts around
 * the program's own code. What an empty stretch counts is taken off each one. */
#ifndef QOSPROF_METER_GAUGES_H
#define QOSPROF_METER_GAUGES_H

#include "runtime/common/arena.h"
#include "runtime/common/meter.h"
#include "runtime/json-writer.h"
#include "runtime/meter/mode.h"
#include "runtime/meter/settings.h"
#include "runtime/usage/usage.h"

enum {
    QUANTITY_LIMIT = METER_EVENT_LIMIT + 1
};

/* One thread's. Starts as zero. */
struct gauges {
    int64_t totals[QUANTITY_LIMIT];
    uint64_t at_resume[QUANTITY_LIMIT];
    uint64_t anchor_wall_ns; /* a moment at which the thread's CPU time is known */
    uint64_t anchor_cpu_ns;
};

/* What a fibre keeps while others run. */
struct parked_gauges {
    struct gauges gauges;
    struct usage usage;
};

/* What a call keeps from its beginning. */
struct gauge_mark {
    int64_t totals[QUANTITY_LIMIT];
    uint64_t strays;
};

extern INTERNAL size_t quantity_count;

/* Once, in a visit. Returns NULL, or why nothing can be measured. */
const char *gauges_start(const struct meter_settings *settings, struct arena *arena);

/* Before any is read for a call. The first gives the values of a call that does nothing, and the
 * second those of one that only makes such a call. */
void gauges_calibrate(void (*time_nothing)(double *values), void (*time_nesting)(double *values));

/* From any thread: one that is in no chosen call has done some work. */
void gauges_note_stray_work(void);

void gauges_pause(struct gauges *gauges);
void gauges_resume(struct gauges *gauges);

/* While paused. Calls end in the reverse order of their beginning. The second returns whether a
 * thread outside any call did work or claimed memory meanwhile. */
void gauges_begin_call(struct gauges *gauges, struct gauge_mark *mark, uint64_t work);
bool gauges_end_call(struct gauges *gauges, const struct gauge_mark *mark, uint64_t work,
                     double *values);

/* The rest are for a visit. */

/* NULL, or why the values so far cannot be trusted. */
const char *gauges_failure(void);

/* The member "quantities" of the readings. */
void gauges_write(struct json_writer *writer);

/* The second puts the gauges back to where they stood at the first, in any thread. */
void gauges_park(const struct gauges *gauges, struct parked_gauges *parked);
void gauges_unpark(struct gauges *gauges, const struct parked_gauges *parked);

void gauges_end_thread(void);
void gauges_note_fork(void);

#endif
