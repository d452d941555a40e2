/* A hash table from byte strings to indexes. It starts as {0} and copies its keys. */
#ifndef QOSPROF_BASE_MAP_H
#define QOSPROF_BASE_MAP_H

#include <stddef.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/text.h"

struct map {
    struct map_slot *slots;
    size_t capacity;
    size_t count;
    struct text keys;
};

/* The key's value, or NO_INDEX. A struct used as a key must have no padding. */
size_t map_get(const struct map *map, const void *key, size_t key_size);

/* Where the key's value is, until the next call. A new key's value is NO_INDEX. */
size_t *map_at(struct map *map, const void *key, size_t key_size);

void map_free(struct map *map);

#endif
