#include "runtime/common/table.h"

struct table_slot {
    uint64_t key;
    void *value;
};

/* SplitMix64's finalizer. */
uint64_t hash_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

#define FNV_START UINT64_C(0xcbf29ce484222325)

static uint64_t fnv_add(uint64_t hash, char byte)
{
    return (hash ^ (unsigned char)byte) * UINT64_C(0x100000001b3);
}

uint64_t hash_bytes(const char *bytes, size_t length)
{
    uint64_t hash = FNV_START;
    for (size_t i = 0; i < length; i++)
        hash = fnv_add(hash, bytes[i]);
    return hash_mix(hash);
}

uint64_t hash_text(const char *text)
{
    uint64_t hash = FNV_START;
    while (*text)
        hash = fnv_add(hash, *text++);
    return hash_mix(hash);
}

/* The key's slot, or the empty one where it belongs. */
static struct table_slot *find_slot(const struct table *table, uint64_t key)
{
    size_t mask = table->capacity - 1;
    size_t i = hash_mix(key) & mask;
    while (table->slots[i].value && table->slots[i].key != key)
        i = (i + 1) & mask;
    return &table->slots[i];
}

static bool grow(struct table *table, struct arena *arena)
{
    struct table larger = {.capacity = table->capacity ? 2 * table->capacity : 16,
                           .count = table->count};
    larger.slots = arena_allocate(arena, larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].value)
            *find_slot(&larger, table->slots[i].key) = table->slots[i];
    *table = larger;
    return true;
}

void *table_get(const struct table *table, uint64_t key)
{
    return table->capacity ? find_slot(table, key)->value : NULL;
}

bool table_put(struct table *table, uint64_t key, void *value, struct arena *arena)
{
    if (2 * table->count >= table->capacity && !grow(table, arena))
        return false;
    struct table_slot *slot = find_slot(table, key);
    table->count += !slot->value;
    *slot = (struct table_slot){key, value};
    return true;
}
