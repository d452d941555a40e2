/* The interfaces of the pipeline's four components. Each takes over the picture that it is given,
 * and returns one with no pixels if it fails or was given none. */
#ifndef PICTURE_H
#define PICTURE_H

#include <stddef.h>

/* Rows from the top, and a byte for each channel of each pixel. From malloc. */
struct picture {
    unsigned char *pixels;
    int width;
    int height;
};

struct bytes {
    unsigned char *data;
    size_t size;
};

/* From JPEG to three channels. */
struct picture decode(struct bytes jpeg);

/* To half the width and height. */
struct picture resize(struct picture colour);

/* To one channel: how steep the brightness is. */
struct picture find_edges(struct picture colour);

/* From one channel to JPEG. */
struct bytes encode(struct picture grey);

#endif
