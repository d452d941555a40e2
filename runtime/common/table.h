/* A hash table from 64-bit keys to pointers, and the hashes that make such keys. */
#ifndef QOSPROF_COMMON_TABLE_H
#define QOSPROF_COMMON_TABLE_H

#include "runtime/common/arena.h"

#include <stdbool.h>
#include <stdint.h>

struct table_slot;

/* Starts as zero. */
struct table {
    struct table_slot *slots;
    size_t capacity;
    size_t count;
};

/* NULL if the key is absent. */
void *table_get(const struct table *table, uint64_t key);

/* Adds or replaces. The value must not be NULL. False if there is no memory. */
bool table_put(struct table *table, uint64_t key, void *value, struct arena *arena);

/* A bijection in which each bit of x affects each bit of the result. */
uint64_t hash_mix(uint64_t x);

uint64_t hash_bytes(const char *bytes, size_t length);

/* The same, up to the NUL. It calls no strlen, which a program may have replaced. */
uint64_t hash_text(const char *text);

#endif
