#include "runtime/common/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    ALIGNMENT = 16,
    SMALLEST_BLOCK_BYTES = 16 << 10,
    LARGEST_BLOCK_BYTES = 4 << 20,
};

struct arena_block {
    _Alignas(ALIGNMENT) struct arena_block *next;
    size_t bytes;
};

/* Blocks double, so that a small arena stays small and a large one asks seldom. */
static size_t block_bytes(const struct arena *arena, size_t needed)
{
#ifdef __SANITIZE_ADDRESS__
    /* With a block for each allocation, the sanitizer sees overruns. */
    (void)arena;
    return needed;
#else
    size_t bytes = arena->held_bytes;
    if (bytes < SMALLEST_BLOCK_BYTES)
        bytes = SMALLEST_BLOCK_BYTES;
    if (bytes > LARGEST_BLOCK_BYTES)
        bytes = LARGEST_BLOCK_BYTES;
    return bytes > needed ? bytes : needed;
#endif
}

void *arena_allocate(struct arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return NULL;
    bytes = bytes ? (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;

    if (bytes > arena->room) {
        size_t total = block_bytes(arena, sizeof(struct arena_block) + bytes);
        struct arena_block *block = arena->acquire(total);
        if (!block)
            return NULL;
        *block = (struct arena_block){.next = arena->blocks, .bytes = total};
        arena->blocks = block;
        arena->next = (char *)(block + 1);
        arena->room = total - sizeof *block;
        arena->held_bytes += total;
    }
    void *memory = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    return memset(memory, 0, bytes);
}

char *arena_copy(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_allocate(arena, length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *text = length < 0 ? NULL : arena_allocate(arena, (size_t)length + 1, 1);
    if (!text)
        return NULL;
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    size_t larger = count < 8 ? 16 : 2 * count;
    void *copy = arena_allocate(arena, larger, size);
    if (!copy)
        return NULL;
    if (*capacity)
        memcpy(copy, items, *capacity * size);
    *capacity = larger;
    return copy;
}

void arena_release(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        arena->release(block, block->bytes);
    }
    *arena = (struct arena){.acquire = arena->acquire, .release = arena->release};
}
