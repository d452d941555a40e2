/* What a call in the source can be taken to do, from its declaration alone. Nothing here looks at a
 * callee's body, so the answers are the same at every optimisation level. They guide only what a
 * perforated loop does: a wrong one cannot change a program that is asleep. */
#ifndef QOSPROF_PLUGIN_CALLS_H
#define QOSPROF_PLUGIN_CALLS_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

/* Calling it once more, with the same arguments, changes nothing and gives the same result. */
bool is_repeatable(const gcall *call);

/* It only looks: repeatable, a const member, a comparison, or a container's accessor. */
bool only_observes(const gcall *call);

/* A member of a standard container that may change its size. */
bool resizes_container(const gcall *call);

/* The parameter is a pointer or reference to const. */
bool takes_const(const gcall *call, unsigned argument);

} // namespace qosprof

#endif
