#include "analysis/lib/measure/scope.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/measure/archive.h"
#include "runtime/common/spelling.h"

struct query {
    const struct inventory *inventory;
    const char *word;
    char *real_path;        /* of the word, if it names something here */
    struct strings sources; /* of the static library that it names */
};

typedef bool matcher(const struct query *query, const struct listed_function *function);

/* "libz" of "/lib/libz.so.1", and "codec" of "src/codec.c". */
static char *stem_of(const char *path)
{
    const char *name = base_name(path);
    const char *end = strstr(name, ".so.");

    end = end ? end : strrchr(name, '.');
    return end && end > name ? xstrndup(name, (size_t)(end - name)) : xstrdup(name);
}

char *scope_default_name(const struct inventory *inventory, const struct listed_function *function)
{
    const struct listed_module *module = &inventory->modules[function->module];
    char *name = stem_of(module->is_program ? function->file : module->path);

    if (*name)
        return name;
    free(name);
    return xstrdup("program");
}

/* Whether `path`, seen from here, is the query's file or is in its folder. */
static bool is_really_within(const struct query *query, const char *path)
{
    char *real = query->real_path ? realpath(path, NULL) : NULL;
    bool is_within =
        real && starts_with(real, query->real_path) && strchr("/", real[strlen(query->real_path)]);

    free(real);
    return is_within;
}

static bool is_in_module(const struct query *query, const struct listed_function *function)
{
    const struct listed_module *module = &query->inventory->modules[function->module];
    const char *name = base_name(module->path);
    char *real = query->real_path ? realpath(module->path, NULL) : NULL;
    char *stem = stem_of(name);
    bool is_in = real && strcmp(real, query->real_path) == 0;

    if (!module->is_program)
        is_in |= (starts_with(name, query->word) && strchr(".", name[strlen(query->word)])) ||
                 (starts_with(stem, "lib") && strcmp(stem + strlen("lib"), query->word) == 0);
    free(real);
    free(stem);
    return is_in;
}

static bool is_in_archive(const struct query *query, const struct listed_function *function)
{
    return strings_contain(&query->sources, base_name(function->file));
}

/* The compiler ran in a folder that is not known, so whole parts of a path match anywhere in it. */
static bool is_in_path(const struct query *query, const struct listed_function *function)
{
    const char *file = function->file;
    const char *word = query->word + (starts_with(query->word, "./") ? 2 : 0);
    size_t length = strlen(word);

    while (length > 1 && word[length - 1] == '/')
        length--;
    for (const char *part = file; length > 0 && *part; part++)
        if ((part == file || part[-1] == '/') && strncmp(part, word, length) == 0 &&
            strchr("/", part[length]))
            return true;
    return is_really_within(query, file);
}

static bool has_stem(const struct query *query, const struct listed_function *function)
{
    char *stem = stem_of(function->file);
    bool is_same = strcmp(stem, query->word) == 0;

    free(stem);
    return is_same;
}

static bool is_in_class(const struct query *query, const struct listed_function *function)
{
    return starts_with(function->name, query->word) &&
           starts_with(function->name + strlen(query->word), "::");
}

static bool name_fits_pattern(const struct query *query, const struct listed_function *function)
{
    return fnmatch(query->word, function->name, 0) == 0;
}

static bool file_fits_pattern(const struct query *query, const struct listed_function *function)
{
    for (const char *part = function->file; *part; part++)
        if ((part == function->file || part[-1] == '/') && fnmatch(query->word, part, 0) == 0)
            return true;
    return false;
}

/* The program's name comes last, since it is often that of a source file or a folder too. */
static bool is_in_program(const struct query *query, const struct listed_function *function)
{
    return strcmp(base_name(query->inventory->modules[function->module].path), query->word) == 0;
}

static bool is_spelt(const char *word, const char *name, const char *parameters)
{
    return starts_with(word, name) &&
           (!word[strlen(name)] || strcmp(word + strlen(name), parameters) == 0);
}

static bool has_name(const struct query *query, const struct listed_function *function)
{
    return is_spelt(query->word, function->name, function->parameters);
}

static bool has_short_name(const struct query *query, const struct listed_function *function)
{
    for (const char *rest = function->name; (rest = strstr(rest, "::"));) {
        rest += strlen("::");
        if (is_spelt(query->word, rest, function->parameters))
            return true;
    }
    return false;
}

static bool mark(const struct query *query, matcher *matches, bool *members)
{
    bool is_found = false;

    for (size_t i = 0; *query->word && i < query->inventory->function_count; i++)
        if (matches(query, &query->inventory->functions[i]))
            is_found = members[i] = true;
    return is_found;
}

static void add_once(struct strings *list, char *word)
{
    if (*word && !strings_contain(list, word))
        strings_add(list, word);
    free(word);
}

static void add_places(struct strings *places, const struct inventory *inventory, size_t index)
{
    const struct listed_function *function = &inventory->functions[index];
    const char *scope_end = strstr(function->name, "::");

    add_once(places, scope_default_name(inventory, function));
    add_once(places, xstrdup(base_name(inventory->modules[function->module].path)));
    if (scope_end)
        add_once(places, xstrndup(function->name, (size_t)(scope_end - function->name)));
    for (const char *part = function->file; *(part += strspn(part, "/"));) {
        add_once(places, xstrndup(part, strcspn(part, "/")));
        part += strcspn(part, "/");
    }
}

static bool refuse_spec(const struct inventory *inventory, const char *spec, struct error *error)
{
    const struct listed_function *functions = inventory->functions;
    struct nearest_name nearest = {.typed = *base_name(spec) ? base_name(spec) : spec};
    struct strings places = {0};
    char *example = scope_default_name(inventory, &functions[0]);

    for (size_t i = 0; i < inventory->function_count; i++)
        if (i == 0 || strcmp(functions[i].file, functions[i - 1].file) != 0)
            add_places(&places, inventory, i);
    for (size_t i = 0; i < places.count; i++)
        nearest_name_offer(&nearest, places.items[i]);
    error_set(error,
              "--component: found '%s', expected a library, folder, file or pattern with code that "
              "was built with qcc (%s '%s'%s)",
              spec, nearest.name ? "did you mean" : "such as",
              nearest.name ? nearest.name : example, nearest.name ? "?" : "");
    strings_free(&places);
    free(example);
    return false;
}

static char *name_after(const struct query *query, matcher *matched, const bool *members)
{
    size_t length = strlen(query->word);
    size_t first = 0;

    if (matched == is_in_module) {
        while (!members[first])
            first++;
        return stem_of(query->inventory->modules[query->inventory->functions[first].module].path);
    }
    if (matched != is_in_archive && matched != is_in_path)
        return xstrdup(query->word);
    while (length > 1 && query->word[length - 1] == '/')
        length--;

    char *path = xstrndup(query->word, length);
    bool is_vague = strspn(base_name(path), ".") == strlen(base_name(path));
    char *name = stem_of(is_vague && query->real_path ? query->real_path : path);
    free(path);
    if (*name)
        return name;
    free(name);
    return xstrdup(query->word);
}

bool scope_find(const struct inventory *inventory, const char *spec, struct scope *scope,
                struct error *error)
{
    static matcher *const kinds[] = {is_in_module,      is_in_archive, is_in_path,
                                     has_stem,          is_in_class,   name_fits_pattern,
                                     file_fits_pattern, is_in_program};
    struct query query = {inventory, spec, realpath(spec, NULL), archive_sources(spec)};

    *scope = (struct scope){.members = xcalloc(inventory->function_count, sizeof(bool))};
    for (size_t i = 0; i < COUNT_OF(kinds) && !scope->name; i++) {
        if (mark(&query, kinds[i], scope->members)) {
            scope->is_library = kinds[i] == is_in_module || kinds[i] == is_in_archive;
            scope->name = name_after(&query, kinds[i], scope->members);
        }
    }
    free(query.real_path);
    strings_free(&query.sources);
    return scope->name || refuse_spec(inventory, spec, error);
}

void scope_free(struct scope *scope)
{
    free(scope->members);
    free(scope->name);
}

bool scope_find_function(const struct inventory *inventory, const char *name, bool *members,
                         struct error *error)
{
    struct query query = {.inventory = inventory, .word = name};
    struct nearest_name nearest = {.typed = name};

    if (mark(&query, has_name, members) || mark(&query, has_short_name, members) ||
        mark(&query, name_fits_pattern, members))
        return true;
    for (size_t i = 0; i < inventory->function_count; i++)
        nearest_name_offer(&nearest, inventory->functions[i].name);
    return error_set(error,
                     "--function: found '%s', expected a function that was built with qcc%s%s%s",
                     name, nearest.name ? " (did you mean '" : "", nearest.name ? nearest.name : "",
                     nearest.name ? "'?)" : "");
}
