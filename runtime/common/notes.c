#include "runtime/common/notes.h"

#include "runtime/include/qosprof-abi.h"

#include <string.h>

struct note_header {
    uint32_t name_size;
    uint32_t size;
    uint32_t type;
};

static uint64_t round_up(uint64_t offset, uint64_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

bool notes_next(struct notes *notes, struct note *note)
{
    uint64_t alignment = notes->alignment == 8 ? 8 : 4;
    struct note_header header;

    while (notes->size >= sizeof header) {
        const char *bytes = notes->bytes;
        memcpy(&header, bytes, sizeof header);
        uint64_t start = round_up(sizeof header + (uint64_t)header.name_size, alignment);
        if (start + header.size > notes->size) {
            notes->damaged = true;
            return false;
        }
        uint64_t end = round_up(start + header.size, alignment);
        size_t used = end < notes->size ? end : notes->size;
        notes->bytes += used;
        notes->size -= used;

        if (header.name_size == sizeof QOSPROF_NOTE_NAME &&
            memcmp(bytes + sizeof header, QOSPROF_NOTE_NAME, sizeof QOSPROF_NOTE_NAME) == 0) {
            *note = (struct note){header.type, bytes + start, header.size};
            return true;
        }
    }
    return false;
}
