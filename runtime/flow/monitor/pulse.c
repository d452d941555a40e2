#include "runtime/flow/monitor/pulse.h"

#include "runtime/common/numbers.h"

/* One lump may be under way, and one more may wait in a FIFO. */
#define DOUBT_LUMPS 2

double pulse_rate(const struct reading *from, const struct reading *to)
{
    return to->at_s > from->at_s ? (double)(to->tokens - from->tokens) / (to->at_s - from->at_s)
                                 : 0;
}

static double surplus(const struct goal *goal, const struct reading *from, const struct reading *to)
{
    return (double)(to->tokens - from->tokens) - goal->rate * (to->at_s - from->at_s);
}

bool pulse_owes(struct arrears *arrears, const struct goal *goal, const struct reading *before,
                const struct reading *now)
{
    arrears->tokens = larger(0, arrears->tokens - surplus(goal, before, now));
    if (arrears->tokens == 0)
        arrears->since = *now;
    return arrears->tokens > DOUBT_LUMPS * goal->lump + goal->rate * goal->period_s;
}

enum pulse pulse_judge(const struct goal *goal, const struct reading *from,
                       const struct reading *to)
{
    double ahead = surplus(goal, from, to);
    double doubt = DOUBT_LUMPS * goal->lump;

    if (ahead < -doubt)
        return PULSE_SHORT;
    if (ahead >= doubt)
        return PULSE_HELD;
    /* A paced flow cannot get ahead. But it only waits for the pace when it is on time, and those
     * waits outnumber what the FIFOs can take in without the consumer. */
    if (to->pacing.lost_ns == from->pacing.lost_ns && ahead > -goal->lump &&
        (double)(to->tokens - from->tokens) >= 2 * doubt &&
        to->pacing.waits - from->pacing.waits >= 2 * DOUBT_LUMPS)
        return PULSE_HELD;
    if (goal->rate * (to->at_s - from->at_s) < PULSE_LUMP_LIMIT * goal->lump)
        return PULSE_UNSURE;
    return ahead >= 0 ? PULSE_HELD : PULSE_SHORT;
}
