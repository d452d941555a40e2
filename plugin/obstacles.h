/* What keeps a function from having probes, or from handing its call on to a twin. */
#ifndef QOSPROF_PLUGIN_OBSTACLES_H
#define QOSPROF_PLUGIN_OBSTACLES_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

bool allows_probes(tree function);

/* Why the current function cannot have twins, for the dump; null if it can. */
const char *obstacle_to_twins();

/* Nothing may follow a musttail call, and the function that makes it may not stay on the stack. */
bool has_mandatory_tail_call(tree function);

/* An asm statement that may define a symbol or add to a table, so that a copy would clash. */
bool must_stay_unique(gimple *statement);

} // namespace qosprof

#endif
