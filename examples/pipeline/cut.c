/* cut PHOTO SIDE OUTPUT.jpg: saves a square from the middle of a PPM, BMP, PNG or JPEG photo. */
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    int width;
    int height;

    if (argc != 4) {
        fputs("usage: cut PHOTO SIDE OUTPUT.jpg\n", stderr);
        return 2;
    }

    unsigned char *pixels = stbi_load(argv[1], &width, &height, NULL, 3);
    long side = strtol(argv[2], NULL, 10);
    if (!pixels || side < 1 || side > width || side > height) {
        fprintf(stderr, "cut: %s: %s\n", argv[1],
                pixels ? "it has no square of that side" : stbi_failure_reason());
        return 2;
    }

    const unsigned char *corner = pixels + 3 * ((height - side) / 2 * width + (width - side) / 2);
    for (long y = 0; y < side; y++)
        memmove(pixels + 3 * y * side, corner + 3 * y * width, 3 * (size_t)side);
    if (!stbi_write_jpg(argv[3], (int)side, (int)side, 3, pixels, 90)) {
        perror(argv[3]);
        return 2;
    }
    stbi_image_free(pixels);
    return 0;
}
