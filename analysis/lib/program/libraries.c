/* Only the loader knows all its rules (run paths, its cache, preloads, processor subfolders), so it
 * is asked. It is the loader that qosprof runs under, never one that the file names. */
#include "analysis/lib/program/libraries.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/file.h"
#include "analysis/lib/base/helper.h"

enum {
    LISTING_LIMIT_BYTES = 1 << 24
};

/*   \tNAME => PATH (0xADDRESS)     \tPATH (0xADDRESS)     \tNAME => not found
 *
 * The kernel's own library has the second form, with no slash and no file. */
static void parse_line(char *line, struct libraries *libraries)
{
    static const char arrow[] = " => ";
    char *split = strstr(line, arrow);
    char *path = split ? split + strlen(arrow) : line;
    char *address = strrchr(path, ' ');

    if (split && strcmp(path, "not found") == 0) {
        *split = '\0';
        if (!strings_contain(&libraries->missing, line))
            strings_add(&libraries->missing, line);
    } else if (address && starts_with(address, " (0x")) {
        *address = '\0';
        /* An empty element of a search path finds a library in the current folder. */
        if (split || strchr(path, '/') || access(path, F_OK) == 0)
            strings_add(&libraries->paths, path);
    }
}

void libraries_parse(const char *listing, struct libraries *libraries)
{
    char *lines = xstrdup(listing);

    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));)
        if (line[0] == '\t')
            parse_line(line + 1, libraries);
    free(lines);
}

/* Settings that would add to the listing, or make the loader relocate and so run code, are left. */
static struct strings listing_environment(void)
{
    struct strings settings = {0};

    for (char **setting = environ; *setting; setting++)
        if (!starts_with(*setting, "LD_") || starts_with(*setting, "LD_LIBRARY_PATH=") ||
            starts_with(*setting, "LD_PRELOAD="))
            strings_add(&settings, *setting);
    strings_add(&settings, "LD_TRACE_LOADED_OBJECTS=1");
    return settings;
}

static bool run_loader(char *const *command, int fd, struct text *listing, struct error *error)
{
    struct strings settings = listing_environment();
    bool has_succeeded;
    int cause = helper_run(&(struct helper){command, settings.items, -1, fd, fd}, &has_succeeded);

    strings_free(&settings);
    if (cause)
        return error_set(error, "%s: %s", command[0], strerror(cause));
    if (lseek(fd, 0, SEEK_SET) != 0 ||
        !file_read_open(fd, "the loader's list", LISTING_LIMIT_BYTES, listing, error))
        return false;
    return has_succeeded || error_set(error, "the loader refuses it: %.*s",
                                      (int)strcspn(listing->data, "\n"), listing->data);
}

static bool ask_loader(const char *loader, const char *path, struct libraries *libraries,
                       struct error *error)
{
    /* $ORIGIN is the folder of the real file, as when the kernel starts it. */
    char *real = realpath(path, NULL);
    int fd = real ? memfd_create("libraries", MFD_CLOEXEC) : -1;
    struct text listing = {0};
    bool ok = fd >= 0 ? run_loader((char *[]){(char *)loader, real, NULL}, fd, &listing, error)
                      : error_set_errno(error, "%s", path);

    if (ok)
        libraries_parse(listing.data, libraries);
    if (fd >= 0)
        close(fd);
    free(listing.data);
    free(real);
    return ok;
}

bool libraries_find(const char *path, const struct module *module, struct libraries *libraries,
                    struct error *error)
{
    Dl_info loader;
    struct module native;

    if (!module->needs_libraries)
        return true;
    if (module->has_auditors)
        return error_set(error, "it names audit libraries, which the loader would run");
    if (!dladdr((void *)getauxval(AT_BASE), &loader))
        return error_set(error, "this qosprof runs under no dynamic loader");
    if (!module_read(loader.dli_fname, NULL, &native, error))
        return false;
    if (native.machine != module->machine || native.word_class != module->word_class)
        return error_set(error, "it is for another kind of processor");
    return ask_loader(loader.dli_fname, path, libraries, error);
}

void libraries_free(struct libraries *libraries)
{
    strings_free(&libraries->paths);
    strings_free(&libraries->missing);
}
