/* How long the main thread has waited for a processor. Call these in a visit. */
#ifndef QOSPROF_QUEUE_TIME_H
#define QOSPROF_QUEUE_TIME_H

#include <stdbool.h>
#include <stdint.h>

void queue_time_restart(void);

/* Since the last restart. False if there was none, or the kernel does not count it. */
bool queue_time_read(uint64_t *queued_ns);

/* The same of the calling thread, since it began. */
bool queue_time_of_this_thread(uint64_t *queued_ns);

#endif
