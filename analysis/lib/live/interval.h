/* What a running process did between two snapshots. */
#ifndef QOSPROF_LIVE_INTERVAL_H
#define QOSPROF_LIVE_INTERVAL_H

#include "analysis/lib/live/client.h"
#include "analysis/lib/live/rates.h"
#include "analysis/lib/profile/summary.h"

#define INTERVAL_FORMAT "qosprof-top"

enum {
    INTERVAL_VERSION = 1
};

struct live_sample {
    struct live_status status;
    struct profile profile;
    struct summary summary;
    struct loop_rate *rates;
    uint64_t taken_ns; /* on the monotonic clock */
};

/* After success, call sample_free. */
bool sample_take(struct client *client, struct live_sample *sample, struct error *error);
void sample_free(struct live_sample *sample);

struct interval_loop {
    const struct profile_loop *loop;
    const struct loop_rate *rate;
    struct loop_summary counts;
};

struct interval_region {
    const char *name;
    uint64_t count;
    uint64_t total;
};

/* It points into the later sample. */
struct live_interval {
    const struct process *process;
    const struct live_sample *sample;
    uint64_t elapsed_ns;
    uint64_t cpu_ns;
    uint64_t total;
    struct function_summary *functions; /* those that ran, with the most work of their own first */
    size_t function_count;
    struct interval_loop *loops; /* those that ran or are perforated, with the most work first */
    size_t loop_count;
    struct interval_region *regions; /* those that ended, likewise */
    size_t region_count;
};

/* If the counts were reset in between, the interval has those since then. */
void interval_compute(const struct process *process, const struct live_sample *earlier,
                      const struct live_sample *later, struct live_interval *interval);
void interval_free(struct live_interval *interval);

/* Write errors stay in the stream. The text has at most `lines` lines, if that is 12 or more. The
 * JSON is whole, and on one line. */
void interval_print_text(const struct live_interval *interval, size_t lines, FILE *out);
void interval_print_json(const struct live_interval *interval, FILE *out);

#endif
