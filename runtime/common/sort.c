#include "runtime/common/sort.h"

struct heap {
    char *items;
    size_t count;
    size_t size;
    int (*compare)(const void *a, const void *b);
};

static char *item(const struct heap *heap, size_t index)
{
    return heap->items + index * heap->size;
}

static void swap(const struct heap *heap, size_t i, size_t j)
{
    char *a = item(heap, i);
    char *b = item(heap, j);
    for (size_t k = 0; k < heap->size; k++) {
        char byte = a[k];
        a[k] = b[k];
        b[k] = byte;
    }
}

static void sift_down(const struct heap *heap, size_t parent)
{
    for (size_t child; (child = 2 * parent + 1) < heap->count; parent = child) {
        if (child + 1 < heap->count && heap->compare(item(heap, child), item(heap, child + 1)) < 0)
            child++;
        if (heap->compare(item(heap, parent), item(heap, child)) >= 0)
            return;
        swap(heap, parent, child);
    }
}

void sort_items(void *items, size_t count, size_t size,
                int (*compare)(const void *a, const void *b))
{
    struct heap heap = {items, count, size, compare};
    for (size_t i = count / 2; i > 0; i--)
        sift_down(&heap, i - 1);
    while (heap.count > 1) {
        swap(&heap, 0, --heap.count);
        sift_down(&heap, 0);
    }
}
