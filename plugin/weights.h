/* GCC's inliner weighs each function, and would count the code that is there only for markers: the
 * entry, the test of each switch, skip paths, repairs, and what computes their operands. A function
 * near one of its limits would then stay a call, in the asleep code too. So that weight comes off
 * GCC's summaries again, each time that it has made them. */
#ifndef QOSPROF_PLUGIN_WEIGHTS_H
#define QOSPROF_PLUGIN_WEIGHTS_H

namespace qosprof
{

/* Passes: for the early inliner, and for the whole unit's. */
unsigned discount_markers();
void discount_all_markers();

} // namespace qosprof

#endif
