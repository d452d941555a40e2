/* PGM and PPM, plain or binary. Binary images may follow one another, as frames. */
#include "analysis/lib/media/formats.h"

#include <ctype.h>
#include <stdint.h>

#include "analysis/lib/base/number.h"

enum {
    LONGEST_NUMBER = 9
};

static void skip_gap(struct content *rest)
{
    for (bool in_comment = false; rest->size > 0; *rest = content_after(*rest, 1)) {
        char c = rest->bytes[0];
        in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
        if (!in_comment && !isspace((unsigned char)c))
            break;
    }
}

static bool take_number(struct content *rest, size_t *number)
{
    size_t digits = 0;
    skip_gap(rest);
    for (*number = 0; digits < rest->size && isdigit((unsigned char)rest->bytes[digits]); digits++)
        *number = 10 * *number + (size_t)(rest->bytes[digits] - '0');
    *rest = content_after(*rest, digits);
    return digits > 0 && digits <= LONGEST_NUMBER;
}

static bool take_header(struct content *rest, struct picture *picture, struct error *error)
{
    size_t channels = rest->bytes[1] == '3' || rest->bytes[1] == '6' ? 3 : 1;
    size_t width = 0;
    size_t height = 0;
    size_t peak = 0;

    *rest = content_after(*rest, 2);
    if (!take_number(rest, &width) || !take_number(rest, &height) || !take_number(rest, &peak) ||
        peak == 0 || peak > UINT16_MAX || rest->size == 0 || !isspace((unsigned char)*rest->bytes))
        return error_set(error, "the header lacks a width, a height or a peak of 1 to 65535");
    *rest = content_after(*rest, 1);
    picture_interleave(picture, width, height, channels, (unsigned)peak);
    return true;
}

static bool read_plain(struct content rest, struct picture *picture, struct error *error)
{
    size_t count = picture_frame_samples(picture);
    if (count > rest.size)
        return error_set(error, "the file is too short for %zu samples", count);

    unsigned char *to = picture_allocate(picture);
    for (size_t i = 0, sample = 0; i < count; i++) {
        if (!take_number(&rest, &sample) || sample > picture->peak)
            return error_set(error, "sample %zu of %zu is not a number from 0 to %u", i + 1, count,
                             picture->peak);
        if (picture->format != SAMPLE_BYTE)
            *to++ = (unsigned char)(sample >> 8);
        *to++ = (unsigned char)sample;
    }
    skip_gap(&rest);
    return rest.size == 0 || error_set(error, "%zu bytes follow the image", rest.size);
}

static bool read_frames(struct content rest, const char *magic, const struct picture *like,
                        struct picture *picture, struct error *error)
{
    struct picture next = {0};
    do {
        if (!picture_take_frame(picture, like, &rest, error))
            return false;
        /* One line end is let by, but more could be samples that a CRLF has pushed along. */
        if (rest.size == 0 || (rest.size == 1 && rest.bytes[0] == '\n'))
            return true;
        if (!content_starts_with(rest, magic))
            return error_set(error, "the image is followed by %zu more byte%s", rest.size,
                             plural(rest.size));
    } while (take_header(&rest, &next, error) && picture_check_shape(&next, picture, error));
    return false;
}

bool read_pnm(struct content file, const struct picture *like, struct picture *picture,
              struct error *error)
{
    char magic[] = {'P', file.bytes[1], '\0'};
    if (!take_header(&file, picture, error) || !picture_check_shape(picture, like, error))
        return false;
    return magic[1] <= '3' ? read_plain(file, picture, error)
                           : read_frames(file, magic, like, picture, error);
}
