/* Reading files. Every error message starts with the path. */
#ifndef QOSPROF_BASE_FILE_H
#define QOSPROF_BASE_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/text.h"

/* Reads a file or a pipe into `content`, which must be empty and stays so on failure. The content
 * is NUL-terminated and may hold other NULs. */
bool file_read(const char *path, size_t limit_bytes, struct text *content, struct error *error);

/* The same from a descriptor's position on. `path` is only for messages. */
bool file_read_open(int fd, const char *path, size_t limit_bytes, struct text *content,
                    struct error *error);

/* Turns content that is UTF-16, as PowerShell's > writes it, into UTF-8. Returns whether it was. */
bool file_decode(struct text *content);

/* Both follow links, and are false for what does not exist. */
bool is_regular_file(const char *path);
bool is_folder(const char *path);

/* Reads up to `size` bytes from the start, and says how many. It gives 0 for all but a regular
 * file, since a look into a pipe would take the bytes away. */
size_t file_peek(const char *path, void *bytes, size_t size);

#endif
