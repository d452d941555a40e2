/* Memory that is given back all at once. Everything in runtime/common allocates from an arena, and
 * the arena's owner says where blocks come from: mmap in the runtime, the heap elsewhere.
 *
 *   struct arena arena = {.acquire = malloc, .release = release_block};
 *
 * One thread at a time may use an arena. */
#ifndef QOSPROF_COMMON_ARENA_H
#define QOSPROF_COMMON_ARENA_H

#include <stddef.h>

struct arena_block;

struct arena {
    void *(*acquire)(size_t bytes); /* aligned to 16; NULL if there is no memory */
    void (*release)(void *block, size_t bytes);
    struct arena_block *blocks; /* this and what follows start as zero */
    char *next;
    size_t room;
    size_t held_bytes;
};

/* Zeroed room for count items, aligned to 16, or NULL. */
void *arena_allocate(struct arena *arena, size_t count, size_t size);

/* The first length bytes of text with a NUL after them, or NULL. */
char *arena_copy(struct arena *arena, const char *text, size_t length);

/* What printf would print, or NULL. */
char *arena_format(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Returns an array with room for item number `count`: items itself, or a larger copy, in which case
 * *capacity grows. Returns NULL, and changes nothing, if there is no memory. */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size);

/* Gives every block back. The arena is then empty and can be used again. */
void arena_release(struct arena *arena);

#endif
