/* What the parts of the search that run trials share. */
#ifndef QOSPROF_SEARCH_LAB_H
#define QOSPROF_SEARCH_LAB_H

#include "analysis/lib/search/journal.h"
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
    struct reference *reference;
    struct resources limits;
    double cost;        /* on the search's clock */
    double noise;       /* the largest loss of a later run; 0 if it is only rounding */
    bool is_bytewise;   /* every run gave the very same bytes */
    bool is_work_exact; /* and did the very same work */
    bool is_memchecked;
    struct memcheck memcheck; /* the program's own errors */
    /* Many trials give the same output, and a user's decoder can cost more than a trial. */
    struct map assessed; /* from a hash of the outputs to an index in `assessments` */
    struct assessment *assessments;
    size_t assessment_count;
};

/* Some of the lab's baselines. */
struct input_set {
    struct baseline *baselines;
    size_t count;
};

struct lab {
    const struct search_request *request;
    struct runner *runner;
    struct search *search;
    struct journal journal;
    struct baseline *baselines; /* the held-out ones come last */
    size_t baseline_count;
    struct input_set searched;
    struct input_set held_out;
    size_t jobs;
    bool is_unfit_for_memcheck;
    uint64_t start_ns;
    uint64_t trials_start_ns; /* when the baselines were ready */
    const char *stage;
    size_t done;
    size_t total;
};

/* Progress. A stage's total may grow while it runs. */
void lab_begin_stage(struct lab *lab, const char *stage, size_t total);
void lab_count_trial(struct lab *lab);

/* The input, if a verdict should name it: NULL if it is the only one that is searched. */
const char *lab_name_input(const struct lab *lab, const struct baseline *baseline);

/* What the unperforated runs left of the time budget; infinite without one. */
double lab_trial_budget_ns(const struct lab *lab);

/* The time until `part` of that is spent. It may be negative. */
double lab_time_left_ns(const struct lab *lab, double part);

/* A trial on the baseline's input, under its limits. */
struct trial lab_trial(const struct lab *lab, const struct baseline *baseline, enum trial_kind kind,
                       const char *perforate);

/* Runs one trial with no other beside it, and counts it. */
bool lab_run(struct lab *lab, const struct trial *trial, struct trial_result *result,
             struct error *error);

/* How the output of a trial that succeeded compares with the baseline's. */
bool lab_assess(const struct lab *lab, struct baseline *baseline, const struct trial_result *result,
                struct assessment *assessment, struct error *error);

/* The cost of a setting on a clock other than work, or NaN if a run fails. */
bool lab_measure_cost(struct lab *lab, const struct baseline *baseline, const char *perforate,
                      double *cost, struct error *error);

#endif
