/* The iterators of std::vector, std::string and std::span, forward or reverse, are one pointer in
 * a class. Planning treats them as that pointer, so they are counted and stepped as pointers are.
 * The std::strong_ordering by which C++20 compares them is treated as a signed distance. */
#ifndef QOSPROF_PLUGIN_ITERATORS_H
#define QOSPROF_PLUGIN_ITERATORS_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

/* For each function that the front end finishes: LTO later forgets the sizes of elements. */
void note_iterator_class(tree function);

/* The bytes that `++` adds to the pointer, as a signed constant; null for any other type. */
tree iterator_step(tree type);

bool is_ordering(tree type);

/* An iterator or an ordering. */
bool wraps_scalar(tree type);

/* An expression for what such an object holds. */
tree scalar_in(tree object);

/* For a local variable that wraps a scalar, a variable that stands for the scalar in expressions.
 * Anything else stands for itself. Stand-ins last until another function asks for one. */
tree stand_in(tree node);

/* Where to store a variable's new value, whether or not it is a stand-in. */
tree storage_of(tree variable);

} // namespace qosprof

#endif
