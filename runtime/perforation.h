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
    struct table seats;    /* by the loop's key */
    struct table refusals; /* the pairs of entry and loop that have had their line */
    struct outcome *outcomes;
    struct seat *newest_seat;
    struct table stock;           /* the choices that replacements have made, for use again */
    bool is_replaced;             /* the settings' entries no longer count */
    const struct ladder *awaited; /* NULL, or settings that may come while calls are under way */
    struct table awaited_keys;    /* of their loops */
};

/* Call it whenever the catalog has grown, or `awaited` has changed. False if there is no memory. */
bool perforation_update(struct perforation *perforation);

enum {
    /* Code may follow a choice at any time, so none is freed. Once the stock holds this many, a
     * rate that would need another is rounded to a multiple of PERFORATION_COARSE_RATE. */
    PERFORATION_EXACT_CHOICES = 4096,
};

#define PERFORATION_COARSE_RATE (RATE_ONE / 1000)

/* Puts a value such as QOSPROF_PERFORATE takes in the place of all entries so far. Each entry must
 * perforate a loop of the catalog as it is now. Returns NULL; or, having changed nothing, a
 * sentence that lasts as long as `scratch`. The switchboards are the caller's to set. */
const char *perforation_replace(struct perforation *perforation, const char *text,
                                struct arena *scratch);

/* What that would return, without the change. */
const char *perforation_check(struct perforation *perforation, const char *text,
                              struct arena *scratch);

/* Whether functions that have the loop must run with their switches, though it may be off. */
bool perforation_awaits(const struct perforation *perforation, uint64_t key);

/* NULL if the loop is not perforated. */
struct choice *perforation_find(const struct perforation *perforation, uint64_t key);

/* A value for QOSPROF_PERFORATE with the same effect, or NULL if there is no memory. */
char *perforation_describe(const struct perforation *perforation, struct arena *arena);

/* At exit: prints a line for each entry that matched nothing or whose loops never ran. Returns
 * false if some entry found no loop that it could perforate. */
bool perforation_report(const struct perforation *perforation);

#endif
