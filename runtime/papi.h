/* A counter of the real PAPI library, which is loaded only when asked for.
 *
 * Call everything in a visit, with probes muted: PAPI allocates with the program's malloc, and a
 * software-defined event runs the program's callback. */
#ifndef QOSPROF_PAPI_H
#define QOSPROF_PAPI_H

#include "runtime/common/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Returns NULL, or one sentence that names what is missing and what is available. Call it once,
 * and before the runtime's own pthread_atfork: it adds fork handlers whose lock comes last. */
const char *papi_start(const char *event, struct arena *arena);

/* In its place: up to PAPI_SET_LIMIT events that can be counted together. They must last. */
const char *papi_start_set(const char *const *names, size_t count, struct arena *arena);

/* The calling thread's count of each event since its first read. It never falls. False if it cannot
 * be read. */
bool papi_read(uint64_t *counts);

/* Why the first read that failed did, or NULL. */
const char *papi_failure(void);

/* Gives the calling thread's counter back. A later read takes one again, and counts on. */
void papi_end_thread(void);

/* In a forked child: the next read takes a counter of the child's own, and counts on. An allocator
 * other than the C library's may still be locked for the fork. With one, the count stands still,
 * and the first read after papi_end_fork takes the counter. */
void papi_note_fork(void);
void papi_end_fork(void);

#endif
