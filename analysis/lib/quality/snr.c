/* The `snr` metric, over every sample of every channel. The loss is the RMS error as a fraction of
 * the signal's RMS, so 1% is 40 dB. The bias is the fall in the signal's gain. */
#include "analysis/lib/quality/samples.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/media/sound.h"

/* Quieter than any sample but a double's can be. It keeps every ratio finite. */
static const double silence = 1e-60;

static bool has_signal(const struct sound *sound, struct error *error)
{
    for (size_t i = 0; i < sound->count; i++)
        if (fabs(sound_sample(sound, i)) > silence)
            return true;
    return error_set(error, "the sound is silent, so it has no signal to measure noise by");
}

static void *read_sound(const struct criterion *criterion, struct span content, const void *like,
                        struct error *error)
{
    struct sound *sound = xcalloc(1, sizeof *sound);
    (void)criterion;
    if (sound_read(content, like, sound, error) && (like || has_signal(sound, error)))
        return sound;
    if (!like && picture_format(content))
        error_set(error, "found a %s, expected a WAV; the metrics for pictures are psnr and ssim",
                  picture_format(content));
    free(sound);
    return NULL;
}

static struct measure compare(const struct criterion *criterion, const void *reference,
                              const void *output)
{
    struct error_sums sums = {0};
    (void)criterion;
    for (size_t i = 0; i < ((const struct sound *)reference)->count; i++)
        error_sums_add(&sums, sound_sample(reference, i), sound_sample(output, i));

    double signal = sqrt(sums.oo / sums.count);
    double loss = error_sums_rms(&sums, 1) / signal;
    struct measure measure = measure_of(decibels_of(loss), loss);
    measure.bias = sums.oe / sums.oo;
    measure.compensated_loss = error_sums_rms(&sums, compensation(measure.bias)) / signal;
    return measure;
}

const struct metric snr_metric = {
    .name = "snr",
    .summary = "the sound's RMS error over its signal (10% is 20 dB, 1% is 40 dB)",
    .unit = " dB",
    .takes = TAKES_AGAINST,
    .read = read_sound,
    .release = free,
    .compare = compare,
    .loss_at = ratio_of,
};
