#include "picture.h"

#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>

enum {
    REPEATS = 30,
    SIDE = 4,
    BLOCK_BYTES = 16
};

static void compress_block(unsigned char *block, const unsigned char *corner)
{
    unsigned char tile[SIDE][SIDE * CHANNELS];
    for (int y = 0; y < SIDE; y++)
        memcpy(tile[y], corner + y * WIDTH * CHANNELS, sizeof tile[y]);
    stb_compress_dxt_block(block, (const unsigned char *)tile, 1, STB_DXT_HIGHQUAL);
}

int main(void)
{
    static unsigned char blocks[HEIGHT / SIDE][WIDTH / SIDE][BLOCK_BYTES];
    const unsigned char *pixels = read_picture();
    for (int i = 0; i < REPEATS; i++)
        for (int y = 0; y < HEIGHT; y += SIDE)
            for (int x = 0; x < WIDTH; x += SIDE)
                compress_block(blocks[y / SIDE][x / SIDE], pixels + (y * WIDTH + x) * CHANNELS);
    return write_result(blocks, sizeof blocks);
}
