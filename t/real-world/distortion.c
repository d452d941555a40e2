/* distortion u8|s16 ORIGINAL DELAY <DECODED
 *
 * Prints the root mean square of the difference between two streams of raw samples. The decoded one
 * starts DELAY samples late. Samples that it lacks count as zeros. */
#include <err.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Gives 0 at the end of the file. */
static int read_sample(FILE *file, bool wide)
{
    int low = getc_unlocked(file);
    int high = wide ? getc_unlocked(file) : 0;

    if (low == EOF || high == EOF)
        return 0;
    return (int16_t)(high << 8 | low);
}

int main(int argc, char **argv)
{
    if (argc != 4 || (strcmp(argv[1], "u8") != 0 && strcmp(argv[1], "s16") != 0))
        errx(2, "usage: distortion u8|s16 ORIGINAL DELAY <DECODED");
    bool wide = strcmp(argv[1], "s16") == 0;
    FILE *original = fopen(argv[2], "rb");
    if (!original)
        err(2, "%s", argv[2]);

    for (long delay = strtol(argv[3], NULL, 10); delay > 0; delay--)
        read_sample(stdin, wide);
    double squares = 0;
    long count = 0;
    for (int sample = read_sample(original, wide); !feof(original) && !ferror(original); count++) {
        double difference = sample - read_sample(stdin, wide);

        squares += difference * difference;
        sample = read_sample(original, wide);
    }
    if (count == 0 || ferror(original))
        errx(2, "%s: cannot read any samples", argv[2]);
    fclose(original);

    /* The decoder would take a closed pipe for an error. */
    while (getchar_unlocked() != EOF)
        continue;
    printf("%.4f\n", sqrt(squares / (double)count));
    return 0;
}
