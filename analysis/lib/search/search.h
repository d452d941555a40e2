/* The search for loops worth perforating: what it is asked and what it finds.
 *
 *   baseline.c    runs the command unperforated, and sets the trials' limits from that
 *   crowd.c       decides how many trials run at once
 *   candidates.c  picks the loops that do enough of the work
 *   select.c      tries each alone, ranks them, and combines them greedily
 *   judge.c       turns a setting into trials, and their results into a verdict
 *   timing.c      times the winner against the unperforated program */
#ifndef QOSPROF_SEARCH_SEARCH_H
#define QOSPROF_SEARCH_SEARCH_H

#include "analysis/lib/base/text.h"
#include "analysis/lib/quality/quality.h"
#include "analysis/lib/trial/trial.h"
#include "runtime/common/strategy.h"

/* A loop is a candidate above this share of the work. */
#define SEARCH_LEAST_SHARE 0.01
/* A speedup must pass another by this factor to count as a gain. */
#define SEARCH_LEAST_GAIN 1.01

enum search_clock {
    SEARCH_CLOCK_WORK,
    SEARCH_CLOCK_WALL,
    SEARCH_CLOCK_CPU,
    SEARCH_CLOCK_COUNT,
};

enum {
    TIMING_FEWEST_PAIRS = 2,
    TIMING_MOST_PAIRS = 10000,
};

#define TIMING_AUTOMATIC UINT64_MAX
#define TIMING_CONFIDENCE 0.95

/* The search announces each stage with done == 0, then reports each trial that ends. Either
 * function may be NULL. */
struct progress {
    void (*report)(void *data, const char *stage, size_t done, size_t total);
    void (*remark)(void *data, const char *sentence); /* on how the search is run */
    void *data;
};

/* Borrows all that it points to. */
struct search_request {
    struct strings inputs; /* may be empty */
    uint64_t *rates;
    size_t rate_count;
    unsigned strategies; /* bit (1 << strategy) for each one to try */
    double max_loss;
    const struct metric *metric;
    enum search_clock clock;
    size_t jobs;          /* 0 for as many as suit the machine and the command */
    uint64_t timed_pairs; /* 0 for no timed confirmation */
    struct progress progress;
};

/* From best to worst. Of several inputs' verdicts, the worst stands. */
enum verdict {
    VERDICT_PERFORATABLE,
    VERDICT_NO_GAIN,
    VERDICT_HIGH_LOSS,
    VERDICT_MEMORY_ERROR,
    VERDICT_HANG,
    VERDICT_CRASH,
    VERDICT_COUNT,
};

enum {
    DETAIL_SIZE = 128
};

/* What one setting did. The three figures are NaN after a crash or a hang. */
struct judgement {
    enum verdict verdict;
    double speedup;           /* the geometric mean over the inputs */
    double loss;              /* the worst input's */
    double bias;              /* the same input's */
    size_t input;             /* the one that decided a verdict against, or NO_INDEX */
    char detail[DETAIL_SIZE]; /* or "" */
};

struct candidate {
    char *name;
    char *function;
    char *file;
    uint32_t line;
    unsigned strategies;
    char *reason; /* why it lacks some, or NULL */
    double share; /* of the work, callees included; the mean over the inputs */
    double largest_share;
};

/* One candidate, perforated one way. */
struct variant {
    const struct candidate *candidate;
    enum qosprof_strategy strategy;
    uint64_t rate;
    char *perforate;
    struct judgement judgement;
    double score;      /* 0 unless it is perforatable */
    bool beyond_share; /* it saves far more than all that the loop does */
};

/* One variant, tried together with those accepted before it. */
struct step {
    const struct variant *variant;
    char *perforate;
    struct judgement judgement; /* accepted if perforatable */
};

enum timing_verdict {
    TIMING_NOT_RUN,
    TIMING_REAL,
    TIMING_NOT_REAL,
    TIMING_SLOWER,
    TIMING_FAILED,
    TIMING_VERDICT_COUNT,
};

/* A geometric mean and its 95% confidence interval. */
struct interval {
    double low;
    double mean;
    double high;
};

/* One setting against the unperforated program. */
struct timed {
    enum timing_verdict verdict;
    size_t pairs; /* 0 unless the next three are known */
    struct interval speedup;
    uint64_t baseline_ns; /* the mean wall time of one pass over the inputs */
    uint64_t perforated_ns;
    char failure[DETAIL_SIZE];
};

/* All that depends on the machine and the moment. */
struct timing {
    struct timed best;
    const struct step *fewer; /* an earlier step whose gain is real, if the best one's is not */
    struct interval fewer_speedup;
    bool mostly_unseen; /* most of the CPU time went to code not built with qcc */
};

enum outcome {
    OUTCOME_FOUND,
    OUTCOME_NO_CANDIDATE,
    OUTCOME_NONE_PERFORABLE,
    OUTCOME_NONE_PASSED,
    OUTCOME_COUNT,
};

/* Starts as {0}, and owns all that it points to. */
struct search {
    enum outcome outcome;
    uint64_t work; /* unperforated, over all inputs */
    const struct metric *metric;
    const char *metric_objection; /* why that is not the one asked for, or NULL */
    char *metric_caveat;          /* how it may have misread the output, or NULL */
    bool memory_checked;          /* false if the unperforated program itself fails the check */
    bool work_varies;             /* between unperforated runs */
    bool trials_disagree;         /* a setting gave another result when it was run again */
    struct candidate *candidates; /* largest share first */
    size_t candidate_count;
    struct variant *variants; /* best first */
    size_t variant_count;
    struct step *steps;
    size_t step_count;
    const struct step *best; /* the last one accepted, or NULL */
    struct timing timing;
};

/* Fails, with the cause, if there is no sound baseline to compare with or the runner fails. Finding
 * nothing is no failure. Call search_free either way. */
bool search_run(const struct search_request *request, struct runner *runner, struct search *search,
                struct error *error);

void search_free(struct search *search);

extern const char *const search_clock_names[SEARCH_CLOCK_COUNT];
extern const char *const verdict_names[VERDICT_COUNT];
extern const char *const timing_verdict_names[TIMING_VERDICT_COUNT];
extern const char *const outcome_names[OUTCOME_COUNT];

#endif
