/* Encodes a photo as JPEG with stb_image_write, and prints its size and its error. */
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

#include "judge.h"

enum {
    QUALITY = 90
};

int main(int argc, char **argv)
{
    struct buffer jpeg = {0};

    if (argc < 2 || argc > 3) {
        fputs("usage: jpeg PHOTO [OUTPUT]\n", stderr);
        return 2;
    }
    struct photo photo = photo_load(argv[1]);
    int encoded = stbi_write_jpg_to_func(buffer_append, &jpeg, photo.width, photo.height, CHANNELS,
                                         photo.pixels, QUALITY);
    if (encoded)
        judge_jpeg(&jpeg, &photo);
    else
        fprintf(stderr, "%s: stb could not encode it\n", argv[1]);
    if (encoded && argc == 3)
        buffer_save(&jpeg, argv[2]);
    free(jpeg.bytes);
    free(photo.pixels);
    return encoded ? 0 : 1;
}
