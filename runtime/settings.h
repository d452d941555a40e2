/* The QOSPROF_ variables. docs/environment.md describes them. */
#ifndef QOSPROF_SETTINGS_H
#define QOSPROF_SETTINGS_H

#include "runtime/clock.h"
#include "runtime/common/entry.h"
#include "runtime/hold/settings.h"
#include "runtime/meter/settings.h"
#include "runtime/observer.h"
#include "runtime/trace-settings.h"

enum control {
    NO_CONTROL,
    LIGHT_CONTROL, /* functions stand by with their switches */
    FULL_CONTROL,  /* and with their probes */
};

struct settings {
    struct entry_list entries; /* the plan's, then QOSPROF_PERFORATE's; none if any is malformed */
    size_t plan_entry_count;
    uint64_t seed;
    const char *signatures; /* NULL, or a path */
    const char *profile;    /* NULL, or a pattern from profile_path_pin */
    uint64_t snapshot_ms;   /* 0 for none */
    uint64_t tree_bytes;
    enum observing observing;
    struct clock_choice clock;
    bool estimates_calls;
    uint64_t work_limit; /* UINT64_MAX for none */
    struct trace_settings trace;
    struct meter_settings meter;
    struct hold_settings hold;
    enum control control;
    bool strict;
    bool malformed;
};

#define SETTINGS_DEFAULTS                                                                          \
    {                                                                                              \
        .clock.name = "work", .work_limit = UINT64_MAX, .tree_bytes = 64 << 20,                    \
        .observing = OBSERVE_SAMPLE, .hold.max_loss = -1                                           \
    }

/* Prints a line for each problem, and hands the pinned paths on to descendants, so the
 * arena must last. */
void settings_read(struct settings *settings, struct arena *arena);

/* Whether any variable is set and may be obeyed. */
bool settings_are_present(void);

/* The variable that an entry came from. */
const char *settings_entry_origin(const struct settings *settings, size_t index);

#endif
