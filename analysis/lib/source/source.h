/* A source file as it is now, and where in it the loops of an earlier build are. */
#ifndef QOSPROF_SOURCE_SOURCE_H
#define QOSPROF_SOURCE_SOURCE_H

#include "analysis/lib/base/text.h"
#include "analysis/lib/source/fingerprint.h"

enum {
    SOURCE_LIMIT_BYTES = 16 << 20
};

/* Starts as {0}, which is a file that was not found. */
struct source_file {
    char *text;          /* without a byte-order mark, and with '\n' for every line end */
    size_t *line_starts; /* offsets, from line 1 at index 0 */
    size_t line_count;
    struct c_source *c;
    struct fortran_source *fortran[2]; /* read as free form, and as fixed */
};

/* Adds the folder of this file, and that folder's parent. */
void source_folders_add_near(struct strings *folders, const char *path);

/* Tries the name as it is, and then in each folder with ever fewer of its leading parts. Last, a
 * relative name is taken from the one folder that has it, up to two levels below the current one.
 * What is not a regular file within the limit counts as not found. */
void source_file_open(struct source_file *file, const char *name, const struct strings *folders);
void source_file_free(struct source_file *file);

/* Line `number`, from 1 to line_count, without its end. The caller frees it. */
char *source_file_line(const struct source_file *file, size_t number, size_t most_bytes);

enum source_state {
    SOURCE_SAME,
    SOURCE_MOVED,
    SOURCE_UNCHECKED, /* there is no fingerprint, but a loop starts on that line */
    SOURCE_CHANGED,
    SOURCE_MISSING,
    SOURCE_STATE_COUNT,
};

extern const char *const source_state_names[SOURCE_STATE_COUNT];

/* `span` has what the build recorded, with 0 for an end that is unknown, and gets where the loop is
 * now. A fingerprint of 0 is none. */
enum source_state source_file_find(const struct source_file *file, uint64_t fingerprint,
                                   struct line_span *span);

#endif
