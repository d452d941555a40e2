/* The settings of a report from `qosprof explore` that the controller may use, by rising loss. */
#ifndef QOSPROF_HOLD_LADDER_H
#define QOSPROF_HOLD_LADDER_H

#include "runtime/common/entry.h"
#include "runtime/common/text.h"
#include "runtime/hold/governor.h"

enum {
    LADDER_LIMIT = 256 /* a longer front is refused; rows of single loops past it are left out */
};

struct rung {
    const char *perforate;
    struct entry_list entries;
    double loss; /* the worst, held-out inputs included */
    double speedup;
    bool is_on_front;
};

/* A loop, and a function that it is in or under. */
struct kinship {
    const char *loop;
    const char *function;
};

/* The first rung is the exact one. Rungs and levels go in step. */
struct ladder {
    struct rung *rungs;
    struct level *levels;
    size_t count;
    double max_loss;
    struct kinship *kinships;
    size_t kinship_count;
};

/* A `max_loss` below 0 stands for the report's. Returns NULL, or a sentence on what is wrong. That
 * and the ladder last as long as the arena, and the text need not. */
const char *ladder_parse(struct ladder *ladder, struct span text, double max_loss,
                         struct arena *arena);

/* Puts the levels back as they were read. */
void ladder_forget(const struct ladder *ladder);

/* Prefers the levels whose loops are all in or under the function, and which no other such level
 * beats. Returns how many there are. */
size_t ladder_prefer(const struct ladder *ladder, const char *function);

#endif
