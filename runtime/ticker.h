/* The runtime's thread, which does something at intervals and may serve requests in between. It
 * takes no signal, and does not keep the process alive once the program's own threads have ended.
 */
#ifndef QOSPROF_TICKER_H
#define QOSPROF_TICKER_H

#include <stdint.h>

struct ticker {
    uint64_t period_ms; /* 0 for no ticks */
    void (*tick)(void);

    /* Both or neither. `open` runs first, and returns 0 or an error number; `serve` stands in for
     * sleeping. They have a table of descriptors to themselves, so the program cannot see, close
     * or replace what they open, and no child inherits it. */
    int (*open)(void);
    void (*serve)(int patience_ms);
};

/* Call it in a visit: once, and again in the child of a fork. It returns when `open` has, with 0
 * or an error number. After an error nothing runs. */
int ticker_start(struct ticker ticker);

#endif
