/* The planning pass. It runs before SSA construction, where the code is the same at every
 * optimisation level, and writes each loop's skip path into the function. From then on GCC's
 * optimisers keep the meaning of a skipped iteration as they keep that of any other code. */
#ifndef QOSPROF_PLUGIN_PLAN_H
#define QOSPROF_PLUGIN_PLAN_H

namespace qosprof
{

unsigned plan_function();

} // namespace qosprof

#endif
