#include "runtime/flow/monitor/patience.h"

enum {
    FIRST_WINDOWS = 3,
    DOUBLING_LIMIT = 6,
    MISTAKE_PERIODS = 100, /* if it is needed again within these, undoing it was a mistake */
};

void patience_begin(struct patience *patience, double now_s, double period_s)
{
    if (patience->undone_s && now_s - patience->undone_s > MISTAKE_PERIODS * period_s)
        patience->doublings = 0;
    else if (patience->undone_s && patience->doublings < DOUBLING_LIMIT)
        patience->doublings++;
    patience->streak = 0;
    patience->undone_s = 0;
}

bool patience_is_over(struct patience *patience, bool is_good, double now_s)
{
    patience->streak = is_good ? patience->streak + 1 : 0;
    if (patience->streak < (unsigned)FIRST_WINDOWS << patience->doublings)
        return false;
    patience->streak = 0;
    patience->undone_s = now_s;
    return true;
}
