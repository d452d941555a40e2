/* What the encoder and the decoder both do to a block. It is all static, so that each has its own
 * copy: skipping iterations in the encoder's leaves the decoder's exact. */
#ifndef BLOCK_H
#define BLOCK_H

#include <string.h>

#include "picture.h"

enum {
    SIDE = 8,
    AREA = SIDE * SIDE,
    BLOCKS = 6, /* in a macroblock: four of Y, then U and V */
    STEP = 16,  /* of the quantiser */
    MAX_LEVEL = 255,
    BASIS_BITS = 10,
};

struct vector {
    int x;
    int y;
};

/* The orthonormal cosine basis, times 2^BASIS_BITS, by frequency and then position. */
static const int basis[SIDE][SIDE] = {
    {362, 362, 362, 362, 362, 362, 362, 362},     {502, 426, 284, 100, -100, -284, -426, -502},
    {473, 196, -196, -473, -473, -196, 196, 473}, {426, -100, -502, -284, 284, 502, 100, -426},
    {362, -362, -362, 362, 362, -362, -362, 362}, {284, -502, 100, 426, -426, -100, 502, -284},
    {196, -473, 473, -196, -196, 473, -473, 196}, {100, -284, 426, -502, 502, -426, 284, -100},
};

static const uint8_t zigzag[AREA] = {
    0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,  12, 19, 26, 33, 40, 48,
    41, 34, 27, 20, 13, 6,  7,  14, 21, 28, 35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23,
    30, 37, 44, 51, 58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};

struct place {
    int plane;
    int x;
    int y;
};

/* Where a block of the macroblock at (x, y) is. */
static inline struct place block_place(int x, int y, int block)
{
    if (block < 4)
        return (struct place){0, x + block % 2 * SIDE, y + block / 2 * SIDE};
    return (struct place){block - 3, x / 2, y / 2};
}

/* Copies the block that the vector points to, which must lie within the reference. */
static inline void predict(struct picture *picture, const struct picture *reference,
                           struct place at, struct vector vector)
{
    const struct plane *from = &reference->planes[at.plane];
    int scale = at.plane > 0 ? 2 : 1;

    for (int y = 0; y < SIDE; y++)
        memcpy(sample_at(&picture->planes[at.plane], at.x, at.y + y),
               sample_at(from, at.x + vector.x / scale, at.y + y + vector.y / scale), SIDE);
}

static inline int descale(int value)
{
    return (value + (1 << (BASIS_BITS - 1))) >> BASIS_BITS;
}

/* Transforms each row back and stores it as a column, so twice is the whole inverse. */
static inline void inverse_rows(const int in[AREA], int out[AREA])
{
    for (int row = 0; row < SIDE; row++) {
        for (int x = 0; x < SIDE; x++) {
            int sum = 0;

            for (int u = 0; u < SIDE; u++)
                sum += in[row * SIDE + u] * basis[u][x];
            out[x * SIDE + row] = descale(sum);
        }
    }
}

/* Adds what the levels stand for to the predicted block. */
static inline void add_residual(struct picture *picture, struct place at, const int levels[AREA])
{
    int values[AREA] = {0};
    int half[AREA] = {0};

    for (int i = 0; i < AREA; i++)
        values[zigzag[i]] = levels[i] * STEP;
    inverse_rows(values, half);
    inverse_rows(half, values);
    for (int y = 0; y < SIDE; y++) {
        uint8_t *row = sample_at(&picture->planes[at.plane], at.x, at.y + y);

        for (int x = 0; x < SIDE; x++)
            row[x] = clamp(row[x] + values[y * SIDE + x], 0, 255);
    }
}

#endif
