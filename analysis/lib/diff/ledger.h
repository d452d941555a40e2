/* What profiles and reports have in common, under the names that a report gives.
 *
 * A ledger starts as {0} and owns all that it points to. */
#ifndef QOSPROF_DIFF_LEDGER_H
#define QOSPROF_DIFF_LEDGER_H

#include "analysis/lib/base/json.h"
#include "analysis/lib/base/map.h"
#include "analysis/lib/diff/noise.h"
#include "analysis/lib/profile/provenance.h"

enum {
    LEDGER_TABLE_COUNT = DIFF_REGIONS + 1
};

struct account {
    char *name; /* NULL for a context */
    char *file; /* or NULL; a context has the line of its call, in its parent's file */
    uint32_t line;
    size_t parent;   /* contexts: an earlier one, or NO_INDEX */
    size_t function; /* contexts and loops; NO_INDEX if a loop's is not known */
    size_t site;     /* a context's # number, or a hash of what follows the @ in a loop's name */
    struct diff_figures figures;
    struct noisy_amount total;
    struct noisy_amount self;
    double tail; /* a call's 95th percentile over its median, or NAN */
    /* Loops: */
    uint64_t fingerprint; /* or 0 */
    bool has_strategies;  /* an older report does not say */
    unsigned strategies;
    char *reason; /* or NULL */
};

struct book {
    struct account *accounts;
    size_t count;
    struct map index;
};

struct ledger {
    char *clock;
    struct conditions conditions;
    struct noisy_amount total;
    double floor; /* what is omitted has a smaller total; 0 if nothing is */
    struct book books[LEDGER_TABLE_COUNT];
    struct provenance provenance;
    char *perforate;        /* NULL if the file does not say */
    char *thread;           /* NULL unless it is one thread's report */
    bool mixes_perforation; /* its runs differ in these, and the first one's stand */
    bool mixes_threads;
    bool is_cut_short;
    bool is_folded; /* its tree was full */
};

/* The caller frees `ledger` whatever the result. */
bool ledger_from_profile(const json_t *document, struct ledger *ledger, struct error *error);
bool ledger_from_report(const json_t *document, struct ledger *ledger, struct error *error);

/* Adds one more run, of the same clock. Its figures become the means over all. */
void ledger_pool(struct ledger *ledger, const struct ledger *run);

/* Where a file does not say how it was perforated, it differs from none. */
bool ledgers_differ_in_perforation(const struct ledger *a, const struct ledger *b);
bool ledgers_differ_in_thread(const struct ledger *a, const struct ledger *b);

void ledger_free(struct ledger *ledger);

/* For the readers. Both give the index of an account, which is PRESENCE_OMITTED if it is new. */
size_t ledger_named(struct ledger *ledger, enum diff_table_kind table, const char *name);
size_t ledger_context(struct ledger *ledger, size_t parent, size_t function, size_t site);

/* Sets the conditions of a single run. The last two are NAN if the file lacks them. */
void ledger_begin(struct ledger *ledger, const char *clock, double total, double probe_cost,
                  double cpu_ns, double queued_ns);

/* Derives the rest from the accounts' figures. */
void ledger_finish(struct ledger *ledger);

#endif
