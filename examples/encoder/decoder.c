#include <stdlib.h>

#include "codec.h"

enum {
    MAX_CODE_ZEROS = 20
};

/* Once it has failed, it reads zeros. */
struct reader {
    const struct packet *packet;
    size_t position;
    bool failed;
};

static int get_bit(struct reader *reader)
{
    size_t position = reader->position++;

    reader->failed |= position >= reader->packet->bits;
    return reader->failed ? 0 : reader->packet->bytes[position / 8] >> (7 - position % 8) & 1;
}

static int get_unsigned(struct reader *reader)
{
    int zeros = 0;
    int code = 1;

    while (!get_bit(reader) && !reader->failed)
        reader->failed = ++zeros > MAX_CODE_ZEROS;
    for (int i = 0; i < zeros; i++)
        code = code << 1 | get_bit(reader);
    return reader->failed ? 0 : code - 1;
}

static int get_signed(struct reader *reader)
{
    int code = get_unsigned(reader);

    return code % 2 ? (code + 1) / 2 : -code / 2;
}

static bool decode_block(struct reader *reader, struct picture *result, struct place at)
{
    int levels[AREA] = {0};
    int count = get_unsigned(reader);
    int position = -1;

    for (int i = 0; i < count; i++) {
        position += 1 + get_unsigned(reader);
        int level = get_signed(reader);
        if (position >= AREA || abs(level) > MAX_LEVEL)
            return false;
        levels[position] = level;
    }
    if (count > 0)
        add_residual(result, at, levels);
    return !reader->failed;
}

static bool is_inside(const struct plane *luma, int x, int y)
{
    return x >= 0 && y >= 0 && x + MACROBLOCK <= luma->stride && y + MACROBLOCK <= luma->rows;
}

bool decode_picture(const struct packet *packet, const struct picture *reference,
                    struct picture *result)
{
    const struct plane *luma = &reference->planes[0];
    struct reader reader = {packet, 0, false};

    for (int y = 0; y < luma->rows; y += MACROBLOCK) {
        struct vector vector = {0, 0};

        for (int x = 0; x < luma->stride; x += MACROBLOCK) {
            vector.x += get_signed(&reader);
            vector.y += get_signed(&reader);
            if (!is_inside(luma, x + vector.x, y + vector.y))
                return false;
            for (int block = 0; block < BLOCKS; block++) {
                predict(result, reference, block_place(x, y, block), vector);
                if (!decode_block(&reader, result, block_place(x, y, block)))
                    return false;
            }
        }
    }
    return (reader.position + 7) / 8 == packet_size(packet);
}
