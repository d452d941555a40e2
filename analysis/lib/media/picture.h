/* Images and video as planes of samples. The readers are strict, since a fault that a viewer would
 * pass over is just what a perforated encoder must be caught at. */
#ifndef QOSPROF_MEDIA_PICTURE_H
#define QOSPROF_MEDIA_PICTURE_H

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/span.h"

enum {
    PICTURE_MOST_PLANES = 4,
    PICTURE_MOST_SIDE = 1 << 16,
    PICTURE_MOST_FRAME_SAMPLES = 1 << 29,
};

enum sample_format {
    SAMPLE_BYTE,
    SAMPLE_BIG_ENDIAN, /* two bytes */
    SAMPLE_LITTLE_ENDIAN,
};

/* `offset` and `step`, from one sample to the next, are in bytes. Rows follow with no gap. */
struct plane {
    size_t width;
    size_t height;
    size_t offset;
    size_t step;
};

struct picture {
    char colours[16]; /* "grey", "RGB", "YUV 420"... */
    unsigned peak;
    enum sample_format format;
    struct plane planes[PICTURE_MOST_PLANES];
    size_t plane_count;
    const unsigned char **frames; /* into the file, or into `decoded` */
    size_t frame_count;
    unsigned char *decoded;
};

/* The name of the format that the file starts as, or NULL. */
const char *picture_format(struct span file);

/* Reads PNG, JPEG, PGM, PPM or Y4M. The picture may borrow from `file`. If `like` is not NULL, any
 * other shape is refused before memory is taken for it. Whatever the result, end with
 * picture_free. */
bool picture_read(struct span file, const struct picture *like, struct picture *picture,
                  struct error *error);
void picture_free(struct picture *picture);

/* In one frame, over all its planes. */
size_t picture_frame_samples(const struct picture *picture);

/* Copies out one row of a plane, which is `width` long. */
void picture_row(const struct picture *picture, size_t frame, size_t plane, size_t y,
                 unsigned *row);

#endif
