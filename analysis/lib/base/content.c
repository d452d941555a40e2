#include "analysis/lib/base/content.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "runtime/common/encoding.h"

size_t content_first_difference(struct content a, struct content b)
{
    size_t common = a.size < b.size ? a.size : b.size;
    for (size_t i = 0; i < common; i++)
        if (a.bytes[i] != b.bytes[i])
            return i;
    return a.size == b.size ? SIZE_MAX : common;
}

bool content_starts_with(struct content content, const char *prefix)
{
    size_t length = strlen(prefix);
    return length == 0 || (content.size >= length && memcmp(content.bytes, prefix, length) == 0);
}

struct content content_after(struct content content, size_t count)
{
    return count ? (struct content){content.bytes + count, content.size - count} : content;
}

/* The length of the printable character or white space at `at`, or 0. */
static size_t character_length(struct content text, size_t at)
{
    unsigned char c = (unsigned char)text.bytes[at];
    if (c < 0x80)
        return isprint(c) || isspace(c) || c == '\033' || c == '\b';
    if (c < 0xc2 || c > 0xf4)
        return 0;
    size_t length = 2 + (c >= 0xe0) + (c >= 0xf0);
    for (size_t i = 1; i < length; i++)
        if (at + i == text.size || (text.bytes[at + i] & 0xc0) != 0x80)
            return 0;
    return length;
}

bool content_is_binary(struct content output)
{
    size_t odd = 0;
    for (size_t at = 0; at < output.size;) {
        size_t length = character_length(output, at);
        if (output.bytes[at] == '\0')
            return true;
        odd += length == 0;
        at += length ? length : 1;
    }
    return odd > output.size / 10;
}

char *content_decode(struct content *text)
{
    struct span bytes = {text->bytes, text->size};
    if (!utf16_is_likely(bytes))
        return NULL;

    /* Raw samples may start as UTF-16 does. They come out longer, or full of controls. */
    char *converted = xcalloc(UTF16_ROOM(bytes), 1);
    struct span plain = utf8_unmarked((struct span){converted, utf16_convert(bytes, converted)});
    struct content decoded = {plain.text, plain.length};
    if (decoded.size >= text->size || content_is_binary(decoded)) {
        free(converted);
        return NULL;
    }
    *text = decoded;
    return converted;
}
