/* The hardest case: a vectorised loop whose body costs less than any decision to skip it. */
#include "picture.h"

enum {
    REPEATS = 600
};

int row_length = WIDTH;

static void blend(unsigned *restrict mixed, const unsigned char *restrict row, int length)
{
    for (int i = 0; i < length; i++)
        mixed[i] = mixed[i] - (mixed[i] >> 4) + row[i];
}

int main(void)
{
    static unsigned mixed[WIDTH];
    const unsigned char *pixels = read_picture();
    for (int repeat = 0; repeat < REPEATS; repeat++)
        for (int start = 0; start < PICTURE_BYTES; start += WIDTH)
            blend(mixed, pixels + start, row_length);
    return write_result(mixed, sizeof mixed);
}
