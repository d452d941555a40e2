/* Growing strings, lists of strings, and users' text made fit to print. */
#ifndef QOSPROF_BASE_TEXT_H
#define QOSPROF_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "analysis/lib/base/error.h"

/* Starts as {0}. After any append, `data` is NUL-terminated. Free it with free(text.data). */
struct text {
    char *data;
    size_t length;
    size_t capacity;
};

void text_append(struct text *text, const char *string);
void text_append_bytes(struct text *text, const char *bytes, size_t length);
void text_format(struct text *text, const char *format, ...) PRINTF_LIKE(2);

/* Adds ", " unless the text is empty, and then an item of a list. */
void text_add_item(struct text *text, const char *item);

/* Hands the string, never NULL, to the caller and leaves the text empty. */
char *text_take(struct text *text);

/* Starts as {0} and owns its strings. Once it has any, items[count] is NULL, as exec wants. */
struct strings {
    char **items;
    size_t count;
};

void strings_add(struct strings *list, const char *string);
void strings_add_owned(struct strings *list, char *string);
bool strings_contain(const struct strings *list, const char *string);
void strings_free(struct strings *list);

/* What goes before an item of a list such as "a, b or c". `last` is " or " or " and ". */
const char *list_separator(size_t index, size_t count, const char *last);

/* "a, b or c". The caller frees it. */
char *alternatives(const char *const *words, size_t count);

/* The index of the word, or `count`. */
size_t word_index(const char *word, const char *const *words, size_t count);

bool starts_with(const char *string, const char *prefix);

/* The part of a path after its last slash. */
const char *base_name(const char *path);

/* A path that says nothing of this machine: a relative one whole, an absolute one's base name. */
const char *portable_path(const char *path);

/* The length of the well-formed UTF-8 character at `string`, or 0 if there is none. */
size_t utf8_length(const char *string);

/* The caller frees what these return. */

/* A copy with U+FFFD for each byte that is not UTF-8. */
char *valid_utf8(const char *string);

/* A copy that cannot steer a terminal: control characters, direction overrides and bytes that are
 * not UTF-8 become \xNN. */
char *printable(const char *string);

#endif
