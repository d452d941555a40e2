#include "judge.h"

#include <errno.h>
#include <math.h>
#include <png.h>
#include <stb/stb_image.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void fail(const char *place, const char *problem)
{
    fprintf(stderr, "%s: %s\n", place, problem);
    exit(2);
}

void *allocate_zeroed(size_t size)
{
    void *memory = calloc(size, 1);

    if (!memory)
        fail("memory", strerror(errno));
    return memory;
}

static size_t photo_size(const struct photo *photo)
{
    return (size_t)photo->width * photo->height * CHANNELS;
}

struct photo photo_load(const char *path)
{
    struct photo photo = {0};
    FILE *file = fopen(path, "rb");

    if (!file)
        fail(path, strerror(errno));
    if (!stbi_info_from_file(file, &photo.width, &photo.height, NULL))
        fail(path, "found no image; expected a binary PPM, PNG, JPEG or BMP file");
    if (photo.width < 1 || photo.width > MAX_SIDE || photo.height < 1 || photo.height > MAX_SIDE)
        fail(path, "expected from 1 to 16384 pixels a side");
    photo.pixels = stbi_load_from_file(file, &photo.width, &photo.height, NULL, CHANNELS);
    if (!photo.pixels)
        fail(path, stbi_failure_reason());
    fclose(file);
    return photo;
}

void buffer_append(void *buffer, void *bytes, int size)
{
    struct buffer *file = buffer;

    if (file->size + size > file->capacity) {
        file->capacity = 2 * (file->size + size);
        file->bytes = realloc(file->bytes, file->capacity);
    }
    if (!file->bytes)
        fail("memory", strerror(errno));
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

void buffer_save(const struct buffer *buffer, const char *path)
{
    FILE *file = fopen(path, "wb");

    if (!file || fwrite(buffer->bytes, 1, buffer->size, file) != buffer->size || fclose(file) != 0)
        fail(path, strerror(errno));
}

/* libpng verifies the checksums, which stb's own reader does not. */
static bool png_is_exact(const struct buffer *png, const struct photo *photo)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    unsigned char *pixels = allocate_zeroed(photo_size(photo));
    bool exact = png_image_begin_read_from_memory(&image, png->bytes, png->size) &&
                 image.format == PNG_FORMAT_RGB && image.width == (unsigned)photo->width &&
                 image.height == (unsigned)photo->height &&
                 png_image_finish_read(&image, NULL, pixels, 0, NULL) && !image.warning_or_error &&
                 memcmp(pixels, photo->pixels, photo_size(photo)) == 0;

    png_image_free(&image);
    free(pixels);
    return exact;
}

void judge_png(const struct buffer *png, const struct photo *photo)
{
    if (png_is_exact(png, photo))
        printf("size: %zu bytes, and it decodes to the same pixels\n", png->size);
    else
        puts("it does not decode to the same pixels");
}

void judge_jpeg(const struct buffer *jpeg, const struct photo *photo)
{
    struct photo decoded = {0};
    double squares = 0;

    decoded.pixels = stbi_load_from_memory(jpeg->bytes, (int)jpeg->size, &decoded.width,
                                           &decoded.height, NULL, CHANNELS);
    if (decoded.pixels && decoded.width == photo->width && decoded.height == photo->height) {
        for (size_t i = 0; i < photo_size(photo); i++) {
            int error = decoded.pixels[i] - photo->pixels[i];

            squares += error * error;
        }
        printf("size: %zu bytes\nRMS error: %.4f levels\n", jpeg->size,
               sqrt(squares / (double)photo_size(photo)));
    } else {
        puts("it does not decode");
    }
    free(decoded.pixels);
}

/* A plain-text PGM image. printf would take a good part of the time that the noise does. */
void print_grey_map(const unsigned char *levels, int side)
{
    size_t count = (size_t)side * side;
    char *text = allocate_zeroed(4 * count);

    for (size_t i = 0; i < count; i++) {
        text[4 * i] = levels[i] >= 100 ? '0' + levels[i] / 100 : ' ';
        text[4 * i + 1] = levels[i] >= 10 ? '0' + levels[i] / 10 % 10 : ' ';
        text[4 * i + 2] = '0' + levels[i] % 10;
        text[4 * i + 3] = i % 16 == 15 ? '\n' : ' ';
    }
    printf("P2\n%d %d\n255\n", side, side);
    if (fwrite(text, 4, count, stdout) != count || fflush(stdout) != 0)
        fail("standard output", strerror(errno));
    free(text);
}
