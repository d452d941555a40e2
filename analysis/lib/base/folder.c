#include "analysis/lib/base/folder.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/environment.h"

enum {
    OPEN_FOLDER_LIMIT = 16
};

char *scratch_create(struct error *error)
{
    const char *base = environment_get(VARIABLE_TMPDIR);
    if (!base || !*base)
        base = "/tmp";

    char *absolute = realpath(base, NULL);
    char *path = absolute ? xformat("%s/qosprof-XXXXXX", absolute) : NULL;
    if (!path || !mkdtemp(path)) {
        error_set_errno(error, "%s: cannot make a scratch folder (TMPDIR chooses the place)", base);
        free(path);
        path = NULL;
    }
    free(absolute);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

bool folder_list(const char *path, bool (*passes)(const char *name), struct strings *names)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, versionsort);

    if (count < 0)
        return false;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (name[0] != '.' && (!passes || passes(name)))
            strings_add(names, name);
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}
