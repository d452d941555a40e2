#include "analysis/lib/trial/fingerprint.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/lib/base/file.h"
#include "analysis/lib/base/shell.h"
#include "analysis/lib/program/libraries.h"
#include "analysis/lib/trial/mapped.h"
#include "analysis/lib/trial/words.h"
#include "runtime/common/table.h"

enum {
    SCRIPT_LIMIT_BYTES = 1 << 16
};

/* NULL unless it is a regular file that can be read. */
static char *digest_of(const char *path)
{
    struct span content;
    if (content_map(".", path, &content) != 0)
        return NULL;
    char *digest = xformat("%zu-%016" PRIx64, content.length,
                           hash_bytes(content.length ? content.text : "", content.length));
    content_release(content);
    return digest;
}

/* False if it is there already, or is no file. */
static bool add(struct fingerprints *prints, const char *path)
{
    for (size_t i = 0; i < prints->count; i++)
        if (strcmp(prints->items[i].path, path) == 0)
            return false;
    char *digest = digest_of(path);
    if (digest)
        *APPEND(prints->items, prints->count) = (struct fingerprint){xstrdup(path), digest};
    return digest != NULL;
}

static bool is_of_the_system(const char *path)
{
    static const char *const places[] = {"/bin/",     "/sbin/",     "/lib/",     "/lib64/",
                                         "/usr/bin/", "/usr/sbin/", "/usr/lib/", "/usr/lib64/"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (starts_with(path, places[i]))
            return true;
    return false;
}

static void add_libraries(struct fingerprints *prints, const char *path,
                          const struct module *module)
{
    struct libraries libraries = {0};
    struct error error;
    if (libraries_find(path, module, &libraries, &error))
        for (size_t i = 0; i < libraries.paths.count; i++)
            if (!is_of_the_system(libraries.paths.items[i]))
                add(prints, libraries.paths.items[i]);
    libraries_free(&libraries);
}

static void add_programs_in(struct fingerprints *prints, const char *text);

static void add_program(struct fingerprints *prints, const char *path)
{
    struct module module;
    struct text script = {0};
    struct error error;

    if (is_of_the_system(path) || access(path, X_OK) != 0 || !add(prints, path))
        return;
    if (module_read(path, NULL, &module, &error))
        add_libraries(prints, path, &module);
    else if (file_read(path, SCRIPT_LIMIT_BYTES, &script, &error) && script.data &&
             starts_with(script.data, "#!"))
        add_programs_in(prints, script.data);
    free(script.data);
}

static void add_programs_in(struct fingerprints *prints, const char *text)
{
    struct strings names = possible_paths(text);
    for (size_t i = 0; i < names.count; i++) {
        char *path = shell_find(names.items[i]);
        if (path)
            add_program(prints, path);
        free(path);
    }
    strings_free(&names);
}

void fingerprints_add_programs(struct fingerprints *prints, char *const *command)
{
    for (; *command; command++)
        add_programs_in(prints, *command);
}

void fingerprints_add_input(struct fingerprints *prints, const char *input)
{
    struct strings names = possible_paths(input);
    for (size_t i = 0; i < names.count; i++)
        add(prints, names.items[i]);
    strings_free(&names);
}

bool fingerprints_check(const struct fingerprints *prints, struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < prints->count; i++) {
        const struct fingerprint *print = &prints->items[i];
        char *digest = digest_of(print->path);
        if (!digest)
            ok = error_set(error, "%s: found no such file, expected the search's", print->path);
        else if (strcmp(digest, print->digest) != 0)
            ok = error_set(error, "%s: found another build or content, expected the search's",
                           print->path);
        free(digest);
    }
    return ok;
}

void fingerprints_free(struct fingerprints *prints)
{
    for (size_t i = 0; i < prints->count; i++) {
        free(prints->items[i].path);
        free(prints->items[i].digest);
    }
    free(prints->items);
    *prints = (struct fingerprints){0};
}
