/* Names for places in memory, as the source spells them: `s->items[i].count` is s, a dereference,
 * items, an element, count. Two spellings of one place are not known to be the same. */
#ifndef QOSPROF_PLUGIN_PLACES_H
#define QOSPROF_PLUGIN_PLACES_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

/* A root, then a field, an element or a dereference at each step. */
using Path = std::vector<tree>;
using Paths = std::set<Path>;

tree dereference_step();

Path path_to(tree reference);
Path path_through(tree pointer);

bool is_variable(tree node);
bool is_temporary(tree value); /* an SSA name that the gimplifier made */

/* Not an aggregate, or else one that planning treats as a scalar. */
bool is_scalar(tree type);

/* What the statement assigns, and the scalars that it hands to a callee for writing. */
std::vector<tree> targets_of(gimple *statement);

} // namespace qosprof

#endif
