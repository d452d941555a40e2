/* Turns a value of symbolic.h into code. Unlike other expressions, it may hold stand-ins, and calls
 * that return iterators. */
#ifndef QOSPROF_PLUGIN_WRITE_VALUE_H
#define QOSPROF_PLUGIN_WRITE_VALUE_H

#include "plugin/cursor.h"

namespace qosprof
{

/* Returns the result. */
tree write_value(Cursor &at, tree value);

} // namespace qosprof

#endif
