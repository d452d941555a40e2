/* The search for loops worth perforating: what it is asked and what it finds.
 *
 * These know settings and judgements, not processes:
 *   select.c      the rounds of choosing and checking, in order
 *   setting.c     keeps one record for each set of perforated loops
 *   alone.c       tries each loop alone, at the strategies, rates and repairs that show promise
 *   ranking.c     scores and orders those trials
 *   together.c    combines them greedily
 *   front.c       picks the Pareto front
 *
 * These run trials:
 *   baseline.c    runs the command unperforated, and sets the trials' limits from that
 *   crowd.c       decides how many trials run at once
 *   candidates.c  picks the loops that do enough of the work
 *   reading.c     takes one reading a trial, unless the journal (journal.c) has it
 *   judge.c       turns the readings of a setting into a verdict
 *   safety.c      looks for memory errors
 *   timing.c      times the winner against the unperforated program */
#ifndef QOSPROF_SEARCH_SEARCH_H
#define QOSPROF_SEARCH_SEARCH_H

#include "analysis/lib/base/map.h"
#include "analysis/lib/base/progress.h"
#include "analysis/lib/base/text.h"
#include "analysis/lib/profile/provenance.h"
#include "analysis/lib/quality/model.h"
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
    SEARCH_CLOCK_PAPI,
    SEARCH_CLOCK_COUNT,
};

enum {
    TIMING_FEWEST_PAIRS = 2,
    TIMING_MOST_PAIRS = 10000,
};

#define TIMING_AUTOMATIC UINT64_MAX
#define TIMING_CONFIDENCE 0.95

/* How the loops that pass alone are ranked. The means are of gain and similarity. */
enum order {
    ORDER_HARMONIC,
    ORDER_GEOMETRIC,
    ORDER_ARITHMETIC,
    ORDER_SPEED,
    ORDER_LOSS,
    ORDER_COUNT,
};

enum memcheck_scope {
    MEMCHECK_FRONT,
    MEMCHECK_BEST,
    MEMCHECK_ALL, /* also each variant that passes alone */
    MEMCHECK_NONE,
    MEMCHECK_SCOPE_COUNT,
};

/* Borrows all that it points to. */
struct search_request {
    struct strings inputs;   /* may be empty */
    struct strings held_out; /* inputs that have no say in what is chosen */
    /* A grid is each of `rates` with each of `strategies`. Otherwise the search chooses. */
    bool is_grid;
    uint64_t *rates;
    size_t rate_count;
    unsigned strategies; /* bit (1 << strategy) for each one to try */
    bool tries_repairs;
    enum order order;
    double speed_weight; /* of the gain in a mean, from 0 to 1 */
    bool is_one_pass;    /* the greedy pass in that order stands, even if another is faster */
    struct model *model; /* which the search prepares for the command's output */
    enum memcheck_scope memcheck;
    enum search_clock clock;
    const char *clock_name;
    const char *seed;           /* the QOSPROF_SEED that trials inherit, or NULL */
    size_t jobs;                /* 0 for as many as suit the machine and the command */
    uint64_t timed_pairs;       /* 0 for no timed confirmation */
    char *const *plain_command; /* the plain build, to time the result against; or NULL */
    uint64_t budget_ns;         /* 0 for none */
    const char *journal;        /* a path, or NULL */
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
    DETAIL_SIZE = 256
};

/* What one setting did. The figures are NaN after a crash or a hang. */
struct judgement {
    enum verdict verdict;
    double speedup;               /* the geometric mean over the inputs */
    struct assessment assessment; /* of the input with the worst loss */
    bool is_admissible;           /* perforatable, or would be under a looser bound */
    const char *input;            /* the one that decided a verdict against, or NULL */
    const char *lossiest_input;
    char detail[DETAIL_SIZE]; /* or "" */
};

struct candidate {
    char *name;
    char *function;
    char *file;
    uint32_t line;
    uint32_t last_line;   /* 0 if it is unknown */
    uint64_t fingerprint; /* of its source, or 0 */
    unsigned strategies;
    unsigned repairs;
    char *reason; /* why it lacks some strategies, or NULL */
    double share; /* of the work, callees included; the mean over the inputs */
    double largest_share;
    struct strings callers; /* the functions that a tenth or more of its work is under, sorted */
};

/* A way to perforate a loop. */
struct manner {
    enum qosprof_strategy strategy;
    uint64_t rate;
    enum qosprof_repair repair;
};

/* One candidate, perforated one way. */
struct variant {
    const struct candidate *candidate;
    struct manner manner;
    char *entry;
    struct setting *alone;
    double score;      /* 0 unless it is perforatable */
    bool is_set_aside; /* whatever its verdict, another strategy serves the loop better */
    bool beyond_share; /* it saves far more than all that the loop does */
};

enum check {
    CHECK_NOT_RUN, /* there has been no need */
    CHECK_CLEAN,
    CHECK_CLEAN_IN_PLAN, /* of one loop: clean together with others, and not run alone */
    CHECK_FAILED,
    CHECK_IMPOSSIBLE, /* it was needed, but could not be had */
    CHECK_COUNT,
};

/* A set of variants of different loops, and all that is known about it. */
struct setting {
    char *perforate;
    struct variant **parts; /* in the order of the candidates */
    size_t part_count;
    bool is_judged; /* false until then, and for good if time runs out */
    struct judgement judgement;
    enum check perturb; /* under MALLOC_PERTURB_ */
    enum check memcheck;
    bool is_validated;
    struct judgement held_out;
};

/* How a loop and those kept before it bear on each other. */
enum interaction {
    INTERACTION_NONE,
    INTERACTION_POSITIVE, /* faster or closer than their separate figures suggest */
    INTERACTION_NEGATIVE,
    INTERACTION_COUNT,
};

/* One variant, tried together with those accepted before it. */
struct step {
    const struct variant *variant;
    const struct setting *before; /* NULL at first */
    struct setting *setting;
    enum verdict verdict; /* the setting's, or no-gain over `before` */
    bool is_kept;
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
struct speedup_interval {
    double low;
    double mean;
    double high;
};

/* One setting against the unperforated program. */
struct timed {
    enum timing_verdict verdict;
    size_t pairs; /* 0 unless the next three are known */
    struct speedup_interval speedup;
    uint64_t baseline_ns; /* the mean wall time of one pass over the inputs */
    uint64_t perforated_ns;
    char failure[DETAIL_SIZE];
};

/* All that depends on the machine and the moment. */
struct timing {
    struct timed best;
    struct timed plain;          /* the same setting against the plain build */
    const struct setting *fewer; /* an earlier step whose gain is real, if the best one's is not */
    struct speedup_interval fewer_speedup;
    bool mostly_unseen; /* most of the CPU time went to code not built with qcc */
};

enum outcome {
    OUTCOME_FOUND,
    OUTCOME_NO_CANDIDATE,
    OUTCOME_NONE_PERFORABLE,
    OUTCOME_NONE_PASSED,
    OUTCOME_OUT_OF_TIME,
    OUTCOME_COUNT,
};

/* Starts as {0}, and owns all that it points to. */
struct search {
    enum outcome outcome;
    uint64_t work;                /* unperforated, over all inputs */
    double noise;                 /* the largest loss of one unperforated run against another */
    char *noise_place;            /* where two such runs differed, in lines; or NULL */
    bool memory_checked;          /* false if the unperforated program fails MALLOC_PERTURB_ */
    char *memcheck_problem;       /* why some check by Valgrind was impossible, or NULL */
    bool work_varies;             /* between unperforated runs */
    bool trials_disagree;         /* a setting gave another result when it was run again */
    bool is_cut_short;            /* the budget kept some trial from being run */
    struct candidate *candidates; /* largest share first */
    size_t candidate_count;
    struct variant **variants; /* best first; only the judged ones, once they are ranked */
    size_t variant_count;
    struct setting **settings;
    size_t setting_count;
    struct map setting_indexes; /* by `perforate` */
    struct step *steps;         /* of the pass that found the best */
    size_t step_count;
    struct setting *best;   /* of the last step accepted, or NULL */
    struct setting **front; /* slowest first */
    size_t front_count;
    struct timing timing;
    struct provenance provenance;
};

/* Fails, with the cause, if there is no sound baseline to compare with or the runner fails. Finding
 * nothing is no failure. Call search_free either way. */
bool search_run(const struct search_request *request, struct runner *runner, struct search *search,
                struct error *error);

void search_free(struct search *search);

extern const char *const order_names[ORDER_COUNT];
extern const char *const memcheck_scope_names[MEMCHECK_SCOPE_COUNT];
extern const char *const check_names[CHECK_COUNT];
extern const char *const interaction_names[INTERACTION_COUNT];
extern const char *const verdict_names[VERDICT_COUNT];
extern const char *const timing_verdict_names[TIMING_VERDICT_COUNT];
extern const char *const outcome_names[OUTCOME_COUNT];

#endif
