/* The work clock's prices: about one unit for each instruction that a statement becomes. */
#ifndef QOSPROF_PLUGIN_COST_H
#define QOSPROF_PLUGIN_COST_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

/* Includes the callee's work only for the C library's maths and memory functions. The plugin's own
 * statements cost nothing. */
uint64_t fixed_cost(gimple *statement);

/* What a call adds for a length that is known only when it runs: an expression, or null. */
tree variable_cost(gimple *statement);

/* The statement is a call that may run instrumented code, or never come back. */
bool leaves_the_function(gimple *statement);

} // namespace qosprof

#endif
