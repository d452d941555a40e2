/* libqosprof-usage.so counts the memory and the sockets' traffic of each thread. It is preloaded in
 * the meter's mode `usage` and in no other run, and passes each call on to the next definition.
 * This is what the runtime sees of it, through a weak reference. */
#ifndef QOSPROF_USAGE_USAGE_H
#define QOSPROF_USAGE_USAGE_H

#include <stdbool.h>
#include <stdint.h>

/* One thread's, since it began. The runtime changes the last two, and all as fibres take turns. */
struct usage {
    int64_t claimed_bytes;
    int64_t released_bytes;
    int64_t sent_bytes;
    int64_t received_bytes;
    int64_t peak_bytes; /* the most that claimed has been ahead of released */
    unsigned open_calls;
};

/* __qosprof_usage is one. */
struct usage_library {
    struct usage *(*of_thread)(void);
    const _Atomic uint64_t *stray_claims; /* how many were made by threads with no open call */

    /* While the function returns true, the thread is doing the runtime's work. */
    void (*exempt)(bool (*is_exempt)(void));

    /* NULL, or why the counts so far are not the whole. */
    const char *(*memory_problem)(void);
    const char *(*socket_problem)(void);
};

#endif
