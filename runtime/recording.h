/* Stopping and starting the counts, and reading them all.
 *
 * Code that is in a profiled body goes on probing whatever the gates say. So a stop puts a snapshot
 * of each thread aside, and a start begins a new epoch, in which the threads forget what they
 * counted meanwhile. A call that is under way at a stop counts as if it ended there.
 *
 * But for recording_is_on, call these in a visit, and one at a time. */
#ifndef QOSPROF_RECORDING_H
#define QOSPROF_RECORDING_H

#include "runtime/settings.h"
#include "runtime/snapshot.h"

/* Call it once, before any gate opens; recording is then on. Returns NULL, or why the clock cannot
 * be had, in which case no profile can be written. */
const char *recording_set_up(const struct settings *settings, struct arena *arena);

bool recording_is_on(void);

/* False if there is no memory, in which case recording goes on. */
bool recording_stop(const struct catalog *catalog);
void recording_start(void);

/* Forgets all that was counted, and neither starts nor stops. */
void recording_reset(void);

/* In the child of a fork, which counts only its own part. */
void recording_note_fork(void);

/* One thread's counts, or those of all that share records. */
struct thread_counts {
    enum thread_kind kind;
    const char *name;
    uint64_t threads;
    struct snapshot snapshot;
};

struct recording {
    struct snapshot whole;
    struct thread_counts *threads; /* in an order that depends only on what they did */
    size_t thread_count;           /* 0 unless there is more than one */
    const char *only_name;         /* of the thread, if there is just one; or NULL */
};

/* All that has been counted. False if there is no memory. */
bool recording_read(struct recording *recording, const struct catalog *catalog,
                    struct arena *arena);

#endif
