/* A reading is what the search keeps of one setting on one input. Each goes into the journal as
 * soon as it is known, and one that is there already costs no trial. */
#ifndef QOSPROF_SEARCH_READING_H
#define QOSPROF_SEARCH_READING_H

#include "analysis/lib/search/lab.h"
#include "analysis/lib/search/setting.h"

enum reading_kind {
    READING_RUN,
    READING_REPEAT, /* the same again */
    READING_PERTURBED,
    READING_COST,        /* on a clock other than work */
    READING_FIRST_ERROR, /* under memcheck, up to the first error of any kind */
    READING_ERRORS,      /* up to the first that is not in the baseline's `memcheck`; or all */
    READING_KIND_COUNT,
};

struct reading {
    /* What is asked. */
    enum reading_kind kind;
    struct baseline *baseline; /* NULL for a reading that is not wanted */
    const char *perforate;     /* or NULL */

    bool is_taken;        /* if not, the rest is unset */
    enum verdict failure; /* crash or hang, with `detail`; or else perforatable */
    char detail[DETAIL_SIZE];
    double cost;
    uint64_t output_hash;
    struct assessment assessment;
    struct memcheck memcheck;
};

/* An array, not yet taken, of each setting on each input. A setting's readings are together. */
struct reading *readings_for(const struct batch *batch, struct input_set inputs,
                             enum reading_kind kind);

/* About how long it takes. */
double reading_estimate_ns(enum reading_kind kind, const struct baseline *baseline);

/* Takes it if the journal has it. */
bool reading_recall(const struct lab *lab, struct reading *reading);

/* Takes those that are wanted, in order, for as long as they fit into `part` of the budget. */
bool readings_take(struct lab *lab, struct reading *readings, size_t count, double part,
                   struct error *error);

void readings_free(struct reading *readings, size_t count);

#endif
