#include "y4m.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <string.h>

#include "util.h"

enum {
    MAX_LINE = 4096
};

/* Reads a line that starts with word, and returns the rest. NULL at the end of the file. */
static char *read_line(const struct y4m *clip, const char *word, char line[static MAX_LINE])
{
    size_t length = strlen(word);

    if (!fgets(line, MAX_LINE, clip->file)) {
        if (ferror(clip->file))
            fail("%s: %s", clip->path, strerror(errno));
        return NULL;
    }
    char *end = strchr(line, '\n');
    if (end && end > line && end[-1] == '\r')
        fail("%s: found CR LF after %ld frames; expected LF (was the file copied as text?)",
             clip->path, clip->frames);
    if (strncmp(line, "\xef\xbb\xbf", 3) == 0)
        fail("%s: found a byte-order mark; expected %s (was it saved as text?)", clip->path, word);
    if (end)
        *end = '\0';
    for (char *c = line; *c; c++)
        *c = isprint((unsigned char)*c) ? *c : '?';
    if (strncmp(line, word, length) != 0 || (line[length] && line[length] != ' '))
        fail("%s: found '%.16s' after %ld frames; expected %s", clip->path, line, clip->frames,
             word);
    if (!end)
        fail("%s: expected the %s line to end within %d bytes", clip->path, word, MAX_LINE);
    return line + length;
}

static int parse_side(const struct y4m *clip, const char *tag)
{
    int side = parse_positive(tag + 1, MAX_SIDE);

    if (!side)
        fail("%s: found %s in the header; expected from 1 to %d pixels", clip->path, tag, MAX_SIDE);
    return side;
}

static void parse_rate(struct y4m *clip, char *tag)
{
    char *colon = strchr(tag, ':');

    if (strcmp(tag, "F0:0") == 0) /* unknown */
        return;
    if (colon) {
        *colon = '\0';
        clip->format.rate_numerator = parse_positive(tag + 1, INT_MAX);
        clip->format.rate_denominator = parse_positive(colon + 1, INT_MAX);
        *colon = ':';
    }
    if (!colon || !clip->format.rate_numerator || !clip->format.rate_denominator)
        fail("%s: found %s in the header; expected a rate such as F25:1", clip->path, tag);
}

static void check_colour(const struct y4m *clip, const char *tag)
{
    static const char *const known[] = {"C420", "C420jpeg", "C420mpeg2", "C420paldv"};

    for (size_t i = 0; i < sizeof(known) / sizeof(known[0]); i++)
        if (strcmp(tag, known[i]) == 0)
            return;
    fail("%s: found %s in the header; expected 8-bit 4:2:0 (ffmpeg's -pix_fmt yuv420p)", clip->path,
         tag);
}

struct y4m y4m_open(const char *path)
{
    struct y4m clip = {open_input(path), path, {.rate_numerator = 25, .rate_denominator = 1}, 0};
    char line[MAX_LINE];
    char *tags = read_line(&clip, "YUV4MPEG2", line);

    if (!tags)
        fail("%s: found an empty file; expected YUV4MPEG2", path);
    for (char *tag = strtok(tags, " "); tag; tag = strtok(NULL, " ")) {
        if (tag[0] == 'W')
            clip.format.width = parse_side(&clip, tag);
        else if (tag[0] == 'H')
            clip.format.height = parse_side(&clip, tag);
        else if (tag[0] == 'F')
            parse_rate(&clip, tag);
        else if (tag[0] == 'C')
            check_colour(&clip, tag);
    }
    if (!clip.format.width || !clip.format.height)
        fail("%s: found no size in the header; expected W and H, as in W352 H288", path);
    return clip;
}

bool y4m_read(struct y4m *clip, struct picture *picture)
{
    char line[MAX_LINE];

    if (!read_line(clip, "FRAME", line))
        return false;
    clip->frames++;
    for (struct plane *plane = picture->planes; plane < picture->planes + PLANES; plane++)
        for (int y = 0; y < plane->height; y++)
            if (fread(sample_at(plane, 0, y), plane->width, 1, clip->file) != 1)
                fail("%s: frame %ld is cut short; expected %dx%d pixels", clip->path, clip->frames,
                     clip->format.width, clip->format.height);
    picture_pad(picture);
    return true;
}

void y4m_write_header(FILE *file, const struct format *format, const char *tags)
{
    fprintf(file, "YUV4MPEG2 W%d H%d F%d:%d Ip A1:1 C420jpeg%s\n", format->width, format->height,
            format->rate_numerator, format->rate_denominator, tags);
}

void y4m_write(FILE *file, const struct picture *picture)
{
    fputs("FRAME\n", file);
    for (const struct plane *plane = picture->planes; plane < picture->planes + PLANES; plane++)
        for (int y = 0; y < plane->height; y++)
            fwrite(sample_at(plane, 0, y), plane->width, 1, file);
}
