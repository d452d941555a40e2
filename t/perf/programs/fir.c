/* A filter whose few taps are counted at run time: a short loop with a light body. */
#include "picture.h"

enum {
    REPEATS = 12,
    MOST_TAPS = 16
};

int tap_count = 12;
float taps[MOST_TAPS] = {.01F, .03F, .06F, .1F, .14F, .16F, .16F, .14F, .1F, .06F, .03F, .01F};

static float fir(const float *samples, const float *weights, int count)
{
    float sum = 0;
    for (int tap = 0; tap < count; tap++)
        sum += weights[tap] * samples[tap];
    return sum;
}

int main(void)
{
    static float row[WIDTH + MOST_TAPS];
    static float filtered[WIDTH];
    const unsigned char *pixels = read_picture();
    for (int repeat = 0; repeat < REPEATS; repeat++)
        for (int start = 0; start < PICTURE_BYTES; start += WIDTH) {
            for (int x = 0; x < WIDTH; x++)
                row[x] = pixels[start + x];
            for (int x = 0; x < WIDTH; x++)
                filtered[x] += fir(row + x, taps, tap_count);
        }
    return write_result(filtered, sizeof filtered);
}
