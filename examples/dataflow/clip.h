/* A Y4M clip, read whole so that it can be repeated. */
#ifndef CLIP_H
#define CLIP_H

#include "../encoder/y4m.h"

struct clip {
    struct format format;
    size_t luma_bytes, colour_bytes; /* of a frame, which has one after the other */
    size_t frame_count;
    uint8_t *frames; /* the caller frees it */
};

struct clip clip_read(const char *path);

#endif
