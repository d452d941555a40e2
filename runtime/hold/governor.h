/* Decides which level of perforation holds a rate. It reads no clock and changes nothing else, so
 * it can be run on simulated time.
 *
 * It hears of one period at a time. A period's *load* is its length over the length that the rate
 * allows. A program that sleeps to keep its pace never has a load below 1, so the share that it was
 * *busy* comes too. A level's *cost* is the time that it takes, where level 0, the exact one, takes
 * 1. Costs start as the plan has them, and each change of level measures one. */
#ifndef QOSPROF_HOLD_GOVERNOR_H
#define QOSPROF_HOLD_GOVERNOR_H

#include "runtime/hold/history.h"
#include "runtime/include/qosprof.h"

#include <stdbool.h>

/* A rate counts as held up to this load. */
#define GOVERNOR_LATE 1.03

/* Set the first two members; the rest start as zero. */
struct level {
    double planned_cost;
    bool is_on_front;
    bool is_preferred;
    bool is_tried;        /* since the rate was last held */
    bool is_doubted;      /* its last measurement was a surprise */
    double measured_cost; /* 0 until there is one */
};

/* Set the first two members; the rest start as zero. */
struct governor {
    struct level *levels; /* by rising loss */
    size_t level_count;
    size_t level;
    bool cannot_hold;
    double load; /* of late; at a decision, the one that led to it */

    struct history loads; /* these two are cleared by each decision */
    struct history busies;
    double stretch;    /* load / busy when it was last late; 0 if busy tells too little */
    double realised;   /* measured saving / planned saving; 0 until there is one */
    bool is_focused;   /* only preferred levels are used */
    bool was_easing;   /* the last move was to less loss, and is still on probation */
    unsigned setbacks; /* such moves that had to be taken back, in a row */
    unsigned retries;  /* in this episode of not holding */
    double hopeless_load;
    struct {
        size_t from;
        double load; /* these three are of the periods before it */
        double busy;
        double error;
        size_t window; /* 0 if no move waits to be measured */
    } move;
};

/* Both figures are finite, and 0 <= busy <= load. Afterwards, `level` is the one to use. */
enum qosprof_hold_event governor_observe(struct governor *governor, double load, double busy);

/* Goes back to level 0, and forgets all but the costs. */
enum qosprof_hold_event governor_rest(struct governor *governor);

/* Call it when `is_preferred` has changed. */
void governor_refocus(struct governor *governor);

double governor_cost(const struct governor *governor, size_t level);

#endif
