/* PNG, through libpng, with every checksum verified. Samples are as stored: no gamma is applied. */
#include "analysis/lib/media/formats.h"

#include <png.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"

static void on_error(png_structp png, png_const_charp message)
{
    error_set(png_get_error_ptr(png), "%s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep to, size_t count)
{
    struct span *rest = png_get_io_ptr(png);
    if (count > rest->length)
        png_error(png, "the file is cut short");
    memcpy(to, rest->text, count);
    *rest = span_after(*rest, count);
}

static bool decode(png_structp png, png_infop info, const struct picture *like,
                   struct picture *picture, struct error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_benign_errors(png, 0);
    png_set_user_limits(png, PICTURE_MOST_SIDE, PICTURE_MOST_SIDE);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    png_set_expand(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    size_t height = png_get_image_height(png, info);
    picture_interleave(picture, png_get_image_width(png, info), height, png_get_channels(png, info),
                       (1U << png_get_bit_depth(png, info)) - 1);
    if (!picture_check_shape(picture, like, error))
        return false;
    unsigned char *samples = picture_allocate(picture);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(png, samples + y * png_get_rowbytes(png, info), NULL);
    png_read_end(png, NULL);
    return true;
}

bool read_png(struct span file, const struct picture *like, struct picture *picture,
              struct error *error)
{
    png_structp png =
        checked(png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning));
    png_infop info = checked(png_create_info_struct(png));

    png_set_read_fn(png, &file, on_read);
    bool ok = decode(png, info, like, picture, error);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
