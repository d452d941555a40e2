/* The `psnr` metric, from the mean squared error over every sample of every frame. The loss is the
 * RMS error as a fraction of the peak, so 1% is 40 dB. */
#include "analysis/lib/quality/samples.h"

static struct measure compare(const struct criterion *criterion, const void *reference,
                              const void *output)
{
    double peak = ((const struct picture *)reference)->peak;
    struct error_sums sums = pictures_error_sums(reference, output);
    double loss = error_sums_rms(&sums, 1) / peak;
    struct measure measure = measure_of(decibels_of(loss), loss);

    (void)criterion;
    measure.bias = pictures_bias(&sums);
    measure.compensated_loss = error_sums_rms(&sums, compensation(measure.bias)) / peak;
    return measure;
}

const struct metric psnr_metric = {
    .name = "psnr",
    .summary = "the picture's RMS error over its peak (10% is 20 dB, 1% is 40 dB)",
    .unit = " dB",
    .takes = TAKES_AGAINST,
    .read = pictures_read,
    .release = pictures_release,
    .compare = compare,
    .loss_at = ratio_of,
};
