/* The squared error between rows: a vectorised sum. */
#include "picture.h"

enum {
    REPEATS = 600
};

int row_length = WIDTH;

static unsigned energy(const unsigned char *row, const unsigned char *other, int length)
{
    unsigned sum = 0;
    for (int i = 0; i < length; i++) {
        int error = row[i] - other[i];
        sum += error * error;
    }
    return sum;
}

int main(void)
{
    static unsigned errors[HEIGHT * CHANNELS];
    const unsigned char *pixels = read_picture();
    for (int repeat = 0; repeat < REPEATS; repeat++)
        for (int y = 1; y < HEIGHT * CHANNELS; y++)
            errors[y] += energy(pixels + y * WIDTH, pixels + (y - 1) * WIDTH, row_length);
    return write_result(errors, sizeof errors);
}
