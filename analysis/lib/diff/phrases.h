/* A diff's figures in words, for all kinds of file. */
#ifndef QOSPROF_DIFF_PHRASES_H
#define QOSPROF_DIFF_PHRASES_H

#include "analysis/lib/base/phrase.h"
#include "analysis/lib/diff/diff.h"

struct phrase phrase_amount(const struct diff *diff, double amount); /* "1.23k" */
struct phrase phrase_signed(const struct diff *diff, double amount); /* "+1.23k" */
struct phrase phrase_count(double count);                            /* "1,234" */
struct phrase phrase_growth(double growth);                          /* "+12.3%" */

/* "1.23k -> 2.46k", with all the digits if three would not tell the two apart. */
struct phrase phrase_amounts(const struct diff *diff, double old, double new);
struct phrase phrase_counts(double old, double new);

/* One side's average, with all the digits if three would not tell it from the other's. */
struct phrase phrase_figure(const struct diff_figure *figure, enum diff_side side);

#endif
