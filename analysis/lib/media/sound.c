#include "analysis/lib/media/sound.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum {
    FILE_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    FORMAT_BYTES = 16,
    SUBFORMAT_OFFSET = 24,
    FORMAT_WHOLE = 1,
    FORMAT_FLOATING = 3,
    FORMAT_EXTENSIBLE = 0xfffe,
    /* A writer to a pipe cannot go back to fill in the size. It leaves 0, or at least this. */
    UNKNOWN_SIZE = 0x7fff0000,
};

static uint64_t little_endian(const void *bytes, unsigned count)
{
    uint64_t number = 0;
    while (count-- > 0)
        number = number << 8 | ((const unsigned char *)bytes)[count];
    return number;
}

double sound_sample(const struct sound *sound, size_t index)
{
    unsigned bytes = sound->sample_bytes;
    uint64_t bits = little_endian(sound->samples + index * bytes, bytes);
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};

    if (sound->is_floating)
        return bytes == sizeof wide ? wide.value : narrow.value;
    /* One byte is unsigned, and more are signed. */
    uint64_t half = UINT64_C(1) << (8 * bytes - 1);
    return (double)(bytes == 1 ? bits : bits ^ half) / (double)half - 1;
}

static bool read_format(struct span chunk, struct sound *sound, struct error *error)
{
    if (chunk.length < FORMAT_BYTES)
        return error_set(error, "the format chunk is cut short");

    unsigned format = little_endian(chunk.text, 2);
    unsigned bits = little_endian(chunk.text + 14, 2);
    if (format == FORMAT_EXTENSIBLE && chunk.length >= SUBFORMAT_OFFSET + 2)
        format = little_endian(chunk.text + SUBFORMAT_OFFSET, 2);
    sound->channels = little_endian(chunk.text + 2, 2);
    sound->rate_hz = little_endian(chunk.text + 4, 4);
    sound->sample_bytes = (bits + 7) / 8;
    sound->is_floating = format == FORMAT_FLOATING;
    if (sound->is_floating ? bits == 32 || bits == 64
                           : format == FORMAT_WHOLE && bits > 0 && bits <= 32)
        return sound->channels > 0 || error_set(error, "it has no channels");
    return error_set(error, "found format %u with %u bits, expected PCM or floating point", format,
                     bits);
}

static bool read_data(struct span rest, size_t size, struct sound *sound, struct error *error)
{
    if (sound->channels == 0)
        return error_set(error, "the data comes before its format");
    if (size == 0 || (size > rest.length && size >= UNKNOWN_SIZE))
        size = rest.length;
    if (size > rest.length)
        return error_set(error, "the data has %zu bytes of %zu", rest.length, size);
    sound->samples = (const unsigned char *)rest.text;
    sound->count = size / sound->sample_bytes;
    /* Squares of larger ones could overflow. */
    for (size_t i = 0; sound->is_floating && i < sound->count; i++)
        if (!(fabs(sound_sample(sound, i)) <= FLT_MAX))
            return error_set(error, "sample %zu is %g", i + 1, sound_sample(sound, i));
    return true;
}

static bool read_chunks(struct span rest, struct sound *sound, struct error *error)
{
    while (rest.length >= CHUNK_HEADER_BYTES) {
        struct span header = rest;
        size_t size = little_endian(header.text + 4, 4);
        rest = span_after(rest, CHUNK_HEADER_BYTES);
        if (span_starts_with(header, "data"))
            return read_data(rest, size, sound, error);
        if (size + size % 2 > rest.length)
            break;
        if (span_starts_with(header, "fmt ") &&
            !read_format((struct span){rest.text, size}, sound, error))
            return false;
        rest = span_after(rest, size + size % 2);
    }
    return error_set(error, "the file ends before its data");
}

static bool check_shape(const struct sound *sound, const struct sound *like, struct error *error)
{
    if (sound->channels != like->channels || sound->rate_hz != like->rate_hz)
        return error_set(error, "found %u-channel sound at %u Hz, expected %u-channel at %u Hz",
                         sound->channels, sound->rate_hz, like->channels, like->rate_hz);
    return sound->count == like->count ||
           error_set(error, "found %zu samples, expected %zu", sound->count, like->count);
}

bool sound_is_wav(struct span file)
{
    return file.length >= FILE_HEADER_BYTES && span_starts_with(file, "RIFF") &&
           memcmp(file.text + 8, "WAVE", 4) == 0;
}

bool sound_read(struct span file, const struct sound *like, struct sound *sound,
                struct error *error)
{
    *sound = (struct sound){0};
    if (!sound_is_wav(file))
        return error_set(error, "found no WAV%s",
                         like ? "" : "; --decode can convert other formats");
    return (read_chunks(span_after(file, FILE_HEADER_BYTES), sound, error) &&
            (!like || check_shape(sound, like, error))) ||
           error_prefix(error, "WAV");
}
