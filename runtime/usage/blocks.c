#include "runtime/usage/blocks.h"

#include "runtime/common/table.h"
#include "runtime/usage/account.h"

enum {
    FIRST_CAPACITY = 256
};

struct entry {
    const void *block; /* NULL in a free place */
    size_t bytes;
};

/* Open addressing, at most half full. */
struct shard {
    struct entry *entries;
    size_t capacity; /* a power of two, or 0 */
    size_t count;
};

static struct shard shards[BLOCK_LOCKS];

static size_t shard_of(const void *block)
{
    return hash_mix((uintptr_t)block) % BLOCK_LOCKS;
}

static size_t home_of(const struct shard *shard, const void *block)
{
    return hash_mix((uintptr_t)block) / BLOCK_LOCKS & (shard->capacity - 1);
}

/* The block's, or the free one where it would go. */
static struct entry *entry_for(const struct shard *shard, const void *block)
{
    size_t at = home_of(shard, block);

    while (shard->entries[at].block && shard->entries[at].block != block)
        at = (at + 1) & (shard->capacity - 1);
    return &shard->entries[at];
}

static bool grow(struct shard *shard)
{
    struct shard larger = {.capacity = shard->capacity ? 2 * shard->capacity : FIRST_CAPACITY,
                           .count = shard->count};

    if (!(larger.entries = account_map(larger.capacity * sizeof(struct entry))))
        return false;
    for (size_t i = 0; i < shard->capacity; i++)
        if (shard->entries[i].block)
            *entry_for(&larger, shard->entries[i].block) = shard->entries[i];
    account_unmap(shard->entries, shard->capacity * sizeof(struct entry));
    *shard = larger;
    return true;
}

void blocks_add(const void *block, size_t bytes)
{
    size_t index = shard_of(block);
    struct shard *shard = &shards[index];

    account_lock(index);
    if (2 * shard->count < shard->capacity || grow(shard)) {
        struct entry *entry = entry_for(shard, block);
        shard->count += !entry->block;
        *entry = (struct entry){block, bytes};
    }
    account_unlock(index);
}

/* Later entries of the run move back, unless that would put them before their home. */
static void remove_at(struct shard *shard, size_t hole)
{
    size_t mask = shard->capacity - 1;

    for (size_t at = (hole + 1) & mask; shard->entries[at].block; at = (at + 1) & mask) {
        if (((at - home_of(shard, shard->entries[at].block)) & mask) >= ((at - hole) & mask)) {
            shard->entries[hole] = shard->entries[at];
            hole = at;
        }
    }
    shard->entries[hole] = (struct entry){0};
    shard->count--;
}

size_t blocks_take(const void *block)
{
    size_t index = shard_of(block);
    struct shard *shard = &shards[index];

    account_lock(index);
    struct entry *entry = shard->count ? entry_for(shard, block) : NULL;
    size_t bytes = entry ? entry->bytes : 0;
    if (entry && entry->block)
        remove_at(shard, (size_t)(entry - shard->entries));
    account_unlock(index);
    return bytes;
}
