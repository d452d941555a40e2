/* WAV files of whole or floating-point samples. */
#ifndef QOSPROF_MEDIA_SOUND_H
#define QOSPROF_MEDIA_SOUND_H

#include "analysis/lib/base/error.h"
#include "analysis/lib/base/span.h"

/* Owns no memory. */
struct sound {
    const unsigned char *samples; /* into the file */
    size_t count;                 /* over all channels */
    unsigned sample_bytes;
    bool is_floating;
    unsigned channels;
    unsigned rate_hz;
};

/* Looks only at how the file starts. */
bool sound_is_wav(struct span file);

/* If `like` is not NULL, the channels, the rate and the length must be the same as its. */
bool sound_read(struct span file, const struct sound *like, struct sound *sound,
                struct error *error);

/* Finite. Full scale is from -1 to 1. */
double sound_sample(const struct sound *sound, size_t index);

#endif
