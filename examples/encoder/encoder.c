#include <stdlib.h>

#include "codec.h"

static void put_unsigned(struct packet *packet, unsigned value)
{
    unsigned code = value + 1;
    int zeros = 31 - __builtin_clz(code);

    packet_reserve(packet, packet->bits / 8 + 10);
    packet->bits += zeros;
    for (int bit = zeros; bit >= 0; bit--) {
        packet->bytes[packet->bits / 8] |= (code >> bit & 1) << (7 - packet->bits % 8);
        packet->bits++;
    }
}

static void put_signed(struct packet *packet, int value)
{
    put_unsigned(packet, value > 0 ? 2 * value - 1 : -2 * value);
}

/* Transforms each row and stores it as a column, so twice is the whole transform. */
static void forward_rows(const int in[AREA], int out[AREA])
{
    for (int row = 0; row < SIDE; row++) {
        for (int u = 0; u < SIDE; u++) {
            int sum = 0;

            for (int x = 0; x < SIDE; x++)
                sum += in[row * SIDE + x] * basis[u][x];
            out[u * SIDE + row] = descale(sum);
        }
    }
}

static void subtract(const struct plane *source, const struct plane *prediction, struct place at,
                     int residual[AREA])
{
    for (int y = 0; y < SIDE; y++) {
        const uint8_t *wanted = sample_at(source, at.x, at.y + y);
        const uint8_t *predicted = sample_at(prediction, at.x, at.y + y);

        for (int x = 0; x < SIDE; x++)
            residual[y * SIDE + x] = wanted[x] - predicted[x];
    }
}

/* Rounds towards zero more often than not, which saves more bits than it loses quality. Returns how
 * many levels are not zero. */
static int quantise(const int coefficients[AREA], int levels[AREA])
{
    int count = 0;

    for (int i = 0; i < AREA; i++) {
        int coefficient = coefficients[zigzag[i]];
        int level = (abs(coefficient) + STEP / 4) / STEP;

        levels[i] = coefficient < 0 ? -level : level;
        count += level != 0;
    }
    return count;
}

static void put_levels(struct packet *packet, const int levels[AREA])
{
    int previous = -1;

    for (int i = 0; i < AREA; i++) {
        if (levels[i] == 0)
            continue;
        put_unsigned(packet, i - previous - 1);
        put_signed(packet, levels[i]);
        previous = i;
    }
}

static void encode_block(const struct picture *source, struct picture *result, struct place at,
                         struct packet *packet)
{
    int values[AREA] = {0};
    int half[AREA] = {0};
    int levels[AREA] = {0};

    subtract(&source->planes[at.plane], &result->planes[at.plane], at, values);
    forward_rows(values, half);
    forward_rows(half, values);
    int count = quantise(values, levels);
    put_unsigned(packet, count);
    if (count == 0)
        return;
    put_levels(packet, levels);
    add_residual(result, at, levels);
}

void encode_picture(const struct picture *source, const struct picture *reference,
                    struct picture *result, struct packet *packet)
{
    const struct plane *luma = &source->planes[0];

    for (int y = 0; y < luma->rows; y += MACROBLOCK) {
        struct vector left = {0, 0};

        for (int x = 0; x < luma->stride; x += MACROBLOCK) {
            struct vector vector = search_motion(luma, &reference->planes[0], x, y, left);

            put_signed(packet, vector.x - left.x);
            put_signed(packet, vector.y - left.y);
            left = vector;
            for (int block = 0; block < BLOCKS; block++) {
                predict(result, reference, block_place(x, y, block), vector);
                encode_block(source, result, block_place(x, y, block), packet);
            }
        }
    }
}
