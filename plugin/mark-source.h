/* Lists a C or C++ function's loops in the catalog, and marks them for planning. */
#ifndef QOSPROF_PLUGIN_MARK_SOURCE_H
#define QOSPROF_PLUGIN_MARK_SOURCE_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

/* To be called just before the front end lowers the function to GENERIC. */
void mark_source_function(tree function);

/* After parsing. A precompiled header's functions were marked when it was made. */
void list_precompiled_loops();

} // namespace qosprof

#endif
