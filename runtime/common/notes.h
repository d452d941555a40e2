/* Walks the ELF notes of a PT_NOTE segment, in this machine's byte order. The bytes may be anything
 * and need no alignment: nothing outside them is read. */
#ifndef QOSPROF_COMMON_NOTES_H
#define QOSPROF_COMMON_NOTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

#endif
