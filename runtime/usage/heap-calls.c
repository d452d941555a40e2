/* The C library's own allocations come here too, and so do C++'s and Fortran's. */
#include "runtime/usage/account.h"
#include "runtime/usage/blocks.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

static void *note_claim(void *block, size_t bytes)
{
    if (block && account_wants_memory()) {
        blocks_add(block, bytes);
        account_claim(bytes);
    }
    return block;
}

static size_t forget(const void *block)
{
    return block && account_wants_memory() ? blocks_take(block) : 0;
}

static __typeof__(&free) next_free(void)
{
    return NEXT(free);
}

/* A look-up may free the message of one that failed, so free is found before any is allocated. */
EXPORTED void *malloc(size_t bytes)
{
    next_free();
    return note_claim(NEXT(malloc)(bytes), bytes);
}

EXPORTED void *calloc(size_t count, size_t size)
{
    return note_claim(NEXT(calloc)(count, size), count * size);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t bytes)
{
    return note_claim(NEXT(aligned_alloc)(alignment, bytes), bytes);
}

EXPORTED void *memalign(size_t alignment, size_t bytes)
{
    return note_claim(NEXT(memalign)(alignment, bytes), bytes);
}

EXPORTED void *valloc(size_t bytes)
{
    return note_claim(NEXT(valloc)(bytes), bytes);
}

EXPORTED void *pvalloc(size_t bytes)
{
    return note_claim(NEXT(pvalloc)(bytes), bytes);
}

EXPORTED int posix_memalign(void **block, size_t alignment, size_t bytes)
{
    int error_number = NEXT(posix_memalign)(block, alignment, bytes);

    note_claim(error_number ? NULL : *block, bytes);
    return error_number;
}

/* A block is forgotten first, since another thread may get its address as soon as it is free. */
EXPORTED void free(void *block)
{
    account_release(forget(block));
    next_free()(block);
}

/* It releases the old size and then claims the new, whether or not the block moves. */
EXPORTED void *realloc(void *old, size_t bytes)
{
    size_t old_bytes = forget(old);
    void *block = NEXT(realloc)(old, bytes);

    if (block || !bytes)
        account_release(old_bytes);
    else if (old_bytes)
        blocks_add(old, old_bytes);
    return note_claim(block, bytes);
}

EXPORTED void *reallocarray(void *old, size_t count, size_t size)
{
    size_t bytes;

    if (!__builtin_mul_overflow(count, size, &bytes))
        return realloc(old, bytes);
    errno = ENOMEM;
    return NULL;
}
