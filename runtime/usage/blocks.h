/* The size that was asked for each live block of the heap, which the allocator does not keep. Any
 * thread may call these, for a block that it owns. */
#ifndef QOSPROF_USAGE_BLOCKS_H
#define QOSPROF_USAGE_BLOCKS_H

#include <stddef.h>

void blocks_add(const void *block, size_t bytes);

/* Forgets the block, and returns its size; 0 if it was not known. */
size_t blocks_take(const void *block);

#endif
