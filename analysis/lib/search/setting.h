/* The search's settings: one record for each set of variants, so that none is tried twice. The
 * search owns all that these return, and never moves it. */
#ifndef QOSPROF_SEARCH_SETTING_H
#define QOSPROF_SEARCH_SETTING_H

#include "analysis/lib/search/search.h"

/* What a judge can be asked about settings. */
enum exam {
    EXAM_ALONE,    /* sets `judgement` and `is_judged`, unless time is up */
    EXAM_TOGETHER, /* the same, with a later deadline */
    EXAM_RETRACE,  /* the same, with none: for the steps to a result that is already found */
    EXAM_AHEAD,    /* sets nothing: the first is about to be asked for, and the rest may be */
    EXAM_PERTURB,  /* sets `perturb`, and on a failure condemns the setting */
    EXAM_MEMCHECK, /* likewise for `memcheck` */
    EXAM_REPEAT,   /* may set the search's `trials_disagree` */
    EXAM_HELD_OUT, /* sets `held_out` and `is_validated`, unless time is up */
};

/* Settings, borrowed. Starts as {0}. */
struct batch {
    struct setting **settings;
    size_t count;
};

struct judge {
    bool (*run)(void *data, enum exam exam, const struct batch *batch, struct error *error);
    void *data;
};

/* What the parts of the selection share. */
struct select_job {
    const struct search_request *request;
    const struct judge *judge;
    struct search *search;
    struct error *error;
};

/* Adds the setting unless it is there. */
void batch_add(struct batch *batch, struct setting *setting);

/* Puts the batch to the judge, and empties it. */
bool batch_examine(struct batch *batch, enum exam exam, const struct select_job *selection);

/* The variant, which is made if it is new. */
struct variant *variant_of(struct search *search, const struct candidate *candidate,
                           struct manner manner);

/* `base`, which may be NULL, with the variant added or in place of another of the same loop. */
struct setting *setting_with(struct search *search, const struct setting *base,
                             struct variant *variant);

/* The same, but unknown to the search, and for the caller to free. */
struct setting *setting_draft(const struct setting *base, struct variant *variant);
void setting_free(struct setting *setting);

/* The variant that the setting, which may be NULL, has for this loop; or NULL. */
const struct variant *setting_part(const struct setting *setting,
                                   const struct candidate *candidate);

bool setting_passes(const struct setting *setting);

/* Admissible, and made of no variant that has a memory error by itself or is set aside. */
bool setting_is_usable(const struct setting *setting);

/* Records a memory error. A verdict of high-loss stands, since it is the first reason. */
void setting_condemn(struct setting *setting, const char *input, const char *detail);

static inline double setting_speedup(const struct setting *setting)
{
    return setting ? setting->judgement.speedup : 1;
}

static inline double setting_loss(const struct setting *setting)
{
    return setting ? setting->judgement.assessment.loss : 0;
}

void settings_free(struct search *search);

#endif
