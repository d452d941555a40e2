#include "picture.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

enum {
    REPEATS = 3
};

int main(void)
{
    static struct sink png;
    const unsigned char *pixels = read_picture();
    for (int i = 0; i < REPEATS; i++) {
        png.size = 0;
        if (!stbi_write_png_to_func(collect, &png, WIDTH, HEIGHT, CHANNELS, pixels, 0))
            errx(2, "cannot encode");
    }
    return write_result(png.bytes, png.size);
}
