/* What a component model says of one call. Adding a figure takes a row in figure.c. */
#ifndef QOSPROF_COMPONENT_FIGURE_H
#define QOSPROF_COMPONENT_FIGURE_H

#include <stdbool.h>

enum figure_id {
    FIGURE_TIME,     /* on the wall clock */
    FIGURE_CPU_TIME, /* of the calling thread */
    FIGURE_WORK,
    FIGURE_INSTRUCTIONS,
    FIGURE_CYCLES,
    FIGURE_CPI,
    FIGURE_L1_MISSES,
    FIGURE_L2_MISSES,
    FIGURE_L3_MISSES,
    FIGURE_L1_WRITES,
    FIGURE_L2_WRITES,
    FIGURE_L3_WRITES,
    FIGURE_BUS_MISSES, /* of the last level, whichever that is */
    FIGURE_BUS_WRITES,
    FIGURE_BUS_BYTES, /* their sum, times the line size */
    FIGURE_CLAIMED,
    FIGURE_RELEASED,
    FIGURE_PEAK, /* the most that the call held beyond what was held as it began */
    FIGURE_SENT,
    FIGURE_RECEIVED,
    FIGURE_COUNT,
};

enum figure_group {
    GROUP_CPU,
    GROUP_BUS,
    GROUP_MEMORY,
    GROUP_NETWORK,
    GROUP_COUNT,
};

enum figure_unit {
    UNIT_NS,
    UNIT_EVENTS,
    UNIT_RATIO,
    UNIT_BYTES,
};

enum figure_source {
    SOURCE_NONE, /* it was not measured */
    SOURCE_PAPI,
    SOURCE_SIMULATED,
    SOURCE_WORK,
    SOURCE_TIMED,
    SOURCE_COUNTED, /* exactly, from the calls that claim memory or use a socket */
    SOURCE_COUNT,
};

struct figure_kind {
    const char *name; /* unique: "l1_misses", "bus_bytes", "claimed" */
    const char *key;  /* within its group in the file: "l1_misses", "bytes", "claimed" */
    enum figure_group group;
    enum figure_unit unit;
};

extern const struct figure_kind figure_kinds[FIGURE_COUNT];
extern const char *const figure_group_keys[GROUP_COUNT];    /* "cpuUsage" and so on */
extern const char *const figure_source_names[SOURCE_COUNT]; /* NULL for SOURCE_NONE */

/* Whether the file has an entry for each platform, rather than one for them all. */
static inline bool figure_group_is_listed(enum figure_group group)
{
    return group == GROUP_CPU || group == GROUP_BUS;
}

#define FIGURE_NO_REASON "it was not measured"

/* Starts as zero. The numbers are finite, with 0 <= min <= avg <= max. */
struct call_figure {
    enum figure_source source;
    double avg;
    double min;
    double max;
    char *reason; /* why there is no source; or, with one, a caution or NULL */
};

/* Its reason, which is then never NULL if it has no source. */
static inline const char *figure_remark(const struct call_figure *figure)
{
    return figure->source || figure->reason ? figure->reason : FIGURE_NO_REASON;
}

/* FIGURE_COUNT if none has the name. */
enum figure_id figure_named(const char *name);

/* A value in a figure's unit, for people: "1.23ms", "45.6k", "1.05", "12.3kB". The caller frees. */
char *figure_text(enum figure_id id, double value);

#endif
