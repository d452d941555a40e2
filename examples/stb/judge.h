/* Reading the input and measuring the result. On an error these say why and exit with status 2. */
#ifndef JUDGE_H
#define JUDGE_H

#include <stddef.h>

enum {
    CHANNELS = 3,
    MAX_SIDE = 16384,
};

/* Rows of red, green and blue bytes. The caller frees pixels. */
struct photo {
    int width;
    int height;
    unsigned char *pixels;
};

/* A file in memory. All zero is an empty one; the caller frees bytes. */
struct buffer {
    unsigned char *bytes;
    size_t size;
    size_t capacity;
};

struct photo photo_load(const char *path);

/* Has the type of stb's write callback; buffer is a struct buffer. */
void buffer_append(void *buffer, void *bytes, int size);
void buffer_save(const struct buffer *buffer, const char *path);

/* Each prints its figures on standard output. A broken file has none, which is a loss of 100%. */
void judge_png(const struct buffer *png, const struct photo *photo);
void judge_jpeg(const struct buffer *jpeg, const struct photo *photo);
void print_grey_map(const unsigned char *levels, int side);

void *allocate_zeroed(size_t size);

#endif
