/* Makes a synthetic clip from a photo: the camera pans and zooms, a disc cut from the photo moves
 * on a path of its own, and a little seeded noise stands for the sensor's. */
#include <math.h>
#include <stb/stb_image.h>
#include <stdlib.h>

#include "util.h"
#include "y4m.h"

enum {
    WIDTH = 352,
    HEIGHT = 288,
    FRAMES_PER_SECOND = 25,
    DISC_RADIUS = 44,
    DEFAULT_FRAMES = 12,
    MAX_FRAMES = 100000,
};

struct photo {
    int width;
    int height;
    uint8_t *rgb;
};

/* Places in the photo are fractions of its sides; the disc's is in pixels of the clip. */
struct scene {
    double camera_x;
    double camera_y;
    double photo_per_pixel;
    double disc_x;
    double disc_y;
};

static struct scene scene_at(double seconds)
{
    return (struct scene){
        .camera_x = 0.5 + 0.10 * sin(1.3 * seconds - 0.6),
        .camera_y = 0.45 + 0.08 * sin(0.9 * seconds),
        .photo_per_pixel = (0.68 - 0.06 * sin(0.8 * seconds)) / WIDTH,
        .disc_x = WIDTH * (0.5 + 0.3 * cos(1.2 * seconds + 0.7)),
        .disc_y = HEIGHT * (0.5 + 0.3 * sin(1.5 * seconds + 2)),
    };
}

static double photo_at(const struct photo *photo, int x, int y, const double weights[3])
{
    size_t row = clamp(y, 0, photo->height - 1);
    const uint8_t *rgb = photo->rgb + 3 * (row * photo->width + clamp(x, 0, photo->width - 1));

    return weights[0] * rgb[0] + weights[1] * rgb[1] + weights[2] * rgb[2];
}

static double interpolate(const struct photo *photo, double u, double v, const double weights[3])
{
    int x = (int)floor(u * photo->width);
    int y = (int)floor(v * photo->height);
    double right = u * photo->width - x;
    double below = v * photo->height - y;
    double upper =
        (1 - right) * photo_at(photo, x, y, weights) + right * photo_at(photo, x + 1, y, weights);
    double lower = (1 - right) * photo_at(photo, x, y + 1, weights) +
                   right * photo_at(photo, x + 1, y + 1, weights);

    return (1 - below) * upper + below * lower;
}

static double look(const struct photo *photo, const struct scene *scene, double x, double y,
                   const double weights[3])
{
    double dx = x - scene->disc_x;
    double dy = y - scene->disc_y;

    if (dx * dx + dy * dy < DISC_RADIUS * DISC_RADIUS)
        return interpolate(photo, 0.45 + dx / 500, 0.3 + dy / 500, weights);
    return interpolate(photo, scene->camera_x + (x - WIDTH / 2.0) * scene->photo_per_pixel,
                       scene->camera_y + (y - HEIGHT / 2.0) * scene->photo_per_pixel, weights);
}

/* From -2 to 2. */
static int noise(void)
{
    static uint32_t state = 1;

    state = state * 1664525 + 1013904223;
    return (int)((state >> 16) % 5) - 2;
}

static void render(const struct photo *photo, const struct scene *scene, struct picture *picture)
{
    /* ITU-R BT.601, in studio range. */
    static const double weights[PLANES][3] = {
        {0.257, 0.504, 0.098}, {-0.148, -0.291, 0.439}, {0.439, -0.368, -0.071}};

    for (int i = 0; i < PLANES; i++) {
        const struct plane *plane = &picture->planes[i];
        int scale = i > 0 ? 2 : 1;

        for (int y = 0; y < plane->height; y++) {
            for (int x = 0; x < plane->width; x++) {
                double value = look(photo, scene, (x + 0.5) * scale, (y + 0.5) * scale, weights[i]);

                *sample_at(plane, x, y) =
                    clamp((int)lround(value) + (i > 0 ? 128 : 16 + noise()), 0, 255);
            }
        }
    }
}

int main(int argc, char **argv)
{
    const struct format format = {WIDTH, HEIGHT, FRAMES_PER_SECOND, 1};
    int frames = argc == 4 ? parse_positive(argv[3], MAX_FRAMES) : DEFAULT_FRAMES;
    struct photo photo;

    if (argc < 3 || argc > 4 || frames == 0)
        fail("usage: make-clip PHOTO CLIP.y4m [FRAMES], where FRAMES is from 1 to %d", MAX_FRAMES);
    FILE *input = open_input(argv[1]);
    photo.rgb = stbi_load_from_file(input, &photo.width, &photo.height, NULL, 3);
    if (!photo.rgb || photo.width < 1 || photo.height < 1)
        fail("%s: found no image; expected a binary PPM, PNG, JPEG or BMP file", argv[1]);
    fclose(input);

    struct picture picture = picture_new(&format);
    FILE *output = open_output(argv[2]);
    y4m_write_header(output, &format, " XSOURCE=SYNTHETIC");
    for (int frame = 0; frame < frames; frame++) {
        struct scene scene = scene_at((double)frame / FRAMES_PER_SECOND);

        render(&photo, &scene, &picture);
        y4m_write(output, &picture);
    }
    close_output(output, argv[2]);
    picture_free(&picture);
    free(photo.rgb);
    return 0;
}
