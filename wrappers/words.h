/* Strings and lists of them. A wrapper that is out of memory exits. */
#ifndef QOSPROF_WRAPPERS_WORDS_H
#define QOSPROF_WRAPPERS_WORDS_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Owns its strings. All zero is an empty list; otherwise items[count] is NULL, as in argv. */
struct words {
    char **items;
    size_t count;
    size_t capacity;
};

/* These two copy what they are given. */
void words_add(struct words *words, const char *word);
void words_add_all(struct words *words, const struct words *more);

/* Takes over a string from malloc. */
void words_take(struct words *words, char *word);

/* Adds the words of text, by the rules of GCC's response files: white space separates, single and
 * double quotes group, and a backslash protects the next character, inside quotes too. */
void words_split(struct words *words, const char *text);

void words_free(struct words *words);

/* The caller frees the result. */
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

void *reallocate(void *memory, size_t size_bytes) __attribute__((returns_nonnull));
bool starts_with(const char *text, const char *prefix);
const char *base_name(const char *path);

#endif
