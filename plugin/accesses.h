/* The places that a statement stores to or reads, with those that callees in this unit reach
 * through their pointer parameters. */
#ifndef QOSPROF_PLUGIN_ACCESSES_H
#define QOSPROF_PLUGIN_ACCESSES_H

#include "plugin/places.h"

namespace qosprof
{

/* A callee without a body is taken to store nothing, unless it is known to. */
Paths stores_of(gimple *statement);

/* A function without a body is taken to read all that `pointer`, its argument, points to. */
Paths reads_through(tree function, unsigned index, tree pointer);

} // namespace qosprof

#endif
