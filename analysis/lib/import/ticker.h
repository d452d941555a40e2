/* A line that shows how far a long job is. A short one shows nothing. */
#ifndef QOSPROF_IMPORT_TICKER_H
#define QOSPROF_IMPORT_TICKER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct ticker {
    FILE *out;
    bool is_terminal; /* the line is drawn over; otherwise one is added now and then */
    bool is_showing;
    uint64_t due_ns;
};

struct ticker ticker_start(FILE *out);

/* As in "reading a.json: 40%". Without a `total`, `done` is bytes. The ticker may be NULL. */
void ticker_show(struct ticker *ticker, const char *verb, const char *object, uint64_t done,
                 uint64_t total);
void ticker_clear(struct ticker *ticker);

#endif
