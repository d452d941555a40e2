#include "analysis/lib/base/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *checked(void *pointer)
{
    if (!pointer) {
        fputs("qosprof: out of memory\n", stderr);
        exit(2);
    }
    return pointer;
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
    return checked(reallocarray(old, count ? count : 1, size));
}

char *xstrdup(const char *text)
{
    return checked(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
    return checked(strndup(text, length));
}

char *copy_or_null(const char *text)
{
    return text ? xstrdup(text) : NULL;
}

char *xvformat(const char *format, va_list arguments)
{
    char *text = NULL;
    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *xformat(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    return text;
}

void *array_grow(void *array, size_t count, size_t size)
{
    if ((count & (count - 1)) == 0)
        array = xreallocarray(array, 2 * count, size);
    memset((char *)array + count * size, 0, size);
    return array;
}

void array_sort(void *array, size_t count, size_t size,
                int (*compare)(const void *a, const void *b, void *data), void *data)
{
    if (count > 1)
        qsort_r(array, count, size, compare, data);
}

size_t *sorted_indexes(size_t count, int (*compare)(const void *a, const void *b, void *data),
                       const void *data)
{
    size_t *indexes = xcalloc(count, sizeof *indexes);
    for (size_t i = 0; i < count; i++)
        indexes[i] = i;
    array_sort(indexes, count, sizeof *indexes, compare, (void *)data);
    return indexes;
}

static void *acquire_block(size_t bytes)
{
    return checked(malloc(bytes));
}

static void release_block(void *block, size_t bytes)
{
    (void)bytes;
    free(block);
}

struct arena heap_arena(void)
{
    return (struct arena){.acquire = acquire_block, .release = release_block};
}
