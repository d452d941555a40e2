#include "analysis/lib/signatures/groups.h"

#include <stdlib.h>
#include <string.h>

/* A member's key is a function or a call, or `root_key` if its chain has reached a root. */
struct grouper {
    const struct tree *tree;
    const struct vocabulary *vocabulary;
    enum grouping grouping;
    struct chain_group *pending;
    size_t pending_count;
    size_t root_key;
    size_t *places; /* for each key; all 0 between splits */
    size_t *keys;   /* room for each */
    struct member *spare;
};

static void add_part(struct grouper *grouper, struct chain_group part, size_t key)
{
    part.shape.starts_at_root = key == grouper->root_key;
    part.shape.length += !part.shape.starts_at_root;
    if (part.shape.length <= grouper->tree->settings->max_length)
        *APPEND(grouper->pending, grouper->pending_count) = part;
}

/* A counting sort over the keys that occur. It keeps the members in the order of their contexts,
 * so that a pass over a large group reads memory in order. */
static void add_parts(struct grouper *grouper, struct chain_group whole)
{
    size_t *places = grouper->places;
    size_t key_count = 0;

    for (size_t i = 0; i < whole.count; i++)
        if (places[whole.members[i].key]++ == 0)
            grouper->keys[key_count++] = whole.members[i].key;
    for (size_t i = 0, start = 0; i < key_count; i++) {
        size_t key = grouper->keys[i];
        size_t count = places[key];
        add_part(grouper, (struct chain_group){whole.members + start, count, whole.shape}, key);
        places[key] = start;
        start += count;
    }
    if (key_count > 1) {
        memcpy(grouper->spare, whole.members, whole.count * sizeof *whole.members);
        for (size_t i = 0; i < whole.count; i++)
            whole.members[places[grouper->spare[i].key]++] = grouper->spare[i];
    }
    for (size_t i = 0; i < key_count; i++)
        places[grouper->keys[i]] = 0;
}

static void step_outwards(const struct grouper *grouper, struct member *member)
{
    size_t call = grouper->vocabulary->call_of[member->outermost];
    size_t caller = grouper->vocabulary->calls[call].caller;

    if (caller == NO_INDEX) {
        member->key = grouper->root_key;
        return;
    }
    member->key = grouper->grouping == GROUP_BY_SITES ? call : caller;
    member->outermost = grouper->tree->parents[member->outermost];
}

void groups_visit(const struct tree *tree, const struct vocabulary *vocabulary,
                  enum grouping grouping, group_visitor *visit, void *data)
{
    size_t root_key = vocabulary->call_count + vocabulary->profile->function_count;
    struct grouper grouper = {.tree = tree,
                              .vocabulary = vocabulary,
                              .grouping = grouping,
                              .root_key = root_key,
                              .places = xcalloc(root_key + 1, sizeof *grouper.places),
                              .keys = xcalloc(root_key + 1, sizeof *grouper.keys),
                              .spare = xcalloc(tree->count, sizeof *grouper.spare)};
    struct chain_group all = {0};

    for (size_t i = 0; i < tree->count; i++)
        if (tree->annotations[i].is_significant)
            *APPEND(all.members, all.count) =
                (struct member){i, i, vocabulary_call(vocabulary, i)->callee};
    add_parts(&grouper, all);
    while (grouper.pending_count > 0) {
        struct chain_group group = grouper.pending[--grouper.pending_count];
        if (!visit(&group, data) || group.shape.starts_at_root)
            continue;
        for (size_t i = 0; i < group.count; i++)
            step_outwards(&grouper, &group.members[i]);
        add_parts(&grouper, group);
    }
    free(grouper.pending);
    free(grouper.places);
    free(grouper.keys);
    free(grouper.spare);
    free(all.members);
}
