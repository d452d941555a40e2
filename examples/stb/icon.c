/* Cuts a small square from the middle of a photo, as a PPM image. Loops that hardly count on a
 * large input, such as those that set up tables, matter on this one. */
#include <stdio.h>
#include <stdlib.h>

#include "judge.h"

enum {
    SIDE = 32
};

int main(int argc, char **argv)
{
    struct buffer icon = {0};
    char header[32];

    if (argc != 3) {
        fputs("usage: icon PHOTO OUTPUT.ppm\n", stderr);
        return 2;
    }
    struct photo photo = photo_load(argv[1]);
    int width = photo.width < SIDE ? photo.width : SIDE;
    int height = photo.height < SIDE ? photo.height : SIDE;
    size_t left = (photo.width - width) / 2;
    size_t top = (photo.height - height) / 2;

    buffer_append(&icon, header,
                  snprintf(header, sizeof(header), "P6\n%d %d\n255\n", width, height));
    for (size_t y = top; y < top + height; y++)
        buffer_append(&icon, photo.pixels + (y * photo.width + left) * CHANNELS, width * CHANNELS);
    buffer_save(&icon, argv[2]);
    free(icon.bytes);
    free(photo.pixels);
    return 0;
}
