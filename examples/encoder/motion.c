/* Exhaustive search, in whole pixels, in a window around the neighbour's vector. */
#include <limits.h>
#include <stdlib.h>

#include "codec.h"

enum {
    RANGE = 8,
    COST_PER_PIXEL = 8, /* of distance from the expected vector, which takes bits to code */
};

static int block_difference(const uint8_t *a, const uint8_t *b, int stride)
{
    int sum = 0;

    for (int y = 0; y < MACROBLOCK; y++) {
        for (int x = 0; x < MACROBLOCK; x++)
            sum += abs(a[x] - b[x]);
        a += stride;
        b += stride;
    }
    return sum;
}

struct vector search_motion(const struct plane *source, const struct plane *reference, int x, int y,
                            struct vector expected)
{
    int left = clamp(x + expected.x - RANGE, 0, reference->stride - MACROBLOCK);
    int right = clamp(x + expected.x + RANGE, 0, reference->stride - MACROBLOCK);
    int top = clamp(y + expected.y - RANGE, 0, reference->rows - MACROBLOCK);
    int bottom = clamp(y + expected.y + RANGE, 0, reference->rows - MACROBLOCK);
    struct vector best = {0, 0};
    int best_cost = INT_MAX;

    for (int row = top; row <= bottom; row++) {
        for (int column = left; column <= right; column++) {
            struct vector vector = {column - x, row - y};
            int distance = abs(vector.x - expected.x) + abs(vector.y - expected.y);
            int cost = COST_PER_PIXEL * distance +
                       block_difference(sample_at(source, x, y), sample_at(reference, column, row),
                                        source->stride);

            if (cost < best_cost) {
                best_cost = cost;
                best = vector;
            }
        }
    }
    return best;
}
