#include "analysis/lib/base/map.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/common/table.h"

/* Open addressing with linear probing, at most half full. */
struct map_slot {
    uint64_t hash; /* 0 in an empty slot */
    size_t key_offset;
    size_t key_size;
    size_t value;
};

static uint64_t nonzero_hash(const void *key, size_t size)
{
    return hash_bytes(key, size) | UINT64_C(1) << 63;
}

static struct map_slot *probe(const struct map *map, uint64_t hash, const void *key, size_t size)
{
    for (size_t i = hash;; i++) {
        struct map_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (slot->hash == 0)
            return slot;
        if (slot->hash == hash && slot->key_size == size &&
            memcmp(map->keys.data + slot->key_offset, key, size) == 0)
            return slot;
    }
}

static void grow(struct map *map)
{
    struct map_slot *old = map->slots;
    size_t old_capacity = map->capacity;

    map->capacity = old_capacity ? 2 * old_capacity : 16;
    map->slots = xcalloc(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].hash)
            *probe(map, old[i].hash, map->keys.data + old[i].key_offset, old[i].key_size) = old[i];
    free(old);
}

size_t map_get(const struct map *map, const void *key, size_t key_size)
{
    if (map->count == 0)
        return NO_INDEX;
    const struct map_slot *slot = probe(map, nonzero_hash(key, key_size), key, key_size);
    return slot->hash ? slot->value : NO_INDEX;
}

size_t *map_at(struct map *map, const void *key, size_t key_size)
{
    if (2 * map->count >= map->capacity)
        grow(map);

    uint64_t hash = nonzero_hash(key, key_size);
    struct map_slot *slot = probe(map, hash, key, key_size);
    if (slot->hash == 0) {
        *slot = (struct map_slot){hash, map->keys.length, key_size, NO_INDEX};
        text_append_bytes(&map->keys, key, key_size);
        map->count++;
    }
    return &slot->value;
}

void map_free(struct map *map)
{
    free(map->slots);
    free(map->keys.data);
    *map = (struct map){0};
}
