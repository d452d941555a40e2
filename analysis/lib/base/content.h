/* The bytes that a run produced, which may be text or not. */
#ifndef QOSPROF_BASE_CONTENT_H
#define QOSPROF_BASE_CONTENT_H

#include <stdbool.h>
#include <stddef.h>

/* Borrowed, and not NUL-terminated. `bytes` may be NULL if `size` is 0. */
struct content {
    const char *bytes;
    size_t size;
};

/* The offset of the first byte that differs, or SIZE_MAX if the outputs are the same. */
size_t content_first_difference(struct content a, struct content b);

bool content_starts_with(struct content content, const char *prefix);

/* What follows the first `count` bytes, of which there must be as many. */
struct content content_after(struct content content, size_t count);

/* Whether it holds a NUL, or over a tenth of it is control characters or is not UTF-8. */
bool content_is_binary(struct content output);

/* If it is text in UTF-16, points it at the same in UTF-8. The caller frees the result, which holds
 * that, or is NULL. */
char *content_decode(struct content *text);

#endif
