#include "analysis/lib/export/identifiers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/map.h"
#include "runtime/common/table.h"

enum {
    STEM_LIMIT = 100 /* an identifier may have to name a file */
};

/* AADL's words in every version, its predeclared units, and ours. Each has a space on both sides.
 */
static const char reserved[] =
    " aadlboolean aadlinteger aadlreal aadlstring abstract access all and annex applies binding"
    " bus calls classifier compute connections constant data delta device end enumeration event"
    " extends false feature features flow flows group implementation in inherit initial internal"
    " inverse is list memory mode modes none not of or out package parameter path port private"
    " process processor properties property prototype prototypes provides public range record"
    " reference refined refines renames requires self server set sink source subcomponents"
    " subprogram system thread to true type units value virtual with"
    " aadl_project base_types communication_properties data_model deployment_properties"
    " memory_properties modeling_properties programming_properties thread_properties"
    " timing_properties qosprof qosprof_platforms ";

static const char *const operator_words[128] = {
    ['!'] = "not",   ['%'] = "mod",  ['&'] = "and",   ['('] = "call",
    ['*'] = "star",  ['+'] = "plus", [','] = "comma", ['/'] = "slash",
    ['-'] = "minus", ['<'] = "less", ['='] = "equal", ['>'] = "greater",
    ['['] = "index", ['^'] = "xor",  ['|'] = "or",    ['~'] = "tilde",
};

static void append_word(struct text *stem, const char *word, size_t length)
{
    if (stem->length > 0)
        text_append(stem, "_");
    else if (isdigit((unsigned char)*word))
        text_append(stem, "x");
    text_append_bytes(stem, word, length);
}

/* Returns what follows the operator. Its brackets end it: any others hold its parameters. */
static const char *append_operator(struct text *stem, const char *sign)
{
    for (const char *first = sign; (unsigned char)*sign < COUNT_OF(operator_words); sign++) {
        const char *word = operator_words[(unsigned char)*sign];
        if (!word || (sign > first && strchr("([", *sign)))
            break;
        append_word(stem, word, strlen(word));
    }
    return sign;
}

/* The name's runs of ASCII letters and digits, joined by underscores. */
static char *stem_of(const char *name)
{
    struct text stem = {0};

    while (*name && stem.length < STEM_LIMIT) {
        size_t length = 0;
        while ((unsigned char)name[length] < 0x80 && isalnum((unsigned char)name[length]))
            length++;
        if (length > 0)
            append_word(&stem, name, length);
        if (length == strlen("operator") && starts_with(name, "operator"))
            name = append_operator(&stem, name + length);
        else
            name += length ? length : 1;
    }
    if (stem.length == 0)
        text_append(&stem, "x");
    if (stem.length > STEM_LIMIT)
        stem.data[STEM_LIMIT - (stem.data[STEM_LIMIT - 1] == '_')] = '\0';
    return text_take(&stem);
}

static char *lower_case(const char *string)
{
    char *lower = xstrdup(string);

    for (char *next = lower; *next; next++)
        *next = (char)tolower((unsigned char)*next);
    return lower;
}

static bool is_legal(const char *name)
{
    char *stem = stem_of(name);
    char *lower = lower_case(stem);
    char *word = xformat(" %s ", lower);
    bool legal = strcmp(stem, name) == 0 && !strstr(reserved, word);

    free(word);
    free(lower);
    free(stem);
    return legal;
}

/* The index of the name that has this identifier, or NO_INDEX. */
static size_t *owner_of(struct map *owners, const char *identifier)
{
    char *lower = lower_case(identifier);
    size_t *owner = map_at(owners, lower, strlen(lower));

    free(lower);
    return owner;
}

static char *claim_hashed(struct map *owners, const char *name, size_t index)
{
    char *stem = stem_of(name);
    unsigned hash = hash_bytes(name, strlen(name)) & 0xffffff;
    char *identifier = xformat("%s_%06x", stem, hash);

    for (size_t number = index + 2; *owner_of(owners, identifier) != NO_INDEX; number++) {
        free(identifier);
        identifier = xformat("%s_%06x_%zu", stem, hash, number);
    }
    *owner_of(owners, identifier) = index;
    free(stem);
    return identifier;
}

struct strings identifiers_of(const struct strings *names)
{
    struct strings identifiers = {0};
    struct map owners = {0};

    /* Of names that differ only in case, the one that is most in lower case stays. */
    for (size_t i = 0; i < names->count; i++) {
        size_t *owner = is_legal(names->items[i]) ? owner_of(&owners, names->items[i]) : NULL;
        if (owner && (*owner == NO_INDEX || strcmp(names->items[i], names->items[*owner]) > 0))
            *owner = i;
    }
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        strings_add_owned(&identifiers, *owner_of(&owners, name) == i
                                            ? xstrdup(name)
                                            : claim_hashed(&owners, name, i));
    }
    map_free(&owners);
    return identifiers;
}

/* Frees the names. */
static struct strings convert(struct strings *names)
{
    struct strings identifiers = identifiers_of(names);

    strings_free(names);
    return identifiers;
}

struct strings identifiers_of_platforms(const struct component_model *model)
{
    struct strings names = {0};

    for (size_t i = 0; i < model->platform_count; i++)
        strings_add(&names, model->platforms[i].name);
    return convert(&names);
}

struct strings identifiers_of_components(const struct component_model *model)
{
    struct strings names = {0};

    for (size_t i = 0; i < model->component_count; i++)
        strings_add(&names, model->components[i].name);
    return convert(&names);
}

struct strings identifiers_of_functions(const struct component *component)
{
    struct strings names = {0};

    for (size_t i = 0; i < component->function_count; i++)
        strings_add(&names, component->functions[i].name);
    return convert(&names);
}
