/* A trace being read from first byte to last, in bounded memory. It may be a pipe, and gzip is
 * undone on the way. Reading reports progress. A read that fails looks like the end of the input:
 * the importer tells the user, so a decoder need not. */
#ifndef QOSPROF_IMPORT_INPUT_H
#define QOSPROF_IMPORT_INPUT_H

#include "analysis/lib/base/error.h"
#include "analysis/lib/import/ticker.h"
#include "runtime/common/text.h"

#define INPUT_PEEK_LIMIT_BYTES ((size_t)16 << 20) /* so also of a line, or an event */

struct input;

/* The unread bytes that are at hand: at least `size`, unless the input ends first or that is past
 * the limit. A NUL follows them. They are not aligned, and last until the next peek or line. */
struct span input_peek(struct input *input, size_t size);

/* Passes over bytes that the last peek gave. */
void input_skip(struct input *input, size_t size);

/* How many bytes have been passed over. */
uint64_t input_offset(const struct input *input);

struct line {
    char *text; /* without its line end, and NUL-terminated. The caller may change it */
    size_t length;
    uint64_t number; /* from 1 */
    bool is_cut;     /* it was past the limit, and the rest is dropped */
};

/* The next line, which ends in LF, CRLF or CR. False at the end. */
bool input_line(struct input *input, struct line *line);

/* For the importer. */

/* "-" is standard input. */
struct input *input_open(const char *path, struct ticker *progress, struct error *error);

/* Before anything is skipped: from now on UTF-16 is given as UTF-8, with no byte-order mark. */
void input_treat_as_text(struct input *input);

/* Whether the compressed data stopped before its proper end. */
bool input_is_cut_short(const struct input *input);

/* Releases it. False if a read had failed. */
bool input_close(struct input *input, struct error *error);

#endif
