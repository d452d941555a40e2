/* What a pattern's occurrences in a window come to: their spread, and the worst of them. */
#ifndef QOSPROF_PATTERNS_FINDINGS_H
#define QOSPROF_PATTERNS_FINDINGS_H

#include "analysis/lib/patterns/during.h"
#include "analysis/lib/patterns/pattern.h"

/* Of durations or delays. The rest need a count above 0. */
struct spread {
    size_t count;
    int64_t min_ns;
    int64_t median_ns;
    int64_t p95_ns;
    int64_t max_ns;
    double mean_ns;
};

struct pattern_findings {
    const struct trace_database *database;
    const struct pattern *pattern;
    size_t first; /* the occurrences in the window */
    size_t end;
    size_t incomplete_count;
    size_t miss_count;
    struct spread duration;
    struct spread delay;
    size_t *worst; /* the misses, or without any the complete ones; the longest first */
    size_t worst_count;
    struct typical typical;
    struct during *explained; /* for the first of the worst */
    size_t explained_count;
    size_t row_limit;
    bool fails;
};

/* The findings start with their `database`, `pattern` and `row_limit`. */
void pattern_findings_summarise(struct pattern_findings *findings, struct window window);

/* Finds what ran during the worst misses. */
bool pattern_findings_explain(struct trace_database *database, struct pattern_findings *findings,
                              struct error *error);

void pattern_findings_free(struct pattern_findings *findings);

#endif
