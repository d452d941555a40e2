/* Takes the work clock's steps off the hot edges. Between two readings only the sum of the steps
 * matters, and on any one path that is a constant. So the clock may run behind by an amount that is
 * known for each block. The edges by which blocks are most often entered form a spanning tree, and
 * pay nothing; each other edge pays the difference between its two ends.
 *
 *   now += 3;                  if (p)
 *   if (p)                         now += 4;
 *       now += 4;       =>     now += 5;
 *   now += 2;                  leave (frame, now);
 *   leave (frame, now); */
#ifndef QOSPROF_PLUGIN_ARREARS_H
#define QOSPROF_PLUGIN_ARREARS_H

#include "plugin/cursor.h"

namespace qosprof
{

/* clock += units, in the form that defer_steps looks for. */
void step_clock(Cursor &at, tree clock, tree units);

/* The clock is a variable that is not yet in SSA form. Each statement that reads it still finds
 * the same value. */
void defer_steps(tree clock);

} // namespace qosprof

#endif
