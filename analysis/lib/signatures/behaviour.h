/* Whether calls are steady or erratic, and whether several contexts behave alike. */
#ifndef QOSPROF_SIGNATURES_BEHAVIOUR_H
#define QOSPROF_SIGNATURES_BEHAVIOUR_H

#include "runtime/common/moments.h"

enum behaviour {
    BEHAVIOUR_LOW,
    BEHAVIOUR_MIDDLE,
    BEHAVIOUR_HIGH,
    BEHAVIOUR_COUNT,
};

extern const char *const behaviour_names[BEHAVIOUR_COUNT];

struct thresholds {
    double low; /* of the coefficient of variation; each belongs to its class, and low wins a tie */
    double high;
    double tolerance; /* the fraction by which like figures may differ */
};

enum behaviour behaviour_of(double cov, const struct thresholds *thresholds);
enum behaviour behaviour_of_calls(const struct moments *calls, const struct thresholds *thresholds);

struct likely_range {
    double least;
    double most;
};

/* Contexts that are being compared. Starts as {0}.
 *
 * Each one's mean stands for an interval: half the tolerance to either side, and two standard
 * errors more, so that chance alone seldom parts two erratic contexts. So does its deviation. They
 * are alike if they and their pooled calls are all of one class, and the intervals of their means
 * have a point in common; in the high class those of their deviations must too. */
struct likeness {
    struct moments pooled;
    unsigned classes; /* a bit for each that was seen */
    struct likely_range mean;
    struct likely_range stddev;
};

/* A context with no calls, which a fork can leave, changes nothing. Returns false once no
 * further context could make them alike. */
bool likeness_add(struct likeness *likeness, const struct moments *calls,
                  const struct thresholds *thresholds);
bool likeness_holds(const struct likeness *likeness, const struct thresholds *thresholds);

#endif
