/* Encodes a clip, and prints its PSNR and size. The PSNR is that of the bitstream once it has been
 * decoded, so an encoder that has gone wrong cannot flatter itself. */
#include <stdlib.h>

#include "codec.h"
#include "util.h"
#include "y4m.h"

/* The encoder and the decoder each have their own. */
struct history {
    struct picture previous;
    struct picture current;
};

static struct history history_new(const struct format *format)
{
    return (struct history){picture_new(format), picture_new(format)};
}

static void history_free(struct history *history)
{
    picture_free(&history->previous);
    picture_free(&history->current);
}

/* Returns the size of the stream, which goes to output unless that is NULL. */
static size_t encode_clip(struct y4m *clip, FILE *output, struct error *error)
{
    struct picture source = picture_new(&clip->format);
    struct history encoder = history_new(&clip->format);
    struct history decoder = history_new(&clip->format);
    struct packet packet = {0};
    size_t size = STREAM_HEADER_BYTES;

    if (output)
        stream_write_header(output, &clip->format);
    while (y4m_read(clip, &source)) {
        packet_clear(&packet);
        encode_picture(&source, &encoder.previous, &encoder.current, &packet);
        size += PACKET_HEADER_BYTES + packet_size(&packet);
        if (output)
            stream_write(output, &packet);
        if (!decode_picture(&packet, &decoder.previous, &decoder.current))
            fail("%s: frame %ld was encoded wrongly and does not decode", clip->path, clip->frames);
        error_add(error, &source, &decoder.current);
        picture_swap(&encoder.previous, &encoder.current);
        picture_swap(&decoder.previous, &decoder.current);
    }
    free(packet.bytes);
    history_free(&decoder);
    history_free(&encoder);
    picture_free(&source);
    return size;
}

int main(int argc, char **argv)
{
    struct error error = {0};

    if (argc < 2 || argc > 3)
        fail("usage: encode CLIP.y4m [OUTPUT.qvid]");
    struct y4m clip = y4m_open(argv[1]);
    FILE *output = argc == 3 ? open_output(argv[2]) : NULL;
    size_t size = encode_clip(&clip, output, &error);
    if (clip.frames == 0)
        fail("%s: found only a header; expected at least one frame", clip.path);
    if (output)
        close_output(output, argv[2]);
    fclose(clip.file);
    printf("PSNR: %.3f dB\nsize: %zu bytes\n", error_psnr_db(&error), size);
    return 0;
}
