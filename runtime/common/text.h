/* Pieces of text, read the same way in every locale and without touching errno. */
#ifndef QOSPROF_COMMON_TEXT_H
#define QOSPROF_COMMON_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "runtime/common/arena.h"

/* Part of someone else's string. It need not end in a NUL. */
struct span {
    const char *text;
    size_t length;
};

struct span span_of(const char *text);

/* Without the spaces, tabs and line ends at either end. */
struct span span_trim(struct span span);

/* Whether the span is this lower-case word, in any letter case. */
bool span_is(struct span span, const char *word);

/* Whether the span is one or more decimal digits. */
bool span_is_digits(struct span span);

/* Reads a span that is all digits, in base 10 or 16. False if it is not, or passes 2^64 - 1. */
bool span_to_number(struct span span, unsigned base, uint64_t *number);

int ascii_lower(int c);

/* The length of the well-formed UTF-8 character at `string`, or 0 if there is none. */
size_t utf8_decode(const char *string, uint32_t *code);

/* The text with U+FFFD for each byte that is not UTF-8; itself if it has none. NULL if there is no
 * memory. */
const char *text_as_in_json(const char *text, struct arena *arena);

/* What follows the last slash. */
const char *path_base_name(const char *path);

/* Of two spellings of one file's path. The shorter is less likely to name a build folder. */
bool path_is_better(const char *candidate, const char *path);

#endif
