#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#pragma GCC diagnostic ignored "-Wunused-function"
#include <limits.h>
#include <qosprof.h>
#include <stb/stb_image.h>

#include "picture.h"

struct picture decode(struct bytes jpeg)
{
    struct picture picture = {0};

    if (jpeg.size <= INT_MAX)
        picture.pixels = stbi_load_from_memory(jpeg.data, (int)jpeg.size, &picture.width,
                                               &picture.height, NULL, 3);
    QOSPROF_PARAMETER("pixels", (double)picture.width * picture.height);
    return picture;
}
