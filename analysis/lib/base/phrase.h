/* A few words that need no freeing: printf("%s", phrase("%d", 1).text). As an operand, they last to
 * the end of the full expression. What does not fit is cut off. */
#ifndef QOSPROF_BASE_PHRASE_H
#define QOSPROF_BASE_PHRASE_H

#include "analysis/lib/base/error.h"

struct phrase {
    char text[120];
};

struct phrase phrase(const char *format, ...) PRINTF_LIKE(1);

/* The two joined. It frees the second. */
struct phrase phrase_of(const char *prefix, char *owned);

#endif
