#include "wav.h"

#include <math.h>
#include <string.h>

#include "job.h"

#define EXPECTED                                                                                   \
    "expected a WAV file of 16-bit PCM with one channel (ffmpeg's -ac 1 -c:a pcm_s16le)"

static uint32_t little(const uint8_t *bytes, int size)
{
    return size ? bytes[0] | little(bytes + 1, size - 1) << 8 : 0;
}

static void take(FILE *file, const char *path, uint8_t *bytes, size_t size)
{
    if (fread(bytes, size, 1, file) != 1)
        fail("%s: found the end of the file; " EXPECTED, path);
}

static uint32_t read_format(FILE *file, const char *path)
{
    uint8_t format[16];

    take(file, path, format, sizeof(format));
    unsigned kind = little(format, 2), channels = little(format + 2, 2);
    unsigned bits = little(format + 14, 2);
    if ((kind != 1 && kind != 0xfffe) || channels != 1 || bits != 16)
        fail("%s: found format %u, %u channels and %u bits; " EXPECTED, path, kind, channels, bits);
    return little(format + 4, 4);
}

/* A file that was written to a pipe does not know its size. */
static void read_samples(FILE *file, const char *path, uint32_t size, struct sound *sound)
{
    uint8_t bytes[2];

    for (size_t room = 0; sound->count < size / 2 && fread(bytes, 2, 1, file) == 1;) {
        if (sound->count == room) {
            room = 2 * room + 4096;
            sound->samples = reallocate(sound->samples, room * sizeof(int16_t));
        }
        sound->samples[sound->count++] = (int16_t)little(bytes, 2);
    }
    if (!sound->count || (sound->count < size / 2 && size != UINT32_MAX))
        fail("%s: found %zu samples; expected %s", path, sound->count,
             size < 2 ? "one or more" : "more (is it cut short?)");
}

struct sound wav_read(const char *path)
{
    FILE *file = open_input(path);
    struct sound sound = {0};
    uint8_t head[12];

    take(file, path, head, 12);
    if (memcmp(head, "RIFF", 4) != 0 || memcmp(head + 8, "WAVE", 4) != 0)
        fail("%s: found no RIFF header; " EXPECTED, path);
    for (take(file, path, head, 8); memcmp(head, "data", 4) != 0; take(file, path, head, 8)) {
        uint64_t size = (little(head + 4, 4) + UINT64_C(1)) / 2 * 2;
        if (memcmp(head, "fmt ", 4) == 0 && size >= 16) {
            sound.rate = read_format(file, path);
            size -= 16;
        }
        while (size && getc(file) != EOF)
            size--;
    }
    if (!sound.rate)
        fail("%s: found no sample rate; " EXPECTED, path);
    read_samples(file, path, little(head + 4, 4), &sound);
    fclose(file);
    return sound;
}

static void put(FILE *file, uint32_t value, int size)
{
    for (int i = 0; i < size; i++)
        putc((int)(value >> 8 * i & 0xff), file);
}

void wav_write_header(FILE *file, uint32_t rate, uint64_t count)
{
    if (count > (UINT32_MAX - 36) / 2)
        fail("found %llu samples; a WAV file holds 2^31", (unsigned long long)count);
    fputs("RIFF", file);
    put(file, 36 + 2 * count, 4);
    fputs("WAVEfmt ", file);
    put(file, 16, 4);
    put(file, 1, 2); /* PCM */
    put(file, 1, 2); /* channels */
    put(file, rate, 4);
    put(file, 2 * rate, 4); /* bytes a second */
    put(file, 2, 2);        /* bytes a sample */
    put(file, 16, 2);
    fputs("data", file);
    put(file, 2 * count, 4);
}

void sound_copy(const struct sound *sound, uint64_t length, uint64_t first, float *out, int count)
{
    for (int i = 0; i < count; i++)
        out[i] = first + i < length ? (float)sound->samples[(first + i) % sound->count] : 0;
}

void listener_hear(struct listener *listener, const float *samples, int count)
{
    for (int i = 0; i < count && listener->heard < listener->length; i++) {
        if (listener->delay) {
            listener->delay--;
            continue;
        }
        long sample = lrintf(fminf(fmaxf(samples[i], INT16_MIN), INT16_MAX));
        double original = listener->sound->samples[listener->heard++ % listener->sound->count];
        uint8_t bytes[2] = {sample & 0xff, (unsigned long)sample >> 8 & 0xff};
        listener->signal += original * original;
        listener->noise += ((double)sample - original) * ((double)sample - original);
        listener->checksum = checksum_add(listener->checksum, bytes, 2);
        if (listener->file)
            fwrite(bytes, 2, 1, listener->file);
    }
}
