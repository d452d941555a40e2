/* The lowering pass, the first that a function meets after inlining. No marker outlives it. */
#ifndef QOSPROF_PLUGIN_LOWER_H
#define QOSPROF_PLUGIN_LOWER_H

namespace qosprof
{

unsigned lower_function();

} // namespace qosprof

#endif
