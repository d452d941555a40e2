#include "picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util.h"

static int round_up(int size)
{
    return (size + MACROBLOCK - 1) / MACROBLOCK * MACROBLOCK;
}

struct picture picture_new(const struct format *format)
{
    struct picture picture;

    for (int i = 0; i < PLANES; i++) {
        struct plane *plane = &picture.planes[i];
        int shift = i > 0;

        plane->width = (format->width + shift) >> shift;
        plane->height = (format->height + shift) >> shift;
        plane->stride = round_up(format->width) >> shift;
        plane->rows = round_up(format->height) >> shift;
        plane->samples = reallocate(NULL, (size_t)plane->stride * plane->rows);
        memset(plane->samples, 128, (size_t)plane->stride * plane->rows);
    }
    return picture;
}

void picture_free(struct picture *picture)
{
    for (int i = 0; i < PLANES; i++)
        free(picture->planes[i].samples);
}

void picture_swap(struct picture *a, struct picture *b)
{
    struct picture first = *a;

    *a = *b;
    *b = first;
}

void picture_pad(struct picture *picture)
{
    for (struct plane *plane = picture->planes; plane < picture->planes + PLANES; plane++) {
        for (int y = 0; y < plane->height; y++) {
            uint8_t *edge = sample_at(plane, plane->width - 1, y);

            memset(edge + 1, *edge, plane->stride - plane->width);
        }
        for (int y = plane->height; y < plane->rows; y++)
            memcpy(sample_at(plane, 0, y), sample_at(plane, 0, y - 1), plane->stride);
    }
}

void error_add(struct error *error, const struct picture *a, const struct picture *b)
{
    for (int i = 0; i < PLANES; i++) {
        const struct plane *plane = &a->planes[i];

        for (int y = 0; y < plane->height; y++) {
            const uint8_t *row_a = sample_at(plane, 0, y);
            const uint8_t *row_b = sample_at(&b->planes[i], 0, y);
            uint32_t squares = 0;

            for (int x = 0; x < plane->width; x++)
                squares += (row_a[x] - row_b[x]) * (row_a[x] - row_b[x]);
            error->squares += squares;
            error->samples += plane->width;
        }
    }
}

double error_psnr_db(const struct error *error)
{
    if (error->squares == 0)
        return 100;
    return fmin(100, 10 * log10(255.0 * 255.0 * (double)error->samples / (double)error->squares));
}
