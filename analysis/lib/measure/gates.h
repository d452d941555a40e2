/* Which functions of a program test a gate as they start, by the names of their twins in each
 * file's symbol table. Starts as {0}. */
#ifndef QOSPROF_MEASURE_GATES_H
#define QOSPROF_MEASURE_GATES_H

#include "analysis/lib/base/map.h"

enum symbol_trait {
    SYMBOL_HAS_GATE = 1,
    SYMBOL_HAS_SWITCHES = 2, /* it has a perforated twin */
    SYMBOL_IS_PROFILED_TWIN = 4,
    SYMBOL_IS_UNKNOWN = 8, /* its file was built with qcc, and stripped */
};

struct gates {
    struct map files;   /* to the traits of all its symbols */
    struct map symbols; /* by a file's path, a NUL and a name */
};

/* A file that cannot be read has none. */
unsigned gates_traits(struct gates *gates, const char *path, const char *name);

void gates_free(struct gates *gates);

#endif
