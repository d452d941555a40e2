#include "clip.h"

#include <string.h>

#include "../encoder/util.h"

static size_t plane_bytes(const struct plane *plane)
{
    return (size_t)plane->width * plane->height;
}

struct clip clip_read(const char *path)
{
    struct y4m y4m = y4m_open(path);
    struct picture picture = picture_new(&y4m.format);
    struct clip clip = {.format = y4m.format,
                        .luma_bytes = plane_bytes(&picture.planes[0]),
                        .colour_bytes = 2 * plane_bytes(&picture.planes[1])};
    size_t size = 0, room = 0;

    for (; y4m_read(&y4m, &picture); clip.frame_count++) {
        if (size == room) {
            room = 2 * room + clip.luma_bytes + clip.colour_bytes;
            clip.frames = reallocate(clip.frames, room);
        }
        for (struct plane *plane = picture.planes; plane < picture.planes + PLANES; plane++)
            for (int y = 0; y < plane->height; y++, size += plane->width)
                memcpy(clip.frames + size, sample_at(plane, 0, y), plane->width);
    }
    if (!clip.frame_count)
        fail("%s: found no frames; expected one or more", path);
    picture_free(&picture);
    fclose(y4m.file);
    return clip;
}
