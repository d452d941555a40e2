/* What a call in the source can be taken to do. The answers come from declarations, and from the
 * bodies of inline functions before any optimiser has seen them, so they are the same at every
 * optimisation level. They guide only what a perforated loop does: a wrong one cannot change a
 * program that is asleep. */
#ifndef QOSPROF_PLUGIN_CALLS_H
#define QOSPROF_PLUGIN_CALLS_H

#include "plugin/names.h"

namespace qosprof
{

/* Its statements can be looked into, whatever the -O level is. */
bool has_body_at_every_level(tree function);

/* The callee is in the C++ library, and has one of these names. */
bool calls_standard(const gcall *call, Names names);

/* std::move and its kind, which return their argument. */
bool is_cast(const gcall *call);

/* Calling it once more, with the same arguments, changes nothing and gives the same result. */
bool is_repeatable(const gcall *call);

/* It only looks: repeatable, a const member, a comparison, or a container's accessor. */
bool only_observes(const gcall *call);

/* It is known to change the object that the argument points to: it resizes a container, or is a
 * library function that fills a buffer. */
bool overwrites(const gcall *call, unsigned argument);

/* The parameter is a pointer or reference to const. */
bool takes_const(const gcall *call, unsigned argument);

} // namespace qosprof

#endif
