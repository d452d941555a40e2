/* Exhaustive search, in whole pixels, in a window around the neighbour's vector. */
#include <limits.h>
#include <stdlib.h>

#include "codec.h"

enum {
    RANGE = 4,
    TILE = 4,
    COST_PER_PIXEL = 8, /* of distance from the expected vector, which takes bits to code */
};

struct four {
    int a, b, c, d;
};

static inline struct four hadamard(int a, int b, int c, int d)
{
    return (struct four){a + b + (c + d), a + b - (c + d), a - b + (c - d), a - b - (c - d)};
}

static inline struct four row_difference(const uint8_t *p, const uint8_t *q)
{
    return hadamard(p[0] - q[0], p[1] - q[1], p[2] - q[2], p[3] - q[3]);
}

static inline int magnitude(struct four v)
{
    return abs(v.a) + abs(v.b) + abs(v.c) + abs(v.d);
}

static int tile_difference(const uint8_t *p, const uint8_t *q, ptrdiff_t stride)
{
    struct four r0 = row_difference(p, q);
    struct four r1 = row_difference(p + stride, q + stride);
    struct four r2 = row_difference(p + 2 * stride, q + 2 * stride);
    struct four r3 = row_difference(p + 3 * stride, q + 3 * stride);

    return magnitude(hadamard(r0.a, r1.a, r2.a, r3.a)) +
           magnitude(hadamard(r0.b, r1.b, r2.b, r3.b)) +
           magnitude(hadamard(r0.c, r1.c, r2.c, r3.c)) +
           magnitude(hadamard(r0.d, r1.d, r2.d, r3.d));
}

/* The sum of absolute transformed differences, which estimates the bits that a residual takes. */
static int block_difference(const uint8_t *p, const uint8_t *q, ptrdiff_t stride)
{
    int sum = 0;

    for (int y = 0; y < MACROBLOCK; y += TILE) {
        for (int x = 0; x < MACROBLOCK; x += TILE)
            sum += tile_difference(p + x, q + x, stride);
        p += TILE * stride;
        q += TILE * stride;
    }
    return sum / 2;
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
