#include "analysis/lib/base/span.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "runtime/common/encoding.h"

bool span_starts_with(struct span span, const char *prefix)
{
    size_t length = strlen(prefix);
    return length == 0 || (span.length >= length && memcmp(span.text, prefix, length) == 0);
}

struct span span_after(struct span span, size_t count)
{
    return count ? (struct span){span.text + count, span.length - count} : span;
}

bool span_drop_prefix(struct span *span, const char *prefix)
{
    if (!span_starts_with(*span, prefix))
        return false;
    *span = span_after(*span, strlen(prefix));
    return true;
}

bool span_drop_suffix(struct span *span, const char *suffix)
{
    size_t length = strlen(suffix);

    if (span->length < length || memcmp(span_end(*span) - length, suffix, length) != 0)
        return false;
    span->length -= length;
    return true;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

struct span span_take_word(struct span *span)
{
    const char *start = span->text;

    while (start < span_end(*span) && is_blank(*start))
        start++;
    const char *end = start;
    while (end < span_end(*span) && !is_blank(*end))
        end++;
    *span = span_between(end, span_end(*span));
    return span_between(start, end);
}

bool span_take_line(struct span *span, struct span *line)
{
    size_t length = 0;

    if (span->length == 0)
        return false;
    while (length < span->length && span->text[length] != '\n' && span->text[length] != '\r')
        length++;
    *line = (struct span){span->text, length};
    *span = span_after(*span, length);
    span_drop_prefix(span, "\r");
    span_drop_prefix(span, "\n");
    return true;
}

size_t span_first_difference(struct span a, struct span b)
{
    size_t common = a.length < b.length ? a.length : b.length;
    for (size_t i = 0; i < common; i++)
        if (a.text[i] != b.text[i])
            return i;
    return a.length == b.length ? SIZE_MAX : common;
}

/* The length of the printable character or white space at `at`, or 0. */
static size_t character_length(struct span text, size_t at)
{
    unsigned char c = (unsigned char)text.text[at];
    if (c < 0x80)
        return isprint(c) || isspace(c) || c == '\033' || c == '\b';
    if (c < 0xc2 || c > 0xf4)
        return 0;
    size_t length = 2 + (c >= 0xe0) + (c >= 0xf0);
    for (size_t i = 1; i < length; i++)
        if (at + i == text.length || (text.text[at + i] & 0xc0) != 0x80)
            return 0;
    return length;
}

bool span_is_binary(struct span output)
{
    size_t odd = 0;
    for (size_t at = 0; at < output.length;) {
        size_t length = character_length(output, at);
        if (output.text[at] == '\0')
            return true;
        odd += length == 0;
        at += length ? length : 1;
    }
    return odd > output.length / 10;
}

char *span_decode(struct span *text)
{
    if (!utf16_is_likely(*text))
        return NULL;

    /* Raw samples may start as UTF-16 does. They come out longer, or full of controls. */
    char *converted = xcalloc(UTF16_ROOM(*text), 1);
    struct span decoded = utf8_unmarked((struct span){converted, utf16_convert(*text, converted)});
    if (decoded.length >= text->length || span_is_binary(decoded)) {
        free(converted);
        return NULL;
    }
    *text = decoded;
    return converted;
}
