/* Turns what encode wrote back into a clip that a player can show. */
#include <stdlib.h>

#include "codec.h"
#include "util.h"
#include "y4m.h"

int main(int argc, char **argv)
{
    if (argc != 3)
        fail("usage: decode INPUT.qvid CLIP.y4m");

    FILE *input = open_input(argv[1]);
    struct format format = stream_read_header(input, argv[1]);
    struct picture previous = picture_new(&format);
    struct picture current = picture_new(&format);
    struct packet packet = {0};
    FILE *output = open_output(argv[2]);

    y4m_write_header(output, &format, "");
    for (long frame = 1; stream_read(input, argv[1], &packet); frame++) {
        if (!decode_picture(&packet, &previous, &current))
            fail("%s: frame %ld is damaged", argv[1], frame);
        y4m_write(output, &current);
        picture_swap(&previous, &current);
    }
    close_output(output, argv[2]);
    fclose(input);
    free(packet.bytes);
    picture_free(&current);
    picture_free(&previous);
    return 0;
}
