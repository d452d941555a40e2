/* What the check of a baked link reads in a program or a shared library. */
#ifndef QOSPROF_WRAPPERS_BAKE_MODULE_H
#define QOSPROF_WRAPPERS_BAKE_MODULE_H

#include "wrappers/words.h"

struct module {
    struct words notes; /* three words for each note of runtime/common/baked.h */
    struct words needed;
    struct words run_paths; /* each with colons between its folders */
};

/* The file may hold anything. False unless it is 64-bit ELF, in this machine's byte order, with
 * section headers. */
bool module_read(struct module *module, const char *path);

void module_free(struct module *module);

#endif
