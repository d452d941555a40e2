/* The compilers and options that built a program. It starts as {0}. */
#ifndef QOSPROF_PROFILE_PROVENANCE_H
#define QOSPROF_PROFILE_PROVENANCE_H

#include "analysis/lib/base/fields.h"
#include "analysis/lib/base/printer.h"
#include "runtime/include/qosprof-abi.h"

/* Each list is sorted and has no repeats, and is empty if the file does not say. */
struct provenance {
    struct strings compilers;
    struct strings options; /* each is one unit's, as on a command line */
};

/* Both add to it. Past QOSPROF_PROVENANCE_LIMIT, a list keeps the first in its order. */
void provenance_read(struct fields *fields, const json_t *document, struct provenance *provenance);
void provenance_merge(struct provenance *provenance, const struct provenance *other);

void provenance_write(const struct provenance *provenance, struct printer *printer);
void provenance_free(struct provenance *provenance);

#endif
