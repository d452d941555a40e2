/* Cleans up a video's brightness, and passes its colour along.
 *
 *         +-> denoise_1 -+     +--+ the frame before
 *   read -+      ...     +-> steady -> sharpen -> write
 *         +-> denoise_4 -+                          ^
 *         +------------------- colour --------------+
 */
#include <math.h>
#include <qosprof-flow.h>
#include <stdlib.h>
#include <string.h>

#include "clip.h"
#include "job.h"

enum {
    BANDS = 4,
    RADIUS = 2,
    TAPS = (2 * RADIUS + 1) * (2 * RADIUS + 1),
    STILL = 6, /* a pixel that changes by less is taken not to have moved */
};

struct tap {
    int x, y, weight;
};

/* Actors only read these. */
static struct job job;
static struct clip clip;
static int width, height, band_height;
static struct tap taps[TAPS]; /* the nearest first, so that a truncated loop keeps those */
static int likeness[256];     /* of two pixels, by their difference */

struct sink {
    FILE *file;
    uint64_t frames;
    uint32_t checksum;
};

static int by_weight(const void *left, const void *right)
{
    const struct tap *a = left, *b = right;

    return a->weight != b->weight ? b->weight - a->weight
           : a->y != b->y         ? a->y - b->y
                                  : a->x - b->x;
}

static void make_tables(void)
{
    for (int i = 0; i < TAPS; i++) {
        int x = i % (2 * RADIUS + 1) - RADIUS, y = i / (2 * RADIUS + 1) - RADIUS;
        taps[i] = (struct tap){x, y, (int)lround(64 * exp(-(x * x + y * y) / 4.0))};
    }
    qsort(taps, TAPS, sizeof(taps[0]), by_weight);
    for (int i = 0; i < 256; i++)
        likeness[i] = (int)lround(256 * exp(-i * i / 288.0));
}

static int pixel(const uint8_t *luma, int x, int y)
{
    return luma[(size_t)clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

static int read_frame(const struct qosprof_firing *firing)
{
    if (firing->number == clip.frame_count * (uint64_t)job.repeats)
        return QOSPROF_FLOW_END;

    const uint8_t *frame =
        clip.frames + firing->number % clip.frame_count * (clip.luma_bytes + clip.colour_bytes);
    for (int band = 0; band < BANDS; band++)
        memcpy(firing->out[band], frame, clip.luma_bytes);
    memcpy(firing->out[BANDS], frame + clip.luma_bytes, clip.colour_bytes);
    return QOSPROF_FLOW_OK;
}

/* A bilateral filter, on one band of rows. It divides by the weights that it did use, so skipped
 * taps only leave more noise. */
static int denoise(const struct qosprof_firing *firing)
{
    const uint8_t *in = firing->in[0];
    uint8_t *out = firing->out[0];
    int top = *(const int *)firing->state;

    for (int y = 0; y < band_height; y++) {
        for (int x = 0; x < width; x++) {
            int centre = pixel(in, x, top + y), sum = centre, weights = 1;
            for (int i = 0; i < TAPS; i++) {
                int other = pixel(in, x + taps[i].x, top + y + taps[i].y);
                int weight = taps[i].weight * likeness[abs(other - centre)];
                sum += weight * other;
                weights += weight;
            }
            out[(size_t)y * width + x] = (sum + weights / 2) / weights;
        }
    }
    return QOSPROF_FLOW_OK;
}

/* Joins the bands, and averages what has not moved with the frame before. */
static int steady(const struct qosprof_firing *firing)
{
    const uint8_t *before = firing->in[BANDS];
    uint8_t *out = firing->out[0];

    for (int y = 0; y < height; y++) {
        const uint8_t *row =
            (const uint8_t *)firing->in[y / band_height] + (size_t)(y % band_height) * width;
        for (int x = 0; x < width; x++) {
            int old = before[(size_t)y * width + x];
            out[(size_t)y * width + x] =
                abs(row[x] - old) < STILL ? (row[x] + old + 1) / 2 : row[x];
        }
    }
    memcpy(firing->out[1], out, clip.luma_bytes);
    return QOSPROF_FLOW_OK;
}

/* An unsharp mask */
static int sharpen(const struct qosprof_firing *firing)
{
    const uint8_t *in = firing->in[0];
    uint8_t *out = firing->out[0];

    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            int centre = pixel(in, x, y), sum = centre, weights = 1;
            for (int i = 0; i < TAPS; i++) {
                sum += taps[i].weight * pixel(in, x + taps[i].x, y + taps[i].y);
                weights += taps[i].weight;
            }
            int detail = centre - (sum + weights / 2) / weights;
            out[(size_t)y * width + x] = clamp(centre + detail / 2, 0, 255);
        }
    }
    return QOSPROF_FLOW_OK;
}

static int write_frame(const struct qosprof_firing *firing)
{
    struct sink *sink = firing->state;

    sink->frames++;
    sink->checksum = checksum_add(sink->checksum, firing->in[0], clip.luma_bytes);
    sink->checksum = checksum_add(sink->checksum, firing->in[1], clip.colour_bytes);
    if (sink->file) {
        fputs("FRAME\n", sink->file);
        fwrite(firing->in[0], clip.luma_bytes, 1, sink->file);
        fwrite(firing->in[1], clip.colour_bytes, 1, sink->file);
    }
    return QOSPROF_FLOW_OK;
}

static double run(struct sink *sink)
{
    struct qosprof_flow *flow = qosprof_flow_create("video");
    int reader = qosprof_flow_actor(flow, "read", read_frame, NULL);
    int steadier = qosprof_flow_actor(flow, "steady", steady, NULL);
    int sharpener = qosprof_flow_actor(flow, "sharpen", sharpen, NULL);
    int writer = qosprof_flow_actor(flow, "write", write_frame, sink);
    int tops[BANDS];

    for (int band = 0; band < BANDS; band++) {
        char name[32];
        snprintf(name, sizeof(name), "denoise_%d", band + 1);
        tops[band] = band * band_height;
        int denoiser = qosprof_flow_actor(flow, name, denoise, &tops[band]);
        qosprof_flow_channel(flow, reader, 1, denoiser, 1, clip.luma_bytes);
        qosprof_flow_channel(flow, denoiser, band_height, steadier, band_height, width);
        qosprof_flow_cost(flow, denoiser, 1.5 * TAPS * band_height * width);
    }
    qosprof_flow_cost(flow, sharpener, 1.0 * TAPS * height * width);
    qosprof_flow_channel(flow, steadier, 1, sharpener, 1, clip.luma_bytes);
    int before = qosprof_flow_channel(flow, steadier, 1, steadier, 1, clip.luma_bytes);
    qosprof_flow_initial(flow, before, 1, clip.frames);
    int frames = qosprof_flow_channel(flow, sharpener, 1, writer, 1, clip.luma_bytes);
    qosprof_flow_channel(flow, reader, 1, writer, 1, clip.colour_bytes);
    return job_run(&job, flow, reader, frames);
}

int main(int argc, char **argv)
{
    struct sink sink = {.checksum = CHECKSUM_START};

    job = job_parse(argc, argv, false);
    clip = clip_read(job.input);
    width = clip.format.width;
    height = clip.format.height;
    band_height = (height + BANDS - 1) / BANDS;
    if (job.rate == 0)
        job.rate = (double)clip.format.rate_numerator / clip.format.rate_denominator;
    make_tables();
    if (job.output) {
        sink.file = open_output(job.output);
        y4m_write_header(sink.file, &clip.format, "");
    }

    double seconds = run(&sink);
    if (sink.file)
        close_output(sink.file, job.output);
    job_report(&job, sink.frames, "frames", sink.checksum, seconds);
    free(clip.frames);
    return 0;
}
