#include <stdlib.h>

#include "picture.h"

/* A binomial filter, centred between the two middle taps. */
static const int taps[] = {1, 5, 10, 10, 5, 1};

enum {
    TAPS = sizeof taps / sizeof *taps,
    TAP_SUM = 32,
};

/* Halves each row, and writes it as a column. So doing it twice halves the picture. */
static struct picture halve_and_turn(struct picture in)
{
    struct picture out = {NULL, in.height, (in.width + 1) / 2};

    if (in.pixels)
        out.pixels = calloc((size_t)out.width * (size_t)out.height, 3);
    for (int y = 0; out.pixels && y < in.height; y++) {
        const unsigned char *row = in.pixels + 3 * (size_t)y * (size_t)in.width;
        for (int x = 0; x < out.height; x++) {
            for (int channel = 0; channel < 3; channel++) {
                int sum = TAP_SUM / 2;
                for (int tap = 0; tap < TAPS; tap++) {
                    int from = 2 * x + tap - 2;
                    from = from < 0 ? 0 : from < in.width ? from : in.width - 1;
                    sum += taps[tap] * row[3 * from + channel];
                }
                out.pixels[3 * ((size_t)x * (size_t)out.width + (size_t)y) + (size_t)channel] =
                    (unsigned char)(sum / TAP_SUM);
            }
        }
    }
    free(in.pixels);
    return out;
}

struct picture resize(struct picture colour)
{
    return halve_and_turn(halve_and_turn(colour));
}
