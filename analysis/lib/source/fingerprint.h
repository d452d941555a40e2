/* Finds in a source file the loop that has a given fingerprint.
 *
 * The plugin makes fingerprints (plugin/loop-text.h). Plans hold them, so their definition is
 * fixed, and a test checks that this module agrees with it. */
#ifndef QOSPROF_SOURCE_FINGERPRINT_H
#define QOSPROF_SOURCE_FINGERPRINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Lines, from 1. Both are 0 if nothing was found. */
struct line_span {
    uint32_t first;
    uint32_t last;
};

/* FNV-1a, which takes in the string's NUL too. */
#define FINGERPRINT_START UINT64_C(0xcbf29ce484222325)
static inline uint64_t fingerprint_add(uint64_t state, const char *string)
{
    do
        state = (state ^ (unsigned char)*string) * UINT64_C(0x100000001b3);
    while (*string++);
    return state;
}

static inline uint32_t lines_apart(uint32_t a, uint32_t b)
{
    return a > b ? a - b : b - a;
}

bool is_loop_keyword(const char *word);

/* In both languages the text has '\n' for every line end. Where several loops match, the result is
 * the nearest to `line`. */

struct c_source *c_source_read(const char *text);
struct line_span c_source_find(const struct c_source *source, uint64_t fingerprint, uint32_t line);
void c_source_free(struct c_source *source);

struct fortran_source *fortran_source_read(const char *text, bool is_fixed_form);
struct line_span fortran_source_find(const struct fortran_source *source, uint64_t fingerprint,
                                     uint32_t line);
void fortran_source_free(struct fortran_source *source);

#endif
