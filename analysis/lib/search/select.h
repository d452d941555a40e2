/* The selection algorithm itself. It knows settings and judgements, not processes. */
#ifndef QOSPROF_SEARCH_SELECT_H
#define QOSPROF_SEARCH_SELECT_H

#include "analysis/lib/search/search.h"

/* Judges values of QOSPROF_PERFORATE. One that does not gain on `to_beat` is no-gain. */
struct judge {
    bool (*run)(void *data, const char *const *settings, size_t count, double to_beat,
                struct judgement *judgements, struct error *error);
    void *data;
};

/* Makes a variant of each candidate for each strategy and rate that is asked for and allowed. */
void select_variants(const struct search_request *request, struct search *search);

/* Judges, scores and sorts the variants. */
bool select_alone(const struct search_request *request, const struct judge *judge,
                  struct search *search, struct error *error);

/* Adds each passing variant in turn, unless its loop is in already, and keeps it if the whole still
 * passes and is faster. Sets the steps, the best one and the outcome. */
bool select_together(const struct judge *judge, struct search *search, struct error *error);

/* The harmonic mean of the gain, speedup - 1, and the similarity, 1 - loss / max_loss. It is 0
 * unless both are positive. */
double select_score(double speedup, double loss, double max_loss);

/* Whether a speedup saves far more than removing a loop of this share altogether would. */
bool select_is_beyond_share(double speedup, double share);

#endif
