#include "analysis/lib/measure/choice.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/measure/scope.h"

struct chooser {
    struct choice *choice;
    const struct inventory *inventory;
    bool *is_named;  /* by --function */
    bool *is_placed; /* within a --component */
};

typedef bool function_test(const struct listed_function *function);

static bool is_public(const struct listed_function *function)
{
    return function->is_public;
}

/* An inline function in a library is most often another's, from a header. */
static bool is_exported(const struct listed_function *function)
{
    return function->is_public && !function->is_inline && !function->is_hidden;
}

static bool is_external(const struct listed_function *function)
{
    return function->is_public && !function->is_inline;
}

static bool is_not_main(const struct listed_function *function)
{
    return strcmp(function->name, "main") != 0;
}

static void add(const struct chooser *chooser, const char *component, size_t index)
{
    const struct listed_function *listed = &chooser->inventory->functions[index];

    *APPEND(chooser->choice->items, chooser->choice->count) = (struct chosen_function){
        .component =
            component ? xstrdup(component) : scope_default_name(chooser->inventory, listed),
        .listed = listed,
    };
}

/* Adds those of `members`, or of all, that pass. Returns whether any did. */
static bool add_passing(const struct chooser *chooser, const char *component, const bool *members,
                        function_test *passes)
{
    size_t before = chooser->choice->count;

    for (size_t i = 0; i < chooser->inventory->function_count; i++)
        if ((!members || members[i]) && passes(&chooser->inventory->functions[i]))
            add(chooser, component, i);
    return chooser->choice->count > before;
}

static bool add_interface(const struct chooser *chooser, const char *name,
                          const struct scope *scope)
{
    size_t before = chooser->choice->count;

    for (size_t i = 0; i < chooser->inventory->function_count; i++) {
        chooser->is_placed[i] |= scope->members[i];
        if (scope->members[i] && chooser->is_named[i])
            add(chooser, name, i);
    }
    return chooser->choice->count > before ||
           (scope->is_library && add_passing(chooser, name, scope->members, is_exported)) ||
           add_passing(chooser, name, scope->members, is_public);
}

/* The = of an operator's name is no separator. */
static size_t name_length(const char *word)
{
    size_t length = strcspn(word, "=:*?[/");
    return word[length] == '=' ? length : 0;
}

static bool add_component(const struct chooser *chooser, const char *word, struct error *error)
{
    size_t length = name_length(word);
    char *name = length ? xstrndup(word, length) : NULL;
    struct scope scope;
    bool ok = scope_find(chooser->inventory, length ? word + length + 1 : word, &scope, error);

    if (ok && !add_interface(chooser, name ? name : scope.name, &scope))
        ok = error_set(error, "--component: '%s' has no public function; name some with --function",
                       word);
    scope_free(&scope);
    free(name);
    return ok;
}

static bool add_default(const struct chooser *chooser, struct error *error)
{
    const struct inventory *inventory = chooser->inventory;

    for (size_t i = 0; i < inventory->function_count; i++) {
        const struct listed_function *function = &inventory->functions[i];
        if (inventory->modules[function->module].is_program ? is_external(function)
                                                            : is_exported(function))
            add(chooser, NULL, i);
    }
    return chooser->choice->count > 0 || add_passing(chooser, NULL, NULL, is_not_main) ||
           error_set(error, "the command has no function but main; try --function main");
}

static int order_chosen(const void *a, const void *b, void *data)
{
    const struct chosen_function *one = a, *other = b;
    int order = strcmp(one->component, other->component);

    (void)data;
    return order ? order : COMPARE(one->listed->id, other->listed->id);
}

static void drop_repeats(struct choice *choice)
{
    size_t kept = 0;

    array_sort(choice->items, choice->count, sizeof *choice->items, order_chosen, NULL);
    for (size_t i = 0; i < choice->count; i++) {
        if (kept > 0 && order_chosen(&choice->items[kept - 1], &choice->items[i], NULL) == 0)
            free(choice->items[i].component);
        else
            choice->items[kept++] = choice->items[i];
    }
    choice->count = kept;
}

/* An overload has its parameters whichever of them are chosen, so that models can be merged. */
static void name_functions(struct choice *choice, const struct inventory *inventory)
{
    bool *is_overloaded = xcalloc(inventory->function_count, sizeof(bool));
    struct map firsts = {0};

    for (size_t i = 0; i < inventory->function_count; i++) {
        const struct listed_function *function = &inventory->functions[i];
        size_t *first = map_at(&firsts, function->name, strlen(function->name));
        *first = *first == NO_INDEX ? i : *first;
        is_overloaded[*first] |=
            strcmp(inventory->functions[*first].parameters, function->parameters) != 0;
    }
    for (size_t i = 0; i < choice->count; i++) {
        const struct listed_function *listed = choice->items[i].listed;
        size_t first = map_get(&firsts, listed->name, strlen(listed->name));
        choice->items[i].name =
            xformat("%s%s", listed->name, is_overloaded[first] ? listed->parameters : "");
    }
    map_free(&firsts);
    free(is_overloaded);
}

/* Names that a component has twice gain their file's, or their id. */
static void tag_clashes(struct choice *choice, bool by_id)
{
    bool *clashes = xcalloc(choice->count, sizeof(bool));
    struct map firsts = {0};

    for (size_t i = 0; i < choice->count; i++) {
        char *key = xformat("%s\n%s", choice->items[i].component, choice->items[i].name);
        size_t *first = map_at(&firsts, key, strlen(key));
        if (*first == NO_INDEX)
            *first = i;
        else
            clashes[i] = clashes[*first] = true;
        free(key);
    }
    for (size_t i = 0; i < choice->count; i++) {
        struct chosen_function *item = &choice->items[i];
        char *name = item->name;
        if (!clashes[i])
            continue;
        item->name = by_id ? xformat("%s-%016" PRIx64, name, item->listed->id)
                           : xformat("%s~%s", name, base_name(item->listed->file));
        free(name);
    }
    map_free(&firsts);
    free(clashes);
}

bool choice_make(struct choice *choice, const struct inventory *inventory,
                 const struct strings *components, const struct strings *functions,
                 struct error *error)
{
    struct chooser chooser = {choice, inventory, xcalloc(inventory->function_count, sizeof(bool)),
                              xcalloc(inventory->function_count, sizeof(bool))};
    bool ok = components->count > 0 || functions->count > 0 || add_default(&chooser, error);

    for (size_t i = 0; ok && i < functions->count; i++)
        ok = scope_find_function(inventory, functions->items[i], chooser.is_named, error);
    for (size_t i = 0; ok && i < components->count; i++)
        ok = add_component(&chooser, components->items[i], error);
    for (size_t i = 0; i < inventory->function_count; i++)
        if (chooser.is_named[i] && !chooser.is_placed[i])
            add(&chooser, NULL, i);
    drop_repeats(choice);
    name_functions(choice, inventory);
    tag_clashes(choice, false);
    tag_clashes(choice, true);
    free(chooser.is_named);
    free(chooser.is_placed);
    return ok;
}

void choice_free(struct choice *choice)
{
    for (size_t i = 0; i < choice->count; i++) {
        free(choice->items[i].component);
        free(choice->items[i].name);
    }
    free(choice->items);
}
