/* Allocation that cannot fail: short of memory, the program says so and exits with status 2.
 * The caller frees every result with free(). */
#ifndef QOSPROF_BASE_ALLOC_H
#define QOSPROF_BASE_ALLOC_H

#include <stdarg.h>
#include <stddef.h>

#include "analysis/lib/base/error.h"
#include "runtime/common/arena.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The index that refers to nothing. */
#define NO_INDEX ((size_t)-1)

/* Returns `pointer`, which came from an allocator of another library, if it is not NULL. */
void *checked(void *pointer) __attribute__((returns_nonnull));

/* Neither returns NULL, even for a count of 0. xcalloc zeroes. */
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xreallocarray(void *old, size_t count, size_t size) __attribute__((returns_nonnull));

char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xstrndup(const char *text, size_t length) __attribute__((returns_nonnull));
char *copy_or_null(const char *text); /* xstrdup that passes NULL on */
char *xformat(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
char *xvformat(const char *format, va_list arguments) __attribute__((returns_nonnull));

/* Makes room for element number `count` of an array that starts as NULL and grows only through this
 * function, and zeroes it. The capacity is the next power of two, so it needs no field. */
void *array_grow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

/* Appends a zeroed element and gives a pointer to it: `*APPEND(rates, rate_count) = 0.5`.
 * Earlier pointers into the array become invalid. Evaluates its arguments more than once. */
#define APPEND(array, count)                                                                       \
    ((array) = array_grow((array), (count), sizeof(__typeof__(*(array)))), &(array)[(count)++])

/* qsort_r that accepts an empty array that is NULL. */
void array_sort(void *array, size_t count, size_t size,
                int (*compare)(const void *a, const void *b, void *data), void *data);

/* The indexes from 0 to count - 1, sorted. `compare` gets pointers to two of them. */
size_t *sorted_indexes(size_t count, int (*compare)(const void *a, const void *b, void *data),
                       const void *data);

/* An empty arena for runtime/common, whose allocations do not fail. End it with arena_release. */
struct arena heap_arena(void);

/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
