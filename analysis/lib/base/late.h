/* Libraries that few commands need, loaded on demand so that the rest start quickly. */
#ifndef QOSPROF_BASE_LATE_H
#define QOSPROF_BASE_LATE_H

#include <stddef.h>

#include "analysis/lib/base/error.h"

struct late_function {
    const char *name;
    size_t offset; /* of the pointer that gets its address */
};

struct late_library {
    const char *file;
    const char *description; /* "libxml2 (Debian's libxml2)" */
    const struct late_function *functions;
    size_t function_count;
};

/* Fills in a struct of pointers. The library stays loaded. */
bool late_load(const struct late_library *library, void *pointers, struct error *error);

#endif
