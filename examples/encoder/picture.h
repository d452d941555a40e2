/* Pictures in 8-bit YUV 4:2:0. */
#ifndef PICTURE_H
#define PICTURE_H

#include <stddef.h>
#include <stdint.h>

enum {
    PLANES = 3,
    MACROBLOCK = 16,
    MAX_SIDE = 16384,
};

struct format {
    int width;
    int height;
    int rate_numerator;
    int rate_denominator;
};

/* The visible samples, padded on the right and below to whole macroblocks. */
struct plane {
    int width;
    int height;
    int stride;
    int rows;
    uint8_t *samples;
};

struct picture {
    struct plane planes[PLANES];
};

/* A new picture is mid-grey. */
struct picture picture_new(const struct format *format);
void picture_free(struct picture *picture);
void picture_swap(struct picture *a, struct picture *b);

/* Repeats the visible edge into the padding. */
void picture_pad(struct picture *picture);

/* Adds to an account of the visible samples of all three planes. */
struct error {
    uint64_t squares;
    uint64_t samples;
};
void error_add(struct error *error, const struct picture *a, const struct picture *b);

/* At most 100, which stands for no error. */
double error_psnr_db(const struct error *error);

static inline int clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

static inline uint8_t *sample_at(const struct plane *plane, int x, int y)
{
    return plane->samples + (ptrdiff_t)y * plane->stride + x;
}

#endif
