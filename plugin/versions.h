/* Gives each innermost switched loop a clean copy, for when its switch is off:
 *
 *   loop   =>   if (schedule) { set up the mask; loop } else loop-that-never-skips
 *
 * GCC vectorises and unrolls the copy as it does the plain loop. Outer loops are switched in place,
 * where a test an iteration is lost in the inner loop's work, so growth does not depend on depth.
 */
#ifndef QOSPROF_PLUGIN_VERSIONS_H
#define QOSPROF_PLUGIN_VERSIONS_H

namespace qosprof
{

/* With `leaping`, a light counted loop also gets the copies of leaps.h and nests.h, which count
 * nothing. */
void version_loops(bool leaping);

} // namespace qosprof

#endif
