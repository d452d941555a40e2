/* The `ssim` metric: Wang et al.'s structural similarity, on 8x8 windows that step by 4, as video
 * tools compute it. A last window lies against each far edge, so that no sample goes unseen. Planes
 * weigh as their samples do. The loss is 1 - SSIM. */
#include "analysis/lib/quality/samples.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "analysis/lib/base/alloc.h"

enum {
    WINDOW = 8,
    STEP = 4,
};

/* The rows that one line of windows covers. */
struct band {
    unsigned *expected;
    unsigned *found;
    size_t width;
    size_t height;
};

struct tally {
    double peak;
    double factor; /* that compensates the bias */
    double windows;
    double similarity;
    double compensated;
};

struct window {
    double mean_o;
    double mean_p;
    double variance_o;
    double variance_p;
    double covariance;
};

static struct window window_at(const struct band *band, size_t left)
{
    size_t width = MIN(WINDOW, band->width);
    uint64_t o = 0, p = 0, oo = 0, pp = 0, op = 0; /* NOLINT(readability-isolate-declaration) */

    for (size_t y = 0; y < band->height; y++)
        for (size_t at = y * band->width + left, end = at + width; at < end; at++) {
            uint64_t expected = band->expected[at];
            uint64_t found = band->found[at];
            o += expected;
            p += found;
            oo += expected * expected;
            pp += found * found;
            op += expected * found;
        }
    double n = (double)(width * band->height);
    double pairs = n * fmax(n - 1, 1);
    return (struct window){
        .mean_o = (double)o / n,
        .mean_p = (double)p / n,
        .variance_o = (n * (double)oo - (double)(o * o)) / pairs,
        .variance_p = (n * (double)pp - (double)(p * p)) / pairs,
        .covariance = (n * (double)op - (double)(o * p)) / pairs,
    };
}

static double similarity(const struct window *window, double peak, double factor)
{
    double c1 = 0.01 * peak * 0.01 * peak;
    double c2 = 0.03 * peak * 0.03 * peak;
    double o = window->mean_o;
    double p = window->mean_p * factor;

    return (2 * o * p + c1) * (2 * window->covariance * factor + c2) /
           ((o * o + p * p + c1) *
            (window->variance_o + window->variance_p * factor * factor + c2));
}

/* Where the next window starts along a side, or NO_INDEX after the last. */
static size_t next_start(size_t start, size_t side)
{
    return start + WINDOW >= side ? NO_INDEX : MIN(start + STEP, side - WINDOW);
}

static void tally_band(const struct band *band, struct tally *tally)
{
    for (size_t left = 0; left != NO_INDEX; left = next_start(left, band->width)) {
        struct window window = window_at(band, left);
        tally->windows++;
        tally->similarity += similarity(&window, tally->peak, 1);
        tally->compensated += similarity(&window, tally->peak, tally->factor);
    }
}

static struct tally tally_plane(const struct picture *reference, const struct picture *output,
                                size_t plane, double factor)
{
    struct plane shape = reference->planes[plane];
    struct tally tally = {.peak = reference->peak, .factor = factor};
    struct band band = {
        .expected = xcalloc(WINDOW * shape.width, sizeof *band.expected),
        .found = xcalloc(WINDOW * shape.width, sizeof *band.found),
        .width = shape.width,
        .height = MIN(WINDOW, shape.height),
    };

    for (size_t frame = 0; frame < reference->frame_count; frame++)
        for (size_t top = 0; top != NO_INDEX; top = next_start(top, shape.height)) {
            for (size_t y = 0; y < band.height; y++) {
                picture_row(reference, frame, plane, top + y, band.expected + y * band.width);
                picture_row(output, frame, plane, top + y, band.found + y * band.width);
            }
            tally_band(&band, &tally);
        }
    free(band.expected);
    free(band.found);
    return tally;
}

static double loss_at(double value)
{
    return fmax(1 - value, 0);
}

static struct measure compare(const struct criterion *criterion, const void *reference,
                              const void *output)
{
    const struct picture *picture = reference;
    struct error_sums sums = pictures_error_sums(reference, output);
    double bias = pictures_bias(&sums);
    double plain = 0;
    double compensated = 0;

    (void)criterion;
    if (sums.ee == 0)
        return measure_of(1, 0);
    for (size_t i = 0; i < picture->plane_count; i++) {
        struct tally tally = tally_plane(reference, output, i, compensation(bias));
        double share = (double)(picture->planes[i].width * picture->planes[i].height) /
                       (double)picture_frame_samples(picture);
        plain += share * tally.similarity / tally.windows;
        compensated += share * tally.compensated / tally.windows;
    }
    struct measure measure = measure_of(plain, loss_at(plain));
    measure.bias = bias;
    measure.compensated_loss = loss_at(compensated);
    return measure;
}

const struct metric ssim_metric = {
    .name = "ssim",
    .summary = "1 minus the picture's structural similarity",
    .unit = "",
    .takes = TAKES_AGAINST,
    .read = pictures_read,
    .release = pictures_release,
    .compare = compare,
    .loss_at = loss_at,
};
