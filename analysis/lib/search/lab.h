/* What the parts of the search that run trials share. */
#ifndef QOSPROF_SEARCH_LAB_H
#define QOSPROF_SEARCH_LAB_H

#include "analysis/lib/search/search.h"

/* A loss this small is rounding, as when threads add in another order. */
#define ROUNDING_LOSS 1e-6

enum {
    CLOCK_REPEATS = 3 /* on a clock other than work, a setting costs the least of this many runs */
};

/* The unperforated program on one input. */
struct baseline {
    const char *input; /* or NULL */
    struct trial_result run;
    struct resources limits;
    double cost;      /* on the search's clock */
    bool is_bytewise; /* every run gave the very same bytes */
};

struct lab {
    const struct search_request *request;
    struct runner *runner;
    struct search *search;
    struct baseline *baselines;
    size_t baseline_count;
    size_t jobs;
    const char *stage;
    size_t done;
    size_t total;
};

/* Progress. A stage's total may grow while it runs. */
void lab_begin_stage(struct lab *lab, const char *stage, size_t total);
void lab_count_trial(struct lab *lab);

void lab_remark(const struct lab *lab, const char *format, ...) PRINTF_LIKE(2);

/* A trial on the baseline's input, under its limits. */
struct trial lab_trial(const struct baseline *baseline, enum trial_kind kind,
                       const char *perforate);

/* Runs one trial with no other beside it, and counts it. */
bool lab_run(struct lab *lab, const struct trial *trial, struct trial_result *result,
             struct error *error);

/* How the trial's output compares with the baseline's. */
struct quality lab_compare(const struct lab *lab, const struct baseline *baseline,
                           const struct trial_result *result);

/* The cost of a setting on the wall or the CPU clock, or NaN if a run fails. */
bool lab_measure_time(struct lab *lab, const struct baseline *baseline, const char *perforate,
                      double *cost, struct error *error);

#endif
