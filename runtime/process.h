/* The runtime's state in a process, for those who steer it. */
#ifndef QOSPROF_PROCESS_H
#define QOSPROF_PROCESS_H

#include "runtime/steering.h"

/* Begins a visit and takes the lock, waking the runtime if it is asleep. */
struct steering *process_lock(void);
void process_unlock(void);

/* Around a call that forks. Starting a thread calls the program's allocator, which may be locked
 * until the last fork handler has run, so the child's threads wait for the second. */
void process_begin_fork(void);
void process_end_fork(void);

#endif
