/* A short loop, over octaves, around a heavy call. */
#include "picture.h"

#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

enum {
    LAYERS = 4
};

/* Not a constant, as it is not for a library's callers. */
int octaves = 8;

int main(void)
{
    static float noise[HEIGHT][WIDTH];
    for (int z = 0; z < LAYERS; z++)
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                noise[y][x] +=
                    stb_perlin_fbm_noise3(x / 99.0F, y / 99.0F, z / 9.0F, 2, 0.5F, octaves);
    return write_result(noise, sizeof noise);
}
