/* Takes the kernel's randomness out of a process's memory.
 *
 * A perforated program may read memory that it never wrote, and find there an address or a stack
 * canary. Both differ from run to run, and so would its verdict and its figures. Addresses stay
 * fixed in the process's descendants too; the canary only in the process itself. Where the system
 * forbids either step, it is left out. */
#ifndef QOSPROF_TRIAL_PINNING_H
#define QOSPROF_TRIAL_PINNING_H

#include <stdbool.h>
#include <sys/types.h>

/* In a child, just before exec. If true, the exec will stop until the parent's pinning_finish. */
bool pinning_begin(void);

/* In the parent, after the child's exec has succeeded. */
void pinning_finish(pid_t child);

#endif
