/* Counters and switches: words of the runtime's that twins touch in their hot loops.
 *
 * They are volatile through the tree optimisers, which would keep them in registers. But GCC never
 * merges a volatile access into another instruction, so they stop being so just before that. */
#ifndef QOSPROF_PLUGIN_WORDS_H
#define QOSPROF_PLUGIN_WORDS_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

/* As a volatile field_at, for a word whose order among other accesses does not matter. */
tree word_at(tree pointer, size_t offset, tree type);

/* A pass, after the last tree optimiser. */
unsigned release_words();

} // namespace qosprof

#endif
