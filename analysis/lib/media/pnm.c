/* PGM and PPM, plain or binary. Binary images may follow one another, as frames. */
#include "analysis/lib/media/formats.h"

#include <ctype.h>
#include <stdint.h>

#include "analysis/lib/base/number.h"

enum {
    LONGEST_NUMBER = 9
};

static void skip_gap(struct span *rest)
{
    for (bool in_comment = false; rest->length > 0; *rest = span_after(*rest, 1)) {
        char c = rest->text[0];
        in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
        if (!in_comment && !isspace((unsigned char)c))
            break;
    }
}

static bool take_number(struct span *rest, size_t *number)
{
    size_t digits = 0;
    skip_gap(rest);
    for (*number = 0; digits < rest->length && isdigit((unsigned char)rest->text[digits]); digits++)
        *number = 10 * *number + (size_t)(rest->text[digits] - '0');
    *rest = span_after(*rest, digits);
    return digits > 0 && digits <= LONGEST_NUMBER;
}

static bool take_header(struct span *rest, struct picture *picture, struct error *error)
{
    size_t channels = rest->text[1] == '3' || rest->text[1] == '6' ? 3 : 1;
    size_t width = 0;
    size_t height = 0;
    size_t peak = 0;

    *rest = span_after(*rest, 2);
    if (!take_number(rest, &width) || !take_number(rest, &height) || !take_number(rest, &peak) ||
        peak == 0 || peak > UINT16_MAX || rest->length == 0 || !isspace((unsigned char)*rest->text))
        return error_set(error, "the header lacks a width, a height or a peak of 1 to 65535");
    *rest = span_after(*rest, 1);
    picture_interleave(picture, width, height, channels, (unsigned)peak);
    return true;
}

static bool read_plain(struct span rest, struct picture *picture, struct error *error)
{
    size_t count = picture_frame_samples(picture);
    if (count > rest.length)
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
    return rest.length == 0 || error_set(error, "%zu bytes follow the image", rest.length);
}

static bool read_frames(struct span rest, const char *magic, const struct picture *like,
                        struct picture *picture, struct error *error)
{
    struct picture next = {0};
    do {
        if (!picture_take_frame(picture, like, &rest, error))
            return false;
        /* One line end is let by, but more could be samples that a CRLF has pushed along. */
        if (rest.length == 0 || (rest.length == 1 && rest.text[0] == '\n'))
            return true;
        if (!span_starts_with(rest, magic))
            return error_set(error, "the image is followed by %zu more byte%s", rest.length,
                             plural(rest.length));
    } while (take_header(&rest, &next, error) && picture_check_shape(&next, picture, error));
    return false;
}

bool read_pnm(struct span file, const struct picture *like, struct picture *picture,
              struct error *error)
{
    char magic[] = {'P', file.text[1], '\0'};
    if (!take_header(&file, picture, error) || !picture_check_shape(picture, like, error))
        return false;
    return magic[1] <= '3' ? read_plain(file, picture, error)
                           : read_frames(file, magic, like, picture, error);
}
