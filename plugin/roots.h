/* Trees that must outlive a pass, although GCC's garbage collector sees nothing refer to them. */
#ifndef QOSPROF_PLUGIN_ROOTS_H
#define QOSPROF_PLUGIN_ROOTS_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

tree keep(tree node);

/* For PLUGIN_GGC_MARKING. */
void mark_kept_trees();

} // namespace qosprof

#endif
