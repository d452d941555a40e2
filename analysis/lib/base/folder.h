/* Folders: listing them, and making and removing scratch ones. */
#ifndef QOSPROF_BASE_FOLDER_H
#define QOSPROF_BASE_FOLDER_H

#include <stdbool.h>

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/text.h"

/* Makes a folder that only this user can enter, under $TMPDIR or /tmp. The caller frees the path,
 * which is absolute. */
char *scratch_create(struct error *error);

/* Removes a file, or a folder and all it holds, without following links. */
void remove_tree(const char *path);

/* Adds the names in a folder that pass the test, which may be NULL, with their numbers in order: 9
 * before 10. Those that start with a point are left out. On failure errno is set. */
bool folder_list(const char *path, bool (*passes)(const char *name), struct strings *names);

#endif
