#include "wrappers/linker.h"

#include <stdlib.h>
#include <string.h>

#include "wrappers/response.h"

enum effect {
    NONE,
    QUERY,
    RELOCATABLE,
    RUN_PATH,
    STATIC,
    DYNAMIC,
    PUSH,
    POP
};

/* The linker takes each of these after one dash or two. */
static const struct {
    const char *name;
    enum effect effect;
} linker_options[] = {
    {"Bdynamic", DYNAMIC},
    {"Bstatic", STATIC},
    {"Ur", RELOCATABLE},
    {"call_shared", DYNAMIC},
    {"dn", STATIC},
    {"dy", DYNAMIC},
    {"help", QUERY},
    {"i", RELOCATABLE},
    {"non_shared", STATIC},
    {"pop-state", POP},
    {"push-state", PUSH},
    {"r", RELOCATABLE},
    {"relocatable", RELOCATABLE},
    {"rpath", RUN_PATH},
    {"static", STATIC},
    {"version", QUERY},
};

static enum effect effect_of(const char *option)
{
    const char *name = option + strspn(option, "-");

    if (starts_with(option, "-R") || starts_with(name, "rpath="))
        return RUN_PATH;
    for (size_t i = 0; i < COUNT_OF(linker_options); i++)
        if (strcmp(name, linker_options[i].name) == 0)
            return linker_options[i].effect;
    return NONE;
}

static void scan_option(struct linker *linker, enum effect effect)
{
    linker->is_queried |= effect == QUERY;
    linker->is_relocatable |= effect == RELOCATABLE;
    linker->has_run_path |= effect == RUN_PATH;
    if (effect == STATIC)
        linker->archives_only |= 1;
    else if (effect == DYNAMIC)
        linker->archives_only &= ~UINT64_C(1);
    else if (effect == PUSH)
        linker->archives_only = linker->archives_only << 1 | (linker->archives_only & 1);
    else if (effect == POP)
        linker->archives_only >>= 1;
}

static void name_libc(struct linker *linker, bool is_archive)
{
    if (!linker->names_libc)
        linker->libc_is_archive = is_archive;
    linker->names_libc = true;
}

static void scan_file(struct linker *linker, const char *file)
{
    if (strcmp(base_name(file), "libc.a") == 0)
        name_libc(linker, true);
    else if (starts_with(base_name(file), "libc.so"))
        name_libc(linker, false);
}

void linker_scan_library(struct linker *linker, const char *name)
{
    if (strcmp(name, "c") == 0)
        name_libc(linker, linker->archives_only & 1);
    else if (name[0] == ':')
        scan_file(linker, name + 1);
}

void linker_scan(struct linker *linker, const char *argument)
{
    struct words words = {0};

    response_expand(&words, argument, &linker->response_files);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];

        if (starts_with(word, "-l"))
            linker_scan_library(linker, word + 2);
        else if (word[0] == '-')
            scan_option(linker, effect_of(word));
        else
            scan_file(linker, word);
    }
    words_free(&words);
}

void linker_scan_list(struct linker *linker, const char *list)
{
    char *copy = format("%s", list);

    for (char *rest = copy; rest;)
        linker_scan(linker, strsep(&rest, ","));
    free(copy);
}

/* Where the user names no libc, GCC adds -lc after all their words. */
bool linker_takes_static_libc(const struct linker *linker)
{
    return linker->names_libc ? linker->libc_is_archive : linker->archives_only & 1;
}
