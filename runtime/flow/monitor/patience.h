/* Waits for good news to last before an adaptation is undone, and twice as long each time that
 * undoing it was a mistake. So a load that comes and goes causes ever fewer changes. */
#ifndef QOSPROF_FLOW_MONITOR_PATIENCE_H
#define QOSPROF_FLOW_MONITOR_PATIENCE_H

#include <stdbool.h>

/* It starts as zero. */
struct patience {
    unsigned streak; /* windows of good news */
    unsigned doublings;
    double undone_s; /* 0 if never */
};

/* The adaptation has been made. */
void patience_begin(struct patience *patience, double now_s, double period_s);

/* One window's news. Returns whether to undo it now. */
bool patience_is_over(struct patience *patience, bool is_good, double now_s);

#endif
