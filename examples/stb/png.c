/* Encodes a photo as PNG with stb_image_write, and prints its size and whether it is intact. */
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

#include "judge.h"

int main(int argc, char **argv)
{
    struct buffer png = {0};

    if (argc < 2 || argc > 3) {
        fputs("usage: png PHOTO [OUTPUT]\n", stderr);
        return 2;
    }
    struct photo photo = photo_load(argv[1]);
    int encoded = stbi_write_png_to_func(buffer_append, &png, photo.width, photo.height, CHANNELS,
                                         photo.pixels, 0);
    if (encoded)
        judge_png(&png, &photo);
    else
        fprintf(stderr, "%s: stb could not encode it\n", argv[1]);
    if (encoded && argc == 3)
        buffer_save(&png, argv[2]);
    free(png.bytes);
    free(photo.pixels);
    return encoded ? 0 : 1;
}
