/* The stages by which two ledgers become a diff. */
#ifndef QOSPROF_DIFF_COMPARISON_H
#define QOSPROF_DIFF_COMPARISON_H

#include "analysis/lib/diff/ledger.h"

/* The accounts behind a row; NULL where a side has none. */
struct link {
    const struct account *accounts[SIDE_COUNT];
};

struct comparison {
    const struct ledger *ledgers[SIDE_COUNT];
    struct noise noise;
    struct diff *diff;
    struct link *links[LEDGER_TABLE_COUNT];       /* parallel to the diff's rows */
    size_t *rows[LEDGER_TABLE_COUNT][SIDE_COUNT]; /* each account's row */
};

/* Makes the rows, with names and places. A side that lacks one is left PRESENCE_OMITTED. */
void match_ledgers(struct comparison *comparison);

/* Settles which of those are absent, and how each row changed. */
void judge_rows(struct comparison *comparison);

/* Adds findings that share out the change in the total. */
void find_causes(struct comparison *comparison);

/* Adds findings on steadiness, loops' strategies and renames. */
void find_traits(struct comparison *comparison);

/* A row's total or self, on both sides. */
void link_measures(const struct link *link, bool of_self, struct noisy_amount measures[SIDE_COUNT]);

/* Sets what follows from the totals of a row that both sides list. */
void judge_total(struct diff_row *row, const struct noise *noise,
                 const struct noisy_amount totals[SIDE_COUNT]);

#endif
