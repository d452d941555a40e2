/* Files that are written whole or not at all. Every error message starts with the path. */
#ifndef QOSPROF_BASE_OUTPUT_H
#define QOSPROF_BASE_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "analysis/lib/base/error.h"

/* A file being replaced. Until output_commit succeeds, the earlier file is untouched. A symbolic
 * link is followed and a replaced file keeps its permissions. What cannot be replaced (a device, a
 * pipe, /dev/stdout) is written in place. "-" is standard output's own stream, whose errors main
 * reports. */
struct output {
    FILE *stream;
    char *path;      /* as the user gave it */
    char *target;    /* with links followed; NULL when written in place */
    char *temporary; /* likewise */
};

/* After success, call either output_commit or output_discard. Both release everything. */
bool output_open(struct output *output, const char *path, struct error *error);
bool output_commit(struct output *output, struct error *error);
void output_discard(struct output *output);

/* Commits it if what wrote it has succeeded, and otherwise discards it and returns false. */
bool output_close(struct output *output, bool is_whole, struct error *error);

static inline bool names_standard_stream(const char *path)
{
    return path && path[0] == '-' && !path[1];
}

/* False for what output_open would write in place. */
bool output_is_replaceable(const char *path);

/* Whether output_open would succeed. Leaves nothing behind: for asking before a long job. */
bool output_check(const char *path, struct error *error);

/* Fails if writing to `path`, which may be NULL, would replace one of the inputs. */
bool output_spares(const char *path, char *const *inputs, size_t count, struct error *error);

#endif
