#include "analysis/lib/media/formats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/number.h"

static const struct {
    const char *magic;
    const char *name;
    picture_reader *read;
} formats[] = {
    {"\x89PNG", "PNG", read_png},   {"\xff\xd8", "JPEG", read_jpeg}, {"P2", "PGM", read_pnm},
    {"P5", "PGM", read_pnm},        {"P3", "PPM", read_pnm},         {"P6", "PPM", read_pnm},
    {"YUV4MPEG2", "Y4M", read_y4m},
};

static bool check_frame_count(const struct picture *picture, const struct picture *like,
                              struct error *error)
{
    if (like && picture->frame_count != like->frame_count)
        return error_set(error, "found %zu frame%s, expected %zu", picture->frame_count,
                         plural(picture->frame_count), like->frame_count);
    return picture->frame_count > 0 || error_set(error, "it has no frames");
}

const char *picture_format(struct span file)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (span_starts_with(file, formats[i].magic))
            return formats[i].name;
    return NULL;
}

bool picture_read(struct span file, const struct picture *like, struct picture *picture,
                  struct error *error)
{
    *picture = (struct picture){0};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (span_starts_with(file, formats[i].magic))
            return (formats[i].read(file, like, picture, error) &&
                    check_frame_count(picture, like, error)) ||
                   error_prefix(error, "%s", formats[i].name);
    return error_set(error, "found no PNG, JPEG, PGM, PPM or Y4M%s",
                     like ? "" : "; --decode can convert other formats");
}

void picture_free(struct picture *picture)
{
    free((void *)picture->frames);
    free(picture->decoded);
}

void picture_interleave(struct picture *picture, size_t width, size_t height, size_t channels,
                        unsigned peak)
{
    static const char *const colours[] = {"grey", "grey and alpha", "RGB", "RGBA"};
    size_t bytes = peak > 255 ? 2 : 1;

    snprintf(picture->colours, sizeof picture->colours, "%s", colours[channels - 1]);
    picture->peak = peak;
    picture->format = bytes == 1 ? SAMPLE_BYTE : SAMPLE_BIG_ENDIAN;
    picture->plane_count = channels;
    for (size_t i = 0; i < channels; i++)
        picture->planes[i] = (struct plane){width, height, i * bytes, channels * bytes};
}

size_t picture_frame_samples(const struct picture *picture)
{
    size_t count = 0;
    for (size_t i = 0; i < picture->plane_count; i++)
        count += picture->planes[i].width * picture->planes[i].height;
    return count;
}

static size_t picture_frame_bytes(const struct picture *picture)
{
    return picture_frame_samples(picture) * (picture->format == SAMPLE_BYTE ? 1 : 2);
}

bool picture_check_shape(const struct picture *picture, const struct picture *like,
                         struct error *error)
{
    size_t width = picture->planes[0].width;
    size_t height = picture->planes[0].height;

    if (like && (width != like->planes[0].width || height != like->planes[0].height ||
                 strcmp(picture->colours, like->colours) != 0))
        return error_set(error, "found %zux%zu %s, expected %zux%zu %s", width, height,
                         picture->colours, like->planes[0].width, like->planes[0].height,
                         like->colours);
    if (like && picture->peak != like->peak)
        return error_set(error, "found samples up to %u, expected up to %u", picture->peak,
                         like->peak);
    if (width == 0 || height == 0 || width > PICTURE_MOST_SIDE || height > PICTURE_MOST_SIDE ||
        picture_frame_samples(picture) > PICTURE_MOST_FRAME_SAMPLES)
        return error_set(error, "found %zux%zu, expected sides of 1 to %d and at most %d samples",
                         width, height, PICTURE_MOST_SIDE, PICTURE_MOST_FRAME_SAMPLES);
    return true;
}

unsigned char *picture_allocate(struct picture *picture)
{
    picture->decoded = xcalloc(picture_frame_bytes(picture), 1);
    *APPEND(picture->frames, picture->frame_count) = picture->decoded;
    return picture->decoded;
}

bool picture_take_frame(struct picture *picture, const struct picture *like, struct span *rest,
                        struct error *error)
{
    size_t bytes = picture_frame_bytes(picture);
    if (like && picture->frame_count == like->frame_count)
        return error_set(error, "found more frames than %zu", like->frame_count);
    if (rest->length < bytes)
        return error_set(error, "frame %zu has %zu bytes of %zu", picture->frame_count + 1,
                         rest->length, bytes);
    *APPEND(picture->frames, picture->frame_count) = (const unsigned char *)rest->text;
    *rest = span_after(*rest, bytes);
    return true;
}

void picture_row(const struct picture *picture, size_t frame, size_t plane, size_t y, unsigned *row)
{
    struct plane shape = picture->planes[plane];
    const unsigned char *at = picture->frames[frame] + shape.offset + y * shape.width * shape.step;
    size_t high = picture->format == SAMPLE_LITTLE_ENDIAN;

    if (picture->format == SAMPLE_BYTE)
        for (size_t x = 0; x < shape.width; x++)
            row[x] = at[x * shape.step];
    else
        for (size_t x = 0; x < shape.width; x++)
            row[x] = 256U * at[x * shape.step + high] + at[x * shape.step + !high];
}
