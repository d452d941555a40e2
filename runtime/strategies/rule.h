/* What a strategy does at a rate above 0 and below 1. Any thread may call a rule's functions.
 *
 * A rate is rounded up to 64 binary places. That equals the exact decimal rule while k and n are
 * below 2^64 divided by the rate's denominator. */
#ifndef QOSPROF_STRATEGIES_RULE_H
#define QOSPROF_STRATEGIES_RULE_H

#include "runtime/control.h"

/* It has one of the first two. The others may be NULL. */
struct rule {
    /* Which of the iterations from k on are skipped, in an execution of n: a 1 for each. */
    uint64_t (*bits)(const struct choice *choice, uint64_t n, uint64_t k);
    /* A whole mask, which differs each time. Such a rule needs `skips` too. */
    uint64_t (*draw)(const struct choice *choice, uint64_t n);
    /* Of iteration k alone, in a loop that threads share. */
    bool (*skips)(const struct choice *choice, uint64_t k);
    /* Called once. Unless it sets the schedule's stride, generated code follows the masks. */
    void (*prepare)(struct choice *choice);
};

#define DECLARE_RULE(id, name, object, reads_count) extern const struct rule object;
QOSPROF_STRATEGIES(DECLARE_RULE)

#endif
