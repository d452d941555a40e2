/* A program on disk, and the loops that the runtime would find in it at start. */
#ifndef QOSPROF_PROGRAM_PROGRAM_H
#define QOSPROF_PROGRAM_PROGRAM_H

#include "analysis/lib/base/text.h"
#include "analysis/lib/profile/loop.h"

/* How to build a program with the wrappers, for a message about one that was not. */
#define REBUILD_ADVICE                                                                             \
    "`make clean && make CC=qcc CXX=q++`, or `CC=qcc CXX=q++ cmake` in a new build folder"

/* Owns all that it points to. */
struct program {
    char *path;
    struct profile_loop *loops; /* with the runtime's numbers and names */
    size_t loop_count;
    bool is_instrumented; /* any of its code was built with the plugin, with or without loops */
    bool is_baked;        /* any of it has a loop of a baked plan, and so no probes */
    struct strings gaps;  /* a sentence for each reason why loops may be missing */
};

/* A name with no slash is looked up in PATH and then in the current folder. `program` is
 * overwritten, and is empty after a failure. */
bool program_load(const char *name, struct program *program, struct error *error);

void program_free(struct program *program);

#endif
