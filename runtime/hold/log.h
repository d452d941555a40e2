/* The file that QOSPROF_HOLD_LOG names. Call these holding the process's lock. */
#ifndef QOSPROF_HOLD_LOG_H
#define QOSPROF_HOLD_LOG_H

#include "runtime/hold/ladder.h"

enum {
    HOLD_LOG_LIMIT = 256 /* the latest decisions are kept */
};

struct hold_summary {
    const struct ladder *ladder;
    const struct governor *governor;
    double rate;
    unsigned long frames;
};

/* Forgets the decisions so far. */
void hold_log_restart(void);

void hold_log_add(const struct qosprof_holding *decision);

/* Writes the whole file afresh; a stream, only the last time. A failure then gets a line. */
void hold_log_save(const char *pattern, const struct hold_summary *summary, bool is_last);

#endif
