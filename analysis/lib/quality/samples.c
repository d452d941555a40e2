#include "analysis/lib/quality/samples.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/media/sound.h"

/* o - f p = (1 - f) o + f e, which loses no digits when the errors are small. */
double error_sums_rms(const struct error_sums *sums, double factor)
{
    double rest = 1 - factor;
    double squares =
        rest * rest * sums->oo + 2 * rest * factor * sums->oe + factor * factor * sums->ee;
    return sqrt(fmax(squares, 0) / sums->count);
}

double decibels_of(double ratio)
{
    return ratio > 0 ? 0 - 20 * log10(ratio) : INFINITY;
}

double ratio_of(double decibels)
{
    return pow(10, -decibels / 20);
}

void *pictures_read(const struct criterion *criterion, struct span content, const void *like,
                    struct error *error)
{
    struct picture *picture = xcalloc(1, sizeof *picture);
    (void)criterion;
    if (picture_read(content, like, picture, error))
        return picture;
    if (!like && sound_is_wav(content))
        error_set(error, "found a WAV, expected a picture; the metric for sound is snr");
    pictures_release(picture);
    return NULL;
}

void pictures_release(void *reading)
{
    picture_free(reading);
    free(reading);
}

struct error_sums pictures_error_sums(const struct picture *reference, const struct picture *output)
{
    unsigned *expected = xcalloc(reference->planes[0].width, sizeof *expected);
    unsigned *found = xcalloc(reference->planes[0].width, sizeof *found);
    struct error_sums sums = {0};

    for (size_t frame = 0; frame < reference->frame_count; frame++)
        for (size_t plane = 0; plane < reference->plane_count; plane++)
            for (size_t y = 0; y < reference->planes[plane].height; y++) {
                picture_row(reference, frame, plane, y, expected);
                picture_row(output, frame, plane, y, found);
                for (size_t x = 0; x < reference->planes[plane].width; x++)
                    error_sums_add(&sums, expected[x], found[x]);
            }
    free(expected);
    free(found);
    return sums;
}

double pictures_bias(const struct error_sums *sums)
{
    return sums->o > 0 ? sums->e / sums->o : 0;
}
