/* Names and selectors. A loop is filed under every form of its name and under its place, so the
 * loops that share a name and the loops that a name selects are the same group. */
#include "runtime/common/catalog-index.h"

#include "runtime/common/text.h"

#include <string.h>

struct member {
    struct catalog_loop *loop;
    struct member *next;
};

struct group {
    struct member first;
    struct member *last;
    size_t count;
};

static uint64_t place_key(const char *file, uint64_t line)
{
    return hash_text(path_base_name(file)) + line;
}

/* Returns the group that the loop is now in, or NULL if there is no memory. */
static struct group *join(struct table *table, uint64_t key, struct catalog_loop *loop,
                          struct arena *arena)
{
    struct group *group = table_get(table, key);
    if (!group) {
        group = arena_allocate(arena, 1, sizeof *group);
        if (!group || !table_put(table, key, group, arena))
            return NULL;
        group->last = &group->first;
    } else {
        group->last->next = arena_allocate(arena, 1, sizeof(struct member));
        if (!group->last->next)
            return NULL;
        group->last = group->last->next;
    }
    group->last->loop = loop;
    group->count++;
    return group;
}

static const char *numbered_name(const struct catalog_loop *loop, struct arena *arena)
{
    return arena_format(arena, "%s@%u", loop->function, loop->ordinal);
}

/* A loop with a label still answers to its number in the function. */
static bool add_numbered_name(struct catalog *catalog, struct catalog_loop *loop)
{
    const char *name = numbered_name(loop, catalog->arena);
    return name && join(&catalog->by_number, hash_text(name), loop, catalog->arena);
}

/* A name must still select its loop once it has been through a profile or a plan. */
static const char *name_with_file(const struct catalog_loop *loop, struct arena *arena)
{
    const char *tag = text_as_in_json(path_base_name(loop->file), arena);
    return tag ? arena_format(arena, "%s~%s", loop->forms[0], tag) : NULL;
}

/* sharing is how many loops so far have the form before this one. */
static const char *make_form(const struct catalog_loop *loop, int form, size_t sharing,
                             struct arena *arena)
{
    switch (form) {
    case 0:
        return loop->label ? arena_format(arena, "%s@%s", loop->function, loop->label)
                           : numbered_name(loop, arena);
    case 1:
        return name_with_file(loop, arena);
    case 2:
        return arena_format(arena, "%s-%06x", loop->forms[1],
                            (unsigned)(hash_mix(loop->signature) >> 40));
    default:
        return arena_format(arena, "%s-%zu", loop->forms[2], sharing);
    }
}

static void choose_name(const struct catalog *catalog, struct catalog_loop *loop)
{
    for (int form = 0; form < CATALOG_NAME_FORMS && loop->forms[form]; form++) {
        const struct group *group = table_get(&catalog->by_name, hash_text(loop->forms[form]));
        loop->name = loop->forms[form];
        if (!group || group->count == 1)
            return;
    }
}

bool catalog_index_loop(struct catalog *catalog, struct catalog_loop *loop)
{
    struct arena *arena = catalog->arena;
    size_t sharing = 0;
    for (int form = 0; form < CATALOG_NAME_FORMS; form++) {
        loop->forms[form] = make_form(loop, form, sharing, arena);
        if (!loop->forms[form])
            return false;
        struct group *group = join(&catalog->by_name, hash_text(loop->forms[form]), loop, arena);
        if (!group)
            return false;
        sharing = group->count;
        if (sharing == 2)
            choose_name(catalog, group->first.loop);
    }
    choose_name(catalog, loop);
    if (loop->label && !add_numbered_name(catalog, loop))
        return false;
    return join(&catalog->by_place, place_key(loop->file, loop->line), loop, arena) != NULL;
}

static const char *without_dots(const char *path)
{
    for (;;) {
        size_t dots = strspn(path, ".");
        if (dots < 1 || dots > 2 || path[dots] != '/')
            return path;
        path += dots + strspn(path + dots, "/");
    }
}

static bool ends_with_components(const char *path, const char *suffix)
{
    size_t length = strlen(path);
    size_t suffix_length = strlen(suffix);
    if (suffix_length > length)
        return false;
    const char *tail = path + length - suffix_length;
    return strcmp(tail, suffix) == 0 && (tail == path || tail[-1] == '/' || *suffix == '/');
}

/* A path that the compiler was given relative to some folder also matches a longer selector. */
static bool file_matches(const char *file, const char *selector)
{
    return ends_with_components(file, without_dots(selector)) ||
           (*file != '/' && ends_with_components(selector, without_dots(file)));
}

static bool starts_at(const struct catalog_loop *loop, const struct selector *place)
{
    return loop->line == place->number && file_matches(loop->file, place->text);
}

static bool is_outermost_at(const struct catalog_loop *loop, const struct selector *place)
{
    return starts_at(loop, place) && !(loop->parent && starts_at(loop->parent, place));
}

size_t catalog_select(const struct catalog *catalog, const struct selector *selector,
                      void (*visit)(const struct catalog_loop *loop, void *data), void *data)
{
    if (selector->kind == SELECTOR_NUMBER) {
        if (selector->number < 1 || selector->number > catalog->count)
            return 0;
        if (visit)
            visit(catalog->loops[selector->number - 1], data);
        return 1;
    }

    bool by_name = selector->kind == SELECTOR_NAME;
    const struct group *group =
        by_name ? table_get(&catalog->by_name, hash_text(selector->text))
                : table_get(&catalog->by_place, place_key(selector->text, selector->number));
    if (by_name && !group)
        group = table_get(&catalog->by_number, hash_text(selector->text));
    size_t count = 0;
    for (const struct member *member = group ? &group->first : NULL; member;
         member = member->next) {
        if (!member->loop->id || (!by_name && !is_outermost_at(member->loop, selector)))
            continue;
        if (visit)
            visit(member->loop, data);
        count++;
    }
    return count;
}

/* Made from the loop's name rather than its key, so that it survives edits as a plan does. */
uint64_t catalog_loop_stream(const struct catalog_loop *loop, uint64_t seed)
{
    return hash_mix(hash_text(loop->forms[0]) + hash_mix(seed));
}
