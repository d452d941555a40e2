#include "analysis/lib/base/text.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "runtime/common/text.h"

void text_append_bytes(struct text *text, const char *bytes, size_t length)
{
    if (!text->data || text->capacity - text->length <= length) {
        text->capacity = 2 * (text->length + length) + 1;
        text->data = xreallocarray(text->data, text->capacity, 1);
    }
    if (length > 0)
        memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_append(struct text *text, const char *string)
{
    text_append_bytes(text, string, strlen(string));
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *piece = xvformat(format, arguments);
    va_end(arguments);
    text_append(text, piece);
    free(piece);
}

void text_add_item(struct text *text, const char *item)
{
    text_append(text, text->length ? ", " : "");
    text_append(text, item);
}

char *text_take(struct text *text)
{
    char *string = text->data ? text->data : xstrdup("");
    *text = (struct text){0};
    return string;
}

void strings_add_owned(struct strings *list, char *string)
{
    if (!list->items)
        list->items = array_grow(NULL, 0, sizeof(char *));
    list->items[list->count++] = string;
    list->items = array_grow(list->items, list->count, sizeof(char *));
}

void strings_add(struct strings *list, const char *string)
{
    strings_add_owned(list, xstrdup(string));
}

bool strings_contain(const struct strings *list, const char *string)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], string) == 0)
            return true;
    return false;
}

void strings_free(struct strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct strings){0};
}

const char *list_separator(size_t index, size_t count, const char *last)
{
    return index == 0 ? "" : index + 1 < count ? ", " : last;
}

char *alternatives(const char *const *words, size_t count)
{
    struct text text = {0};

    for (size_t i = 0; i < count; i++)
        text_format(&text, "%s%s", list_separator(i, count, " or "), words[i]);
    return text_take(&text);
}

size_t word_index(const char *word, const char *const *words, size_t count)
{
    size_t index = 0;

    while (index < count && strcmp(word, words[index]) != 0)
        index++;
    return index;
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *portable_path(const char *path)
{
    return path[0] == '/' ? base_name(path) : path;
}

size_t utf8_length(const char *string)
{
    uint32_t code;
    return utf8_decode(string, &code);
}

static bool steers_terminal(uint32_t code)
{
    bool is_control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return is_control || reorders;
}

char *valid_utf8(const char *string)
{
    struct text repaired = {0};

    while (*string) {
        size_t length = utf8_length(string);
        if (length > 0)
            text_append_bytes(&repaired, string, length);
        else
            text_append(&repaired, "\xef\xbf\xbd");
        string += length ? length : 1;
    }
    return text_take(&repaired);
}

char *printable(const char *string)
{
    struct text text = {0};

    while (*string) {
        uint32_t code;
        size_t length = utf8_decode(string, &code);
        if (length == 0 || steers_terminal(code)) {
            text_format(&text, "\\x%02x", (unsigned char)*string++);
        } else {
            text_append_bytes(&text, string, length);
            string += length;
        }
    }
    return text_take(&text);
}
