/* Which cycles need no check of the work limit, because they end by themselves. */
#ifndef QOSPROF_PLUGIN_BOUNDS_H
#define QOSPROF_PLUGIN_BOUNDS_H

#include "plugin/regions.h"

namespace qosprof
{

/* Source loops that end soon even when iterations are skipped: those with a trip count and no inner
 * loop, and short ones around such loops. */
std::set<Region *> find_bounded_loops(const RegionMap &map);

/* The headers of the innermost cycles that count towards a bound or walk through memory, whatever
 * their source says. It may add empty blocks, so it comes before a RegionMap is made. */
Blocks find_bounded_cycles();

} // namespace qosprof

#endif
