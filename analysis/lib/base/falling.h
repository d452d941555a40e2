/* Indexes into an array, ordered by one number in each element. The greatest comes first, and
 * equals keep the order of their indexes. */
#ifndef QOSPROF_BASE_FALLING_H
#define QOSPROF_BASE_FALLING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sort_key {
    const void *array;
    size_t element_size;
    size_t offset;
    bool is_double; /* or else a uint64_t */
};

#define KEY_IS_DOUBLE(number) _Generic((number), double : true, uint64_t : false)

/* BY_VALUE(weights), BY_MEMBER(contexts, total) */
#define BY_VALUE(array) ((struct sort_key){(array), sizeof *(array), 0, KEY_IS_DOUBLE(*(array))})
#define BY_MEMBER(array, member)                                                                   \
    ((struct sort_key){(array), sizeof *(array), offsetof(__typeof__(*(array)), member),           \
                       KEY_IS_DOUBLE((array)->member)})

void sort_falling(size_t *indexes, size_t count, struct sort_key key);

/* All from 0 to count - 1. The caller frees them. */
size_t *falling_indexes(size_t count, struct sort_key key);

#endif
