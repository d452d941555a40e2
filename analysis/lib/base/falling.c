#include "analysis/lib/base/falling.h"

#include "analysis/lib/base/alloc.h"

static const void *number_at(const struct sort_key *key, size_t index)
{
    return (const char *)key->array + index * key->element_size + key->offset;
}

static int compare(const void *left, const void *right, void *data)
{
    const struct sort_key *key = data;
    size_t i = *(const size_t *)left;
    size_t j = *(const size_t *)right;
    const void *a = number_at(key, i);
    const void *b = number_at(key, j);
    int order = key->is_double ? COMPARE(*(const double *)b, *(const double *)a)
                               : COMPARE(*(const uint64_t *)b, *(const uint64_t *)a);

    return order ? order : COMPARE(i, j);
}

void sort_falling(size_t *indexes, size_t count, struct sort_key key)
{
    array_sort(indexes, count, sizeof *indexes, compare, &key);
}

size_t *falling_indexes(size_t count, struct sort_key key)
{
    return sorted_indexes(count, compare, &key);
}
