/* A tree by address, like a page table. It needs no lock, since a block has one owner at a time and
 * nodes are never taken away. So neither a fork nor a jump out of a handler can leave it stuck. */
#include "runtime/usage/blocks.h"

#include "runtime/usage/account.h"

#include <stdatomic.h>

enum {
    LEAST_DISTANCE = 4 * sizeof(size_t), /* between two blocks of the C library's */
    LEVEL_BITS = 16,
    FAN_OUT = 1 << LEVEL_BITS,
    NODE_BYTES = FAN_OUT * sizeof(uintptr_t),
};

/* A size in a leaf; above that, the address of a node. 0 is none. */
typedef _Atomic uintptr_t cell;

static cell root;

static COLD uintptr_t add_node(cell *parent)
{
    void *node = account_map(NODE_BYTES);
    uintptr_t rival = 0;

    if (atomic_compare_exchange_strong(parent, &rival, (uintptr_t)node))
        return (uintptr_t)node;
    account_unmap(node, NODE_BYTES);
    return rival;
}

static cell *cell_of(const void *block, bool may_grow)
{
    uintptr_t number = (uintptr_t)block / LEAST_DISTANCE;
    cell *place = &root;

    for (int shift = 8 * sizeof number - LEVEL_BITS; shift >= 0; shift -= LEVEL_BITS) {
        uintptr_t node = atomic_load_explicit(place, memory_order_acquire);
        if (!node && !(may_grow && (node = add_node(place))))
            return NULL;
        place = (cell *)node + (number >> shift) % FAN_OUT;
    }
    return place;
}

void blocks_add(const void *block, size_t bytes)
{
    cell *place = cell_of(block, true);

    if (place)
        atomic_store_explicit(place, bytes, memory_order_relaxed);
}

size_t blocks_take(const void *block)
{
    cell *place = cell_of(block, false);

    return place ? atomic_exchange_explicit(place, 0, memory_order_relaxed) : 0;
}
