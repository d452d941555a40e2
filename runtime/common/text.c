#include "runtime/common/text.h"

#include <string.h>

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

int ascii_lower(int c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* 16 for what is no digit. */
static unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'f' ? (unsigned)(ascii_lower(c) - 'a' + 10)
                                                          : 16;
}

struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

struct span span_trim(struct span span)
{
    while (span.length && is_space(span.text[0])) {
        span.text++;
        span.length--;
    }
    while (span.length && is_space(span.text[span.length - 1]))
        span.length--;
    return span;
}

bool span_is(struct span span, const char *word)
{
    if (span.length != strlen(word))
        return false;
    for (size_t i = 0; i < span.length; i++)
        if (ascii_lower(span.text[i]) != word[i])
            return false;
    return true;
}

bool span_is_digits(struct span span)
{
    for (size_t i = 0; i < span.length; i++)
        if (digit_value(span.text[i]) >= 10)
            return false;
    return span.length > 0;
}

bool span_to_number(struct span span, unsigned base, uint64_t *number)
{
    uint64_t value = 0;
    for (size_t i = 0; i < span.length; i++) {
        unsigned digit = digit_value(span.text[i]);
        if (digit >= base || __builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit, &value))
            return false;
    }
    *number = value;
    return span.length > 0;
}

const char *path_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_is_better(const char *candidate, const char *path)
{
    size_t length = strlen(candidate);
    return length == strlen(path) ? strcmp(candidate, path) < 0 : length < strlen(path);
}

size_t utf8_decode(const char *string, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;

    *code = bytes[0];
    if (*code < 0x80)
        return *code != 0;
    if (*code < 0xc0 || *code >= 0xf8)
        return 0;

    size_t length = 2 + (size_t)(*code >= 0xe0) + (size_t)(*code >= 0xf0);
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < smallest[length] || *code > 0x10ffff || is_surrogate ? 0 : length;
}

const char *text_as_in_json(const char *text, struct arena *arena)
{
    static const char replacement[] = "\xef\xbf\xbd";
    const char *first_bad = text;
    uint32_t code;

    for (size_t length; (length = utf8_decode(first_bad, &code));)
        first_bad += length;
    if (!*first_bad)
        return text;

    char *copy = arena_allocate(arena, strlen(text) + 1, strlen(replacement));
    for (char *out = copy; out && *text;) {
        size_t length = utf8_decode(text, &code);
        out = length ? mempcpy(out, text, length) : stpcpy(out, replacement);
        text += length ? length : 1;
    }
    return copy;
}
