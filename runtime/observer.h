/* Looks inside single activations of a context or a leaf, which totals cannot do: which of its
 * parts ran, how soon, and how their costs moved with the whole's. An activation is a call that is
 * not inside another of its function. A part is a descendant, or a loop in either.
 *
 * A part's counters change only while the activation is under way. So what they gained between the
 * ends of two activations belongs to the second, and nothing is done as a call begins.
 *
 * That costs a look at each part. Where it would show, only one activation at random in each run of
 * several is observed, and has the weight of them all. */
#ifndef QOSPROF_OBSERVER_H
#define QOSPROF_OBSERVER_H

#include "runtime/common/findings.h"
#include "runtime/slots.h"

enum observing {
    OBSERVE_NOTHING,
    OBSERVE_SAMPLE,
    OBSERVE_ALL,
};

enum {
    PART_DEPTH_LIMIT = 12, /* levels below the subject; a context's loops are one below it */
};

/* A context, or one of a block's slots. */
struct place {
    struct context *context; /* NULL for a slot */
    const struct block *block;
    uint32_t slot;
};

struct part {
    struct part_sums sums;
    struct part *_Atomic next;
    struct place place;
    struct subject *subject; /* NULL for a loop */
    struct progress before;
    uint64_t start; /* of its first call since then */
    struct part *next_waiting;
    uint64_t path;         /* a hash of the functions that lead to it, which twins share */
    struct part *eldest;   /* of those twins */
    struct part *earliest; /* in the eldest: the twin that this activation called first */
    uint8_t depth;
    bool is_waiting;
};

/* Any thread may walk the parts, and peek at the sums. */
struct observer {
    struct activation_sums whole;
    struct part *_Atomic parts;
    struct part *last_part;
    uint64_t known_serial; /* later contexts and blocks have not been looked at */
    uint64_t next;         /* the activation to observe, which stands for `weight` of them */
    uint64_t weight;
    uint64_t run_end; /* the first activation after those */
    uint16_t part_count;
    uint16_t level_counts[1 + PART_DEPTH_LIMIT];
    bool is_ready; /* the parts' `before` is of the moment before `next` */
};

/* An activation that has been counted. */
struct activation {
    uint64_t number;
    uint64_t start;
    uint64_t cost;
    bool is_whole; /* false if it began before the counts did */
};

/* For all trees, before any has a context. Observers take at most that much memory. */
void observers_set_up(enum observing how, uint64_t bytes);
enum observing observers_mode(void);

/* Call it if the activation's number is at least the subject's `due`, which it sets anew. `totals`
 * are the subject's. The stack is busy. */
void observers_hear(struct place place, const struct totals *totals, struct activation activation,
                    struct stack *stack);

/* The context has a new block. */
void observers_note_growth(struct context *context);

/* An inner call is about to count in the context, perhaps for the first time. In a visit. */
void observers_note_recursion(struct context *context, struct arena *arena);

/* Forgets what was observed. For every subject of a tree at once, as its counts are zeroed. */
void observers_clear(struct subject *subject);

#endif
