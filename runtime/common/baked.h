/* An entry of a plan that is being baked, with what the plan knows of its loop. A wrapper hands it
 * to the plugin as one word, which is safe in a shell, in CMake and in a GCC specs file:
 *
 *   SEED,FINGERPRINT,LINE,ENTRY,FILE     each % and unsafe byte as % and two hexadecimal digits
 *
 * A unit that has a loop that an entry selects leaves a QOSPROF_NOTE_BAKED note, for the check of
 * the link. It holds three NUL-terminated strings: a BAKED_ state, that word, and FILE:LINE. */
#ifndef QOSPROF_COMMON_BAKED_H
#define QOSPROF_COMMON_BAKED_H

#include "runtime/common/entry.h"

#define BAKED_HELD "held"
#define BAKED_NAMESAKE "namesake" /* another loop than the plan's, which was left alone */
#define BAKED_NEAR "near" /* one that a mistyped entry may mean; its name replaces the place */

struct baked_entry {
    struct entry entry;
    uint64_t seed;
    uint64_t fingerprint; /* these are 0 and "" where the plan does not say */
    uint64_t line;
    const char *file;
};

/* NULL if there is no memory. */
char *baked_format(const struct baked_entry *baked, struct arena *arena);

/* False if the word is malformed, or there is no memory. */
bool baked_parse(struct baked_entry *baked, const char *word, struct arena *arena);

/* The same escapes, for any text. NULL if there is no memory. */
char *baked_escape(const char *text, struct arena *arena);
char *baked_unescape(const char *word, struct arena *arena);

#endif
