/* Counts each worker's misses in the last cache, through PAPI, which is loaded when first needed.
 */
#ifndef QOSPROF_FLOW_MONITOR_MEMORY_H
#define QOSPROF_FLOW_MONITOR_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

/* It starts as zero, but for `event`. */
struct miss_source {
    char event[256]; /* "" for the usual ones; then the one that works */
    char problem[512];
    bool is_probed;
};

/* Returns NULL if misses can be counted, and otherwise why not. */
const char *miss_source_probe(struct miss_source *source);

/* One thread's. It starts as zero. */
struct miss_counter {
    enum {
        MISSES_UNOPENED,
        MISSES_OPEN,
        MISSES_REFUSED
    } state;
    int set;
};

/* On that thread, after a probe that succeeded. */
bool miss_counter_read(struct miss_counter *counter, const struct miss_source *source,
                       uint64_t *misses);
void miss_counter_close(struct miss_counter *counter);

#endif
