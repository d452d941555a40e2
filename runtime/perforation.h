/* Decides which loops the entries perforate, and tells the user about entries that do nothing.
 * Where several entries select a loop, the last one that the loop allows holds. */
#ifndef QOSPROF_PERFORATION_H
#define QOSPROF_PERFORATION_H

#include "runtime/common/catalog.h"
#include "runtime/control.h"
#include "runtime/settings.h"

/* Set the first two members; the rest start as zero. Memory comes from the catalog's arena. */
struct perforation {
    const struct settings *settings;
    const struct catalog *catalog;
    struct table choices;  /* by the loop's key */
    struct table refusals; /* the pairs of entry and loop that have had their line */
    struct outcome *outcomes;
};

/* Call it whenever the catalog has grown. False if there is no memory. */
bool perforation_update(struct perforation *perforation);

/* NULL if the loop is not perforated. */
struct choice *perforation_find(const struct perforation *perforation, uint64_t key);

/* A value for QOSPROF_PERFORATE with the same effect, or NULL if there is no memory. */
char *perforation_describe(const struct perforation *perforation, struct arena *arena);

/* At exit: prints a line for each entry that matched nothing or whose loops never ran. Returns
 * false if some entry found no loop that it could perforate. */
bool perforation_report(const struct perforation *perforation);

#endif
