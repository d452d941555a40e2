/* Acceptability models: how far a perforated run's output is from the unperforated one.
 *
 * Everything here is a pure function of the bytes it is given, in one pass and constant memory. */
#ifndef QOSPROF_QUALITY_H
#define QOSPROF_QUALITY_H

#include <stdbool.h>
#include <stddef.h>

/* What a run produced. Borrowed, and not NUL-terminated. */
struct content {
    const char *bytes;
    size_t size;
};

enum {
    QUALITY_DETAIL_SIZE = 80
};

struct quality {
    double loss; /* finite; 0 for an output as good as the reference */
    double bias; /* the loss with its signs kept: positive where the output falls short */
    char detail[QUALITY_DETAIL_SIZE]; /* what the figures do not tell, or "" */
};

/* A model is a row in metrics.c and a file that holds its functions. */
struct metric {
    const char *name;
    const char *summary; /* completes "loss is ..." */
    /* Why this model cannot judge against such a reference, or NULL. May itself be NULL. */
    const char *(*objection)(struct content reference);
    /* How it may misread such a reference, for the caller to free, or NULL. May itself be NULL. */
    char *(*caveat)(struct content reference);
    struct quality (*compare)(struct content reference, struct content output);
};

/* The default comes first. A row with no name ends the table. */
extern const struct metric metrics[];

/* NULL if there is no such metric. */
const struct metric *metric_find(const char *name);

/* The metric that judges against this reference: the one wanted, or `exact` if that one objects.
 * *objection is a static string in the second case and NULL in the first. */
const struct metric *metric_for(const struct metric *wanted, struct content reference,
                                const char **objection);

/* The offset of the first byte that differs, or SIZE_MAX if the outputs are the same. */
size_t content_first_difference(struct content a, struct content b);

/* Whether it holds a NUL, or over a tenth of it is control characters or is not UTF-8. */
bool content_is_binary(struct content output);

#endif
