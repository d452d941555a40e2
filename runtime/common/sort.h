/* Sorting without qsort, which may call malloc. */
#ifndef QOSPROF_COMMON_SORT_H
#define QOSPROF_COMMON_SORT_H

#include <stddef.h>
#include <stdint.h>

/* As qsort: in place, not stable, n log n at worst. */
void sort_items(void *items, size_t count, size_t size,
                int (*compare)(const void *a, const void *b));

static inline int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

#endif
