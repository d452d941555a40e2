#include "wrappers/words.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wrappers/diagnostics.h"

void words_take(struct words *words, char *word)
{
    if (words->count + 2 > words->capacity) {
        words->capacity = 2 * words->capacity + 16;
        words->items = reallocate(words->items, words->capacity * sizeof(char *));
    }
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

void words_add(struct words *words, const char *word)
{
    words_take(words, format("%s", word));
}

void words_add_all(struct words *words, const struct words *more)
{
    for (size_t i = 0; i < more->count; i++)
        words_add(words, more->items[i]);
}

/* Copies one word without its quoting, and returns where it ended. */
static const char *unquote(const char *text, char *word)
{
    char quote = 0;

    for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
        if (*text == '\\') {
            if (text[1])
                *word++ = *++text;
        } else if (*text == quote) {
            quote = 0;
        } else if (!quote && (*text == '\'' || *text == '"')) {
            quote = *text;
        } else {
            *word++ = *text;
        }
    }
    *word = '\0';
    return text;
}

void words_split(struct words *words, const char *text)
{
    char *word = reallocate(NULL, strlen(text) + 1);

    while (*text) {
        if (isspace((unsigned char)*text)) {
            text++;
            continue;
        }
        text = unquote(text, word);
        words_add(words, word);
    }
    free(word);
}

void words_free(struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (struct words){0};
}

char *format(const char *pattern, ...)
{
    va_list values;
    char *text;

    va_start(values, pattern);
    int length = vasprintf(&text, pattern, values);
    va_end(values);
    if (length < 0)
        fatal("out of memory");
    return text;
}

void *reallocate(void *memory, size_t size_bytes)
{
    memory = realloc(memory, size_bytes);
    if (!memory)
        fatal("out of memory");
    return memory;
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}
