#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image_write.h>

#include "picture.h"

enum {
    QUALITY = 85
};

struct sink {
    struct bytes bytes;
    size_t capacity;
};

static void append(void *context, void *data, int size)
{
    struct sink *sink = context;

    if (sink->bytes.size + (size_t)size > sink->capacity) {
        sink->capacity = 2 * (sink->capacity + (size_t)size);
        sink->bytes.data = realloc(sink->bytes.data, sink->capacity);
        if (!sink->bytes.data)
            abort();
    }
    memcpy(sink->bytes.data + sink->bytes.size, data, (size_t)size);
    sink->bytes.size += (size_t)size;
}

struct bytes encode(struct picture grey)
{
    struct sink sink = {0};

    if (grey.pixels)
        stbi_write_jpg_to_func(append, &sink, grey.width, grey.height, 1, grey.pixels, QUALITY);
    free(grey.pixels);
    return sink.bytes;
}
