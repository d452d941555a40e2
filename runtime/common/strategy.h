/* The names that users see for strategies and repairs, and for the reasons why a loop lacks one. */
#ifndef QOSPROF_COMMON_STRATEGY_H
#define QOSPROF_COMMON_STRATEGY_H

#include "runtime/include/qosprof-abi.h"

#include <stdbool.h>
#include <stddef.h>

#define STRATEGY_ALL ((1u << QOSPROF_STRATEGY_COUNT) - 1)

/* "sample, truncate ... or random". It lasts to the end of the full expression that made it. */
struct strategy_choices {
    char text[QOSPROF_STRATEGY_COUNT * 32];
};
struct strategy_choices strategy_choices(void);

const char *strategy_name(enum qosprof_strategy strategy);

/* Ignores letter case. Returns false if the text names no strategy. */
bool strategy_parse(const char *text, size_t length, enum qosprof_strategy *strategy);

#define REPAIR_CHOICES "scale or fill"

/* NULL for QOSPROF_NO_REPAIR. */
const char *repair_name(enum qosprof_repair repair);

/* Ignores letter case. Returns false if the text names no repair. */
bool repair_parse(const char *text, size_t length, enum qosprof_repair *repair);

/* The sentence for a name from qosprof-reasons.h; a general one for a name it does not list. */
const char *reason_sentence(const char *name);

#endif
