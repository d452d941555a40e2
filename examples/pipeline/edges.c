#include <math.h>
#include <stdlib.h>

#include "picture.h"

static int brightness(const unsigned char *pixel)
{
    return (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) >> 8;
}

/* Sobel's operator. `row` is the distance to the pixel below. */
static unsigned char steepness(const unsigned char *pixel, ptrdiff_t row)
{
    int across = 0;
    int down = 0;

    for (ptrdiff_t i = -1; i <= 1; i++) {
        int weight = i ? 1 : 2;
        across += weight * (brightness(pixel + i * row + 3) - brightness(pixel + i * row - 3));
        down += weight * (brightness(pixel + row + 3 * i) - brightness(pixel - row + 3 * i));
    }
    return (unsigned char)fminf(sqrtf((float)(across * across + down * down)), 255);
}

struct picture find_edges(struct picture colour)
{
    struct picture grey = {NULL, colour.width, colour.height};
    ptrdiff_t width = colour.width;

    if (colour.pixels)
        grey.pixels = calloc((size_t)grey.width, (size_t)grey.height);
    for (ptrdiff_t y = 1; grey.pixels && y + 1 < grey.height; y++)
        for (ptrdiff_t x = 1; x + 1 < width; x++)
            grey.pixels[y * width + x] = steepness(colour.pixels + 3 * (y * width + x), 3 * width);
    free(colour.pixels);
    return grey;
}
