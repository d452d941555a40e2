/* Writes picture.rgba and picture.jpg: clouds with grain, cut by the hard edges of a grid. */
#include "picture.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_image_write.h>
#include <stb/stb_perlin.h>

static unsigned char shade(int x, int y, int channel)
{
    if (channel == 3)
        return 255;
    float cloud = stb_perlin_fbm_noise3(x / 200.0F, y / 200.0F, channel * 0.4F, 2, 0.5F, 7);
    return (unsigned char)(110 + 70 * cloud + 30 * ((x / 150 + y / 100) % 2));
}

int main(void)
{
    static unsigned char pixels[PICTURE_BYTES];
    for (int i = 0; i < PICTURE_BYTES; i++)
        pixels[i] = shade(i / CHANNELS % WIDTH, i / CHANNELS / WIDTH, i % CHANNELS);

    FILE *file = fopen("picture.rgba", "wb");
    if (!file || fwrite(pixels, sizeof pixels, 1, file) != 1 || fclose(file) != 0)
        err(2, "picture.rgba");
    if (!stbi_write_jpg("picture.jpg", WIDTH, HEIGHT, CHANNELS, pixels, 90))
        err(2, "picture.jpg");
    return 0;
}
