/* Gives each innermost switched loop a clean copy, for when its switch is off:
 *
 *   loop   =>   if (armed ()) loop else loop-that-never-skips
 *
 * GCC vectorises and unrolls the copy as it does the plain loop. Outer loops are switched in place,
 * where a test an iteration is lost in the inner loop's work, so the code at most doubles. */
#ifndef QOSPROF_PLUGIN_VERSIONS_H
#define QOSPROF_PLUGIN_VERSIONS_H

namespace qosprof
{

void version_loops();

} // namespace qosprof

#endif
