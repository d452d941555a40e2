/* GCC's natural loops. A source loop usually becomes one, but the early optimisers may split it
 * into several or leave none. All of this needs loop_optimizer_init(LOOPS_NORMAL). */
#ifndef QOSPROF_PLUGIN_CYCLES_H
#define QOSPROF_PLUGIN_CYCLES_H

#include "plugin/marker.h"

namespace qosprof
{

using Cycle = class ::loop;

/* Those of the current function, in the order of their numbers; none if GCC is not keeping track.
 */
std::vector<Cycle *> all_cycles();

std::vector<basic_block> blocks_of(const Cycle *cycle);

/* Its `iterate` markers that can still say "skip". */
std::vector<Marker> switches_in(const Cycle *cycle);

/* Only this enter_loop marker leads to the cycle, and GCC has peeled off no part of its loop. */
bool is_all_of(const Cycle *cycle, const Marker &entry);

/* The enter_loop marker of the cycle's only switch, if the cycle is all of that loop. */
std::optional<Marker> entry_of(const Cycle *cycle);

/* cycle   =>   if (condition) cycle else copy
 *
 * Returns the copy, or null if GCC cannot make one. The caller updates SSA. */
Cycle *copy_cycle(Cycle *cycle, tree condition, profile_probability odds);

/* A copy that nothing leads to, until the caller adds a jump. Both are taken to be entered as often
 * as the cycle was: GCC gives the blocks of an unrolled loop the count of its way in, and no
 * registers if that is low. */
Cycle *add_unreached_copy(Cycle *cycle);

} // namespace qosprof

#endif
