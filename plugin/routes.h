/* When not optimising, GCC sends all ways out of a scope through one copy of its clean-up code, and
 * notes in a variable where each goes next. A walk that keeps ways with different notes apart finds
 * what it would in an optimised build. For use before SSA construction. */
#ifndef QOSPROF_PLUGIN_ROUTES_H
#define QOSPROF_PLUGIN_ROUTES_H

#include "plugin/blocks.h"

namespace qosprof
{

/* The notes that a way has made and not yet acted on, by their variables' DECL_UID. */
using Route = std::map<unsigned, HOST_WIDE_INT>;

/* False if the statement is no such note. */
bool take_note(gimple *statement, Route &route);

/* What is left of the route beyond the edge; nothing if it leads elsewhere. */
std::optional<Route> route_over(edge way, Route route);

/* As reach_forward, but control leaves shared clean-up code only the way that it was sent. */
Blocks reach_by_routes(const Blocks &starts, const EdgeFilter &follow);

} // namespace qosprof

#endif
