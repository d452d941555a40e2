/* The project's JSON documents: objects with a `format` and a `version`. */
#ifndef QOSPROF_BASE_DOCUMENT_H
#define QOSPROF_BASE_DOCUMENT_H

#include <stdio.h>

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/json.h"

/* The first leaves out the long arrays of profiles and reports, which cost far less memory. */
#define DOCUMENT_LIMIT_BYTES ((size_t)1 << 29)
#define DOCUMENT_FILE_LIMIT_BYTES ((size_t)1 << 31)

/* Loads an object whose `format` is the given one and whose `version` is from 1 to `version`, in
 * UTF-8 or UTF-16. Anything else is refused by what it is: UTF-32, a program, a
 * compressed file, another of our formats. The caller releases the result with json_decref. */
json_t *document_load(const char *path, const char *format, int version, struct error *error);

struct document_kind {
    const char *format;
    int version;
};

/* The same for a file of any of these kinds, whose index it gives. `expected` describes them. */
json_t *document_load_any(const char *path, const struct document_kind *kinds, size_t count,
                          const char *expected, size_t *index, struct error *error);

/* The same for the content of a file that people write, which may leave out `format` and `version`.
 */
json_t *document_parse_written(struct text *content, const char *path, struct document_kind kind,
                               const char *expected, struct error *error);

/* A new object with `format` and `version`. */
json_t *document_new(const char *format, int version);

/* Prints a document with one member a line, in the order of insertion; a member that is an array
 * gets one element a line. Write errors stay in the stream. */
void document_print(const json_t *document, FILE *out);

/* The same, replacing a file as output_open does. */
bool document_save(const json_t *document, const char *path, struct error *error);

#endif
