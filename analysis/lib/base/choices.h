/* The error for a name that is not among those that exist. */
#ifndef QOSPROF_BASE_CHOICES_H
#define QOSPROF_BASE_CHOICES_H

#include "analysis/lib/base/fields.h"
#include "analysis/lib/base/text.h"
#include "runtime/common/spelling.h"

/* Starts as {.nearest.typed = name}. */
struct choices {
    struct nearest_name nearest;
    const char *first[12];
    size_t count;
};

/* The name is not copied. */
void choices_offer(struct choices *choices, const char *name);

/* "found the KIND 'x' (did you mean 'y'?), expected one OWNER: 'y', 'z'". Returns false. */
bool choices_refuse(const struct choices *choices, const char *kind, const char *owner,
                    struct error *error);

/* A misspelt "deadline" must not pass for a flow that has none. Any object may have a comment. */
void choices_refuse_unknown(struct fields *fields, const json_t *record, const char *const *known);
#define REFUSE_UNKNOWN(fields, record, ...)                                                        \
    choices_refuse_unknown(fields, record, (const char *const[]){__VA_ARGS__, NULL})

#endif
