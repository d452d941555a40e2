#include "wrappers/bake-link.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/common/baked.h"
#include "runtime/common/spelling.h"
#include "wrappers/bake-module.h"
#include "wrappers/bake.h"
#include "wrappers/compiler.h"
#include "wrappers/diagnostics.h"
#include "wrappers/response.h"

struct link {
    const char *output;
    bool is_shared;
    bool is_relocatable;
    struct words entries; /* as the plugin is given them */
    struct words programs;
    struct words folders;   /* where a library may be */
    struct words libraries; /* the names that have been looked for */
    struct words notes;     /* of the output and its libraries */
};

static bool holds(const struct words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

static void add_once(struct words *words, const char *word)
{
    if (!holds(words, word))
        words_add(words, word);
}

static const char *folder_of(const char *path)
{
    return arena_format(bake_arena(), "%.*s.", (int)(base_name(path) - path), path);
}

/* ---- The command ---- */

/* A list with colons between, in which $ORIGIN is the folder of the module. */
static void add_folders(struct link *link, const char *list, const char *module)
{
    for (char *rest = arena_format(bake_arena(), "%s", list); rest;) {
        const char *folder = strsep(&rest, ":");

        if (starts_with(folder, "$ORIGIN") || starts_with(folder, "${ORIGIN}"))
            folder = arena_format(bake_arena(), "%s%s", folder_of(module),
                                  folder + strcspn(folder, "/"));
        if (*folder)
            add_once(&link->folders, folder);
    }
}

static void read_word(struct link *link, const char *word, const char *previous)
{
    link->is_shared |= strcmp(word, "-shared") == 0;
    link->is_relocatable |= strcmp(word, "-r") == 0;
    if (strcmp(previous, "-o") == 0)
        link->output = arena_format(bake_arena(), "%s", word);
    else if (starts_with(word, BAKE_ENTRY_OPTION))
        add_once(&link->entries, word + strlen(BAKE_ENTRY_OPTION));
    else if (starts_with(word, BAKE_PROGRAM_OPTION))
        add_once(&link->programs, baked_unescape(word + strlen(BAKE_PROGRAM_OPTION), bake_arena()));
    else if (strcmp(previous, "-L") == 0 || strcmp(previous, "-rpath-link") == 0)
        add_folders(link, word, "");
    else if (starts_with(word, "-L") || starts_with(word, "-rpath-link="))
        add_folders(link, word[1] == 'L' ? word + 2 : strchr(word, '=') + 1, "");
    else if (strstr(base_name(word), ".so"))
        add_once(&link->folders, folder_of(word));
}

static struct link read_link(char **arguments)
{
    struct link link = {.output = "a.out"};
    struct words words = {0};
    unsigned response_files = 0;
    char *path = compiler_library_path();

    while (*arguments)
        response_expand(&words, *arguments++, &response_files);
    for (size_t i = 0; i < words.count; i++)
        read_word(&link, words.items[i], i ? words.items[i - 1] : "");
    add_folders(&link, path, "");
    free(path);
    words_free(&words);
    return link;
}

/* A build system links such programs to learn what the compiler can do. */
static bool is_probe(const char *output)
{
    static const char *const patterns[] = {"*/conftest",       "*/conftest.*",      "*/ffconf.*/*",
                                           "*/CMakeFiles/*/*", "*/meson-private/*", "*/cmTC_*"};
    char path[PATH_MAX];

    if (strcmp(output, "a.out") == 0 && access("confdefs.h", F_OK) == 0)
        return true;
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (realpath(output, path) && fnmatch(patterns[i], path, 0) == 0)
            return true;
    return false;
}

static bool must_hold_plan(const struct link *link)
{
    for (size_t i = 0; i < link->programs.count; i++)
        if (fnmatch(link->programs.items[i], base_name(link->output), 0) == 0 ||
            fnmatch(link->programs.items[i], link->output, 0) == 0)
            return true;
    return !link->programs.count && !link->is_shared && !is_probe(link->output);
}

/* ---- Libraries ---- */

static void add_module(struct link *link, const struct module *module, const char *path);

static bool add_library_at(struct link *link, const char *path)
{
    struct module module;
    bool is_read = module_read(&module, path);

    if (is_read)
        add_module(link, &module, path);
    module_free(&module);
    return is_read;
}

/* Until it is installed, libfoo.so.1 may be a file named libfoo.so. */
static void add_library(struct link *link, const char *name)
{
    const char *suffix = strstr(name, ".so.");

    if (holds(&link->libraries, name))
        return;
    words_add(&link->libraries, name);
    if (strchr(name, '/') && add_library_at(link, name))
        return;
    for (size_t i = 0; i < link->folders.count; i++)
        if (add_library_at(link, arena_format(bake_arena(), "%s/%s", link->folders.items[i], name)))
            return;
    if (suffix)
        add_library(link, arena_format(bake_arena(), "%.*s.so", (int)(suffix - name), name));
}

static void add_module(struct link *link, const struct module *module, const char *path)
{
    words_add_all(&link->notes, &module->notes);
    for (size_t i = 0; i < module->run_paths.count; i++)
        add_folders(link, module->run_paths.items[i], path);
    for (size_t i = 0; i < module->needed.count; i++)
        add_library(link, module->needed.items[i]);
}

/* ---- The verdict ---- */

/* FILE:LINE, or NULL. */
static const char *find_note(const struct words *notes, const char *state, const char *word)
{
    for (size_t i = 0; i < notes->count; i += 3)
        if (strcmp(notes->items[i], state) == 0 && strcmp(notes->items[i + 1], word) == 0)
            return notes->items[i + 2];
    return NULL;
}

static struct baked_entry parse(const char *word)
{
    struct baked_entry baked;

    if (!baked_parse(&baked, word, bake_arena()))
        baked = (struct baked_entry){.entry.source = word, .file = ""};
    return baked;
}

/* Of the names that the units have offered for an entry, or NULL. */
static const char *nearest_loop(const struct words *notes, const char *word, const char *typed)
{
    struct nearest_name nearest = {.typed = typed};

    for (size_t i = 0; i < notes->count; i += 3)
        if (strcmp(notes->items[i], BAKED_NEAR) == 0 && strcmp(notes->items[i + 1], word) == 0)
            nearest_name_offer(&nearest, notes->items[i + 2]);
    return nearest.name;
}

static void explain_missing(const struct link *link, const char *word)
{
    struct baked_entry baked = parse(word);
    const char *namesake = find_note(&link->notes, BAKED_NAMESAKE, word);
    const char *meant = nearest_loop(&link->notes, word, baked.entry.selector.text);
    const char *place =
        *baked.file ? arena_format(bake_arena(), " (%s:%" PRIu64 ")", baked.file, baked.line) : "";

    if (namesake)
        complain("cannot bake '%s': the loop%s has changed or gone; '%s' has another of that name, "
                 "at %s",
                 baked.entry.source, place, link->output, namesake);
    else if (meant)
        complain("cannot bake '%s': '%s' and its libraries hold no such loop (did you mean '%s'?)",
                 baked.entry.source, link->output, meant);
    else
        complain("cannot bake '%s': '%s' and its libraries hold no such loop%s; it has gone, is "
                 "never used, or was compiled without this plan",
                 baked.entry.source, link->output, place);
}

static bool holds_plan(const struct link *link)
{
    bool holds_all = true;

    for (size_t i = 0; i < link->entries.count; i++) {
        if (find_note(&link->notes, BAKED_HELD, link->entries.items[i]))
            continue;
        explain_missing(link, link->entries.items[i]);
        holds_all = false;
    }
    if (!holds_all && !link->programs.count)
        note("if the plan is for another program of this build, name that one "
             "with " OWN_OPTION_PREFIX "bake-program=NAME, or BAKE_PROGRAMS in CMake");
    return holds_all;
}

/* A shared library may have a plan of its own, so this is asked of the output alone. */
static bool has_stale_unit(const struct link *link, const struct words *notes)
{
    for (size_t i = 0; i < notes->count; i += 3) {
        if (strcmp(notes->items[i], BAKED_HELD) != 0 || holds(&link->entries, notes->items[i + 1]))
            continue;
        complain("the loop at %s was baked as '%s', from another plan; compile it again",
                 notes->items[i + 2], parse(notes->items[i + 1]).entry.source);
        return true;
    }
    return false;
}

int bake_check_link(char **arguments)
{
    struct link link = read_link(arguments);
    struct module module = {0};
    struct stat status;
    bool passes = true;

    if (link.is_relocatable || stat(link.output, &status) != 0 || !S_ISREG(status.st_mode))
        return EXIT_SUCCESS;
    if (module_read(&module, link.output)) {
        add_module(&link, &module, link.output);
        passes =
            !has_stale_unit(&link, &module.notes) && (!must_hold_plan(&link) || holds_plan(&link));
    } else if (must_hold_plan(&link)) {
        note("'%s' is no ELF file that can be read here, so it may lack loops of the plan",
             link.output);
    }
    if (!passes)
        unlink(link.output);
    module_free(&module);
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
