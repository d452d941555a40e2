/* A thread that does something at intervals. It takes no signal, and does not keep the process
 * alive once the program's own threads have ended. */
#ifndef QOSPROF_TICKER_H
#define QOSPROF_TICKER_H

#include <stdint.h>

/* Call it in a visit: once, and again in the child of a fork. Returns 0, or an error number. */
int ticker_start(uint64_t period_ms, void (*tick)(void));

#endif
