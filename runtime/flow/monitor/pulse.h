/* Judges a rate from readings of a token counter. It is arithmetic only.
 *
 * The counter rises in lumps, so a rate over one period says little when a period has few tokens.
 * Both tests here compare counts instead, and allow for the lumps. */
#ifndef QOSPROF_FLOW_MONITOR_PULSE_H
#define QOSPROF_FLOW_MONITOR_PULSE_H

#include "runtime/flow/flow.h"

struct reading {
    double at_s;
    uint64_t tokens;
    struct flow_pacing pacing;
};

struct goal {
    double rate; /* tokens a second, with the margin */
    double lump; /* the most tokens that arrive at once */
    double period_s;
};

double pulse_rate(const struct reading *from, const struct reading *to);

/* The tokens that a flow owes. Time ahead is not saved up, so an old surplus hides nothing. */
struct arrears {
    double tokens;
    struct reading since; /* when it last owed none */
};

/* Adds one period. Returns whether more is owed than lumps and jitter explain. */
bool pulse_owes(struct arrears *arrears, const struct goal *goal, const struct reading *before,
                const struct reading *now);

enum pulse {
    PULSE_UNSURE,
    PULSE_HELD,
    PULSE_SHORT,
};

/* Whether the rate was held between two readings. The nearer it is to the goal, the longer that
 * stays unsure: for at most PULSE_LUMP_LIMIT lumps. */
enum pulse pulse_judge(const struct goal *goal, const struct reading *from,
                       const struct reading *to);

enum {
    PULSE_LUMP_LIMIT = 100
};

#endif
