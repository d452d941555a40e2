/* JPEG, through libjpeg. Its warnings are errors here: after one, it would make up the rest. */
#include "analysis/lib/media/formats.h"

#include <setjmp.h>
#include <stdio.h>

/* After stdio.h, which it needs. */
#include <jpeglib.h>

struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr handlers;
    jmp_buf escape;
    struct error *error;
};

static void on_error(j_common_ptr jpeg)
{
    struct decoder *decoder = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];

    jpeg->err->format_message(jpeg, message);
    error_set(decoder->error, "%s", message);
    longjmp(decoder->escape, 1);
}

static void on_message(j_common_ptr jpeg, int level)
{
    if (level < 0)
        on_error(jpeg);
}

static bool decode(struct decoder *decoder, struct span file, const struct picture *like,
                   struct picture *picture)
{
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;

    if (setjmp(decoder->escape))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, (const unsigned char *)file.text, file.length);
    jpeg_read_header(jpeg, TRUE);

    size_t channels = jpeg->num_components == 1 ? 1 : 3;
    jpeg->out_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    picture_interleave(picture, jpeg->image_width, jpeg->image_height, channels, MAXJSAMPLE);
    if (!picture_check_shape(picture, like, decoder->error))
        return false;
    unsigned char *samples = picture_allocate(picture);
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = samples + channels * jpeg->output_width * jpeg->output_scanline;
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_decompress(jpeg);
    return true;
}

bool read_jpeg(struct span file, const struct picture *like, struct picture *picture,
               struct error *error)
{
    struct decoder decoder = {.error = error};

    decoder.jpeg.err = jpeg_std_error(&decoder.handlers);
    decoder.jpeg.client_data = &decoder;
    decoder.handlers.error_exit = on_error;
    decoder.handlers.emit_message = on_message;
    bool ok = decode(&decoder, file, like, picture);
    jpeg_destroy_decompress(&decoder.jpeg);
    return ok;
}
