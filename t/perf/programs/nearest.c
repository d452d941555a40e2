/* Maps pixels to the nearest of 8 colours: a loop of fixed length, which GCC unrolls completely. */
#include "picture.h"

#include <limits.h>

enum {
    REPEATS = 24,
    COLOURS = 8
};

int palette[COLOURS][3] = {{0, 0, 0},   {255, 0, 0},   {0, 255, 0},   {255, 255, 0},
                           {0, 0, 255}, {255, 0, 255}, {0, 255, 255}, {255, 255, 255}};

static int nearest(const unsigned char *pixel)
{
    int least = INT_MAX;
    int best = 0;
    for (int colour = 0; colour < COLOURS; colour++) {
        int red = pixel[0] - palette[colour][0];
        int green = pixel[1] - palette[colour][1];
        int blue = pixel[2] - palette[colour][2];
        int distance = red * red + green * green + blue * blue;
        if (distance < least) {
            least = distance;
            best = colour;
        }
    }
    return best;
}

int main(void)
{
    static int uses[COLOURS];
    const unsigned char *pixels = read_picture();
    for (int repeat = 0; repeat < REPEATS; repeat++)
        for (int start = 0; start < PICTURE_BYTES; start += CHANNELS)
            uses[nearest(pixels + start)]++;
    return write_result(uses, sizeof uses);
}
