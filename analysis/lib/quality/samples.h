/* What the metrics of pictures and sound share. */
#ifndef QOSPROF_QUALITY_SAMPLES_H
#define QOSPROF_QUALITY_SAMPLES_H

#include "analysis/lib/media/picture.h"
#include "analysis/lib/quality/metric.h"

/* Sums over the reference's samples o and the errors e = o - p. It starts as {0}. */
struct error_sums {
    double count;
    double o;
    double e;
    double oo;
    double oe;
    double ee;
};

static inline void error_sums_add(struct error_sums *sums, double expected, double found)
{
    double error = expected - found;
    sums->count++;
    sums->o += expected;
    sums->e += error;
    sums->oo += expected * expected;
    sums->oe += expected * error;
    sums->ee += error * error;
}

/* The root of the mean of (o - factor * p)^2. */
double error_sums_rms(const struct error_sums *sums, double factor);

/* A ratio of amplitudes, noise to signal, as decibels of signal to noise, and back. */
double decibels_of(double ratio);
double ratio_of(double decibels);

/* A metric's `read` and `release`, where a reading is a struct picture. */
void *pictures_read(const struct criterion *criterion, struct span content, const void *like,
                    struct error *error);
void pictures_release(void *reading);

struct error_sums pictures_error_sums(const struct picture *reference,
                                      const struct picture *output);

/* How far the mean level has fallen, as a fraction. */
double pictures_bias(const struct error_sums *sums);

#endif
