#include "picture.h"

#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb/stb_image_resize.h>

enum {
    REPEATS = 20,
    NEW_WIDTH = 700,
    NEW_HEIGHT = 500
};

int main(void)
{
    static unsigned char resized[NEW_WIDTH * NEW_HEIGHT * CHANNELS];
    const unsigned char *pixels = read_picture();
    for (int i = 0; i < REPEATS; i++)
        if (!stbir_resize_uint8(pixels, WIDTH, HEIGHT, 0, resized, NEW_WIDTH, NEW_HEIGHT, 0,
                                CHANNELS))
            errx(2, "cannot resize");
    return write_result(resized, sizeof resized);
}
