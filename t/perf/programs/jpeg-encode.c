#include "picture.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

enum {
    REPEATS = 40
};

int main(void)
{
    static struct sink jpeg;
    const unsigned char *pixels = read_picture();
    for (int i = 0; i < REPEATS; i++) {
        jpeg.size = 0;
        if (!stbi_write_jpg_to_func(collect, &jpeg, WIDTH, HEIGHT, CHANNELS, pixels, 90))
            errx(2, "cannot encode");
    }
    return write_result(jpeg.bytes, jpeg.size);
}
