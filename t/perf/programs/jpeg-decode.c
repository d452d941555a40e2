#include "picture.h"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#include <stb/stb_image.h>

enum {
    REPEATS = 100
};

int main(void)
{
    static unsigned char jpeg[PICTURE_BYTES];
    int size = (int)read_input("picture.jpg", jpeg);
    unsigned char *pixels = NULL;
    for (int i = 0; i < REPEATS; i++) {
        int width = 0;
        int height = 0;
        stbi_image_free(pixels);
        pixels = stbi_load_from_memory(jpeg, size, &width, &height, NULL, CHANNELS);
        if (!pixels)
            errx(2, "picture.jpg: %s", stbi_failure_reason());
    }
    int status = write_result(pixels, PICTURE_BYTES);
    stbi_image_free(pixels);
    return status;
}
