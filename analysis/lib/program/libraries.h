/* The shared libraries that a program would load at start, in this environment. */
#ifndef QOSPROF_PROGRAM_LIBRARIES_H
#define QOSPROF_PROGRAM_LIBRARIES_H

#include "analysis/lib/base/text.h"
#include "analysis/lib/program/module.h"

/* Starts as {0}. */
struct libraries {
    struct strings paths;   /* in load order */
    struct strings missing; /* the names of those that the loader cannot find */
};

/* Runs none of the program's code. The caller frees `libraries` whatever the result. */
bool libraries_find(const char *path, const struct module *module, struct libraries *libraries,
                    struct error *error);

/* Adds what a listing by glibc's loader holds. */
void libraries_parse(const char *listing, struct libraries *libraries);

void libraries_free(struct libraries *libraries);

#endif
