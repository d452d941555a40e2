#include "runtime/observer-parts.h"

#include "runtime/leaves.h"

#include <stdatomic.h>

enum {
    /* Each level has a limit of its own, so that the first activation's distant parts cannot take
     * the room of near ones that come later. */
    FIRST_LEVEL_LIMIT = 256,
    LEVEL_LIMIT = 64,
};

static uint64_t limit_bytes;
static _Atomic uint64_t used_bytes;

void parts_set_limit(uint64_t bytes)
{
    limit_bytes = bytes;
}

static uint64_t room_for_observer(enum standing standing)
{
    static const unsigned sixteenths[] = {
        [STANDING_SLIGHT] = 8, [STANDING_NOTABLE] = 11, [STANDING_MAJOR] = 16};
    return limit_bytes / 16 * sixteenths[standing];
}

/* The last quarter is for major subjects, and the end of it for their nearest parts. */
static uint64_t room_for_part(enum standing standing, unsigned depth)
{
    uint64_t quarter = limit_bytes / 4;
    return 3 * quarter + (standing == STANDING_MAJOR ? quarter / depth : 0);
}

static void *allocate(struct arena *arena, size_t bytes, uint64_t limit)
{
    if (atomic_load_explicit(&used_bytes, memory_order_relaxed) >= limit)
        return NULL;
    atomic_fetch_add_explicit(&used_bytes, bytes, memory_order_relaxed);
    return arena_allocate(arena, 1, bytes);
}

struct observer *parts_new_observer(enum standing standing, struct arena *arena)
{
    return allocate(arena, sizeof(struct observer), room_for_observer(standing));
}

/* How many levels a slot is below `top`, which is 1 + a leaf's index, or 0 for the block's context.
 * 0 if it is not inside that leaf. */
static unsigned levels_below(const struct function *function, uint32_t slot, uint32_t top)
{
    unsigned levels = 0;
    uint32_t number = 1 + slot;

    for (; number > top; number = slot_owner(&function->slots[number - 1]))
        levels++;
    return number == top ? levels : 0;
}

bool parts_exist(struct place subject)
{
    if (!subject.context) {
        const struct function *function = subject.block->function;
        for (uint32_t i = subject.slot + 1; i < function->header.slot_count; i++)
            if (slot_owner(&function->slots[i]) == 1 + subject.slot)
                return true;
        return false;
    }
    for (const struct block *block = subject.context->blocks; block; block = block->next)
        if (block->function->header.slot_count)
            return true;
    return subject.context->newest_child != NULL;
}

/* Where a search is: at the subject, or at one of its parts. */
struct search {
    struct observer *observer;
    struct arena *arena;
    enum standing standing;
    unsigned depth;
    uint64_t path;
};

static uint64_t path_step(uint64_t key, unsigned depth)
{
    return hash_mix(key + depth);
}

static struct part *find_eldest(const struct observer *observer, struct part *part)
{
    for (struct part *other = observer->parts; other; other = other->next)
        if (other->path == part->path && other->subject)
            return other;
    return part;
}

static void add_part(const struct search *search, struct place place, unsigned depth, uint64_t path)
{
    struct observer *observer = search->observer;
    if (depth > PART_DEPTH_LIMIT ||
        observer->level_counts[depth] >= (depth == 1 ? FIRST_LEVEL_LIMIT : LEVEL_LIMIT))
        return;
    struct part *part =
        allocate(search->arena, sizeof *part, room_for_part(search->standing, depth));
    if (!part)
        return;

    part->place = place;
    part->subject =
        place.context ? &place.context->subject : leaves_subject(place.block, place.slot);
    part->depth = depth;
    part->path = path;
    part->eldest = part->subject ? find_eldest(observer, part) : part;
    observer->level_counts[depth]++;
    observer->part_count++;
    atomic_store_explicit(observer->last_part ? &observer->last_part->next : &observer->parts, part,
                          memory_order_release);
    observer->last_part = part;
}

static void add_slots(const struct search *search, const struct block *block, uint32_t top)
{
    const struct function *function = block->function;

    for (uint32_t i = top; i < function->header.slot_count; i++) {
        unsigned depth = search->depth + levels_below(function, i, top);
        if (depth == search->depth || !slot_has_due(&function->slots[i]))
            continue;
        uint64_t path = search->path;
        for (uint32_t number = 1 + i, level = depth; number != top; level--) {
            path += path_step(function->slots[number - 1].source.key, level);
            number = slot_owner(&function->slots[number - 1]);
        }
        add_part(search, (struct place){.block = block, .slot = i}, depth, path);
    }
}

/* Both lists have the newest first. */
static void look_into(const struct search *search, const struct context *context)
{
    uint64_t known = search->observer->known_serial;
    unsigned depth = search->depth + 1;

    for (struct context *child = context->newest_child; child && child->serial > known;
         child = child->older_sibling)
        add_part(search, (struct place){.context = child}, depth,
                 search->path + path_step(child->function->header.source.key, depth));
    for (const struct block *block = context->blocks; block && block->serial > known;
         block = block->next)
        add_slots(search, block, 0);
}

void parts_find(struct observer *observer, struct place subject, enum standing standing,
                const struct tree *tree)
{
    struct search search = {observer, tree->arena, standing, 0, 0};

    if (subject.context)
        look_into(&search, subject.context);
    else if (!observer->known_serial)
        add_slots(&search, subject.block, 1 + subject.slot);
    for (const struct part *part = observer->parts; part; part = part->next) {
        search.depth = part->depth;
        search.path = part->path;
        if (part->place.context && part->depth < PART_DEPTH_LIMIT)
            look_into(&search, part->place.context);
    }
    observer->known_serial = tree->serial;
}
