#include "analysis/lib/signatures/distinguish.h"

#include <stdlib.h>

#include "analysis/lib/base/map.h"
#include "analysis/lib/signatures/groups.h"
#include "runtime/common/table.h"

/* A tagged context's search for its chain. */
struct quest {
    bool is_open;
    struct chain_shape shape; /* of its chain with sites; the length is 0 until that is known */
};

struct distinguisher {
    const struct tree *tree;
    const struct vocabulary *vocabulary;
    struct signature_set *set;
    size_t *described;    /* for each function of the profile, 1 + its index in the set, or 0 */
    struct quest *quests; /* for each context */
    size_t open_count;
};

static bool compare_with(const struct distinguisher *self, struct likeness *others, size_t context)
{
    return likeness_add(others, &self->tree->contexts[context].calls,
                        &self->tree->settings->thresholds);
}

static bool are_alike(const struct distinguisher *self, const struct chain_group *group)
{
    struct likeness likeness = {0};

    for (size_t i = 0; i < group->count; i++)
        if (!compare_with(self, &likeness, group->members[i].context))
            return false;
    return likeness_holds(&likeness, &self->tree->settings->thresholds);
}

static bool awaits(const struct quest *quest, struct chain_shape shape)
{
    return quest->is_open && quest->shape.length == shape.length &&
           quest->shape.starts_at_root == shape.starts_at_root;
}

/* A member that still needs a chain and has found that it takes this shape, or NO_INDEX. */
static size_t find_awaiting(const struct distinguisher *self, const struct chain_group *group,
                            struct chain_shape shape)
{
    for (size_t i = 0; i < group->count; i++)
        if (awaits(&self->quests[group->members[i].context], shape))
            return group->members[i].context;
    return NO_INDEX;
}

static size_t describe(struct distinguisher *self, size_t function)
{
    struct signature_set *set = self->set;

    if (self->described[function] == 0) {
        *APPEND(set->functions, set->function_count) =
            vocabulary_describe(self->vocabulary, function);
        self->described[function] = set->function_count;
    }
    return self->described[function] - 1;
}

/* `is_named` says which links have a site, and is NULL if none has. */
static void add_signature(struct distinguisher *self, size_t context, struct chain_shape shape,
                          const bool *is_named)
{
    struct signature signature = {.links = xcalloc(shape.length, sizeof *signature.links),
                                  .length = shape.length,
                                  .starts_at_root = shape.starts_at_root,
                                  .kind = self->tree->annotations[context].behaviour};

    for (size_t i = shape.length; i-- > 0; context = self->tree->parents[context]) {
        const struct call_word *call = vocabulary_call(self->vocabulary, context);
        signature.links[i].function = describe(self, call->callee);
        if (is_named && is_named[i])
            signature.links[i].site = call->site;
    }
    *APPEND(self->set->signatures, self->set->signature_count) = signature;
}

static void close_quests(struct distinguisher *self, const struct chain_group *group,
                         struct chain_shape shape)
{
    for (size_t i = 0; i < group->count; i++) {
        struct quest *quest = &self->quests[group->members[i].context];
        if (awaits(quest, shape)) {
            quest->is_open = false;
            self->open_count--;
        }
    }
}

/* ---- Chains of names ---- */

static const struct chain_shape unknown_shape;

static bool try_names(const struct chain_group *group, void *data)
{
    struct distinguisher *self = data;
    size_t context = find_awaiting(self, group, unknown_shape);

    if (context == NO_INDEX)
        return false;
    if (!are_alike(self, group))
        return true;
    add_signature(self, context, group->shape, NULL);
    close_quests(self, group, unknown_shape);
    return false;
}

/* ---- Chains with sites ---- */

static bool try_sites(const struct chain_group *group, void *data)
{
    struct distinguisher *self = data;

    if (find_awaiting(self, group, unknown_shape) == NO_INDEX)
        return false;
    if (!are_alike(self, group))
        return true;
    for (size_t i = 0; i < group->count; i++)
        self->quests[group->members[i].context].shape = group->shape;
    return false;
}

/* From here on a group is of one chain of names, and a cell is those of its members that agree in
 * the sites that are named. A member's key is the sum of a hash for each of those, so that a site
 * can be taken out in one step; among a million cells, two collide once in 30 million runs. */

static uint64_t site_hash(const struct distinguisher *self, size_t context, size_t position)
{
    return hash_mix(hash_mix(self->vocabulary->call_of[context] + 1) + position);
}

/* A copy of the group with every site named. `outermost` is at the innermost link. */
static struct chain_group name_all_sites(const struct distinguisher *self,
                                         const struct chain_group *group)
{
    struct chain_group copy = {xcalloc(group->count, sizeof *copy.members), group->count,
                               group->shape};

    for (size_t i = 0; i < group->count; i++) {
        size_t context = group->members[i].context;
        copy.members[i] = (struct member){context, context, 0};
        for (size_t position = group->shape.length; --position > 0;) {
            copy.members[i].key += site_hash(self, context, position);
            context = self->tree->parents[context];
        }
    }
    return copy;
}

/* A member's key without the site of the link that `outermost` is at. */
static uint64_t key_without(const struct distinguisher *self, const struct member *member,
                            size_t position)
{
    return member->key - site_hash(self, member->outermost, position);
}

/* `awaiting` lists the members that need a chain. Only their cells have to be alike. */
static bool can_give_up(const struct distinguisher *self, const struct chain_group *group,
                        const size_t *awaiting, size_t awaiting_count, size_t position)
{
    struct map numbers = {0};
    bool ok = true;

    for (size_t i = 0; i < awaiting_count; i++) {
        uint64_t key = key_without(self, &group->members[awaiting[i]], position);
        size_t *number = map_at(&numbers, &key, sizeof key);
        *number = *number == NO_INDEX ? numbers.count - 1 : *number;
    }
    struct likeness *cells = xcalloc(numbers.count, sizeof *cells);
    for (size_t i = 0; ok && i < group->count; i++) {
        uint64_t key = key_without(self, &group->members[i], position);
        size_t number = map_get(&numbers, &key, sizeof key);
        ok = number == NO_INDEX || compare_with(self, &cells[number], group->members[i].context);
    }
    for (size_t i = 0; ok && i < numbers.count; i++)
        ok = likeness_holds(&cells[i], &self->tree->settings->thresholds);
    free(cells);
    map_free(&numbers);
    return ok;
}

static void choose_sites(const struct distinguisher *self, struct chain_group *group,
                         const size_t *awaiting, size_t awaiting_count, bool *is_named)
{
    for (size_t position = group->shape.length; --position > 0;) {
        bool has_choice = vocabulary_call(self->vocabulary, group->members->outermost)->has_twin;
        is_named[position] =
            has_choice && !can_give_up(self, group, awaiting, awaiting_count, position);
        for (size_t i = 0; i < group->count; i++) {
            struct member *member = &group->members[i];
            if (!is_named[position])
                member->key = key_without(self, member, position);
            member->outermost = self->tree->parents[member->outermost];
        }
    }
}

static void add_signatures_with_sites(struct distinguisher *self,
                                      const struct chain_group *original)
{
    struct chain_group group = name_all_sites(self, original);
    bool *is_named = xcalloc(group.shape.length, sizeof *is_named);
    size_t *awaiting = NULL;
    size_t awaiting_count = 0;
    struct map added = {0};

    for (size_t i = 0; i < group.count; i++)
        if (awaits(&self->quests[group.members[i].context], group.shape))
            *APPEND(awaiting, awaiting_count) = i;
    choose_sites(self, &group, awaiting, awaiting_count, is_named);
    for (size_t i = 0; i < awaiting_count; i++) {
        const struct member *member = &group.members[awaiting[i]];
        size_t *first = map_at(&added, &member->key, sizeof member->key);
        if (*first == NO_INDEX)
            add_signature(self, *first = member->context, group.shape, is_named);
    }
    close_quests(self, &group, group.shape);
    map_free(&added);
    free(awaiting);
    free(is_named);
    free(group.members);
}

static bool settle_sites(const struct chain_group *group, void *data)
{
    struct distinguisher *self = data;

    if (find_awaiting(self, group, group->shape) != NO_INDEX)
        add_signatures_with_sites(self, group);
    for (size_t i = 0; i < group->count; i++) {
        const struct quest *quest = &self->quests[group->members[i].context];
        if (quest->is_open && quest->shape.length > 0)
            return true;
    }
    return false;
}

size_t distinguish(const struct tree *tree, const struct vocabulary *vocabulary,
                   struct signature_set *set)
{
    struct distinguisher self = {
        .tree = tree,
        .vocabulary = vocabulary,
        .set = set,
        .described = xcalloc(vocabulary->profile->function_count, sizeof *self.described),
        .quests = xcalloc(tree->count, sizeof *self.quests),
    };

    for (size_t i = 0; i < tree->count; i++) {
        self.quests[i].is_open = tree->annotations[i].is_tagged;
        self.open_count += self.quests[i].is_open;
    }
    groups_visit(tree, vocabulary, GROUP_BY_NAMES, try_names, &self);
    if (self.open_count > 0) {
        groups_visit(tree, vocabulary, GROUP_BY_SITES, try_sites, &self);
        groups_visit(tree, vocabulary, GROUP_BY_NAMES, settle_sites, &self);
    }
    free(self.described);
    free(self.quests);
    return self.open_count;
}
