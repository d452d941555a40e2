/* C2y's `break name` and `continue name`, which may leave several loops at once. */
#ifndef QOSPROF_PLUGIN_NAMED_JUMPS_H
#define QOSPROF_PLUGIN_NAMED_JUMPS_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

/* Turns them into gotos, which marking understands. Call it before finding the function's loops. */
void lower_named_jumps(tree function);

} // namespace qosprof

#endif
