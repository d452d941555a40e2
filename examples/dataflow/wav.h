/* WAV files of 16-bit PCM, with one channel. Bad input ends the program with a message. */
#ifndef WAV_H
#define WAV_H

#include <stdint.h>
#include <stdio.h>

struct sound {
    uint32_t rate;
    size_t count;
    int16_t *samples; /* the caller frees them */
};

struct sound wav_read(const char *path);
void wav_write_header(FILE *file, uint32_t rate, uint64_t count);

/* The sound, repeated to this length and then silent, from sample `first` on. */
void sound_copy(const struct sound *sound, uint64_t length, uint64_t first, float *out, int count);

/* Takes what comes out of the filters, and compares it with what went in. */
struct listener {
    const struct sound *sound;
    uint64_t length, heard;
    int delay;  /* samples still to drop */
    FILE *file; /* or NULL */
    uint32_t checksum;
    double signal, noise;
};

void listener_hear(struct listener *listener, const float *samples, int count);

#endif
