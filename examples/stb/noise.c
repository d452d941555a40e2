/* Prints a square of fractal Perlin noise, as used for terrain and clouds, as a PGM image. */
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>
#include <stdio.h>
#include <stdlib.h>

#include "judge.h"

enum {
    OCTAVES = 8,
    CELLS = 4, /* of the coarsest octave, along one side */
};

static unsigned char level_at(float x, float y)
{
    float level = 128 + 100 * stb_perlin_fbm_noise3(x, y, 0.5F, 2, 0.5F, OCTAVES);

    return level < 0 ? 0 : level > 255 ? 255 : (unsigned char)level;
}

int main(int argc, char **argv)
{
    char *end = "";
    long side = argc > 1 ? strtol(argv[1], &end, 10) : 512;

    if (argc > 2 || *end || side < 1 || side > MAX_SIDE) {
        fprintf(stderr, "usage: noise [SIDE], where SIDE is from 1 to %d pixels\n", MAX_SIDE);
        return 2;
    }
    unsigned char *levels = allocate_zeroed(side * side);
    float step = (float)CELLS / (float)side;
    for (long y = 0; y < side; y++)
        for (long x = 0; x < side; x++)
            levels[y * side + x] = level_at((float)x * step, (float)y * step);
    print_grey_map(levels, (int)side);
    free(levels);
    return 0;
}
