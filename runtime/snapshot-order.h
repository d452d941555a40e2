/* Between the snapshot's own files. */
#ifndef QOSPROF_SNAPSHOT_ORDER_H
#define QOSPROF_SNAPSHOT_ORDER_H

#include "runtime/snapshot.h"

/* Sorts and numbers what was merged, and makes each context's counts agree with each other. */
void snapshot_put_in_order(struct snapshot *snapshot);

#endif
