/* What the probes of qosprof-abi.h tell the rest of the runtime. */
#ifndef QOSPROF_PROBES_H
#define QOSPROF_PROBES_H

#include <stdint.h>

/* Returns how many calls went uncounted for lack of memory, and starts again from 0. */
uint64_t probes_take_dropped_calls(void);

#endif
