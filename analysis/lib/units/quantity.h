/* Times, counts, rates and shares as people write them. They are exact decimals, so that 19 calls
 * of 20 are 95%.
 *
 * A function that takes a cursor skips spaces, and moves it only if it succeeds. */
#ifndef QOSPROF_UNITS_QUANTITY_H
#define QOSPROF_UNITS_QUANTITY_H

#include "analysis/lib/base/error.h"
#include "runtime/common/moments.h"

/* Shares and rates are kept in billionths. */
#define BILLION UINT64_C(1000000000)

struct budget {
    uint64_t amount; /* rounded down, as costs are whole */
    bool is_time;    /* then in nanoseconds */
};

/* Takes these words in any letter case, unless they are only the start of a longer one. */
bool take_words(const char **cursor, const char *words);

/* Takes the first of these that is there. NULL ends them. */
bool take_any(const char **cursor, const char *const *choices);

/* Takes a number below 10^19 with nine decimals at most. */
bool take_decimal(const char **cursor, uint128 *billionths);

/* Takes "/s", "fps" and the like. */
bool take_per_second(const char **cursor);

/* Takes "29.97/s". It may move the cursor even if it fails. */
bool take_rate(const char **cursor, uint128 *billionths);

/* Takes "95%" or "0.95", above 0 and up to 1. */
bool take_share(const char **cursor, uint64_t *billionths);

bool at_end(const char *cursor);

/* "33ms", "16.7 ms", "2.5M", "1,500". */
bool budget_parse(const char *text, struct budget *budget, struct error *error);

/* A share above 0.5 and below 1. */
bool confidence_parse(const char *text, double *confidence, struct error *error);

double from_billionths(uint64_t billionths);

#endif
