/* Walks the ELF notes of a PT_NOTE segment, in this machine's byte order. The bytes may be anything
 * and need no alignment: nothing outside them is read. */
#ifndef QOSPROF_COMMON_NOTES_H
#define QOSPROF_COMMON_NOTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "runtime/common/text.h"

struct notes {
    const char *bytes;
    size_t size;
    size_t alignment; /* the segment's p_align */
    bool damaged;     /* set when a note runs past the end */
};

struct note {
    uint32_t type;
    const char *bytes;
    size_t size;
};

/* Moves on to the next note that is QoSProf's. False at the end. */
bool notes_next(struct notes *notes, struct note *note);

/* Takes a string and its NUL off what is left of a note. False if there is no NUL. */
static inline bool note_take_string(struct span *rest, const char **string)
{
    const char *end = memchr(rest->text, '\0', rest->length);
    if (!end)
        return false;
    *string = rest->text;
    rest->length -= (size_t)(end + 1 - rest->text);
    rest->text = end + 1;
    return true;
}

#endif
