/* Loops that an OpenMP directive governs. Threads share their iterations, so each iteration is
 * decided by its number in the whole loop, which is worked out from the loop's variable. The result
 * then depends neither on the schedule nor on the number of threads.
 *
 * The front end marks only the top and the bottom of the body, since a combined directive allows
 * nothing between its parts. The rest is added once GCC has made the loop's header plain values. */
#ifndef QOSPROF_PLUGIN_OPENMP_H
#define QOSPROF_PLUGIN_OPENMP_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

/* `level` counts the loops that the directive collapses, from the outermost. */
location_t openmp_place(tree directive, unsigned level);
bool can_mark_openmp_loop(tree directive, unsigned level);

/* The pass, just before GCC expands the directives. */
unsigned complete_openmp_markers();

} // namespace qosprof

#endif
