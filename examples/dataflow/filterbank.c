/* Splits a sound into eight bands, each at an eighth of the rate, and puts it together again.
 *
 *         +-> fir_filter_a1 -> down_sample_1 -> up_sample_1 -> fir_filter_s1 -+
 *   read -+                              ...                                  +-> combine -> write
 *         +-> fir_filter_a8 -> down_sample_8 -> up_sample_8 -> fir_filter_s8 -+
 */
#include <math.h>
#include <qosprof-flow.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"
#include "wav.h"

enum {
    BANDS = 8,
    TAPS = 128,
    DELAY = TAPS - 1, /* of the two filters together */
    BLOCK = 1024,     /* samples for a firing of a filter */
    RUN = 128,        /* and of a resampler, on its faster side */
};

struct filter {
    float taps[TAPS];
    float samples[TAPS - 1 + BLOCK]; /* the end of the block before, and then this one */
};

/* Actors only read these. */
static struct job job;
static struct sound sound;
static uint64_t length;

/* A cosine-modulated bank, from a root-raised cosine. The phases of the analysis and the synthesis
 * are opposite, so that neighbouring bands cancel each other's aliases. */
static void design(struct filter *filter, int band, bool is_synthesis)
{
    double phase = (band % 2 == is_synthesis ? M_PI : -M_PI) / 4;

    for (int i = 0; i < TAPS; i++) {
        double t = (i - (TAPS - 1) / 2.0) / BANDS;
        double low_pass = 2 / (M_PI * BANDS) * cos(M_PI * t) / (1 - 4 * t * t);
        filter->taps[i] = (float)(2 * low_pass * cos((band + 0.5) * M_PI * t + phase));
    }
}

static int read_block(const struct qosprof_firing *firing)
{
    if (firing->number * BLOCK >= length + DELAY)
        return QOSPROF_FLOW_END;
    sound_copy(&sound, length, firing->number * BLOCK, firing->out[0], BLOCK);
    for (int band = 1; band < BANDS; band++)
        memcpy(firing->out[band], firing->out[0], BLOCK * sizeof(float));
    return QOSPROF_FLOW_OK;
}

/* The taps are taken from the middle outwards, so that a truncated loop drops the smallest. */
static int fir_filter(const struct qosprof_firing *firing)
{
    struct filter *filter = firing->state;
    const float *taps = filter->taps + TAPS / 2;
    float *out = firing->out[0];

    memcpy(filter->samples + TAPS - 1, firing->in[0], BLOCK * sizeof(float));
    for (int i = 0; i < BLOCK; i++) {
        const float *middle = filter->samples + i + TAPS / 2;
        float sum = 0;
        for (int k = 0; k < TAPS / 2; k++)
            sum += taps[k] * middle[-1 - k] + taps[-1 - k] * middle[k];
        out[i] = sum;
    }
    memcpy(filter->samples, filter->samples + BLOCK, (TAPS - 1) * sizeof(float));
    return QOSPROF_FLOW_OK;
}

static int down_sample(const struct qosprof_firing *firing)
{
    const float *in = firing->in[0];
    float *out = firing->out[0];

    for (size_t i = 0; i < RUN / BANDS; i++)
        out[i] = in[i * BANDS];
    return QOSPROF_FLOW_OK;
}

static int up_sample(const struct qosprof_firing *firing)
{
    const float *in = firing->in[0];
    float *out = firing->out[0];

    memset(out, 0, RUN * sizeof(float));
    for (size_t i = 0; i < RUN / BANDS; i++)
        out[i * BANDS] = in[i] * BANDS;
    return QOSPROF_FLOW_OK;
}

static int combine(const struct qosprof_firing *firing)
{
    float *out = firing->out[0];

    memset(out, 0, BLOCK * sizeof(float));
    for (int band = 0; band < BANDS; band++) {
        const float *in = firing->in[band];
        for (int i = 0; i < BLOCK; i++)
            out[i] += in[i];
    }
    if (job.slow_us)
        burn(job.slow_us);
    return QOSPROF_FLOW_OK;
}

static int write_block(const struct qosprof_firing *firing)
{
    listener_hear(firing->state, firing->in[0], BLOCK);
    return QOSPROF_FLOW_OK;
}

static int add_actor(struct qosprof_flow *flow, const char *kind, int band, qosprof_fire *fire,
                     struct filter *filter)
{
    char name[32];

    snprintf(name, sizeof(name), "%s%d", kind, band + 1);
    int actor = qosprof_flow_actor(flow, name, fire, filter);
    qosprof_flow_cost(flow, actor, filter ? 0.5 * TAPS * BLOCK : RUN);
    return actor;
}

static double run(struct listener *listener)
{
    static struct filter filters[BANDS][2];
    struct qosprof_flow *flow = qosprof_flow_create("filterbank");
    int reader = qosprof_flow_actor(flow, "read", read_block, NULL);
    int combiner = qosprof_flow_actor(flow, "combine", combine, NULL);
    int writer = qosprof_flow_actor(flow, "write", write_block, listener);

    for (int band = 0; band < BANDS; band++) {
        design(&filters[band][0], band, false);
        design(&filters[band][1], band, true);
        int analysis = add_actor(flow, "fir_filter_a", band, fir_filter, &filters[band][0]);
        int down = add_actor(flow, "down_sample_", band, down_sample, NULL);
        int up = add_actor(flow, "up_sample_", band, up_sample, NULL);
        int synthesis = add_actor(flow, "fir_filter_s", band, fir_filter, &filters[band][1]);
        qosprof_flow_channel(flow, reader, BLOCK, analysis, BLOCK, sizeof(float));
        qosprof_flow_channel(flow, analysis, BLOCK, down, RUN, sizeof(float));
        qosprof_flow_channel(flow, down, RUN / BANDS, up, RUN / BANDS, sizeof(float));
        qosprof_flow_channel(flow, up, RUN, synthesis, BLOCK, sizeof(float));
        qosprof_flow_channel(flow, synthesis, BLOCK, combiner, BLOCK, sizeof(float));
    }
    int samples = qosprof_flow_channel(flow, combiner, BLOCK, writer, BLOCK, sizeof(float));
    return job_run(&job, flow, reader, samples);
}

int main(int argc, char **argv)
{
    job = job_parse(argc, argv, true);
    sound = wav_read(job.input);
    length = sound.count * (uint64_t)job.repeats;
    if (job.rate == 0)
        job.rate = sound.rate;

    struct listener listener = {
        .sound = &sound, .length = length, .delay = DELAY, .checksum = CHECKSUM_START};
    if (job.output) {
        listener.file = open_output(job.output);
        wav_write_header(listener.file, sound.rate, length);
    }

    double seconds = run(&listener);
    if (listener.file)
        close_output(listener.file, job.output);
    job_report(&job, listener.heard, "samples", listener.checksum, seconds);
    printf("SNR %.1f dB\n", 10 * log10((listener.signal + 1) / (listener.noise + 1)));
    free(sound.samples);
    return 0;
}
