/* The rules that a comparison can report, and its findings and warnings. */
#ifndef QOSPROF_DIFF_FINDINGS_H
#define QOSPROF_DIFF_FINDINGS_H

#include "analysis/lib/diff/diff.h"
#include "analysis/lib/profile/provenance.h"

enum rule {
    RULE_FAIL_OVER,
    RULE_BUDGET,
    RULE_UNCHECKED,
    RULE_OWN_WORK,
    RULE_CALLS,
    RULE_COST,
    RULE_ERRATIC,
    RULE_PERFORATABLE,
    RULE_PLAN_BOUND,
    RULE_PLAN_UNTRIED,
    RULE_PLAN_SPEEDUP,
    RULE_USAGE,
    RULE_INTERFACE,
    RULE_RENAMED,
    RULE_COUNT,
};

extern const struct diff_rule diff_rules[RULE_COUNT];

/* In a message's or a warning's format, NAME is a %s for a name of the user's. */
#define NAME_START "\001"
#define NAME_END "\002"
#define NAME NAME_START "%s" NAME_END

/* The result is good until the next call. It has no place, effect or values yet. */
struct diff_finding *finding_add(struct diff *diff, enum rule rule, enum diff_level level,
                                 const char *subject, const char *format, ...) PRINTF_LIKE(5);

/* The same about a row, with its place and its totals. */
struct diff_finding *finding_add_for(struct diff *diff, enum rule rule, enum diff_level level,
                                     const struct diff_row *row, const char *format, ...)
    PRINTF_LIKE(5);

void finding_place(struct diff_finding *finding, const char *file, uint32_t line);
void finding_values(struct diff_finding *finding, double old, double new);
void findings_sort(struct diff *diff);

void diff_warn(struct diff *diff, const char *format, ...) PRINTF_LIKE(2);

/* Adds nothing if either side does not say how it was built. */
void diff_warn_of_builds(struct diff *diff, const struct provenance *old,
                         const struct provenance *new);

#endif
