/* Whether signatures hold in a profile of other inputs: the paper's regression run. */
#ifndef QOSPROF_SIGNATURES_CHECK_H
#define QOSPROF_SIGNATURES_CHECK_H

#include "analysis/lib/signatures/signatures.h"

#define SIGNATURES_CHECK_FORMAT "qosprof-signatures-check"

enum {
    SIGNATURES_CHECK_VERSION = 1
};

enum standing {
    STANDING_HELD, /* it kept all of its traits */
    STANDING_CHANGED,
    STANDING_RARE, /* it had too few calls to be judged */
    STANDING_MISSING,
    STANDING_COUNT,
};

enum trait {
    TRAIT_CLASS,
    TRAIT_MEAN,
    TRAIT_STDDEV,
    TRAIT_COUNT,
};

extern const char *const standing_names[STANDING_COUNT];
extern const char *const trait_names[TRAIT_COUNT];

struct finding {
    enum standing standing;
    struct call_costs costs;
    enum behaviour behaviour;
    bool kept[TRAIT_COUNT]; /* all false unless it was judged */
    bool is_displaced;      /* it is missing, but its functions do make the chain, at other sites */
};

/* Of the signatures of one kind. */
struct check_tally {
    size_t count;
    size_t standings[STANDING_COUNT];
    size_t kept[TRAIT_COUNT];
};

/* What the user asks of the signatures. Starts as {0}, which asks nothing. */
struct check_demand {
    bool is_made;
    double least_share;  /* that must hold, of those that were judged */
    bool counts_missing; /* the missing and the rare are judged not to hold */
};

struct check {
    const struct signature_set *set; /* borrowed */
    struct finding *findings;        /* parallel to its signatures */
    struct check_tally tallies[BEHAVIOUR_COUNT];
    struct check_demand demand;
    size_t judged;
    size_t held;
    bool passed;             /* a demand is not met by judging none */
    struct strings cautions; /* about the profile */
};

/* Judges by the set's settings. It fails if the clocks differ. */
bool check_compute(const struct signature_set *set, const struct profile *profile,
                   struct check_demand demand, struct check *check, struct error *error);
void check_free(struct check *check);

bool finding_is_judged(const struct finding *finding);

/* Write errors stay in the stream. */
void check_print_text(const struct check *check, FILE *out);
void check_print_json(const struct check *check, FILE *out);

#endif
