/* YUV4MPEG2: a line of tags, then for each frame a FRAME line and the planes. */
#include "analysis/lib/media/formats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/text.h"

enum {
    LONGEST_LINE = 1000
};

static const struct sampling {
    const char *name;
    size_t planes;
    size_t across; /* how many pixels share a chroma sample */
    size_t down;
} samplings[] = {
    {"420", 3, 2, 2}, {"422", 3, 2, 1}, {"444alpha", 4, 1, 1},
    {"444", 3, 1, 1}, {"411", 3, 4, 1}, {"mono", 1, 1, 1},
};

/* The caller frees it. NULL if there is none. */
static char *take_line(struct span *rest)
{
    const char *start = rest->text;
    const char *end =
        memchr(start, '\n', rest->length < LONGEST_LINE ? rest->length : LONGEST_LINE);
    if (!end)
        return NULL;
    *rest = span_after(*rest, (size_t)(end + 1 - start));
    return xstrndup(start, (size_t)(end - start));
}

static const char *tag(const char *header, const char *letter, const char *otherwise)
{
    const char *found = strstr(header, letter);
    return found ? found + strlen(letter) : otherwise;
}

static void lay_out(struct picture *picture, const struct sampling *sampling, size_t width,
                    size_t height, unsigned long bits)
{
    size_t step = bits > 8 ? 2 : 1;
    size_t offset = 0;

    snprintf(picture->colours, sizeof picture->colours, "YUV %s", sampling->name);
    picture->peak = (1U << bits) - 1;
    picture->format = step == 1 ? SAMPLE_BYTE : SAMPLE_LITTLE_ENDIAN;
    picture->plane_count = sampling->planes;
    for (size_t i = 0; i < sampling->planes; i++) {
        size_t across = i ? sampling->across : 1;
        size_t down = i ? sampling->down : 1;
        struct plane *plane = &picture->planes[i];
        *plane =
            (struct plane){(width + across - 1) / across, (height + down - 1) / down, offset, step};
        offset += plane->width * plane->height * step;
    }
}

/* After the sampling come the bits (420p10, mono16) or where the chroma sits (420jpeg). */
static bool read_header(const char *header, struct picture *picture, struct error *error)
{
    const char *colours = tag(header, " C", "420");
    for (size_t i = 0; i < COUNT_OF(samplings); i++) {
        if (!starts_with(colours, samplings[i].name))
            continue;
        const char *depth = colours + strlen(samplings[i].name);
        unsigned long bits = strtoul(depth + (*depth == 'p'), NULL, 10);
        if (bits > 16 || (bits > 0 && bits < 8))
            break;
        lay_out(picture, &samplings[i], strtoul(tag(header, " W", ""), NULL, 10),
                strtoul(tag(header, " H", ""), NULL, 10), bits ? bits : 8);
        return true;
    }
    return error_set(error, "found the colours '%.*s', expected 420, 422, 444, 411 or mono",
                     (int)strcspn(colours, " "), colours);
}

bool read_y4m(struct span file, const struct picture *like, struct picture *picture,
              struct error *error)
{
    char *line = take_line(&file);
    bool ok = line ? read_header(line, picture, error) && picture_check_shape(picture, like, error)
                   : error_set(error, "the header has no end");

    while (ok && file.length > 0) {
        free(line);
        line = take_line(&file);
        ok = line && starts_with(line, "FRAME")
                 ? picture_take_frame(picture, like, &file, error)
                 : error_set(error, "frame %zu has no FRAME line", picture->frame_count + 1);
    }
    free(line);
    return ok;
}
