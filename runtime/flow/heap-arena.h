/* An arena on the program's heap. The flow library is no guest, so it may use that. */
#ifndef QOSPROF_FLOW_HEAP_ARENA_H
#define QOSPROF_FLOW_HEAP_ARENA_H

#include <stdlib.h>

#include "runtime/common/arena.h"

static inline void heap_arena_free_block(void *block, size_t bytes)
{
    (void)bytes;
    free(block);
}

static inline struct arena heap_arena(void)
{
    return (struct arena){.acquire = malloc, .release = heap_arena_free_block};
}

#endif
