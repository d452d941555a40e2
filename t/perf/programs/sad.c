/* A video encoder's motion search: a tiny nest of fixed size, inlined, that moves two pointers. */
#include "picture.h"

#include <limits.h>
#include <stdlib.h>

enum {
    REPEATS = 4,
    SIDE = 16,
    RANGE = 8,
    STRIDE = WIDTH * CHANNELS
};

static inline int sad(const unsigned char *block, const unsigned char *candidate, long stride)
{
    int sum = 0;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++)
            sum += abs(block[column] - candidate[column]);
        block += stride;
        candidate += stride;
    }
    return sum;
}

static int best_match(const unsigned char *block, const unsigned char *centre)
{
    int best = INT_MAX;
    for (int dy = -RANGE; dy < RANGE; dy++) {
        for (int dx = -RANGE; dx < RANGE; dx++) {
            int cost = sad(block, centre + dy * STRIDE + dx, STRIDE) + abs(dx) + abs(dy);
            best = cost < best ? cost : best;
        }
    }
    return best;
}

int main(void)
{
    static int costs[HEIGHT / SIDE][STRIDE / SIDE];
    const unsigned char *pixels = read_picture();
    for (int i = 0; i < REPEATS; i++) {
        const unsigned char *reference = pixels + (2 * RANGE + i) * STRIDE;
        for (int y = SIDE; y < HEIGHT - 5 * SIDE; y += SIDE)
            for (int x = SIDE; x < STRIDE - 2 * SIDE; x += SIDE)
                costs[y / SIDE][x / SIDE] +=
                    best_match(pixels + y * STRIDE + x, reference + y * STRIDE + x);
    }
    return write_result(costs, sizeof costs);
}
