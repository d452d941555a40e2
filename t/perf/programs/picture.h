/* The benchmarks' input and output. Each reads files that make-picture wrote in the current folder,
 * so that next to none of its time goes on preparation, and writes its result to standard output.
 */
#ifndef PERF_PICTURE_H
#define PERF_PICTURE_H

#include <err.h>
#include <stdio.h>
#include <string.h>

enum {
    WIDTH = 1024,
    HEIGHT = 768,
    CHANNELS = 4,
    PICTURE_BYTES = WIDTH * HEIGHT * CHANNELS
};

/* Returns the number of bytes read. */
static inline size_t read_input(const char *path, unsigned char buffer[PICTURE_BYTES])
{
    FILE *file = fopen(path, "rb");
    if (!file)
        err(2, "%s", path);
    size_t size = fread(buffer, 1, PICTURE_BYTES, file);
    fclose(file);
    return size;
}

static inline const unsigned char *read_picture(void)
{
    static unsigned char pixels[PICTURE_BYTES];
    if (read_input("picture.rgba", pixels) != PICTURE_BYTES)
        errx(2, "picture.rgba is too short");
    return pixels;
}

/* A callback for stb's encoders, which hand over as little as a byte at a time. */
struct sink {
    unsigned char bytes[PICTURE_BYTES];
    int size;
};

static inline void collect(void *context, void *data, int size)
{
    struct sink *sink = context;
    if (size > PICTURE_BYTES - sink->size)
        errx(2, "the encoded picture is larger than the raw one");
    memcpy(sink->bytes + sink->size, data, size);
    sink->size += size;
}

/* Returns the status for main. */
static inline int write_result(const void *result, size_t size)
{
    return fwrite(result, 1, size, stdout) != size || fflush(stdout) != 0;
}

#endif
